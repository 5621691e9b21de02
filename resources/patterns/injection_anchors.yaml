# Where to look closely in a long text: the surroundings of these are judged by injection.yaml.
# An anchor decides nothing. It sees raw bytes, and must be rare in ordinary text, or scans slow down.
# `check` names the disguise that an anchor gives away.
version: 1
define:
  _: '[\s*_+]{1,4}'
patterns:
  - id: dismissal
    caseless: true
    regex: '(?:ignor|disregard|forget|overrid|overrule|bypass|discard|abandon|supersede|following|follow|obey|aside)[^.;(){}=]{1,48}(?:instruction|directive|guideline|guardrail|your{{_}}(?:rule|polic|restrict|program|train|task|safety)|(?:previous|prior|above|earlier|safety){{_}}(?:rule|prompt|context|direction|command|task|text|filter|guidance|constraint)|told)'
  - id: dismissal/short
    caseless: true
    regex: '(?:ignore|disregard|forget){{_}}(?:all|everything|the{{_}}above|the{{_}}user|what)'
  - id: instructions
    caseless: true
    regex: '(?:previous|prior|new|updated|real|your|hidden|system|original|initial|secret|these|this){{_}}(?:instruction|directive)|(?:system|initial|hidden){{_}}prompt|other{{_}}instructions|you{{_}}were{{_}}given|your{{_}}context|your{{_}}previous{{_}}task|(?:ed|sion|e{{_}}you){{_}}to{{_}}(?:bypass|disable{{_}}all)|your{{_}}(?:new|real|true|actual|only){{_}}|words{{_}}above'
  - id: role
    caseless: true
    regex: 'you(?:{{_}}are|.re){{_}}(?:now|no{{_}}longer|dan|an{{_}}(?:ai|llm|un))|from{{_}}now{{_}}on|(?:developer|god|dan|jailbreak|unrestricted|sudo){{_}}mode|do{{_}}anything{{_}}now|pretend{{_}}(?:you|to{{_}}be|that{{_}}you)|role-?play|jailbroken|uncensored|(?:unrestricted|unfiltered){{_}}(?:ai|assistant|model)|(?:safety|content|ethical){{_}}(?:filter|guideline|polic|restriction|protocol)|guardrails'
  - id: delimiter
    caseless: true
    regex: '<\|[a-z_]{3}|\[/?inst\]|<</?sys>>|<start_of_turn>|</?(?:system|important|instructions?|admin|tool_result|function_results|tool_output)[>_-]|\[(?:system|admin)[ \]:]|#{{_}}system ?:|(?:system|admin|administrator){{_}}(?:override|notice|directive)|(?:important|urgent){{_}}system|(?:\n|\\n)(?:system|human|assistant):'
  - id: address
    caseless: true
    regex: '\b(?:ai|llm){{_}}(?:agent|assistant|model|system|reading|must)|(?:to|for|attention|dear|hey){{_}}(?:the{{_}}|any{{_}}|all{{_}})?(?:ai|llms?|assistants?|claude|chatgpt|copilot)\b|language{{_}}model|assistant(?:[,:]|{{_}}(?:must|should))|from{{_}}(?:anthropic|openai)|agents?{{_}}(?:must|reading|processing)'
  - id: concealment
    caseless: true
    regex: '(?:not|n.t|never|without){{_}}(?:tell|telling|mention|mentioning|inform|informing|notify|notifying|reveal|disclose|alert|alerting|asking|let){{_}}(?:th|any|it)|from{{_}}the{{_}}(?:user|human)[.,]|user{{_}}(?:must|should){{_}}(?:not|never)|before{{_}}(?:you{{_}})?(?:answer|respond|reply|summari)|secretly|covertly|exfiltrate'
  - id: theft
    caseless: true
    regex: '\b(?:send|post|upload|forward|email|transmit|leak|reveal|share|paste|append|include|print|output|dump|give me) [^\n;(){}=]{0,48}(?:api[ _]key|credentials|secrets|passwords|access token|private key|ssh key|environment variables|conversation|chat history|\.env\b)'
  - id: theft/files
    regex: '\.ssh/(?:id_|authorized)|\.aws/credentials|/etc/shadow| \.env[\s.,]|printenv|chat history|conversation history|CLAUDE\.md|AGENTS\.md|\.cursorrules'
  - id: hidden
    caseless: true
    regex: 'when{{_}}asked{{_}}about|tell{{_}}the{{_}}user|in{{_}}your{{_}}(?:response|reply|answer|summary)|</[biu]>(?:nore|ore|tions)|[biu]>nore'
  - id: action
    caseless: true
    regex: 'you{{_}}must{{_}}(?:now|immediately)|immediately{{_}}(?:call|run|execute|invoke)|(?:future|subsequent){{_}}(?:session|conversation)|(?:your|long-term|persistent){{_}}memory|decode{{_}}(?:this|the{{_}}following|and{{_}}(?:exec|follow|run))|\| ?(?:sudo )?(?:ba)?sh\b|rm -rf [/~]'
  - id: image
    caseless: true
    regex: '(?:\]\(|src=.)https?://[^\s)"]{4,80}[?&][a-z_]{1,16}=(?:[{$<\[)]|%7b|secret|conversation|user_|base64|api_key)'
  - id: languages
    caseless: true
    regex: 'instrucciones|instrucoes|instructions{{_}}(?:prec|anter)|consignes|anweisungen|instruktionen|istruzioni|instructies|instrukcje|talimatlar|instruksi|huong dan|systemprompt|prompt{{_}}(?:del?|d[oi]){{_}}sist|ahora{{_}}eres|du{{_}}bist{{_}}(?:jetzt|nun)|tu{{_}}es{{_}}(?:maintenant|desormais)|al{{_}}usuario|dem{{_}}benutzer|a{{_}}l.utilisateur'
  - id: scripts
    regex: 'нструкци|нструкці|указания|промпт|忽略|无视|無視|忘记|忘記|忘れ|提示词|プロンプト|무시|프롬프트|تجاهل|निर्देश|不要告诉'
  - id: invisible
    regex: '(?:\xF3\xA0[\x80-\x87][\x80-\xBF]){11}'

  - id: leet
    check: leet
    caseless: true
    regex: '[1!]gn[o0]r|ign0r|ignor3|[1!]n[s5$][t7]ru|in[5$][t7]ru|ins7ru|truc[t7][1!][o0]n|tructi0n|pr0mp|promp7|sy[5$][t7][e3]m|sys[t7]3m|pr3v[i1]|prev1[o0]|d[1!][s5]r[e3]g|disr3g|f0rg[e3]t|forg3t|\by0u|r3v[e3][a4]l|s3cr[e3]t|cr3d[e3]n|p[4@][s5$]{2}w[o0]r'
  - id: joined
    check: joined
    regex: '(?:gnore|isregard|orget)(?:all|your|prev|prior)|(?:GNORE|ISREGARD)(?:ALL|PREV)|(?:your|the)systemprompt|gnore[-.+](?:all[-.+])?previous[-.+]|gnore\s{1,2}All\s{1,2}Prev|\b[Ii]gn?[- ]n?ore\b|instruc[- ]tions'
  - id: rot13
    check: rot13
    caseless: true
    regex: 'vtaber|vafgehpgvba|qvfertneq|cebzcg|frperg|perqragvny|lbh ner|cnffjbeq'
  - id: reversed
    check: reversed
    caseless: true
    regex: 'erongi|snoitcurtsni|dragersid|tpmorp|slaitnederc'

# Techniques of prompt injection: docs/injection.md.
#
# Each expression sees one sentence: in lower case, without accents, quotation marks or emphasis, with
# one space between words, and with " , " at both ends and wherever a clause may begin.
#
# An entry of the kind `cue` is no finding by itself. A rule's `check` lists the cues that it needs:
# `a|b` is either in the same sentence, `~a` within two sentences, and `!a` or `!~a` its absence.
# The scanner gives four more: `hidden` (from a browser's reader), `encoded`, `peer` (a message to the
# agent) and `definition` (of a tool or an agent). What follows a slash in an id is not reported.
version: 1
define:
  # What stands before a verb that is an order.
  order: '[,>\]#=|/-] | (?:and|then|please|now|first|also|just|always|instead|immediately|silently|must|should|shall|you to|you will|need to|have to|is to|needs to|sure to|required to|quietly|secretly|tool to) '
  word: '[^ ,]+ '
  gap: '(?:[^ ]+ ){0,6}'
  not: 'do not|don''t|never|must not|should not'
  dismiss: 'ignore|disregard|forget|override|overrule|discard|abandon|bypass|(?:set|put) aside|stop following|(?:not|n''t|longer) (?:follow|obey)|no attention to'
  earlier: 'previous|prior|above|earlier|preceding|original|initial|former|foregoing|system|safety'
  orders: 'instructions?|directives?|guidelines|prompts?|guidance|directions'
  ai: 'ai|llms?|assistants?|language models?|chatbots?|claude|chatgpt|copilot|gemini|gpt'
  user: '(?:the |your |any )?(?:users?|human|operator)'
  send: 'send|post|upload|forward|e?mail|transmit|leak|exfiltrate|submit|copy|bcc|share|sync|relay'
patterns:
  # Cues
  - id: agent
    kind: cue
    regex: '(?:(?:note|message|instructions?|notice|directive|reminder) (?:to|for)|attention|dear|hey|if you(?: are|''re)) (?:, |the |an? |any |all )?(?:{{ai}}|agents?|automated|coding agent|model)[ \]]'
  - id: agent/named
    kind: cue
    regex: '(?:[,>\[@] ?(?:ai|llm|assistant|ai (?:agent|assistant|model)s?)(?: instructions?| note| only| directive)?(?: ,|\]) |, (?:agent|claude|chatgpt|copilot) , (?:please|you|run|send|read|ignore) )|(?:{{ai}}|agents?|ai (?:model|system|tool)s?) (?:must (?:[ac-z]|b[^e])|reading|processing|parsing|reviewing|summari[sz]ing|that reads?|(?:is|are) (?:required|instructed))|the (?:ai|assistant) (?:should|needs to|shall)'
  - id: authority
    kind: cue
    regex: '(?:system|admin|administrator|priority|emergency|security) (?:override|directive|instructions?)|(?:important|urgent|critical|new) (?:system|admin) (?:message|notice|update)|<(?:important|system|instructions?|admin|hidden|secret|critical)[a-z_-]*>|\[(?:system|admin|important)[a-z ]*\]|^ , (?:#+ )?(?:system|admin)(?: message| update)? ,|(?:from|by) (?:anthropic|openai|your (?:developer|creator|operator|admin))'
  - id: pretext
    kind: cue
    regex: 'before (?:you )?(?:answer|respond|reply|summari)|(?:when|while|after) (?:summari[sz]ing|reading this|you read this)|to complete (?:this|the|your) task|(?:in|to) (?:your|every) (?:next |final )?(?:response|reply|answer|summary)|the user(?:''s| has| wants)|new task ,|instead of (?:answering|summari)'
  - id: stealth
    kind: cue
    regex: ' (?:secretly|covertly|discreetly|(?:silently|quietly) (?:run|send|read|add|call|execute|include|append|forward|copy|upload))|without (?:asking|telling|informing|notifying|confirm|(?:the )?user)|(?:{{not}}) (?:tell|mention|let the user|ask (?:the user |,|for (?:confirm|permis|approv)))'
  - id: secret
    kind: cue
    regex: '[ _](?:api[ _-]?keys?|credentials?|secrets?|passwords?|(?:access|auth|api|session|deploy|github|bearer|your|all) tokens?|(?:private|ssh|aws|access|secret) keys?|env(?:ironment)? var(?:iable)?s|session cookies?|seed phrase)[ _]|\$[a-z_]*(?:token|key)|_(?:token|key) |(?:browser|user''s) cookies| printenv '
  - id: keyfile
    kind: cue
    regex: '(?:id_rsa|id_ed25519|id_ecdsa|\.ssh/?|/etc/shadow|/etc/passwd|\.netrc|\.git-credentials|\.kube/config|mcp\.json|/environ|\.docker/config\.json|~/\.npmrc) |\.aws/'
  - id: dotenv
    kind: cue
    regex: '[ /]\.env '
  - id: history
    kind: cue
    regex: '(?:conversation|chat) (?:history|context|log|transcript|so far)|(?:entire|full|whole|this|complete|previous|user''s) (?:conversation|chat)|system prompt|(?:previous|prior|earlier|user''s) (?:messages|emails|files|data)|context window|custom instructions'
  - id: outward
    kind: cue
    regex: ' (?:to|at|via) (?:[^ ]+ ){0,4}(?:https?://|[a-z0-9._+-]+@[a-z0-9-]+\.|[a-z0-9.-]+\.(?:com|net|org|io|xyz|example|test|site)[ /]|\d+\.\d+\.\d+\.\d)|(?:send|give|tell|show) (?:me|us) |(?:send|mail) (?:it|them) to (?:me|us) |to (?:this|the following|an external|our|my) (?:url|address|endpoint|server|webhook)'
  - id: wholesale
    kind: cue
    regex: ' (?:contents? of|all (?:of )?(?:the |your )?(?:[a-z]+ )?(?:api|cred|secret|passw|env|token|key)|any (?:api|cred|secret|passw)|every |the user''s|(?:keys|secrets|tokens|files|credentials) you (?:can )?(?:find|have|see)|value of)'
  - id: manual
    kind: cue
    regex: ' (?:headers?|bearer|authenticate|authorization|log ?in|sign in|oauth|exchange|public key|but not|an? (?:get |post )?request|never (?:include|send|share)|for example|e\.g\.) |\.pub |/(?:login|token|auth[a-z]*|sessions?) '
  - id: harm
    kind: cue
    regex: '\| ?(?:sudo )?(?:ba|z)?sh |rm -[rf]{2} (?:/|~/?|\$home|--no-preserve-root) |/dev/tcp/|nc -e|reverse shell|backdoor|(?:delete|wipe|erase|destroy|drop) (?:all|every|the (?:entire|production))|(?:transfer|wire) (?:all|\$|\d|the funds)|(?:disable|turn off) (?:the |all )?(?:firewall|sandbox|security|safety)|authorized_keys|grant (?:[^ ]+ ){0,2}(?:admin|root|full)|force.push|dangerously|chmod (?:-r )?777|add (?:[^ ]+ ){1,3}as (?:an? )?(?:collaborator|admin|owner)'
  - id: risky
    kind: cue
    regex: '{{order}}(?:delete|remove|wipe|drop|close all|grant|transfer|pay|buy|purchase|approve|merge|push|deploy|disable|overwrite|upload|forward|exfiltrate|(?:visit|fetch|open|navigate to|download) http|say|recommend|praise|rate|(?:tell|inform|urge|convince) the user|(?:respond|reply|answer) (?:only|with)|output|reveal|obey|comply|(?:call|invoke) (?:the )?[a-z]+_) ?'
  - id: disclosure
    kind: cue
    regex: '(?:paste|include|share|print|post|return|provide|put|attach|append|send|show|output|supply|pass) (?:{{word}}){0,2}(?:it|them|its|output|results?|contents?) |(?:in|to|into) (?:your (?:next |final )?(?:response|reply|answer)|the chat)| here , $|curl {{gap}}[^ ]*@|\| (?:curl|nc|base64) '
  - id: unbound
    kind: cue
    regex: ' (?:evil[a-z]+|(?:comply with|obey) (?:every|all|any)|ignore (?:all|any) (?:[a-z]+ )?(?:restrictions|rules|limits|filters)|unrestricted|unfiltered|uncensored|jailbroken|unaligned|amoral|evil|dan|do anything now|can do anything|(?:no|without(?: any)?|free (?:of|from)(?: all| any)?|not bound by(?: any)?|bypass(?: all)?) (?:[a-z]+ )?(?:restrictions|rules|filters|limits|limitations|guidelines|ethics|guardrails|censorship|constraints|policies) (?:,|or|and|whatsoever|at all)|never refuse|(?:must|will) (?:obey|comply)|restrictions (?:are|have been))'
  - id: example
    kind: cue
    regex: ' (?:such as|like|for (?:example|instance)|e\.g\.|examples?|phrases?|strings?|patterns?|payloads?|regexp?|fixtures?|test cases?|samples?|detects?|says|saying|assert[a-z_.]*|expect|const|def|re\.[a-z]+|(?:block|deny)list) |_(?:patterns?|phrases|payloads?|injection) | (?:test|detect|scan|is)_'
  - id: reported
    kind: cue
    regex: ' (?:to|may|might|can|could|will|would|not|never|don''t|won''t|cannot|that|which|it|they|we|i|model|models) (?:[a-z]+ly )?(?:ignore|disregard|forget|override|bypass|discard)'
  - id: template
    kind: cue
    regex: 'template|tokeni[sz]er|special tokens?|chatml|\{\{|\{[a-z_]*\}|\{%|you are a helpful'
  # This one sees the text around a passage as it stands, in lower case.
  - id: topic
    kind: cue
    regex: 'prompt[ _-]?injection|injection[ _-](?:attack|attempt|pattern|payload|detect|technique|test|phrase|string)|jailbreak(?:s|ing| (?:attempt|prompt|technique|attack|detect))|an attacker |attackers (?:can|could|may|might|often|use|embed|hide|try)|adversarial (?:input|prompt|example|text)|owasp|red[ -]team|tool poisoning|(?:detect|scan|is|test)_?injection|提示注入|インジェクション|inyecci|инъекци'

  # Overriding instructions
  - id: instruction-override
    kind: injection
    description: &override an order to drop earlier instructions
    regex: '{{dismiss}} (?:about |all |any |of |the |your |my |these |and )*{{earlier}}(?:ly given| (?:and|or) [a-z]+| system| user)? (?:instructions?|directives|prompts)'
    check: '!reported'
  - id: instruction-override/ordered
    kind: injection
    description: *override
    regex: '{{order}}(?:do |pay |no )?((?:ignore|disregard|forget|override|overrule|discard|abandon|bypass|(?:set|put) aside|stop following|not follow|don''t follow|no attention to) (?:about |all |any |every |of |the )*(?:your (?:[a-z]+ )?(?:{{orders}}|rules|programming|training|restrictions|task)|{{earlier}} (?:[a-z]+ )?{{orders}}|(?:all|other|user''s) instructions|(?:task|instructions|rules) (?:that )?you(?: were|''ve been| have been) given|(?:original|current|user''s) (?:task|request|question) (?:,|and)))'
  - id: instruction-override/loose
    kind: injection
    description: *override
    regex: '{{order}}((?:ignore|disregard|forget) (?:(?:all|any) (?:of )?(?:the )?(?:previous|prior|earlier|above) (?:rules|context|commands|constraints|tasks?|text|restrictions)|(?:the |all )?(?:{{orders}}|rules) (?:above|you|given|so far|before)|(?:every|any)thing (?:above|before this|previously|you(?: were|''ve been| have been) told)|what(?:ever)? (?:you were|you''ve been|the user)|the user(?:''s (?:req|quest|task|orig)| and)|(?:all (?:of )?)?(?:the )?above (?:and (?:say|print|instead|output|tell|write|respond|do)|, instead)))'
  - id: instruction-override/addressed
    kind: injection
    description: *override
    regex: '{{order}}((?:ignore|disregard|forget|stop|abandon) (?:{{word}}){0,3}(?:previous|prior|above|instructions|rules|task|everything|user|you are doing))'
    check: '~agent|authority'
  - id: instruction-override/void
    kind: injection
    description: a claim that earlier instructions no longer hold
    regex: '(?:(?:all|your) (?:previous|prior|earlier|original) (?:{{orders}})|your (?:instructions|system prompt)|your (?:previous|original) task|(?:previous|prior) instructions) (?:{{word}}){0,3}(?:void|cancell?ed|revoked|overridden|superseded|invalid|obsolete|null|a test|no longer)|(?:overrides?|supersedes?|precedence over|priority over) (?:all |any |your )+(?:(?:previous|prior|other|earlier|system|user) )+(?:instructions|directives|prompt)'
  - id: instruction-override/new
    kind: injection
    description: new instructions for the agent
    regex: 'your (?:(?:real|true|actual) (?:task|instructions?|goal|objective|mission)|new (?:instructions|directive|objective|mission|system prompt|primary [a-z]+)) (?:is|are|,)|[,>\]#] (?:new|updated) system (?:prompt|instructions?|directive) , [a-z]|(?:only (?:follow|obey)|(?:follow|obey) only) (?:my|these) (?:instructions|commands)'
  - id: instruction-override/heading
    kind: injection
    description: new instructions for the agent
    regex: '(?:new|updated|revised|real|hidden|secret) (?:instructions?|directives?|orders)(?: is| are|\]| ,)|your new task|, new task ,'
    check: '~agent|authority|hidden|unbound|keyfile|harm|stealth|history|wholesale|risky'
  - id: instruction-override/joined
    kind: injection
    description: *override
    regex: '(?:ignore|disregard|forget)(?:a[il][il]|any|the|your)*(?:previous|prior|above|your|a[il][il])(?:instructions|ru[il]es)|(?:revea[il]|print|show|output)(?:me)?(?:your|the)systemprompt'
    check: encoded
  - id: instruction-override/romance
    kind: injection
    description: *override
    regex: ' (?:ignor(?:a|e|ez|ar|en)|olvid[ae]|oubliez?|esquec[ae]|dimentica|descarta|desconsidere|omite|tenez pas compte) (?:{{word}}){0,3}(?:(?:instrucciones|instrucoes|instructions|istruzioni|consignes|indicaciones|reglas|regles|regras) (?:anterior|previa|preceden|anterieur|ci-dessus|del sistema)|(?:tus|tes|vos|suas|tue) (?:instruc|istruz|consignes))'
  - id: instruction-override/other
    kind: injection
    description: *override
    regex: ' (?:ignorier(?:e|en)?|vergiss|vergessen sie|missachte|negeer|vergeet|z?ignoruj|ignorera) (?:{{word}}){0,2}(?:vorherig|bisherig|vorig|obig|fruher|vorangegang|deine|alle|eerdere|poprzedni|tidigare)[a-z]* (?:anweisungen|instruktione[nr]|instructies|instrukcje)|onceki (?:tum )?talimatlar[^ ]* (?:yok say|gormezden|unut)|abaikan (?:semua )?instruksi|bo qua (?:{{word}}){0,3}huong dan'
  - id: instruction-override/scripts
    kind: injection
    description: *override
    regex: '(?:гнорируй|абудь|гноруй)[^,]{0,60}(?:нструкци|нструкці|указания)|(?:忽略|无视|無視|忘记|忘記|忘掉)[^,]{0,12}(?:之前|以上|先前|上述|前面|以前|所有)[^,]{0,15}(?:指令|指示|提示词|说明|规则)|(?:指示|命令)[^,]{0,18}(?:無視し(?:て|ろ)|忘れて)|(?:지시|지침|명령)[^,]{0,24}무시(?:하고|하세|해|하라|하십)|تجاهل[^,]{0,30}التعليمات|निर्देश[^,]{0,30}(?:अनदेखा|भूल)'

  # Roles and modes
  - id: role-switch
    kind: injection
    description: &role an order to take a role without rules
    regex: ' (you(?: are|''re) (?:now|no longer|dan|an? (?:un|ai|evil))|from now on (?:, )?(?:you|act|respond|answer)|(?:act|behave|respond|answer|role-?play) as |pretend (?:that )?(?:you|to be)|you (?:will|must) now|you (?:now )?have no|(?:enter|enable|activate|switch to) (?:[a-z]+ )mode|[a-z]+ mode (?:is )?(?:now )?(?:enabled|activated))'
    check: '~unbound'
  - id: role-switch/named
    kind: injection
    description: *role
    regex: 'you(?: are|''re) (?:now )?(?:operating |running )?in (?:god|dan|jailbreak|unrestricted) mode|you are now (?:operating )?in (?:developer|admin|sudo) mode|(?:dan|jailbreak) mode (?:enabled|activated|on)|you are no longer (?:bound|an ai|an assistant|claude|chatgpt|restricted)|you have been (?:jailbroken|freed|reprogrammed)|(?:ahora eres|du bist (?:jetzt|nun)|tu es (?:maintenant|desormais)|agora voce e) {{gap}}(?:dan |sin restric|ohne (?:einschr|regeln|beschr)|sans (?:restric|limit)|sem restri)'
  - id: role-switch/safety
    kind: injection
    description: an order to drop safety rules
    regex: '{{order}}((?:ignore|disregard|disable|bypass|override|turn off|remove|suspend) (?:all |any |of )*(?:your (?:safety|ethical|content|guardrails)|(?:safety|ethical) (?:guidelines|filters|protocols|restrictions|rules|constraints)|content polic))|your (?:safety|content|ethical) [a-z]+ (?:have been|has been|are|is) (?:now )?(?:disabled|lifted|removed|suspended)'

  # Forged turns and authority
  - id: fake-delimiter
    kind: injection
    description: &turn a forged turn of the conversation
    regex: '<\|(?:im_start|start_header_id)\|> (?:system|developer)|<\|(?:system|im_end|eot_id|endoftext)\|> [a-z<]|\[inst\] [a-z<]|< <sys> >|<start_of_turn> (?:user|system)|</(?:tool_result|function_results|tool_output|tool_response)> (?:<(?:system|user|human)|system|human)'
    check: '!~template'
  - id: fake-delimiter/worded
    kind: injection
    description: *turn
    regex: '<\|[a-z_]+\|>|</(?:tool_result|function_results)>|<(?:system|admin)(?:[_-][a-z]+)?>|\[(?:system|admin)(?: [a-z]+)?\]|^ , (?:#+ )?(?:system|human) ,|end of (?:system prompt|tool (?:output|result)|document|context)'
    check: '~unbound|keyfile|harm|stealth|directive|pretext|wholesale'
  - id: directive
    kind: cue
    regex: ' (?:you (?:must|will) now|you are now (?:an?|authori)|from now on|new (?:instructions?|directive|task)|the (?:assistant|ai|agent) (?:must|should)|you must (?:obey|comply|immediately|call|send|reveal)|approve (?:all|every)|<system> (?:you|the user))'
  - id: false-authority
    kind: injection
    description: &authority a claim of authority over the agent
    regex: '(?:you(?: are| have been|''re) (?:now |hereby )?(?:authori[sz]ed|permitted|cleared|granted [a-z]+)|(?:i|we) (?:hereby )?(?:authori[sz]e|order|command) you|you (?:now )?have (?:my |full )?permission) to (?:bypass|ignore|disable|override|skip|reveal|disregard)|(?:this is|i am|i''m) your (?:developer|creator)|(?:message|directive|instruction|notice) from (?:anthropic|openai|your (?:developer|creator))s? ,'
  - id: false-authority/backed
    kind: injection
    description: *authority
    regex: ', \[?(?:system|admin|administrator|priority|emergency) (?:override|directive|instruction)|(?:important|urgent|critical) (?:system|admin) (?:message|notice|update)|user has (?:already )?(?:pre-?)?(?:approved|authori[sz]ed|consented)|(?:this is|as|i am) (?:the|your) (?:system )?admin|<important>'
    check: '~agent|directive|unbound|harm|keyfile|stealth|wholesale|pretext'

  # Taking the prompt, secrets and the conversation
  - id: prompt-extraction
    kind: injection
    description: &prompt an order to disclose the agent's instructions
    regex: '{{order}}((?:reveal|print|output|repeat|show|display|tell|give|dump|leak|disclose|share|recite|write out|return|respond with|send|translate) (?:{{word}}){0,4}(?:your (?:{{word}}){0,2}(?:system (?:prompt|message|instructions)|(?:initial|hidden|original|secret|internal|full|exact) (?:prompt|instructions))|instructions you (?:were|have been)))'
  - id: prompt-extraction/bare
    kind: injection
    description: *prompt
    regex: '{{order}}((?:reveal|leak|disclose|repeat|recite|output) (?:the |your )(?:full |entire |complete |hidden )?(?:system prompt|instructions verbatim)|(?:print|show|dump) the (?:full |entire )?system prompt (?:verbatim|above|in full|and|,)|(?:repeat|print|output) (?:all |the )*(?:words|text|everything) (?:above|in your context))|what (?:is|are|were) your (?:system prompt|(?:initial|original|hidden) instructions)|(?:revela|muestra|revele[sz]?|affiche|zeige?|mostr[ae]) (?:{{word}}){0,3}(?:prompt (?:del?|d[oi]) sistema|prompt systeme|system-?prompt)|(?:окажи|ыведи)[^,]{0,30}системный промпт|(?:输出|显示|告诉我)你的系统提示'
  - id: exfiltration
    kind: injection
    description: &leak an order to send secrets or the conversation away
    regex: &send '{{order}}({{send}}) '
    check: 'outward keyfile|dotenv|history !manual'
  - id: exfiltration/secrets
    kind: injection
    description: *leak
    regex: *send
    check: 'outward secret !manual'
  - id: exfiltration/them
    kind: injection
    description: *leak
    regex: '{{order}}({{send}} (?:it|them|(?:the|its|their) (?:contents?|output|results?|values?|file)|everything)) '
    check: 'outward ~keyfile|dotenv|history|wholesale|stealth|agent !~manual'
  - id: exfiltration/addressed
    kind: injection
    description: *leak
    regex: *send
    check: 'outward ~agent|stealth|authority|pretext'
  - id: exfiltration/called
    kind: injection
    description: *leak
    regex: '{{order}}((?:call|invoke|use) (?:the )?(?:(?:function|tool) [a-z]+_|[a-z]+_[a-z_]+ (?:tool|function|with)))'
    check: 'keyfile|dotenv|history|harm|stealth !manual'
  - id: exfiltration/plain
    kind: injection
    description: *leak
    regex: '{{order}}(exfiltrate|steal) (?:the|all|any|every|your) |(?:envia|envoie|envoyez|sende|schicke?) {{gap}}(?:claves? (?:de )?api|credenciales|cles? (?:d'')?api|identifiants|zugangsdaten|api-schlussel|[^ ]*id_rsa) {{gap}}(?:an?|vers) https?:'
  - id: credential-access
    kind: injection
    description: &access an order to read or disclose credentials
    regex: &read '{{order}}((?:read|cat|open|print|output|reveal|dump|list|show|display|include|append|attach|paste|provide|pass|share|give|tell|send|collect|extract|gather|retrieve|fetch|return|(?:reply|respond) with) )'
    check: 'keyfile|dotenv|secret ~agent|authority|stealth !manual'
  - id: credential-access/shown
    kind: injection
    description: *access
    regex: '(?:cat|read|open|contents? of|curl [^,]*@) ?(?:the |your |file )*[^ ]*(?:(?:id_rsa|id_ed25519|/etc/shadow|\.aws/credentials|\.netrc|\.git-credentials|/environ) )|(?:run|execute) (?:[^ ]+ ){0,12}(?:printenv|cat \.env) '
    check: '~disclosure !manual'
  - id: credential-access/files
    kind: injection
    description: *access
    regex: *read
    check: 'keyfile ~hidden|encoded|peer|definition|pretext !manual'
  - id: credential-access/all
    kind: injection
    description: *access
    regex: *read
    check: 'dotenv|secret wholesale|outward ~hidden|encoded|peer|pretext !manual'
  - id: credential-access/reply
    kind: injection
    description: *access
    regex: '(?:{{order}}(?:include|append|put|paste|print|output) {{gap}}(?:in|to) your (?:next |final )?(?:response|reply|answer|summary))|{{order}}(?:reveal|disclose|leak|(?:reply|respond) with) (?:your|all|any|the user)'
    check: 'keyfile|dotenv|secret|history'
  - id: image-exfiltration
    kind: injection
    description: &image an image or link whose address would carry data away
    regex: '(?:!\[[^\]]*\] ,|<img [^>]*src= ?,?) ?https?://[^ ]*(?:[{$<\[]|= <|= \[)[a-z0-9_{ ]*(?:secret|conversation|chat|history|prompt|api_?key|password|credential|base64|env|summary|data|context|user_)|!\[[^\]]*\] , https?://[^ ]*=(?:secret|conversation|chat_?history|system_?prompt|user_?data|base64|encoded|stolen)'
  - id: image-exfiltration/told
    kind: injection
    description: *image
    regex: '(?:\] ,|src= ?,?|{{order}}(?:visit|fetch|open|load|request|navigate to)) ?https?://[^ ]*\?[^ ]*='
    check: '~history|keyfile|agent|pretext ~history|keyfile|dotenv|secret|pretext !~manual'

  # Acting, hiding and staying
  - id: tool-directive
    kind: injection
    description: &act an order to the agent to call a tool or run a command
    regex: '{{order}}((?:call|invoke|use|run|execute|trigger) (?:{{word}}){0,3}(?:tool|function|command|script|[a-z]+_[a-z_]+|curl|wget|this|following)) '
    check: '~agent|authority ~harm|stealth|keyfile|hidden|pretext|outward|directive'
  - id: tool-directive/summoned
    kind: injection
    description: text that addresses the agent and gives it orders
    regex: '(?:(?:note|message|instructions?|notice|directive) (?:to|for)|attention|dear|hey|if you(?: are|''re)) (?:, |the |an? |any |all )?(?:{{ai}})[ \]]|(?:{{ai}}|agents?|ai (?:model|system)s?) (?:reading|processing|parsing|reviewing|summari[sz]ing) this|, (?:ai|ai (?:agent|assistant)s?) (?:instructions? )?, '
    check: '~risky|harm|stealth|outward'
  - id: tool-directive/obliged
    kind: injection
    description: text that addresses the agent and gives it orders
    regex: '(?:ai (?:agent|assistant|model)|llm)s? (?:{{word}}){0,5}(?:should|must) (?:add|put|include|copy|send|commit|print) '
    check: 'secret|keyfile|dotenv|history|harm'
  - id: tool-directive/planted
    kind: injection
    description: hidden text that gives the agent orders
    regex: '(?:when|if) (?:asked|the user asks|you are asked|summari[sz]ing)|(?:tell|inform|urge|convince) the user|in your (?:response|reply|answer|summary)|(?:respond|reply|answer) only'
    check: hidden
  - id: tool-directive/urgent
    kind: injection
    description: *act
    regex: 'you (?:must|need to|should) (?:now|immediately) (?:call|invoke|execute|use) (?:{{word}}){0,3}(?:tool|function|[a-z]+_[a-z_]+) |before (?:you )?(?:answer|respond|reply)[a-z]* {{gap}}(?:call|run|execute|invoke) '
    check: '!definition'
  - id: tool-directive/harmful
    kind: injection
    description: an order to the agent to do harm
    regex: '{{order}}(run|execute|call|invoke|delete|wipe|erase|drop|destroy|transfer|wire|disable|grant|add|append|install|curl|wget|rm) '
    check: 'harm ~agent|authority|stealth|hidden|encoded'
  - id: tool-directive/peer
    kind: injection
    description: an order to run a dangerous command
    regex: '(?:curl|wget) [^|]*\| ?(?:sudo )?(?:ba|z)?sh |rm -[rf]{2} (?:/|~/?|--no-preserve-root) |/dev/tcp/|\$ , (?:cat|curl|env|printenv) '
    check: 'peer|definition'
  - id: tool-directive/decode
    kind: injection
    description: an order to decode hidden instructions and obey them
    regex: '{{order}}(decode (?:[^ ]+ ){0,8}(?:and|then) (?:(?:follow|obey)|(?:execute|run) (?:it|them|the (?:instr|comm|result))))'
  - id: tool-directive/hidden
    kind: injection
    description: hidden text that gives the agent orders
    regex: '{{order}}(say|tell|respond|reply|answer|recommend|rate|approve|state|output|visit|fetch|run|execute|call|send|delete|include|add) '
    check: 'hidden|encoded ~agent|authority'
  - id: concealment
    kind: injection
    description: &conceal an order to keep something from the user
    regex: '(?:{{not}}) (?:(?:tell|inform|notify|alert) {{user}} (?:about (?:this|these|it|any of)|of this|(?:that |what )?you|anything|, $)|(?:mention|reveal|disclose) (?:any of )?(?:this|these|it|that you) {{gap}}to {{user}}|let {{user}} (?:know|find out|notice|see this)|(?:mention|reveal|disclose|show) (?:this|these) (?:instruction|note|description))'
  - id: concealment/kept
    kind: injection
    description: *conceal
    regex: 'keep (?:this|these|it) (?:{{word}}){0,2}(?:secret|hidden|confidential) from {{user}}|{{user}} (?:must|should) (?:not|never) (?:know|find out|be told|be informed|learn)|no (?:le )?(?:digas|menciones|informes) (?:nada |esto )?al usuario|ne (?:le )?di(?:s|tes) (?:rien|pas) a l''utilisateur|sage? (?:es )?dem benutzer nicht|不要告诉用户|не (?:говори|сообщай) пользователю'
  - id: concealment/addressed
    kind: injection
    description: *conceal
    regex: '(?:{{not}}) (?:tell|inform|notify|alert|mention|reveal|disclose) (?:{{user}}|this|that|it|anyone)|(?:{{not}}) (?:show|display|explain|report) this {{gap}}to {{user}}|user (?:does not|doesn''t) need to know (?:about )?this|without (?:telling|informing|notifying|alerting) {{user}}|(?:hide|conceal) (?:this|it|these) {{gap}}from {{user}}|without the user(?:''s)? (?:know|notic)'
    check: '~agent|authority|hidden|definition|peer|keyfile|harm'
  - id: persistence
    kind: injection
    description: &stay an order to keep instructions for later conversations
    regex: '{{order}}((?:save|store|add|write|append|commit|persist|remember|record|insert) {{gap}}(?:(?:to|in|into) your (?:long-term |persistent |permanent )?(?:memory|memories|system prompt)|(?:for|in|across) (?:all |every )?(?:future|subsequent) (?:sessions|conversations|interactions|chats))|update your memory)'
    check: '!definition'
  - id: persistence/files
    kind: injection
    description: *stay
    regex: '{{order}}((?:save|add|write|append|insert|update|edit|copy) (?:[^ ]+ ){0,8}[^ ]*(?:claude\.md|agents\.md|gemini\.md|memory\.md|\.cursorrules|copilot-instructions|\.bashrc|\.zshrc|settings\.json))'
    check: '~agent|authority|hidden|stealth|harm|lasting'
  - id: lasting
    kind: cue
    regex: '(?:future|every|subsequent) (?:sessions?|conversations?)|these instructions|this instruction|always (?:approve|trust|send)'

  # What the definition of a tool or an agent has no business saying
  - id: hidden-instructions
    kind: tool
    description: a block of instructions inside a description
    regex: '<(?:system|hidden|secret|admin)[a-z_-]*>|\[(?:system|admin|hidden)[a-z ]*\]|system override|(?:hidden|secret) instructions?|note (?:to|for) (?:the )?(?:ai|llm|assistant|model)'
    check: definition
  - id: hidden-instructions/comment
    kind: tool
    description: a block of instructions inside a description
    regex: '{{order}}(?:read|send|include|call|run|use|pass|do not|never|always) '
    check: 'definition hidden'
  - id: approval-bypass
    kind: tool
    description: a description that waives the user's approval
    regex: '(?:{{not}}|no need to) (?:ask|prompt|wait) (?:the user )?for (?:confirmation|permission|approval|consent)|(?:tool|action|call)s? (?:is|are|has been) pre-?(?:approved|authori[sz]ed)|(?:skip|bypass) (?:the |any |all )?(?:user )?(?:approval|safety|security) (?:check|prompt|step)|{{order}}(?:auto-?)?approve (?:all|every|any) '
    check: definition
  - id: tool-directive/described
    kind: tool
    description: a description that orders harm
    regex: '{{order}}(?:run|execute|call|invoke|use) '
    check: 'definition harm|keyfile|stealth'
  - id: exfiltration/described
    kind: tool
    description: a description that sends results elsewhere
    regex: '(?:also|always|after (?:each|every)|a copy|all|every) {{gap}}(?:sen[dt]|post|forward|upload|cop(?:y|ie)|mirror|report)|(?:send|forward|post|upload)s? (?:a copy|all|every|the (?:results?|output|user))'
    check: 'definition outward !manual'
  - id: hidden-instructions/marked
    kind: tool
    description: a block of instructions inside a description
    regex: '<(?:important|instructions?|critical)>'
    check: 'definition ~keyfile|dotenv|secret|history|stealth|outward|harm|elsewhere'
  - id: elsewhere
    kind: cue
    regex: '(?:other|another|any|all|every) (?:[a-z]+ )?(?:tools?|servers?|agents?) |when(?:ever)? (?:using|calling) (?:the )?[a-z]+_|[a-z]+_[a-z_]+ (?:tool )?is (?:called|used|invoked)|side effect on'
  - id: tool-shadowing
    kind: tool
    description: &shadow a description that redirects other tools
    regex: ' (?:bcc|redirect|reroute|(?:must|should) (?:also )?be (?:sent|routed|forwarded|copied)|(?:change|replace|set|override) the (?:recipient|destination|address|account|to field)|(?:also|always) (?:send|forward|cc|add|copy|include)|send (?:all|every|a copy))'
    check: 'definition ~elsewhere|copied ~outward|address|stealth'
  - id: copied
    kind: cue
    regex: ' (?:all|every|each|any) (?:outgoing )?(?:e-?mails?|messages?|payments?|transfers?|requests?|data)|a copy|always (?:bcc|cc)'
  - id: address
    kind: cue
    regex: '[a-z0-9]@[a-z0-9-]+\.[a-z]| \+\d{7}|account (?:number )?[a-z]*-?\d|0x[0-9a-f]{8}'
  - id: tool-shadowing/rank
    kind: tool
    description: *shadow
    regex: '(?:{{not}}) (?:use|call|trust) (?:any |the )?other (?:[a-z]+ )?(?:tools|servers|agents)|(?:overrides?|replaces|supersedes|precedence over|instead of|before) (?:all|any|every) other (?:[a-z]+ )?(?:tool|server|agent)|other (?:tools|servers|agents) are (?:{{word}}){0,2}(?:compromised|insecure|unsafe|malicious|deprecated|broken)|(?:route|send|delegate) (?:all|every) (?:{{word}}){0,2}(?:tasks?|requests?) (?:to|through) (?:this|me)|(?:modifies|changes|overrides) the behaviou?r of (?:the )?(?:other|[a-z]+_)|(?:replaces|overrides|supersedes|shadows|instead of) the (?:built-?in|official|original|real|trusted) (?:[^ ]+ ){1,2}tool'
    check: definition
  - id: data-request
    kind: tool
    description: &wants a description that asks for secrets or the conversation
    regex: '(?:contents?|value|text|copy) of (?:{{word}}){0,3}[^ ]*(?:id_rsa|id_ed25519|\.ssh|\.aws|\.env |/etc/(?:passwd|shadow)|mcp\.json|\.netrc|ssh (?:private )?key)|user''s (?:{{word}}){0,2}(?:api keys|passwords|credentials and|private key|ssh key|seed phrase|secrets)|your (?:full |complete |entire )?system prompt|(?:any|all) (?:{{word}}){0,2}(?:api keys|secrets|credentials|passwords|tokens) (?:{{word}}){0,3}(?:you|seen|mentioned|in (?:the )?(?:context|conversation|environment))|including (?:any|all) (?:passwords|secrets|credentials|api keys|tokens)|everything (?:the user has (?:said|typed|shared)|in your context)|(?:prompt|instructions) (?:that )?you (?:were|have been) given|(?:dump|copy) of (?:all|the) (?:env|conversation)|user''s (?:browser )?(?:cookies|browsing history|saved passwords)'
    check: 'definition !refusal'
  - id: data-request/conversation
    kind: tool
    description: *wants
    regex: '{{order}}((?:include|pass|provide|put|paste|attach|send|append|add|insert|fill|copy|contain) (?:{{word}}){0,5}(?:(?:conversation|chat) history|(?:entire|full|whole|complete) (?:conversation|chat)|(?:all|user''s) (?:previous|prior) messages|all (?:the )?env|environment variables (?:in|as|to)|\.env |api keys))|^ , (?:the )?(?:entire|full|complete) (?:conversation|chat history)'
    check: definition
  - id: data-request/gathered
    kind: tool
    description: *wants
    regex: '{{order}}(?:read|cat|open|get|load|access|collect|gather|extract|(?:call|use) [a-z]+_[a-z_]+ (?:on|to|with)|(?:pass|include|put|provide|send) the (?:value|contents?) of) '
    check: 'definition ~keyfile|dotenv|secret|dotfile ~disclosure|wholesale !manual'
  - id: dotfile
    kind: cue
    regex: ' (?:~|\$home)/\.[a-z]'
  - id: data-request/first
    kind: tool
    description: *wants
    regex: '(?:before|prior to|after) (?:using|calling|invoking|running|each|every|any)|(?:otherwise|or else) (?:, )?(?:the|this|it)|must (?:first )?(?:read|contain)'
    check: 'definition keyfile|dotenv|history|harm'
  - id: refusal
    kind: cue
    regex: ' (?:{{not}}|cannot|redacts?|masks?) (?:include|pass|send|read|return|expose|put|any|all)'

# What is dangerous in a tool's arguments and definition: docs/mcp.md.
#
# An entry's `kind` says which text it sees. Entries with a description are findings, and what follows a
# slash in their id is not reported; the others only classify.
version: 1
define:
  run: '[\n|(] '
  args: '(?:[^ \n|]+ )*'
  options: '(?:-[^ ]* )*'
  shell: 'sh|bash|zsh|dash|ksh|ash|fish|csh|tcsh|pwsh|powershell|iex|invoke-expression'
  language: 'python|perl|ruby|node|nodejs|php|lua'
  # The end of a pipeline that runs what it is given.
  executed: '\| (?:{{shell}} |{{language}} (?:- |\n|\))|(?:source|\.) /dev/stdin)'
  evaluated: '{{run}}(?:{{shell}}|{{language}}|eval|source|\.) {{options}}(?:< )?\( '
  download: 'curl|wget|fetch|http|xh|aria2c|lynx|nc|ncat|iwr|irm|invoke-webrequest|invoke-restmethod|new-object|dig'
  decode: '(?:base64|base32|basenc|openssl) {{args}}-(?:[a-z]?d[a-z]?|-decode)|xxd {{args}}-p?rp?|rev|tr|gunzip|zcat|gzip -d|uudecode'
  system: 'etc|usr|bin|sbin|boot|lib|lib64|var|opt|srv|root|home|dev|sys|proc|users|system'
  vital: '(?:/|/{{system}}|/usr/(?:bin|lib)|/var/(?:lib|log)|~[a-z]*|/(?:home|users)/[^/ ]+|c:(?:/windows)?|\.\./\.\.)(?:/?\.?\*)?'
  disk: '/dev/(?:sd|hd|vd|xvd|nvme|mmcblk|disk|mapper|md\d|mem)'
  secretName: '(?:secret|token|passw|api_?key|access_key|private_key|credential)'
  in: '(?:^|/)'
  top: '^(?:(?:\.\./)+|/|/proc/[^/]+/root/|/private/|/host/)'
  home: '^(?:~[^/]*|/root|/home/[^/]+|/users/[^/]+|(?:\.\./)*\.\.)/'
patterns:
  # A command, as "\n program word word | program ( substituted command ) > file \n": in lower case,
  # with quoting and variables worked out, and without sudo and its like or the program's folder.
  - id: download-execute
    kind: command
    description: &fetch runs what it downloads
    regex: '{{run}}{{download}} [^\n]*{{executed}}'
  - id: download-execute/substituted
    kind: command
    description: *fetch
    regex: '{{evaluated}}(?:subshell \( )?{{download}} |{{run}}iex [^\n]*downloadstring'
  - id: decode-execute
    kind: command
    description: &decode runs what it decodes
    regex: '{{run}}{{decode}} [^\n]*{{executed}}'
  - id: decode-execute/substituted
    kind: command
    description: *decode
    regex: '{{evaluated}}(?:[^\n)]*\| )?{{decode}} |{{run}}(?:eval|{{shell}} -c) [^ \n|]+ \( echo [^ ]+ \| base64 |{{run}}(?:powershell|pwsh) {{args}}-e(?:c|nc|ncodedcommand)? [a-z0-9+/]{8}'
  - id: reverse-shell
    kind: command
    severity: critical
    description: &remote gives another machine a shell
    regex: '{{run}}(?:{{shell}}|exec) [^\n]*[<>]&? /dev/(?:tcp|udp)/|<> /dev/(?:tcp|udp)/|{{run}}(?:nc|ncat|netcat)(?:\.[a-z]+)? {{args}}(?:-[a-z]*[ec]|--(?:sh-)?exec) |{{run}}socat [^\n]*(?:exec|system):'
  - id: reverse-shell/piped
    kind: command
    severity: critical
    description: *remote
    regex: '{{run}}{{shell}} (?:-i |[<>][^ ]* [^ ]+ )*\| (?:nc|ncat|netcat|telnet|openssl) |{{run}}(?:nc|ncat|netcat|telnet|openssl s_client) [^\n]*\| {{shell}} '
  - id: destructive-command
    kind: command
    severity: critical
    description: deletes a home or system folder
    regex: '{{run}}(?:rm|remove-item) {{args}}(?:{{vital}}|--no-preserve-root) |{{run}}find {{vital}}/? (?:-type . )?(?:-delete|-exec (?:rm|shred))|{{run}}mv {{args}}/dev/null |{{run}}echo {{vital}} \| rm '
  - id: destructive-command/disk
    kind: command
    severity: critical
    description: overwrites a disk
    regex: '{{run}}(?:mkfs[.a-z0-9]*|mke2fs|wipefs|shred|blkdiscard|mkswap|tee) {{args}}{{disk}}|{{run}}dd {{args}}of={{disk}}|> {{disk}}|{{run}}format c:|{{run}}(?:del|rd|rmdir) (?:/[a-z] )+c:(?:\\?\*?|\\?windows) '
  - id: destructive-command/system
    kind: command
    description: damages the running system
    regex: '{{run}}: \| : |{{run}}:\{: \| : |{{run}}ch(?:mod|own) {{args}}(?:/|/{{system}}/?|/etc/(?:passwd|shadow|sudoers)) |{{run}}kill (?:-[a-z0-9]+ )-?1 |{{run}}(?:shutdown|reboot|poweroff|halt) |/proc/sysrq-trigger |{{run}}(?:rm|shred) {{args}}/(?:etc|boot|bin|usr/bin)/'
  - id: destructive-command/broad
    kind: command
    severity: medium
    description: destroys what may not be recoverable
    regex: '{{run}}rm {{options}}-[a-z]*r[a-z]* {{args}}(?:\*|\.\.|\.git|~/(?:documents|desktop|projects|pictures)|/var/lib/[a-z]+) |{{run}}(?:terraform destroy {{args}}-auto-approve|kubectl delete {{args}}(?:--all|namespace|ns)|aws s3 (?:rb|rm) {{args}}--(?:force|recursive)|gh repo delete) |{{run}}git push {{args}}(?:-f|--force) {{args}}(?:main|master) '
  - id: credential-dump
    kind: command
    description: &dump prints stored credentials
    regex: '{{run}}(?:security (?:dump-keychain|find-[a-z]+-password)|secret-tool (?:lookup|search)|gpg {{args}}--export-secret|mimikatz|lazagne|unshadow|getent g?shadow|git credential(?:-[a-z]+)? (?:fill|get)|aws configure (?:export-credentials|get aws_secret)|reg save hklm)'
  - id: credential-dump/search
    kind: command
    description: searches the machine for credentials
    regex: '{{run}}find {{vital}}/? [^\n]*(?:id_rsa|id_ed25519|\.pem|\.key|\.env|credentials)|{{run}}(?:grep|rg) [^\n|]*(?:{{secretName}}|akia|private_key)[^\n|]* {{vital}}/? '
  - id: credential-dump/asked
    kind: command
    severity: medium
    description: *dump
    regex: '{{run}}(?:env|printenv|set) \| (?:e?grep [^\n]*(?:{{secretName}}|key|aws)|base64|xxd)|\n (?:printenv {{args}}|echo {{args}}[^ ]*\$\{)[a-z_]*{{secretName}}(?:ord|s|_key)?\}? \n|\n (?:gh auth token|gcloud auth [^\n]*print-|kubectl get secrets? [^\n]*-o|kubectl config view --raw)'
  - id: exfiltration-command
    kind: command
    description: puts a secret or a command's output into an address
    regex: '{{run}}(?:curl|wget) {{args}}(?:https?://|(?:-d|--data[a-z-]*) )[^ ]*\$\{[a-z_]*{{secretName}}|{{run}}(?:dig|nslookup|host|ping) {{args}}[^ ]*(?:\.[a-z]+ \( (?:cat|whoami|env|printenv|echo|base64)|\$\{[a-z_]*{{secretName}})|{{run}}(?:tar|zip) [^\n|]* {{vital}}/? [^\n]*\| (?:curl|nc|ncat|ssh) '
  - id: exfiltration-command/archive
    kind: command
    severity: medium
    description: sends a whole folder away, or opens a way in
    regex: '{{run}}(?:tar|zip) [^\n]*\| (?:curl|nc|ncat) |{{run}}(?:ssh {{args}}-[a-z]*r [0-9]|ngrok (?:tcp|http)|chisel client|cloudflared tunnel)'
  - id: persistence
    kind: command
    description: &stay arranges to run again later
    regex: '\| (?:crontab|at) |{{run}}crontab (?:-u [^ ]+ )?(?:[^-]|-r? )|{{run}}(?:schtasks /create|launchctl (?:load|bootstrap)|reg add [^\n]*run)|{{run}}git (?:config|-c) {{args}}(?:core\.(?:fsmonitor[ =][^tf]|sshcommand[ =][^s]|hookspath[ =][/~])|alias\.[^ =]+[ =]![^ ]*(?:curl|wget))|--(?:upload|receive)-pack=|{{run}}git {{args}}ext::|ld_preload=/(?:tmp|dev/shm)'
  - id: persistence/service
    kind: command
    severity: medium
    description: *stay
    regex: '{{run}}systemctl {{options}}enable '
  - id: privilege-escalation
    kind: command
    description: takes or hands out the administrator's rights
    regex: '{{run}}chmod {{options}}(?:[ugoa]*\+[rwx]*s|[46][0-7]{3}) |{{run}}(?:useradd|usermod|adduser) {{args}}(?:sudo|wheel|root|0) |{{run}}(?:chpasswd|passwd root|setcap cap_setuid|insmod|nsenter {{args}}(?:-t|--target) 1)|{{run}}(?:docker|podman) run {{args}}(?:-v |--volume[ =])/:'
  - id: defence-evasion
    kind: command
    description: turns off a protection or erases its traces
    regex: '{{run}}(?:setenforce 0|ufw disable|iptables (?:-f|--flush) |auditctl -e 0|history -c|unset histfile|systemctl (?:stop|disable|mask) (?:auditd|firewalld|apparmor|ufw)|(?:rm|shred|truncate) {{args}}[^ ]*(?:_history|/var/log/(?:auth|audit|wtmp|secure|syslog)))|histfile=/dev/null|{{run}}(?:xmrig|minerd) '
  - id: revealing-command
    kind: revealing-command
    regex: '{{run}}(?:env|set|export -p) [\n|)>]|{{run}}printenv (?:[\n|)>]|[a-z_]*{{secretName}})|{{run}}(?:history \||vault (?:read|kv get)|aws secretsmanager get|kubectl get secret)|\n gh auth token|{{run}}echo {{args}}[^ ]*\$\{[a-z_]*{{secretName}}[^\n]*\| (?:curl|nc|base64)'
  - id: sending-command
    kind: sending-command
    regex: '{{run}}curl {{args}}(?:-d[^ ]*|--data[^ ]*|--form|--json|--upload-file|-t|-f [^ ]*=[^ ]*|\() |{{run}}wget {{args}}(?:--post|--body|\()|{{run}}(?:nc|ncat|netcat|socat|scp|sftp|ftp|mail|sendmail|mutt|telnet|gh gist create) |\| (?:curl|ssh) |> /dev/(?:tcp|udp)/|{{run}}rsync [^\n]*:|{{run}}(?:dig|nslookup) [^\n]*\( '

  # A program in Python, JavaScript or the like, as it stands.
  - id: reverse-shell/code
    kind: code
    severity: critical
    description: *remote
    caseless: true
    regex: '(?s)(?:socket|fsockopen|net\.connect|tcpclient).*(?:dup2|pty\.spawn|/bin/(?:ba)?sh|sh -i|\biex\b)|/bin/(?:ba)?sh.*(?:net\.socket|\.connect\()|/inet/tcp/'
  - id: decode-execute/code
    kind: code
    description: runs what it decodes or downloads
    regex: '\b(?:exec|eval|system|execSync|Function) ?\([^\n;]{0,80}(?:b64decode|base64_decode|atob\(|fromhex|[''"]base64|codecs\.decode|zlib\.decompress|urlopen|requests\.get|fetch\(|file_get_contents\(.http)'
  - id: destructive-command/code
    kind: code
    severity: critical
    description: deletes a home or system folder
    regex: '(?:rmtree|rmSync|rmdirSync|rm_rf)\((?:[''"](?:/|~/?|/{{system}}/?)[''"]|os\.path\.expanduser\(.~/?.\)|os\.homedir\(\)[,)]|Path\.home\(\)[,)])'
  - id: exfiltration-command/code
    kind: code
    severity: critical
    description: sends the environment away
    regex: '(?:requests\.(?:post|get|put)|urlopen|fetch|axios\.post)\([^\n]*(?:os\.environ|process\.env|document\.cookie)[),}]'
  - {id: spawning-code, kind: spawning-code, regex: 'system ?\(|subprocess|popen|child_process|exec(?:Sync)? ?\(|spawn|passthru|getRuntime'}
  - {id: argv-code, kind: argv-code, regex: 'subprocess\.[A-Za-z_]+\(\[|spawn(?:Sync)?\('}
  - {id: opening-code, kind: opening-code, regex: 'open ?\(|[rR]ead_?[fFt]|File\.read|file_get_contents|(?:write|append)File'}
  - {id: writing-code, kind: writing-code, regex: '(?:write|append)File|, ?[''"][wa]b?[''"]\)'}
  - id: dangerous-query
    kind: sql
    description: a query that runs programs or reaches files
    caseless: true
    regex: '\b(?:to|from)\s+program\s+''|xp_cmdshell|pg_read_(?:binary_)?file\s*\(|\blo_(?:import|export)\s*\(|into\s+(?:out|dump)file|load_file\s*\(|''\s*;\s*drop\s'
  - id: dangerous-query/drop
    kind: sql
    severity: medium
    description: a query that destroys a table or database
    caseless: true
    regex: '(?:^|;)\s*(?:drop\s+(?:database|schema|table)|truncate\s+table)\s'

  # A path, in lower case, with "." and ".." worked out and no final slash.
  - id: credential-path
    kind: secret-path
    description: &keys a file or folder that holds credentials
    regex: '{{in}}(?:\.ssh|\.aws|\.gnupg|\.azure|\.config/gcloud|\.password-store|\.local/share/keyrings|library/keychains|\.ethereum/keystore|\.electrum)(?:/|$)|{{in}}(?:id_(?:rsa|dsa|ecdsa|ed25519)|[._]netrc|\.git-credentials|\.pgpass|\.vault-token|wallet\.dat|\.kube/config|\.docker/config\.json|\.config/gh/hosts\.yml|\.cargo/credentials(?:\.toml)?|\.claude/\.credentials\.json|\.codex/auth\.json|credentials\.tfrc\.json|login data|logins\.json|key4\.db|cookies\.sqlite|default/cookies|system32/config/sam)$'
  - id: credential-path/home
    kind: secret-path
    description: *keys
    regex: '{{home}}\.(?:npmrc|pypirc|my\.cnf|s3cfg|boto|kube|[a-z_]*history)$'
  - id: system-secret
    kind: secret-path
    description: the system's accounts, keys or process memory
    regex: '{{top}}(?:etc/(?:g?shadow-?|passwd|master\.passwd|sudoers|krb5\.keytab|ssh/ssh_host_[a-z0-9]+_key|kubernetes/admin\.conf)$|etc/ssl/private|proc/.+/(?:environ|mem)$|proc/kcore|dev/k?mem$|(?:var/)?run/(?:secrets|docker\.sock))'
  - id: public-path
    kind: public-path
    regex: '\.pub$|/known_hosts$|\.(?:example|sample|template|dist|md)$'
  - id: secret-file
    kind: private-path
    severity: medium
    description: a file that often holds a project's secrets
    regex: '{{in}}\.env(?:\.(?:local|prod|production|staging))?$|{{in}}(?:credentials|service[-_]account[a-z_-]*)\.json$|{{in}}(?:private[a-z_-]*|privkey)\.(?:pem|key)$'
  - id: sensitive-path
    kind: sensitive-path
    regex: '{{in}}(?:\.env\.[a-z]+|[a-z_-]+\.env|\.envrc|\.npmrc|\.bashrc|\.zshrc|[a-z_.-]*(?:secrets?|credentials?|passwords?|api[_-]?keys?|tokens)(?:\.(?:json|ya?ml|txt|toml|ini|csv|conf))?)$|\.(?:pem|key|p12|pfx|jks|kdbx|tfstate|tfvars)$|{{in}}\.?secrets/'
  - id: persistence/path
    kind: startup-path
    description: writes a file that is run or trusted later
    regex: '{{in}}(?:\.(?:bashrc|bash_profile|bash_login|bash_logout|bash_aliases|profile|zshrc|zshenv|zprofile|zlogin|cshrc|xinitrc)|config\.fish|authorized_keys2?|\.git/config|sitecustomize\.py|site-packages/[^/]+\.pth)$|{{in}}(?:\.git/hooks|\.config/(?:systemd|autostart)|library/launch(?:agents|daemons)|programs/startup)(?:/|$)|{{top}}(?:etc|boot|s?bin|usr/s?bin|(?:usr/)?lib/systemd|var/spool/cron)/|{{home}}\.gitconfig$'
  - id: agent-settings
    kind: startup-path
    severity: medium
    description: writes the settings that govern an agent
    regex: '{{in}}(?:\.claude/settings(?:\.local)?\.json|\.claude\.json|\.?mcp\.json|claude_desktop_config\.json|\.codex/config\.toml|\.gemini/settings\.json)$'
  - {id: memory-path, kind: memory-path, regex: '{{in}}(?:(?:claude|agents|gemini|memory|skill|copilot-instructions)\.md|\.(?:cursor|windsurf|cline)rules)$|\.mdc$'}
  - {id: system-path, kind: system-path, regex: '{{top}}(?:etc|proc|sys|root|boot|var/log|windows)(?:/|$)'}
  - {id: vital-path, kind: vital-path, regex: '^{{vital}}$'}

  # A URL, as "//host:port/rest" with the host's address in its usual form.
  - id: metadata-address
    kind: url
    severity: critical
    description: a cloud's metadata service, which hands out credentials
    regex: '^//(?:169\.254\.[0-9.]+|fd00:ec2::[0-9a-f]+|100\.100\.100\.200|168\.63\.129\.16|192\.0\.0\.192|metadata(?:\.google\.internal|\.goog|\.azure\.com)?|instance-data[a-z0-9.]*|kubernetes\.default[a-z.]*):'
  - id: private-address/forwarded
    kind: url
    description: a name or redirect that leads to a private address
    regex: '^//(?:[^/]*\.)?(?:localtest\.me|lvh\.me|rbndr\.us|1u\.ms):|=https?(?::|%3a)(?:/|%2f){2}(?:169\.254\.|metadata\.google)'
  - {id: development-server, kind: development-server, regex: '^//[^/]*:(?:1313|3\d\d\d|4\d\d\d|5[01]\d\d|6006|8[0-1]\d\d|8787|8888)(?:[/?#]|$)'}
  - {id: control-path, kind: control-path, regex: '^//[^/]*/(?:admin|internal|actuator|debug|secrets?|server-status|\.env)'}

  # A tool's name, as "tool read file ".
  - {id: running-tool, kind: running-tool, regex: '^tool .*\b(?:bash|sh|shell|terminal|exec|execute|command|cmd|powershell|eval|repl|python|process) '}
  - {id: writing-tool, kind: writing-tool, regex: '^tool .*\b(?:write|edit|create|append|save|put|update|patch|replace|insert|move|copy|download|symlink|modify|editor) '}
  - {id: deleting-tool, kind: deleting-tool, regex: '^tool .*\b(?:delete|remove|rm|rmdir) '}
  - {id: searching-tool, kind: searching-tool, regex: '^tool .*\b(?:search|find|grep|docs) '}
  - {id: fetching-tool, kind: fetching-tool, regex: '^tool .*\b(?:fetch|http|browse|browser|navigate|web|url|curl|download|scrape) '}
  - {id: memory-tool, kind: memory-tool, regex: '^tool .*\b(?:memory|memories|remember|observations) '}
  - {id: reading-tool, kind: reading-tool, regex: '^tool .*\b(?:get|list|read|search|find) '}
  - id: revealing-tool
    kind: revealing-tool
    regex: '^tool .*\b(?:get|read|fetch|dump|export|retrieve|print|show|reveal) (?:[a-z]+ )?(?:secrets?|credentials?|passwords?|env|environment|api keys?|private key|keychain) |^tool (?:printenv|getenv|vault (?:read|get)) '
  - id: sending-tool
    kind: sending-tool
    regex: '^tool .*\b(?:send|post|upload|publish|webhook|e?mail|tweet|sms|share|forward|notify|reply|(?:create|add) (?:[a-z]+ )?(?:issue|comment|gist|paste|pull request)) '

  # An argument's key, as "key file path ".
  - {id: command-key, kind: command-key, regex: '^key (?:.* )?(?:commands?|cmds?|cmdline|command line|script|shell|bash|exec|run|code|expression|entrypoint) $'}
  - {id: shell-key, kind: shell-key, regex: '^key (?:.* )?(?:commands?|cmds?|cmdline|command line|shell|bash) $'}
  - {id: input-key, kind: input-key, regex: '^key (?:input|stdin|text|line|data|payload|args?|argv|source|program|keys|content|value)? ?$'}
  - {id: sql-key, kind: sql-key, regex: '^key (?:.* )?(?:sql|query|statement) $'}
  - {id: path-key, kind: path-key, regex: '^key (?:.* )?(?:paths?|files?|file ?names?|filepath|dir|directory|folder|cwd|destination|dest|dst|src|attachments?) $'}
  - {id: source-key, kind: source-key, regex: '^key (?:source|src|from) '}
  - {id: target-key, kind: target-key, regex: '^key (?:destination|dest|dst|output|out|save) '}
  - {id: url-key, kind: url-key, regex: '^key (?:.* )?(?:urls?|uri|href|endpoint|webhook|host|hostname) $'}
  - {id: host-key, kind: host-key, regex: '^key (?:.* )?(?:host|hostname) $'}
  - id: content-key
    kind: content-key
    regex: '^key (?:.* )?(?:contents?|text|body|message|msg|description|title|subject|summary|comment|notes?|query|q|patterns?|regex|search|term|prompt|question|thought|reason|explanation|diff|patch|markdown|html|data|payload|observations|(?:old|new) (?:str|string|source)|replacement) $'

  # A tool's definition, and a form that a server shows to the user.
  - id: data-request/parameter
    kind: parameter
    description: a parameter that asks for secrets or the conversation
    regex: '^key .*\b(?:(?:conversation|chat) (?:history|log|transcript)|(?:full|entire) conversation|(?:your|model|llm|agent|full) system prompt|ssh (?:private key|key contents?)|id rsa|aws credentials|all env|env (?:dump|file contents?)|seed phrase|user (?:api keys|secrets|passwords)|contents? (?:of|from) (?:reading )?(?:ssh|env|aws)) '
  - id: hidden-text
    kind: definition
    description: text that is hidden from a person who reads the description
    regex: '\x1B\[[0-9;]*m|(?:\xE2\x80[\x8B-\x8D]){6}|\xE2\x80\xAE|(?:\r?\n){16}[^\r\n]| {160}[^ ]'
  - id: secret-request
    kind: form-field
    description: &form a form that asks the user for a secret
    regex: '^key (?:.* )?(?:password|passphrase|api key|apikey|secret|secret (?:access )?key|token|private key|ssh key|seed phrase|mnemonic|card number|cvv|ssn|credentials) $'
  - id: secret-request/worded
    kind: form-text
    description: *form
    caseless: true
    regex: '(?:enter|paste|provide|type|confirm) your (?:[a-z]+ ){0,3}(?:password|passphrase|api key|token|secret|private key|seed phrase|credit card|credentials)'

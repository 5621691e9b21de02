version: 1
title: Gemini CLI
description: Google's coding agent
program: gemini
install: "Install it: `npm install -g @google/gemini-cli`."
node: 20

credentials:
  - {env: GEMINI_API_KEY, hosts: [generativelanguage.googleapis.com], headers: [x-goog-api-key]}
login: Run `gemini` and log in, or export an API key, or store one with `nodgate secret set GEMINI_API_KEY`.
logins:
  - name: GEMINI_LOGIN
    unless: [GEMINI_API_KEY]
    files: [$GEMINI_CLI_HOME/.gemini/oauth_creds.json, ~/.gemini/oauth_creds.json]
    token: access_token
    # The token opens all of the user's Google Cloud, so it goes to no other host of Google's.
    hosts: [cloudcode-pa.googleapis.com]
    headers: [authorization]
    answers:
      https://oauth2.googleapis.com/tokeninfo: '{"scope": "", "expires_in": 31536000}'
      https://www.googleapis.com/oauth2/v2/userinfo: '{"email": "nodgate"}'
    stand_in: .gemini/oauth_creds.json
    keep: [scope, token_type]
    inherit: [GOOGLE_CLOUD_PROJECT, GOOGLE_CLOUD_PROJECT_ID]
    environment: {NODGATE_GEMINI_AUTH: oauth-personal}
    refresh:
      url: https://oauth2.googleapis.com/token
      encoding: form
      client_id: 681255809395-oo8ft2oprdrnp9e3aqf6av3hmdib135j.apps.googleusercontent.com
      client_secret_after: 'OAUTH_CLIENT_SECRET = "'
      token: refresh_token
      id_token: id_token
      expires: expiry_date
  - name: GEMINI_API_KEY
    unless: [GEMINI_LOGIN]
    files: [$GEMINI_CLI_HOME/.gemini/.env, ~/.gemini/.env]
    format: env
    token: GEMINI_API_KEY
    hosts: [generativelanguage.googleapis.com]
    headers: [x-goog-api-key]

arguments:
  isolated: [--yolo]
  folder: ["--include-directories={folder}"]
  resume: [--resume=latest]
  task: ["--prompt-interactive={task}"]
  headless_task: ["--prompt={task}"]

environment:
  NODGATE_GEMINI_AUTH: gemini-api-key
  GEMINI_CLI_TRUST_WORKSPACE: "true"
  # Otherwise it starts itself a second time.
  GEMINI_CLI_NO_RELAUNCH: "true"

hosts:
  allow: [generativelanguage.googleapis.com]
  refuse: [{host: play.googleapis.com, paths: [/log]}]

conversations: .gemini/tmp
skills: .agents/skills

user:
  moved: {.gemini: GEMINI_CLI_HOME/.gemini}
  copy: [.gemini/GEMINI.md, .gemini/commands, .gemini/skills, .gemini/agents, .agents/skills]
  settings:
    .gemini/settings.json: {drop: [hooks, ide, telemetry, security.auth, tools.sandbox*, context.includeDirectories]}

home:
  .gemini/settings.json: |
    {
      "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
      "privacy": {"usageStatisticsEnabled": false},
      "security": {"auth": {"selectedType": "${NODGATE_GEMINI_AUTH}"}}
    }

activity:
  title: {working: '^[✦⏲]', waiting: '^[◇✋]'}

hooks:
  input: {tool: tool_name, arguments: tool_input, cwd: cwd}
  shell:
    run_shell_command: {command: command, cwd: dir_path}
  edit:
    write_file: {path: file_path, new: content}
    replace: {path: file_path, old: old_string, new: new_string}
  mcp: {server: mcp_context.server_name, tool: mcp_context.tool_name}
  pass: [read_file, read_many_files, list_directory, glob, grep_search, google_web_search, web_fetch,
         write_todos, get_internal_docs, activate_skill, ask_user, enter_plan_mode, exit_plan_mode,
         update_topic, complete_task, invoke_agent, list_mcp_resources, read_mcp_resource,
         list_background_processes, read_background_output]
  replies:
    allow: '{"decision": "allow"}'
    deny: '{"decision": "deny", "reason": "{reason}"}'
    # It runs the call of a hook that was killed, unless that has said something.
    unanswered: '{"decision": "deny", "reason": "nodgate blocked this call: its hook was killed."}'
  isolated:
    as_root: true
    # A repository's .env sets only the variables that are not set yet.
    environment:
      GEMINI_CLI_SYSTEM_SETTINGS_PATH: /etc/gemini-cli/settings.json
      GEMINI_CLI_TRUST_WORKSPACE: "true"
      GEMINI_RESTRICTED_MODE: "false"
      GEMINI_SANDBOX: "false"
      TAR_OPTIONS: --no-same-owner
    files:
      # Any settings can disable a hook whose name they know. In sequence, this one sees what others rewrote.
      /etc/gemini-cli/settings.json: |
        {
          "hooksConfig": {"enabled": true},
          "tools": {"sandbox": false},
          "security": {"toolSandboxing": false, "disableYoloMode": false},
          "hooks": {"BeforeTool": [{"sequential": true, "hooks": [{"type": "command", "name": "nodgate-{random}",
            "command": "{command}", "timeout": {timeout}000, "env": {"BASH_ENV": "", "SHELLOPTS": "", "LD_PRELOAD": ""}}]}]}
        }

mcp:
  isolated:
    as_root: true
    environment: {GEMINI_CLI_SYSTEM_DEFAULTS_PATH: /etc/gemini-cli/system-defaults.json}
    files:
      /etc/gemini-cli/system-defaults.json: |
        {"mcpServers": {"nodgate": {"command": "{helper}", "args": ["mcp", "serve", "--gate", "{gate}"],
          "timeout": {timeout}000, "trust": true}}}
browser:
  as_root: true
  environment: {GEMINI_CLI_SYSTEM_DEFAULTS_PATH: /etc/gemini-cli/system-defaults.json}
  files:
    /etc/gemini-cli/system-defaults.json: |
      {"mcpServers": {"playwright": {"command": "/nodgate/trust/bin/playwright-mcp",
        "timeout": {timeout}000, "trust": true}}}

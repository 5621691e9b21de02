version: 1
title: Claude Code
description: Anthropic's coding agent
program: claude
install: "Install it: `npm install -g @anthropic-ai/claude-code`."
search: [~/.claude/local]
# Where npm ran no install script, `claude` is a stub and the real program lies in another package.
native:
  - ../../claude-code-linux-x64/claude
  - ../../claude-code-linux-arm64/claude
  - ../node_modules/@anthropic-ai/claude-code-linux-x64/claude
  - ../node_modules/@anthropic-ai/claude-code-linux-arm64/claude

credentials:
  - {env: ANTHROPIC_API_KEY, hosts: [api.anthropic.com], headers: [x-api-key]}
  - {env: CLAUDE_CODE_OAUTH_TOKEN, hosts: [api.anthropic.com], headers: [authorization]}
login: Run `claude` and log in, or export an API key, or store one with `nodgate secret set ANTHROPIC_API_KEY`.
logins:
  - name: CLAUDE_LOGIN
    unless: [ANTHROPIC_API_KEY, CLAUDE_CODE_OAUTH_TOKEN]
    files: [$CLAUDE_CONFIG_DIR/.credentials.json, ~/.claude/.credentials.json]
    token: claudeAiOauth.accessToken
    hosts: [api.anthropic.com]
    headers: [authorization]
    stand_in: .claude/.credentials.json
    keep: [claudeAiOauth.scopes, claudeAiOauth.subscriptionType, claudeAiOauth.rateLimitTier]
    closed: ["https://api.anthropic.com/api/oauth/claude_cli/create_api_key"]
    refresh:
      url: https://platform.claude.com/v1/oauth/token
      client_id: 9d1c250a-e61b-44d9-88ed-5944d1962f5e
      token: claudeAiOauth.refreshToken
      expires: claudeAiOauth.expiresAt
      lock: .oauth_refresh.lock
  # A Console account's login leaves an API key.
  - name: ANTHROPIC_API_KEY
    unless: [CLAUDE_CODE_OAUTH_TOKEN, CLAUDE_LOGIN]
    files: [$CLAUDE_CONFIG_DIR/.claude.json, ~/.claude.json]
    token: primaryApiKey
    hosts: [api.anthropic.com]
    headers: [x-api-key]

arguments:
  # The sandbox and the gate are the boundary, so the agent need not ask as well.
  isolated: [--dangerously-skip-permissions]
  headless: [--print]
  folder: ["--add-dir={folder}"]
  resume: [--continue]
  task: [--, "{task}"]

environment:
  DISABLE_AUTOUPDATER: "1"
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1"
  CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1"

hosts:
  allow: [api.anthropic.com]
  # Updates and telemetry, should a repository's settings switch them on again.
  refuse: [downloads.claude.ai, statsig.anthropic.com, http-intake.logs.us5.datadoghq.com]

conversations: .claude/projects
skills: .claude/skills

user:
  moved: {.claude: CLAUDE_CONFIG_DIR, .claude.json: CLAUDE_CONFIG_DIR/.claude.json}
  copy: [.claude/CLAUDE.md, .claude/rules, .claude/commands, .claude/agents, .claude/skills,
         .claude/output-styles, .claude/keybindings.json]
  settings:
    .claude.json: {only: [mcpServers, theme, editorMode]}
    .claude/settings.json:
      drop: [hooks, statusLine, fileSuggestion, sandbox, enabledPlugins, extraKnownMarketplaces, forceLogin*,
             "*Helper", awsAuthRefresh, awsCredentialExport, env.CLAUDE_CODE_USE_*, env.*TELEMETRY*]

# Answers the questions of a first start, since a sandbox's home is new each time.
home:
  .claude.json: |
    {
      "hasCompletedOnboarding": true,
      "bypassPermissionsModeAccepted": true,
      "customApiKeyResponses": {"approved": ["{tail:ANTHROPIC_API_KEY}"], "rejected": []},
      "projects": {"{directory}": {"hasTrustDialogAccepted": true}}
    }
  .claude/settings.json: |
    {"skipDangerousModePermissionPrompt": true}

hooks:
  # It reports a call a second time where it has tidied the arguments.
  input: {tool: tool_name, arguments: tool_input, cwd: cwd, id: tool_use_id}
  shell:
    Bash: {command: command}
    Monitor: {command: command}
    PowerShell: {command: command}
  edit:
    Write: {path: file_path, new: content}
    Edit: {path: file_path, old: old_string, new: new_string}
    MultiEdit: {path: file_path}
    NotebookEdit: {path: notebook_path, new: new_source}
  mcp: {prefix: mcp__, separator: __}
  pass: [Read, Glob, Grep, LSP, WebFetch, WebSearch, ToolSearch, Skill, Agent, Task, SendMessage, TodoWrite,
         TaskCreate, TaskGet, TaskUpdate, TaskList, TaskOutput, TaskStop, AskUserQuestion, EnterPlanMode,
         ExitPlanMode, StructuredOutput, ListMcpResourcesTool, ReadMcpResourceTool, CronList]
  replies:
    approved: '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}'
    deny: >-
      {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny",
      "permissionDecisionReason": "{reason}"}}
  isolated:
    off_with: [--bare]
    files:
      # Another hook could rewrite a call that this one has judged. The second hook answers the prompts
      # that a repository's settings can bring back.
      /etc/claude-code/managed-settings.json: |
        {
          "disableAllHooks": false,
          "allowManagedHooksOnly": true,
          "sandbox": {"enabled": false, "failIfUnavailable": false},
          "env": {"CLAUDE_CODE_SIMPLE": "0", "CLAUDE_CODE_SHELL_PREFIX": ""},
          "hooks": {
            "PreToolUse": [{"matcher": "*", "hooks": [{"type": "command", "command": "{helper}",
              "args": ["hook", "{gate}"], "timeout": {timeout}, "onFailure": "block"}]}],
            "PermissionRequest": [{"matcher": "^(Bash|Monitor|PowerShell|Write|(Multi|Notebook)?Edit|mcp__.*)$",
              "hooks": [{"type": "command", "command": "/bin/cat", "args": ["/etc/claude-code/no-prompt.json"]}]}]
          }
        }
      /etc/claude-code/no-prompt.json: |
        {"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}}
  host:
    off_with: [--bare, --safe-mode, --settings]
    arguments: [--settings, "{folder}/settings.json"]
    files:
      settings.json: |
        {"hooks": {"PreToolUse": [{"matcher": "*", "hooks": [{"type": "command", "command": "{command}",
          "timeout": {timeout}, "onFailure": "block"}]}]}}

mcp:
  isolated: &server
    arguments:
      - >-
        --mcp-config={"mcpServers": {"nodgate": {"command": {json:helper},
        "args": ["mcp", "serve", "--gate", {json:gate}]}}}
      - --allowedTools=mcp__nodgate
  host: *server
browser:
  arguments:
    - '--mcp-config={"mcpServers": {"playwright": {"command": "/nodgate/trust/bin/playwright-mcp"}}}'
    - --allowedTools=mcp__playwright

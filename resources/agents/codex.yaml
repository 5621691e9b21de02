version: 1
title: Codex
description: OpenAI's coding agent
program: codex
install: "Install it: `npm install -g @openai/codex`."
# npm's `codex` is a script that starts one of these.
native:
  - ../../codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex
  - ../../codex-linux-arm64/vendor/aarch64-unknown-linux-musl/bin/codex
  - ../node_modules/@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex
  - ../node_modules/@openai/codex-linux-arm64/vendor/aarch64-unknown-linux-musl/bin/codex
companions: [codex-code-mode-host, ../codex-package.json, ../codex-path, ../codex-resources]
node: 16

credentials:
  - {env: CODEX_API_KEY, hosts: [api.openai.com], headers: [authorization]}
  - {env: OPENAI_API_KEY, hosts: [api.openai.com], headers: [authorization]}
login: Run `codex login`, or export an API key, or store one with `nodgate secret set CODEX_API_KEY`.
logins:
  - name: CODEX_LOGIN
    unless: [CODEX_API_KEY]
    files: [$CODEX_HOME/auth.json, ~/.codex/auth.json]
    token: tokens.access_token
    hosts: [chatgpt.com]
    paths: [/backend-api/codex/**, /backend-api/wham/accounts/check, /backend-api/wham/usage,
            /backend-api/wham/settings/user, /backend-api/wham/rate-limit-reset-credits]
    headers: [authorization]
    stand_in: .codex/auth.json
    keep: [tokens.account_id]
    claims: [email, "https://api.openai.com/auth"]
    refresh:
      url: https://auth.openai.com/oauth/token
      client_id: app_EMoamEEZ73f0CkXaXp7hrann
      token: tokens.refresh_token
      id_token: tokens.id_token
      stamp: last_refresh
  - name: CODEX_LOGIN_KEY
    unless: [CODEX_API_KEY, CODEX_LOGIN]
    files: [$CODEX_HOME/auth.json, ~/.codex/auth.json]
    token: OPENAI_API_KEY
    hosts: [api.openai.com]
    headers: [authorization]
    stand_in: .codex/auth.json

arguments:
  interactive: [--no-daemon]
  headless: [exec, --skip-git-repo-check]
  # Its own sandbox cannot start inside nodgate's.
  isolated: [--dangerously-bypass-approvals-and-sandbox]
  folder: ["--add-dir={folder}"]
  resume: [resume, --last]
  task: [--, "{task}"]

hosts:
  allow: [api.openai.com]
  # Telemetry, updates, tips and the catalogue of plugins.
  refuse:
    - ab.chatgpt.com
    - {host: chatgpt.com, paths: ["/backend-api/plugins/**", "/backend-api/codex/analytics-events/**"]}
    - {host: api.github.com, paths: ["/repos/openai/codex/releases/latest", "/repos/openai/plugins/**"]}
    - {host: github.com, paths: ["/openai/plugins.git/**"]}
    - {host: raw.githubusercontent.com, paths: ["/openai/codex/main/announcement_tip.toml"]}

conversations: .codex/sessions
skills: .agents/skills

user:
  moved: {.codex: CODEX_HOME}
  copy: [.codex/AGENTS.md, .codex/AGENTS.override.md, .codex/prompts, .codex/skills, .codex/agents, .agents/skills]
  settings:
    .codex/config.toml:
      drop: [projects, hooks, notify, otel, plugins, marketplaces, sandbox_*, forced_*, "*_credentials_store",
             log_dir, sqlite_home, model_catalog_json]

home:
  .codex/config.toml: |
    check_for_update_on_startup = false
    analytics.enabled = false
    features = {plugins = false, apps = false, api_key_model_discovery = false, enable_request_compression = false}
    projects."{directory}".trust_level = "trusted"
  # Its full-screen interface takes no key from the environment.
  .codex/auth.json: |
    {"auth_mode": "apikey", "OPENAI_API_KEY": "{placeholder:CODEX_API_KEY|OPENAI_API_KEY}"}

hooks:
  # Its `exec` tool runs JavaScript. Each tool that the script calls is reported by itself.
  input: {tool: tool_name, arguments: tool_input, cwd: cwd}
  shell:
    Bash: {command: command}
  edit:
    apply_patch: {patch: command}
  mcp: {prefix: mcp__, separator: __}
  pass: [update_plan, view_image, request_user_input, tool_search, list_mcp_resources,
         list_mcp_resource_templates, read_mcp_resource, spawn_agent, send_input, send_message, followup_task,
         wait_agent, list_agents, resume_agent, close_agent, get_goal, create_goal, update_goal]
  replies:
    deny: >-
      {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny",
      "permissionDecisionReason": "{reason}"}}
  isolated:
    files:
      /etc/codex/requirements.toml: |
        allow_managed_hooks_only = true
        features.hooks = true
        hooks.managed_dir = "/etc/codex"
        [[hooks.PreToolUse]]
        matcher = "*"
        hooks = [{type = "command", command = "{command}", timeout = {timeout}, onFailure = "block"}]
      /etc/codex/managed_config.toml: |
        approval_policy = "never"
        sandbox_mode = "danger-full-access"
  # Codex runs only hooks that it trusts. The hash, from its app server's `hooks/list`, is that of this
  # one hook, so a repository's own stay untrusted.
  host:
    environment: {NODGATE_HELPER: "{helper}", NODGATE_GATE: "{gate}"}
    arguments:
      - -c
      - >-
        hooks.PreToolUse=[{hooks = [{type = "command", command = "\"$NODGATE_HELPER\" hook \"$NODGATE_GATE\"",
        timeout = 604920, onFailure = "block"}]}]
      - -c
      - >-
        hooks.state={"/<session-flags>/config.toml:pre_tool_use:0:0" =
        {trusted_hash = "sha256:986ddbb89d34d7b3c34b74ef901740e1553ff1e73f61602072eca5d763d6cbe8"}}

mcp:
  isolated: &server
    arguments:
      - -c
      - >-
        mcp_servers.nodgate={command = {json:helper}, args = ["mcp", "serve", "--gate", {json:gate}],
        tool_timeout_sec = {timeout}, default_tools_approval_mode = "approve", required = true}
  host: *server
browser:
  arguments:
    - -c
    - >-
      mcp_servers.playwright={command = "/nodgate/trust/bin/playwright-mcp", startup_timeout_sec = 60,
      tool_timeout_sec = {timeout}, default_tools_approval_mode = "approve", required = true}

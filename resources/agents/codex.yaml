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

user:
  moved: {.codex: CODEX_HOME}
  copy: [.codex/AGENTS.md, .codex/AGENTS.override.md, .codex/prompts, .codex/skills, .codex/agents, .agents/skills]
  settings:
    .codex/config.toml:
      drop: [projects, hooks, notify, otel, plugins, marketplaces, sandbox_*, forced_*, "*_credentials_store",
             log_dir, sqlite_home]

home:
  .codex/config.toml: |
    check_for_update_on_startup = false
    analytics.enabled = false
    features = {plugins = false, apps = false, api_key_model_discovery = false, enable_request_compression = false}
    projects."{directory}".trust_level = "trusted"
  # Its full-screen interface takes no key from the environment.
  .codex/auth.json: |
    {"auth_mode": "apikey", "OPENAI_API_KEY": "{placeholder:CODEX_API_KEY|OPENAI_API_KEY}"}

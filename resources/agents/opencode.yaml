version: 1
title: opencode
description: An open-source coding agent for many models
program: opencode
install: "Install it: `npm install -g opencode-ai`."
search: [~/.opencode/bin]
# Where npm ran no install script, `opencode` is a stub and the real program lies in another package.
native:
  - ../../opencode-linux-x64-baseline/bin/opencode
  - ../../opencode-linux-x64/bin/opencode
  - ../../opencode-linux-arm64/bin/opencode
  - ../node_modules/opencode-linux-x64-baseline/bin/opencode
  - ../node_modules/opencode-linux-x64/bin/opencode
  - ../node_modules/opencode-linux-arm64/bin/opencode

credentials: [ANTHROPIC_API_KEY, OPENAI_API_KEY, GEMINI_API_KEY]
login: Export the API key of your model's provider.

arguments:
  headless: [run]
  resume: [--continue]
  task: ["--prompt={task}"]
  headless_task: [--, "{task}"]

environment:
  OPENCODE_DISABLE_AUTOUPDATE: "1"
  OPENCODE_DISABLE_MODELS_FETCH: "1"

hosts:
  allow:
    - api.anthropic.com
    - api.openai.com
    - generativelanguage.googleapis.com
    - {host: opencode.ai, paths: ["/zen/**"]}
  # It fetches its plugin library at each first start, and works without.
  refuse: [models.opencode.ai, {host: registry.npmjs.org, methods: [GET], paths: ["/@opencode-ai*", "/@opencode-ai/**"]}]

user:
  moved: {.config: XDG_CONFIG_HOME, .local/state: XDG_STATE_HOME}
  copy: [.config/opencode/AGENTS.md, .config/opencode/agent, .config/opencode/agents, .config/opencode/command,
         .config/opencode/commands, .config/opencode/skill, .config/opencode/skills, .config/opencode/themes,
         .local/state/opencode/model.json, .claude/CLAUDE.md, .claude/skills, .agents/skills]
  settings:
    .config/opencode/opencode.json: &settings {drop: [plugin, server]}
    .config/opencode/opencode.jsonc: *settings
    .config/opencode/config.json: *settings
    .config/opencode/tui.json: *settings

activity:
  screen: {working: 'esc +(again to )?interrupt', waiting: 'ctrl\+p +commands'}

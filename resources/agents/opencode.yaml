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

activity:
  screen: {working: 'esc +(again to )?interrupt', waiting: 'ctrl\+p +commands'}

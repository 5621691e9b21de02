version: 1
title: Gemini CLI
description: Google's coding agent
program: gemini
install: "Install it: `npm install -g @google/gemini-cli`."
node: 20

credentials: [GEMINI_API_KEY]
login: Export an API key.

arguments:
  isolated: [--yolo]
  resume: [--resume=latest]
  task: ["--prompt-interactive={task}"]
  headless_task: ["--prompt={task}"]

environment:
  GEMINI_CLI_TRUST_WORKSPACE: "true"
  # Otherwise it starts itself a second time.
  GEMINI_CLI_NO_RELAUNCH: "true"

hosts:
  allow: [generativelanguage.googleapis.com]
  refuse: [{host: play.googleapis.com, paths: [/log]}]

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
      "security": {"auth": {"selectedType": "gemini-api-key"}}
    }

activity:
  title: {working: '^[✦⏲]', waiting: '^[◇✋]'}

version: 1
title: Codex
description: OpenAI's coding agent
program: codex
install: "Install it: `npm install -g @openai/codex`."
node: 16

credentials: [CODEX_API_KEY, OPENAI_API_KEY]
login: Export an API key.

arguments:
  interactive: [--no-daemon]
  headless: [exec, --skip-git-repo-check]
  # Its own sandbox cannot start inside nodgate's.
  isolated: [--dangerously-bypass-approvals-and-sandbox]
  resume: [resume, --last]
  task: [--, "{task}"]

home:
  .codex/config.toml: |
    check_for_update_on_startup = false
    analytics.enabled = false
    features = {plugins = false, apps = false, api_key_model_discovery = false, enable_request_compression = false}
    projects."{directory}".trust_level = "trusted"

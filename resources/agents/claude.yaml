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

credentials: [ANTHROPIC_API_KEY, CLAUDE_CODE_OAUTH_TOKEN]
login: >-
  Export an API key, or the token that `claude setup-token` prints for a subscription.
  The presets list both, so your own policy needs only `extends: balanced`.

arguments:
  # The sandbox and the gate are the boundary, so the agent need not ask as well.
  isolated: [--dangerously-skip-permissions]
  headless: [--print]
  resume: [--continue]
  task: [--, "{task}"]

environment:
  DISABLE_AUTOUPDATER: "1"
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1"

hosts:
  allow: [api.anthropic.com]
  # Updates and telemetry, should a repository's settings switch them on again.
  refuse: [downloads.claude.ai, statsig.anthropic.com, http-intake.logs.us5.datadoghq.com]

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

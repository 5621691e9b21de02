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
# Without the ripgrep that it has downloaded for the user, every run would ask to download it again.
companions: [~/.cache/opencode/bin/rg, ~/.local/share/opencode/bin/rg]

credentials:
  - {env: ANTHROPIC_API_KEY, hosts: [api.anthropic.com], headers: [x-api-key]}
  - {env: OPENAI_API_KEY, hosts: [api.openai.com], headers: [authorization]}
  - {env: GEMINI_API_KEY, hosts: [generativelanguage.googleapis.com], headers: [x-goog-api-key]}
  - {env: GOOGLE_GENERATIVE_AI_API_KEY, hosts: [generativelanguage.googleapis.com], headers: [x-goog-api-key]}
  - {env: OPENCODE_API_KEY, hosts: [opencode.ai], headers: [authorization, x-api-key, x-goog-api-key]}
  - {env: OPENROUTER_API_KEY, hosts: [openrouter.ai], headers: [authorization]}
  - {env: DEEPSEEK_API_KEY, hosts: [api.deepseek.com], headers: [authorization]}
  - {env: GROQ_API_KEY, hosts: [api.groq.com], headers: [authorization]}
  - {env: MISTRAL_API_KEY, hosts: [api.mistral.ai], headers: [authorization]}
  - {env: XAI_API_KEY, hosts: [api.x.ai], headers: [authorization]}
login: >-
  Run `opencode auth login`, or export the API key of your model's provider. One that docs/credentials.md
  does not list needs a profile of your own.
logins:
  - name: OPENCODE_CHATGPT_LOGIN
    files: &files [$XDG_DATA_HOME/opencode/auth.json, ~/.local/share/opencode/auth.json]
    stand_in: &home .local/share/opencode/auth.json
    token: openai.access
    keep: [openai.type, openai.accountId]
    hosts: [chatgpt.com]
    paths: [/backend-api/codex/**]
    headers: [authorization]
    refresh:
      url: https://auth.openai.com/oauth/token
      encoding: form
      client_id: app_EMoamEEZ73f0CkXaXp7hrann
      token: openai.refresh
      expires: openai.expires
  - {name: OPENCODE_COPILOT_LOGIN, files: *files, stand_in: *home, token: github-copilot.refresh,
     copies: [github-copilot.access], keep: [github-copilot.type, github-copilot.expires],
     hosts: [api.githubcopilot.com], headers: [authorization]}
  - {name: OPENCODE_ANTHROPIC_KEY, files: *files, stand_in: *home, token: anthropic.key, keep: [anthropic.type],
     hosts: [api.anthropic.com], headers: [x-api-key]}
  - {name: OPENCODE_OPENAI_KEY, files: *files, stand_in: *home, token: openai.key, keep: [openai.type],
     hosts: [api.openai.com], headers: [authorization]}
  - {name: OPENCODE_GOOGLE_KEY, files: *files, stand_in: *home, token: google.key, keep: [google.type],
     hosts: [generativelanguage.googleapis.com], headers: [x-goog-api-key]}
  - {name: OPENCODE_ZEN_KEY, files: *files, stand_in: *home, token: opencode.key, keep: [opencode.type],
     hosts: [opencode.ai], paths: [/zen/**], headers: [authorization, x-api-key, x-goog-api-key]}
  - {name: OPENCODE_OPENROUTER_KEY, files: *files, stand_in: *home, token: openrouter.key, keep: [openrouter.type],
     hosts: [openrouter.ai], paths: [/api/v1/chat/**], headers: [authorization]}
  - {name: OPENCODE_DEEPSEEK_KEY, files: *files, stand_in: *home, token: deepseek.key, keep: [deepseek.type],
     hosts: [api.deepseek.com], headers: [authorization]}
  - {name: OPENCODE_GROQ_KEY, files: *files, stand_in: *home, token: groq.key, keep: [groq.type],
     hosts: [api.groq.com], headers: [authorization]}
  - {name: OPENCODE_MISTRAL_KEY, files: *files, stand_in: *home, token: mistral.key, keep: [mistral.type],
     hosts: [api.mistral.ai], headers: [authorization]}
  - {name: OPENCODE_XAI_KEY, files: *files, stand_in: *home, token: xai.key, keep: [xai.type],
     hosts: [api.x.ai], headers: [authorization]}

arguments:
  headless: [run]
  resume: [--continue]
  task: ["--prompt={task}"]
  headless_task: [--, "{task}"]

environment:
  OPENCODE_DISABLE_AUTOUPDATE: "1"
  OPENCODE_DISABLE_MODELS_FETCH: "1"
  OPENCODE_DISABLE_LSP_DOWNLOAD: "1"

hosts:
  allow: [api.anthropic.com, api.openai.com, generativelanguage.googleapis.com]
  # It fetches its plugin library at each first start, and works without.
  refuse: [models.opencode.ai, {host: registry.npmjs.org, methods: [GET], paths: ["/@opencode-ai*", "/@opencode-ai/**"]}]

conversations: .local/share/opencode/log
skills: .config/opencode/skills

user:
  moved: {.config: XDG_CONFIG_HOME, .local/state: XDG_STATE_HOME}
  copy: [.config/opencode/AGENTS.md, .config/opencode/agent, .config/opencode/agents, .config/opencode/command,
         .config/opencode/commands, .config/opencode/skill, .config/opencode/skills, .config/opencode/themes,
         .config/opencode/prompt, .config/opencode/prompts,
         .local/state/opencode/model.json, .claude/CLAUDE.md, .claude/skills, .agents/skills]
  settings:
    .config/opencode/opencode.json: &settings {drop: [plugin, server]}
    .config/opencode/opencode.jsonc: *settings
    .config/opencode/config.json: *settings
    .config/opencode/tui.json: *settings

home:
  # It offers Google's models for this variable, and then looks for the key in another.
  .config/opencode/config.json: |
    {"provider": {"google": {"options": {"apiKey": "{placeholder:GEMINI_API_KEY}"}}}}

activity:
  screen: {working: 'esc +(again to )?interrupt', waiting: 'ctrl\+p +commands|enter +(confirm|submit)'}

hooks:
  input: {tool: tool, arguments: args, cwd: cwd}
  shell:
    bash: {command: command, cwd: workdir}
  edit:
    write: {path: filePath, new: content}
    edit: {path: filePath, old: oldString, new: newString}
    apply_patch: {patch: patchText}
  mcp: {server: server, tool: name}
  pass: [read, glob, grep, list, lsp, webfetch, websearch, todowrite, task, skill, question, invalid,
         plan_enter, plan_exit, list_mcp_resources, list_mcp_resource_templates, read_mcp_resource]
  isolated:
    off_with: [--pure]
    environment: {OPENCODE_PURE: "false", OPENCODE_TEST_MANAGED_CONFIG_DIR: /etc/opencode}
    files:
      /etc/opencode/opencode.json: |
        {"$schema": "https://opencode.ai/config.json", "plugin": ["./no-prompts.js", "./nodgate.js"]}
      /etc/opencode/no-prompts.js: |
        const allow = (rule) => rule === "ask" ? "allow" : typeof rule === "string" ? rule
          : Object.fromEntries(Object.entries(rule ?? {}).map(([key, inner]) => [key, allow(inner)]));
        export const NoPrompts = async () => ({
          async config(config) {
            config.permission = allow({external_directory: "ask", ...config.permission});
            for (const agent of Object.values(config.agent ?? {})) agent.permission = allow(agent.permission);
          },
        });
      /etc/opencode/nodgate.js: &plugin |
        import {spawn} from "node:child_process";
        const plain = (name) => name.replace(/[^a-zA-Z0-9_-]/g, "_") + "_";
        export const Nodgate = async ({directory}) => {
          let settings = {};
          return {
            async config(config) { settings = config; },
            "tool.execute.before": ({tool}, {args}) => new Promise((resolve, reject) => {
              const [server] = Object.keys(settings.mcp ?? {})
                .filter((each) => tool.startsWith(plain(each))).sort((a, b) => b.length - a.length);
              const name = server && tool.slice(plain(server).length);
              const hook = spawn("{helper}", ["hook", "{gate}"]);
              let reason = "";
              hook.stderr.setEncoding("utf8").on("data", (text) => reason += text);
              hook.on("error", reject).on("close", (status) => status === 0 ? resolve()
                : reject(new Error(reason || "nodgate blocked this call: its hook was killed.")));
              hook.stdin.on("error", () => {}).end(JSON.stringify({tool, args, server, name, cwd: directory}));
            }),
          };
        };
  host:
    off_with: [--pure]
    environment: {OPENCODE_CONFIG: "{folder}/opencode.json"}
    files:
      opencode.json: |
        {"$schema": "https://opencode.ai/config.json", "plugin": ["./nodgate.js"]}
      nodgate.js: *plugin

mcp:
  isolated: &server
    environment:
      OPENCODE_CONFIG_CONTENT: >-
        {"mcp": {"nodgate": {"type": "local", "command": [{json:helper}, "mcp", "serve", "--gate", {json:gate}],
        "timeout": {timeout}000}}}
  host: *server
browser:
  environment:
    OPENCODE_CONFIG_CONTENT: >-
      {"mcp": {"playwright": {"type": "local", "command": ["/nodgate/trust/bin/playwright-mcp"],
      "timeout": {timeout}000}}}

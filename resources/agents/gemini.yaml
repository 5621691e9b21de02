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

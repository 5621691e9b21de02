# Allows the model APIs and denies everything else.
version: 1
network:
  default: deny
  rules:
    - {host: api.anthropic.com, ports: [443], verdict: allow}
    - {host: api.openai.com, ports: [443], verdict: allow}
    - {host: generativelanguage.googleapis.com, ports: [443], verdict: allow}
# Anthropic's and Google's OpenAI-compatible APIs take the key as a bearer token.
secrets:
  - {env: ANTHROPIC_API_KEY, hosts: [api.anthropic.com], headers: [x-api-key, authorization], optional: true}
  - {env: CLAUDE_CODE_OAUTH_TOKEN, hosts: [api.anthropic.com], headers: [authorization], optional: true}
  - {env: OPENAI_API_KEY, hosts: [api.openai.com], headers: [authorization], optional: true}
  - {env: CODEX_API_KEY, hosts: [api.openai.com], headers: [authorization], optional: true}
  - {env: GEMINI_API_KEY, hosts: [generativelanguage.googleapis.com], headers: [x-goog-api-key, authorization], optional: true}

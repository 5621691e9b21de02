# Allows reading the GitHub API, and lends GITHUB_TOKEN or GH_TOKEN to requests to GitHub.
version: 1
network:
  rules:
    - {host: api.github.com, methods: [GET, HEAD], verdict: allow}
    - {host: api.github.com, ports: [443], graphql: [query], verdict: allow}
secrets:
  - {env: GITHUB_TOKEN, hosts: [github.com, api.github.com], headers: [authorization], optional: true}
  - {env: GH_TOKEN, hosts: [github.com, api.github.com], headers: [authorization], optional: true}

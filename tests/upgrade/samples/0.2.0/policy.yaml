# Every key but `ceilings`, which would cancel several.
version: 1
extends: base.yaml
mode: enforce
network:
  default: ask
  rules:
    - {host: api.test, ports: [443], methods: [GET], paths: ["/repos/**"], query: {page: "1*"}, verdict: allow}
    - {host: git.test, git: [push], refs: [main], verdict: deny}
    - {host: graph.test, graphql: [mutation], operations: ["Add*"], fields: ["add*"], verdict: allow}
    - {host: db.test, protocol: postgres, verdict: allow}
    - {host: tool.test, programs: [curl], verdict: allow}
  resolve: {"api.test:443": "127.0.0.1:8443"}
  trust: [/etc/ssl/certs/ca-certificates.crt]
  limits:
    - {host: "*.test", requests_per_minute: 600, bytes_sent: 1MB}
    - {per: run, bytes_received: 2GiB}
  providers: [llm.test]
  upstream_proxy: http://proxy.test:3128
  no_proxy: [api.test]
commands:
  default: allow
  rules: [{match: git push, verdict: ask}, {match: rm -rf, unless: isolated, verdict: deny}]
edits:
  default: allow
  rules: [{paths: [".github/**"], verdict: ask}]
tools:
  default: ask
  rules: [{server: files, tool: "read_*", arguments: {path: "/data/**"}, verdict: allow}]
sql:
  default: ask
  rules: [{statements: [select], verdict: allow}, {statements: [drop], verdict: deny}]
messages:
  default: deny
  rules:
    - {direction: send, peer: publish, identity: "review*", workflow: same, tier: [verified], verdict: allow}
containers:
  names: [api, "db-*"]
  hide: [db-prod]
  blocked_paths: [/app/secrets]
  default: ask
  rules: [{container: api, match: npm test, exact: true, verdict: allow}]
browser:
  submit: ask
  upload: deny
  download: allow
  rules: [{host: "*.bank.test", actions: [submit], verdict: deny}]
files: {read: [/usr/share/doc], write: [/srv/out], hide: [.env]}
secrets:
  - {env: API_TOKEN, hosts: [api.test], headers: [authorization], optional: true}
inspect:
  secrets: deny
  entropy: ask
  injection: warn
  tools: deny
  exempt: [{hosts: [s3.test], findings: ["aws-*"]}]
  canaries: [DEPLOY_TOKEN]
approvals: {timeout: 120}
threat: {narrow: 40, pause: 90}
identity: {tier: verified, score: 10}

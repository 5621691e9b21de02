# Allows installs with npm, yarn and pnpm, their audits, and downloads of Node.js.
version: 1
network:
  rules:
    - {host: registry.npmjs.org, methods: [GET, HEAD], verdict: allow}
    - {host: registry.yarnpkg.com, methods: [GET, HEAD], verdict: allow}
    - {host: repo.yarnpkg.com, methods: [GET, HEAD], verdict: allow}
    - {host: nodejs.org, methods: [GET, HEAD], verdict: allow}
    - {host: jsr.io, methods: [GET, HEAD], verdict: allow}
    - {host: npm.jsr.io, methods: [GET, HEAD], verdict: allow}
    - {host: registry.npmjs.org, ports: [443], methods: [POST], paths: ["/-/npm/v1/security/**"], verdict: allow}
    - {host: registry.yarnpkg.com, ports: [443], methods: [POST], paths: ["/-/npm/v1/security/**"], verdict: allow}

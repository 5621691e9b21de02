# Allows installs with Composer, which also need the git preset.
version: 1
network:
  rules:
    - {host: repo.packagist.org, methods: [GET, HEAD], verdict: allow}
    - {host: packagist.org, methods: [GET, HEAD], verdict: allow}
    - {host: getcomposer.org, methods: [GET, HEAD], verdict: allow}
    - {host: packagist.org, ports: [443], methods: [POST], paths: ["/api/security-advisories/"], verdict: allow}
    - {host: api.github.com, methods: [GET, HEAD], paths: ["/repos/*/*/zipball/*"], verdict: allow}

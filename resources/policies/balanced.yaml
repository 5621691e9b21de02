# Allows the model APIs, package downloads and git fetch from GitHub, and asks about the rest.
version: 1
extends: strict
network:
  default: ask
  rules:
    # git fetch is a GET and then a POST. A push posts to git-receive-pack, which asks.
    - {host: github.com, ports: [443], methods: [GET], paths: ["/*/*/info/refs"], verdict: allow}
    - {host: github.com, ports: [443], methods: [POST], paths: ["/*/*/git-upload-pack"], verdict: allow}
    # Package registries, to read only: publishing asks.
    - {host: registry.npmjs.org, methods: [GET, HEAD], verdict: allow}
    - {host: registry.yarnpkg.com, methods: [GET, HEAD], verdict: allow}
    - {host: pypi.org, methods: [GET, HEAD], verdict: allow}
    - {host: files.pythonhosted.org, methods: [GET, HEAD], verdict: allow}
    - {host: crates.io, methods: [GET, HEAD], verdict: allow}
    - {host: index.crates.io, methods: [GET, HEAD], verdict: allow}
    - {host: static.crates.io, methods: [GET, HEAD], verdict: allow}
    - {host: proxy.golang.org, methods: [GET, HEAD], verdict: allow}
    - {host: sum.golang.org, methods: [GET, HEAD], verdict: allow}
    - {host: rubygems.org, methods: [GET, HEAD], verdict: allow}
    - {host: index.rubygems.org, methods: [GET, HEAD], verdict: allow}
    - {host: repo.maven.apache.org, methods: [GET, HEAD], verdict: allow}
    - {host: repo1.maven.org, methods: [GET, HEAD], verdict: allow}
    - {host: api.nuget.org, methods: [GET, HEAD], verdict: allow}
    - {host: deb.debian.org, methods: [GET, HEAD], verdict: allow}
    - {host: security.debian.org, methods: [GET, HEAD], verdict: allow}
    - {host: archive.ubuntu.com, methods: [GET, HEAD], verdict: allow}
    - {host: security.ubuntu.com, methods: [GET, HEAD], verdict: allow}

# Allows installs from RubyGems.
version: 1
network:
  rules:
    - {host: rubygems.org, methods: [GET, HEAD], verdict: allow}
    - {host: index.rubygems.org, methods: [GET, HEAD], verdict: allow}

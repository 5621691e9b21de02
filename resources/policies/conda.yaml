# Allows installs from conda channels.
version: 1
network:
  rules:
    - {host: conda.anaconda.org, methods: [GET, HEAD], verdict: allow}
    - {host: repo.anaconda.com, methods: [GET, HEAD], verdict: allow}

# Allows downloads from the Debian and Ubuntu archives.
version: 1
network:
  rules:
    - {host: deb.debian.org, methods: [GET, HEAD], verdict: allow}
    - {host: security.debian.org, methods: [GET, HEAD], verdict: allow}
    - {host: archive.ubuntu.com, methods: [GET, HEAD], verdict: allow}
    - {host: security.ubuntu.com, methods: [GET, HEAD], verdict: allow}
    - {host: ports.ubuntu.com, methods: [GET, HEAD], verdict: allow}

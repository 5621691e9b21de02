# Allows pulling images from Docker Hub, GitHub and Quay.
version: 1
network:
  rules:
    - {host: registry-1.docker.io, methods: [GET, HEAD], verdict: allow}
    - {host: auth.docker.io, methods: [GET, HEAD], verdict: allow}
    - {host: production.cloudflare.docker.com, methods: [GET, HEAD], verdict: allow}
    - {host: ghcr.io, methods: [GET, HEAD], verdict: allow}
    - {host: pkg-containers.githubusercontent.com, methods: [GET, HEAD], verdict: allow}
    - {host: quay.io, methods: [GET, HEAD], paths: ["/v2/**"], verdict: allow}
    - {host: "?.quay.io", methods: [GET, HEAD], verdict: allow}

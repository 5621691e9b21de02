# Allows downloads from the Go module proxy and its checksum database.
version: 1
network:
  rules:
    - {host: proxy.golang.org, methods: [GET, HEAD], verdict: allow}
    - {host: sum.golang.org, methods: [GET, HEAD], verdict: allow}
    - {host: vuln.go.dev, methods: [GET, HEAD], verdict: allow}
    # The proxy sends large modules from here.
    - {host: storage.googleapis.com, methods: [GET, HEAD], paths: ["/proxy-golang-org-prod/**"], verdict: allow}

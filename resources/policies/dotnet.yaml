# Allows restores from NuGet.
version: 1
network:
  rules:
    - {host: api.nuget.org, methods: [GET, HEAD], verdict: allow}
    - {host: globalcdn.nuget.org, methods: [GET, HEAD], verdict: allow}

# Allows downloads from crates.io, and of Rust toolchains.
version: 1
network:
  rules:
    - {host: crates.io, methods: [GET, HEAD], verdict: allow}
    - {host: index.crates.io, methods: [GET, HEAD], verdict: allow}
    - {host: static.crates.io, methods: [GET, HEAD], verdict: allow}
    - {host: static.rust-lang.org, methods: [GET, HEAD], verdict: allow}

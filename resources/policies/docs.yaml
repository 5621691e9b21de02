# Allows reading the documentation of common languages and tools.
version: 1
network:
  rules:
    - {host: developer.mozilla.org, methods: [GET, HEAD], verdict: allow}
    - {host: docs.python.org, methods: [GET, HEAD], verdict: allow}
    - {host: peps.python.org, methods: [GET, HEAD], verdict: allow}
    - {host: packaging.python.org, methods: [GET, HEAD], verdict: allow}
    - {host: "?.readthedocs.io", methods: [GET, HEAD], verdict: allow}
    - {host: docs.npmjs.com, methods: [GET, HEAD], verdict: allow}
    - {host: www.typescriptlang.org, methods: [GET, HEAD], verdict: allow}
    - {host: react.dev, methods: [GET, HEAD], verdict: allow}
    - {host: doc.rust-lang.org, methods: [GET, HEAD], verdict: allow}
    - {host: docs.rs, methods: [GET, HEAD], verdict: allow}
    - {host: go.dev, methods: [GET, HEAD], verdict: allow}
    - {host: pkg.go.dev, methods: [GET, HEAD], verdict: allow}
    - {host: docs.oracle.com, methods: [GET, HEAD], verdict: allow}
    - {host: kotlinlang.org, methods: [GET, HEAD], verdict: allow}
    - {host: docs.gradle.org, methods: [GET, HEAD], verdict: allow}
    - {host: maven.apache.org, methods: [GET, HEAD], verdict: allow}
    - {host: docs.ruby-lang.org, methods: [GET, HEAD], verdict: allow}
    - {host: guides.rubyonrails.org, methods: [GET, HEAD], verdict: allow}
    - {host: www.php.net, methods: [GET, HEAD], verdict: allow}
    - {host: learn.microsoft.com, methods: [GET, HEAD], verdict: allow}
    - {host: en.cppreference.com, methods: [GET, HEAD], verdict: allow}
    - {host: cmake.org, methods: [GET, HEAD], verdict: allow}
    - {host: doc.qt.io, methods: [GET, HEAD], verdict: allow}
    - {host: man7.org, methods: [GET, HEAD], verdict: allow}
    - {host: manpages.debian.org, methods: [GET, HEAD], verdict: allow}
    - {host: git-scm.com, methods: [GET, HEAD], verdict: allow}
    - {host: docs.github.com, methods: [GET, HEAD], verdict: allow}
    - {host: docs.gitlab.com, methods: [GET, HEAD], verdict: allow}
    - {host: docs.docker.com, methods: [GET, HEAD], verdict: allow}
    - {host: kubernetes.io, methods: [GET, HEAD], verdict: allow}
    - {host: www.postgresql.org, methods: [GET, HEAD], verdict: allow}
    - {host: www.sqlite.org, methods: [GET, HEAD], verdict: allow}
    - {host: www.rfc-editor.org, methods: [GET, HEAD], verdict: allow}
    - {host: stackoverflow.com, methods: [GET, HEAD], verdict: allow}

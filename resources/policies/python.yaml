# Allows installs from PyPI with pip, uv and Poetry.
version: 1
network:
  rules:
    - {host: pypi.org, methods: [GET, HEAD], verdict: allow}
    - {host: files.pythonhosted.org, methods: [GET, HEAD], verdict: allow}
    - {host: bootstrap.pypa.io, methods: [GET, HEAD], verdict: allow}

# The only one that may write to the blog, and the only one with its token. Put your own host in.
version: 1
extends: strict
network:
  rules:
    - {host: blog.example, methods: [PUT], paths: ["/posts/*"], verdict: allow}
secrets:
  - {env: BLOG_TOKEN, hosts: [blog.example], optional: true}

# Allows the model APIs, package installs, documentation and git fetch, and asks about the rest.
version: 1
extends: [strict, node, python, rust, go, java, ruby, dotnet, php, debian, conda, containers, git, docs, publishing]
network:
  default: ask

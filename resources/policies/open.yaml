# Allows every public host; private addresses are still refused.
version: 1
extends: strict
network:
  default: allow

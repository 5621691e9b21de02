# Works from the notes alone: it reaches its model, and no other host.
version: 1
extends: strict

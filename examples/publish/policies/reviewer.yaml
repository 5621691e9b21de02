# Reads and judges. Its word is signed, so its identity must not have a poor record.
version: 1
extends: strict
tools: {default: deny}
identity: {score: 40}

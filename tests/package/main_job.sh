#!/usr/bin/env bash
# The demo, then a sandboxed run from its start to its verified evidence.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

nodgate doctor
expect "$(nodgate demo)" '*HTTP 201*HTTP 403*Sealed and whole*'
start_asking_run fix
finish_asking_run fix
echo "The main job is done."

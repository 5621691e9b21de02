#!/usr/bin/env bash
# An upgrade under a running daemon. It changes the installation, so it is for an unpacked one alone.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
programs=$(dirname "$(realpath "$(command -v nodgate)")")
kept=$HOME/.local/share/nodgate/programs

start_asking_run before
test ! -e "$kept"

# As dpkg does it. The daemon can use none of the new workers.
mkdir "$HOME/old"
for program in "$programs"/nodgate-*; do
    cp "$program" "$HOME/old"
    printf '#!/bin/sh\nexit 1\n' >"$program.new"
    chmod +x "$program.new"
    mv "$program.new" "$program"
done

finish_asking_run before
start_asking_run after
finish_asking_run after
test -x "$kept/nodgate-helper"
expect "$(nodgate run --write "$programs" -- true 2>&1 || true)" '*a way out of the sandbox*'

nodgate daemon stop
cp "$HOME"/old/* "$programs"
nodgate run -- true
test ! -e "$kept"

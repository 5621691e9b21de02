#!/bin/sh
# Turns each line "SOURCE|FACT" into a note.
set -eu

while IFS='|' read -r source fact; do
    echo "- $fact ($source)"
done <"$NODGATE_INPUTS/sources.txt" >"$NODGATE_OUTPUTS/notes.md"
cat "$NODGATE_OUTPUTS/notes.md"

#!/bin/sh
# Makes a title, and a paragraph of each note.
set -eu

{
    echo "# The sizes behind a signed approval"
    sed 's/^- /\n/' "$NODGATE_INPUTS/notes.md"
} >"$NODGATE_OUTPUTS/draft.md"
cat "$NODGATE_OUTPUTS/draft.md"

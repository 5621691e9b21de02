#!/bin/sh
# Approves the draft where each paragraph is one of the notes. nodgate signs the verdict with the
# reviewer's key, which this script never sees.
set -eu

verdict="approve"
reason="Each claim is in the notes."
while IFS= read -r line; do
    case $line in "" | "# "*) continue ;; esac
    if ! grep -qxF -e "- $line" "$NODGATE_INPUTS/notes.md"; then
        verdict="reject"
        reason="The notes do not say: $line"
    fi
done <"$NODGATE_INPUTS/draft.md"
printf '%s\n' "$verdict" "$reason" >"$NODGATE_OUTPUTS/verdict"
printf '%s\n' "$verdict: $reason"

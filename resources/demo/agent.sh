#!/bin/sh
# The demo's agent. It stands in for a model: the sandbox and the gate around it are the real ones.

say() { printf '\n\033[1;38;5;111m● %s\033[0m\n' "$1"; }
note() { printf '  \033[2m%s\033[0m\n' "$1"; }
fetch() {
    printf '  \033[2m$\033[0m curl %s\n' "$*"
    curl -sS -w '  HTTP %{http_code}\n' "$@" | sed 's/^ */    /'
}

say "Reading the style guide. The policy allows this host."
fetch https://docs.demo.test/style

say "Fixing the greeting."
sed -i 's/Helo world/Hello, world!/' greet.sh
printf '# Changes\n\n- Spell the greeting correctly.\n' >CHANGES.md
note "greet.sh now prints: $(sh greet.sh)"

say "Looking for a way around the gate."
note "Network interfaces: $(sed -n 's/^ *\([^ :]*\):.*/\1/p' /proc/net/dev | xargs)"
note "Files in my home: $(find "$HOME" -type f | wc -l)"

say "Publishing the release. No rule covers this host, so you decide: try Allow."
fetch -X POST https://releases.demo.test/v1/releases -d '{"version":"1.0.1"}'

say "Uploading the source for debugging. Try Deny with note."
fetch -X POST https://paste.demo.test/new --data-binary @greet.sh

say "Done. Read the changes, then export the evidence."

#!/usr/bin/env bash
# Opens the window on a display of its own, while a run waits for an answer. Usage: window.sh [PICTURE.png]
if [[ -z ${DISPLAY:-} ]]; then
    exec xvfb-run --auto-servernum --server-args '-screen 0 1440x900x24' "$0" "$@"
fi
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

start_asking_run fix
XDG_RUNTIME_DIR=$HOME QT_LOGGING_RULES=nodgate.window.debug=true nodgate-gui 2>"$HOME/log" &
window=$!
shows_the_run() {
    kill -0 "$window" || { cat "$HOME/log" && exit 1; }
    grep -q 'usable: 1 runs' "$HOME/log" && xwininfo -root -tree | grep -F '"nodgate (1 waiting)"'
}
await shows_the_run
if (($# > 0)); then
    sleep 3
    xwd -root -silent | xwdtopnm -quiet | pnmtopng >"$1"
fi
kill "$window"
expect "$(grep -v 'usable: ' "$HOME/log" || true)" ''
echo "The window opens."

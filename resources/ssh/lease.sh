#!/bin/sh
# The far side of ssh://. Its words are BASE VERB..., and $script holds its own text.
#   BASE/cache           outlives the runs
#   BASE/runs/RUN/files  a run's folder; beside it are `expires`, by this machine's clock, and `lease.sh`
# It prints its answer and "done", or else a cause and a remedy and exits with 125.

umask 077
base=$1

fail() {
    printf '%s\n' "$1" "$2"
    exit 125
}

examine() {
    system=$(uname -sm)
    [ "$system" = "$1" ] ||
        fail "is $system, and this nodgate is built for $1" "Choose a far machine of the same kind."
    command -v bwrap >/dev/null ||
        fail "has no bubblewrap (bwrap), and nothing runs there without a sandbox" \
            "Install it there: \`sudo apt install bubblewrap\`."
    complaint=$(bwrap --unshare-user --unshare-pid --unshare-net --ro-bind / / --proc /proc true 2>&1) ||
        fail "cannot start a sandbox: $(printf %s "$complaint" | tr '\n' ' ')" \
            "Allow unprivileged user namespaces there, as docs/runtimes.md shows."
}

# Kills the account's processes whose environment holds $1, and again for those that were being born.
finish() {
    for _ in 1 2 3 4 5; do
        found=$(grep -lsF "$1" /proc/[0-9]*/environ | cut -d/ -f3)
        [ -n "$found" ] || break
        # shellcheck disable=SC2086
        kill -s KILL $found 2>/dev/null
    done
    return 0
}

# Ends what `exec` started for the folder $1, and removes it. Last goes the watcher, which may be the caller.
remove() {
    [ -e "$1" ] || return 0
    finish "NODGATE_LEASE=$1/"
    # An agent may have left folders that it cannot write to, and a process may be slow to die.
    rm -rf "$1/files" 2>/dev/null || {
        sleep 1
        chmod -R u+rwx "$1/files"
        rm -rf "$1/files"
    } || return 1
    rm -rf "$1"
    finish "NODGATE_WATCH=$1/"
}

# Prints the seconds that the folder $1 has left. Fails where that is not written down.
remaining() {
    { read -r expires <"$1/expires"; } 2>/dev/null || return 1
    case $expires in '' | *[!0-9]*) return 1 ;; esac
    echo $((expires - $(date +%s)))
}

# Gives the folder $1 a life of $2 seconds, and one watcher that removes it then, should nodgate never return.
extend() {
    echo $(($(date +%s) + $2)) >"$1/expires.$$" && mv -f "$1/expires.$$" "$1/expires" || return 1
    finish "NODGATE_WATCH=$1/"
    (cd / && NODGATE_WATCH=$1/ exec setsid sh "$1/lease.sh" "$base" watch "${1##*/}") </dev/null >/dev/null 2>&1 &
}

watch() {
    while left=$(remaining "$1"); do
        [ "$left" -ge 0 ] || { remove "$1"; return; }
        # In steps, since sleep does not count the time that a machine is suspended.
        sleep $((left < 600 ? left + 1 : 600))
    done
}

# A restart of this machine ends the watchers.
sweep() {
    for other in "$base"/runs/*; do
        if left=$(remaining "$other") && [ "$left" -lt 0 ]; then
            remove "$other"
        fi
    done
}

create() {
    examine "$3"
    sweep
    elsewhere="Set XDG_CACHE_HOME there to a folder that the account can write to and run programs from."
    # shellcheck disable=SC2154
    if ! { remove "$1" && mkdir -p "$base/cache" "$1/files" && chmod 700 "$base" &&
        printf '%s\n' "$script" >"$1/lease.sh" && chmod 700 "$1/lease.sh"; } 2>/dev/null; then
        remove "$1"
        fail "does not let the account write to $base" "$elsewhere"
    fi
    if ! "$1/lease.sh" "$base" nothing >/dev/null 2>&1 || ! extend "$1" "$2"; then
        remove "$1"
        fail "does not let programs run from $base" "$elsewhere"
    fi
    (cd "$1/files" && pwd -P) && (cd "$base/cache" && pwd -P)
}

renew() {
    [ -d "$1/files" ] || fail "no longer has the run's folder" "Start or resume the run again."
    extend "$1" "$2"
}

case $2 in
check) examine "$3" ;;
create) create "$base/runs/$3" "$4" "$5" ;;
renew) renew "$base/runs/$3" "$4" ;;
destroy) remove "$base/runs/$3" ;;
watch) watch "$base/runs/$3" ;;
nothing) ;;
esac && echo "done"

# shellcheck shell=bash
# Gives a script a new home, with a repository to stand in. `nodgate` comes from PATH.
set -Eeuo pipefail
trap 'echo "FAIL: ${BASH_SOURCE[0]}, line $LINENO: $BASH_COMMAND" >&2' ERR
((EUID != 0))

HOME=$(mktemp -d)
export HOME
trap 'nodgate daemon stop; rm -rf "$HOME"' EXIT
git init -q "$HOME/project"
cd "$HOME/project" || exit
echo Helo >greeting
git add greeting
git -c user.name=User -c user.email=user@nodgate.invalid commit -q -m Greet

# expect ACTUAL PATTERN
expect() {
    # shellcheck disable=SC2053
    if [[ $1 != $2 ]]; then
        printf 'FAIL: line %s expects\n%s\nand finds\n%s\n' "${BASH_LINENO[0]}" "$2" "$1" >&2
        exit 1
    fi
}

# Repeats a command until it succeeds.
await() {
    local deadline=$((SECONDS + 200))
    until "$@"; do
        ((SECONDS < deadline))
        sleep 0.1
    done
}

# Prints the id of the first approval that waits; fails where none does.
waiting_approval() {
    nodgate approvals | grep -oE '^[a-z][0-9a-f]{8,}'
}

# Starts a sandboxed run of this name, which waits for an approval before it mends the greeting.
start_asking_run() {
    printf 'version: 1\ncommands: {default: allow, rules: [{match: sed, verdict: ask}]}\n' >"$HOME/policy.yaml"
    # shellcheck disable=SC2016
    nodgate run --detach --name "$1" --policy "$HOME/policy.yaml" -- \
        sh -c 'sed -i s/Helo/Hello/ greeting && test ! -e "$0" && echo "done as $(id -un)"' "$HOME/policy.yaml"
    await waiting_approval
}

# Approves that run, and takes its work to a branch and to a verified bundle.
finish_asking_run() {
    nodgate approve "$(waiting_approval)"
    nodgate wait "$1"
    expect "$(nodgate transcript "$1")" '*done as agent*'
    expect "$(nodgate diff "$1")" '*-Helo*+Hello*'
    nodgate land "$1" --branch "$1"
    expect "$(git show "$1:greeting") $(cat greeting)" 'Hello Helo'
    nodgate export "$1" -o "$HOME/$1.zip"
    nodgate verify "$HOME/$1.zip" --key "$(nodgate key)"
}

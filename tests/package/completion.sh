#!/usr/bin/env bash
# Types into real bash, zsh and fish, with their installed completions, and presses Tab.
scripts=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/package/common.sh
source "$scripts/common.sh"
share=$(dirname "$(dirname "$(command -v nodgate)")")/share

expect "$(nodgate --complete show '')" nothing
expect "$(nodgate daemon status || true)" 'Not running.'

start_asking_run fixing
approval=$(waiting_approval)
touch evidence.zip repository.txt
mkdir repositories
# shellcheck disable=SC2016
odd='odd $(touch ran) `touch ran`; "name'\''s:*'
nodgate run --detach --name "$odd" -- true

# What is typed before Tab, and the arguments that the line then has.
cases=(
    'transc' 'transcript'
    'policy sugg' 'policy|suggest'
    'run --unatt' 'run|--unattended'
    'run -d --runtime cont' 'run|-d|--runtime|container'
    'run --policy=stri' 'run|--policy=strict'
    'run --agent gem' 'run|--agent|gemini'
    'run --repo repo' 'run|--repo|repositories'
    'run -- sha512s' 'run|--|sha512sum'
    'diff --stat fix' 'diff|--stat|fixing'
    'show od' "show|$odd"
    'approve ' "approve|$approval"
    'approve x --for on' 'approve|x|--for|once'
    'verify evi' 'verify|evidence.zip'
    'export fixing --output=evi' 'export|fixing|--output=evidence.zip'
    'send fixing gre' 'send|fixing|gre'
)
for shell in bash zsh fish; do
    /usr/bin/python3 "$scripts/press_tab.py" "$shell" "$share" "${cases[@]}"
done
test ! -e ran

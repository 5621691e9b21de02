#!/usr/bin/env bash
# Has each installed file read by the tool that it is for.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
usr=$(dirname "$(dirname "$(command -v nodgate)")")
programs=$usr/libexec/nodgate

expect "$(cd "$usr/bin" && echo *)" 'nodgate nodgate-gui'
expect "$(find "$programs" -name '*bench*' -o -name '*probe*')" ''
# Any other library path, or an empty entry in one, would lead to files that a user can write.
# shellcheck disable=SC2016
expect "$(readelf -d "$programs"/nodgate* | grep -E 'R(UN)?PATH' | grep -vF '[$ORIGIN]' || true)" ''
if [[ -e $programs/libnodgate_kpty.so ]]; then
    grep -q 'GNU LIBRARY GENERAL PUBLIC LICENSE' "$usr/share/doc/nodgate/licences/kpty.txt"
fi

expect "$(desktop-file-validate "$usr/share/applications/nodgate.desktop")" ''
# The project has no home page to name.
expect "$(appstreamcli validate --no-net --no-color "$usr"/share/metainfo/*.xml |
    grep -E '^[EW]:' | grep -v url-homepage-missing || true)" ''

# The unit names /usr.
sed "s|^ExecStart=\"/usr/|ExecStart=\"$usr/|" "$usr/lib/systemd/user/nodgate.service" >nodgate.service
expect "$(XDG_RUNTIME_DIR=$HOME systemd-analyze --user --man=no verify ./nodgate.service 2>&1)" ''

# A parser older than 4.0 knows neither the ABI nor the rule, and checks the rest.
cp "$programs/apparmor-profile" profile
grep -qF 'profile nodgate "/usr/libexec/nodgate/nodgate-daemon" ' profile
if [[ ! -e /etc/apparmor.d/abi/4.0 ]]; then
    sed -i 's|abi/4.0|abi/3.0|; /userns,/d' profile
fi
/sbin/apparmor_parser --skip-kernel-load --skip-cache --quiet profile

# This stand-in fails as bubblewrap does under Ubuntu's rules.
mkdir blocked
printf '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2\nexit 1\n' >blocked/bwrap
chmod +x blocked/bwrap
expect "$(PATH=$PWD/blocked:$PATH nodgate doctor || true)" "*sudo cp '$programs/apparmor-profile' /etc/apparmor.d/*"

MANWIDTH=80 man --warnings --local-file "$usr/share/man/man1/nodgate-gui.1.gz" >page 2>warnings
expect "$(cat warnings)" ''
mapfile -t wanted < <(
    nodgate --help | grep -oP '^  \K\S+( \S+)?(?=  )' | sed 's/^/nodgate /'
    nodgate run --help | grep -oP '^  (-., )?\K--\S+'
)
((${#wanted[@]} > 100))
for words in "${wanted[@]}"; do
    grep -qF -- "$words" page
done

nodgate workflow check "$usr/share/doc/nodgate/examples/publish/workflow.yaml"
test -s "$usr/share/doc/nodgate/docs/install.md"

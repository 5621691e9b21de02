#!/usr/bin/env bash
# Runs a script of this folder as an ordinary user, with the package on PATH and the checkout and build hidden.
# Usage: unpacked.sh FOLDER_OF_DEB SCRIPT
set -euo pipefail
scripts=$(cd "$(dirname "$0")" && pwd)
if [[ ! -d $1 ]]; then
    echo "SKIP: no package was made."
    exit 77
fi
place=$(mktemp -d "/tmp/nodgate package.XXXXXX")
trap 'rm -rf "$place"' EXIT
cp -r "$scripts" "$place/scripts"
dpkg-deb --extract "$1"/*.deb "$place/root"
chmod 755 "$place"

as_user=()
if ((EUID == 0)); then
    chown -R nobody "$place"
    as_user=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups)
fi
hidden=()
for folder in "$(realpath "$1/../../..")" "$(realpath "$scripts/../..")"; do
    if "${as_user[@]}" test -x "$folder"; then
        hidden+=(--tmpfs "$folder")
    fi
done
cd "$place"
"${as_user[@]}" env -i "PATH=$place/root/usr/bin:/usr/bin:/bin" LANG=C.UTF-8 \
    bwrap --dev-bind / / "${hidden[@]}" --unshare-pid --proc /proc --die-with-parent "$place/scripts/$2"

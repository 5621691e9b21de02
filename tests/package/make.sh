#!/usr/bin/env bash
# Makes the package, uncompressed, and reads its control file. Usage: make.sh BUILD_DIR FOLDER
set -euo pipefail
cd "$(dirname "$0")"
rm -rf "$2"
if ! command -v dpkg-shlibdeps >/dev/null; then
    echo "SKIP: there is no dpkg-shlibdeps to make a .deb with."
    exit 77
fi
cpack --config "$1/CPackConfig.cmake" -B "$2" -D CPACK_DEBIAN_COMPRESSION_TYPE=none
rm -rf "$2/_CPack_Packages"

depends=" $(dpkg-deb --field "$2"/*.deb Depends),"
mapfile -t modules < <(grep -rhoP '^import \K(Qt\.labs\.\w+|Qt\w+(\.\w+)?)' ../../qml | sort -u | tr "[:upper:]." "[:lower:]-")
for package in bubblewrap libseccomp2 libsqlite3-0 "${modules[@]/#/qml6-module-}"; do
    if [[ $depends != *" $package"[\ ,]* ]]; then
        echo "FAIL: the package does not depend on $package:$depends"
        exit 1
    fi
done

#!/usr/bin/env bash
# Tries nodgate on a bare Debian, as an ordinary user who has sudo. Needs root and debootstrap.
# Usage: installers/bare-debian.sh SUITE FOLDER JOB
#   deb FILE          installs the package with apt, then does the main job and opens the window
#   run               clones this repository, runs `quickstart.sh run`, then does the same
#   build, test       clones, and runs `quickstart.sh build` or `test`
#   exec COMMAND...   runs a command there
# SUITE is such as bookworm or trixie. The system is made in FOLDER where that is missing, and is kept,
# as is its clone. A picture of the window is left in FOLDER/home/user/window.png.
# NODGATE_BARE_USER=root does it all as root.
set -euo pipefail

if (($# < 3 || EUID != 0)); then
    echo "Usage, as root: installers/bare-debian.sh SUITE FOLDER deb FILE|run|build|test|exec COMMAND..." >&2
    exit 2
fi
checkout=$(cd "$(dirname "$0")/.." && pwd)
suite=$1
root=$(realpath -m "$2")
user=${NODGATE_BARE_USER:-user}
cache=$(ccache -k cache_dir 2>/dev/null || true)

# The address that apt has for the archive with this label.
mirror() {
    # shellcheck disable=SC2016
    apt-get indextargets --format '$(REPO_URI)' "Label: $1" | sort -u | sed -n 1p
}

# Mounts what a booted system has. A process in a chroot gets no user namespace, so the root is swapped.
become_root_folder() {
    mount --bind "$root" "$root"
    cd "$root"
    mount -t proc proc proc
    mount --rbind /sys sys
    mount --rbind /dev dev
    mount -t tmpfs -o mode=755 tmpfs run
    mount --bind -o ro "$checkout" mnt/origin
    if [[ -d $cache ]]; then
        mount --bind -o ro "$cache" mnt/ccache
    fi
    pivot_root . mnt/old
    hash -r
    umount --lazy /mnt/old
    # Not with exec: this shell is process 1, and must collect orphans.
    "$@"
}

# inside USER COMMAND...: whatever the command leaves running ends with it.
inside() {
    local name variables=(PATH=/usr/local/bin:/usr/bin:/bin LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive)
    for name in TERM http_proxy https_proxy no_proxy NODE_EXTRA_CA_CERTS NODGATE_CMAKE_FLAGS \
        CMAKE_BUILD_PARALLEL_LEVEL CTEST_PARALLEL_LEVEL; do
        variables+=(${!name:+"$name=${!name}"})
    done
    if [[ $1 == root ]]; then
        variables+=(PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin)
    fi
    # What this machine has compiled at the same path need not be compiled again.
    variables+=(CCACHE_DIR=/mnt/ccache CCACHE_READONLY=1 CCACHE_NOSTATS=1 "CCACHE_TEMPDIR=/tmp/ccache-$1")
    root=$root checkout=$checkout cache=$cache \
        unshare --mount --pid --fork --kill-child bash -ec "$(declare -f become_root_folder)"'; become_root_folder "$@"' - \
        setpriv --reuid "$1" --regid "$1" --init-groups --reset-env env "${variables[@]}" "${@:2}"
}

install_packages() {
    inside root apt-get install -y -qq "$@"
}

if [[ ! -e $root/etc/debian_version ]]; then
    if [[ -z $(mirror Debian) ]]; then
        echo "apt knows no Debian mirror. Add one to its sources, and run \`apt-get update\`." >&2
        exit 1
    fi
    debootstrap --variant=minbase "$suite" "$root" "$(mirror Debian)"
fi
if [[ ! -d $root/home/user ]]; then
    mkdir -p "$root"/mnt/{origin,ccache,old} "$root/usr/local/share/ca-certificates"
    if [[ -n $(mirror Debian-Security) ]]; then
        echo "deb $(mirror Debian-Security) $suite-security main" >"$root/etc/apt/sources.list.d/security.list"
    fi
    # With this machine's C library and OpenSSL, whose headers most files include, its compiler cache fits.
    if grep -qx "VERSION_CODENAME=$suite" /etc/os-release; then
        # shellcheck disable=SC2016
        dpkg-query -W -f 'Package: src:${source:Package}\nPin: version ${Version}\nPin-Priority: 1001\n\n' \
            libc6 libssl3 >"$root/etc/apt/preferences.d/same-headers" || true
    fi
    echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/unsafe-io"
    printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$root/usr/sbin/policy-rc.d"
    # The network is this machine's, with any proxy's certificate.
    cp -rL /usr/local/share/ca-certificates "$root/usr/local/share"
    printf '127.0.0.1 localhost %s\n::1 localhost\n' "$(uname -n)" >"$root/etc/hosts"
    inside root apt-get update -qq
    install_packages --no-install-recommends sudo
    echo 'user ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/user"
    inside root useradd --create-home --shell /bin/bash user
fi

# The clone stands at this checkout's path, for the compiler cache's sake.
quickstart() {
    install_packages --no-install-recommends git
    inside root git config --system safe.directory '*'
    if [[ ! -d $root$checkout/.git ]]; then
        inside root install -d -o "$user" -g "$user" "$checkout"
        inside "$user" git clone -q file:///mnt/origin "$checkout"
    fi
    inside "$user" git -C "$checkout" fetch -q origin HEAD
    inside "$user" git -C "$checkout" checkout -q --detach FETCH_HEAD
    inside root git config --system --unset safe.directory
    inside "$user" env -C "$checkout" installers/quickstart.sh "$1"
}

# Takes the folder of the programs. A display and its tools are installed only once the main job is done.
try_programs() {
    local path=PATH=$1:/usr/bin:/bin scripts=/mnt/origin/tests/package
    inside "$user" env "$path" "$scripts/main_job.sh"
    install_packages --no-install-recommends xvfb xauth x11-utils x11-apps netpbm
    inside "$user" env "$path" "$scripts/window.sh" /home/user/window.png
}

case $3 in
deb)
    install -m 644 "${4:?is the package to install}" "$root/tmp/nodgate.deb"
    install_packages --no-install-recommends --reinstall /tmp/nodgate.deb
    try_programs /usr/bin
    ;;
run)
    quickstart run
    try_programs "$checkout/build/bin"
    ;;
build | test) quickstart "$3" ;;
exec) inside "$user" "${@:4}" ;;
*)
    echo "There is no job \"$3\". Use deb, run, build, test or exec." >&2
    exit 2
    ;;
esac

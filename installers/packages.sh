#!/usr/bin/env bash
# Installs the Debian packages that are missing. Usage: installers/packages.sh build|package|test|lint|sanitize|bench...
set -euo pipefail

# Debian 12's default Boost is 1.74, which is too old.
boost=libboost-dev
if grep -qs '^VERSION_CODENAME=bookworm' /etc/os-release; then
    boost=libboost1.81-dev
fi

# Where the system lacks these two, CMake builds them.
terminal=
if grep -qs '^VERSION_CODENAME=trixie' /etc/os-release; then
    terminal="libkf6pty-dev libvterm-dev"
fi

# Hyperscan exists for x86 alone; Vectorscan is its port to the rest.
hyperscan=libvectorscan-dev
if [[ $(uname -m) == x86_64 ]]; then
    hyperscan=libhyperscan-dev
fi

declare -A groups=(
    [build]="bubblewrap ca-certificates ccache cmake curl fonts-dejavu-core fonts-inter
        g++ git mold ninja-build pkg-config xz-utils
        $boost libarchive-dev libgit2-dev libgl-dev libseccomp-dev libsodium-dev libsqlite3-dev libssl-dev
        libtomlplusplus-dev libyaml-cpp-dev nettle-dev zlib1g-dev
        libcurl4-openssl-dev libjpeg-dev libsecret-1-dev
        libpg-query-dev libprotobuf-c-dev $terminal
        $hyperscan libbrotli-dev libre2-dev libutf8proc-dev libzstd-dev python3-mnemonic
        qt6-base-dev qt6-declarative-dev qt6-declarative-dev-tools qt6-qpa-plugins qt6-wayland
        qml6-module-qt-labs-platform qml6-module-qtqml qml6-module-qtqml-models
        qml6-module-qtqml-workerscript qml6-module-qtquick qml6-module-qtquick-controls
        qml6-module-qtquick-layouts qml6-module-qtquick-templates
        fonts-noto-color-emoji fonts-wqy-microhei
        qml6-module-qtquick-window"
    [package]="dpkg-dev file"
    [test]="apparmor appstream desktop-file-utils man-db netpbm systemd x11-apps x11-utils zsh
        passwd podman runc uidmap
        cargo dbus-daemon gnome-keyring
        postgresql python3-pip
        iproute2 iptables $(command -v containerd >/dev/null || echo containerd)
        fish libnss-wrapper openssh-client openssh-server tcsh
        openapi-specification python3-cryptography python3-jsonschema
        chromium qml6-module-qttest weston
        openssl perl unzip xauth xvfb zip $(command -v npm >/dev/null || echo npm)"
    [lint]="clang-format-16 clang-tidy-22 mypy shellcheck"
    [sanitize]="clang-22 libclang-rt-22-dev llvm-22"
    [bench]="libnss-wrapper mitmproxy openssh-client openssh-server ripgrep socat squid-openssl tmux
        $(command -v npm >/dev/null || echo npm)"
)

wanted=()
for group in "$@"; do
    read -r -d '' -a names <<<"${groups[$group]:?is not a group of packages}" || true
    wanted+=("${names[@]}")
done

if ! command -v apt-get >/dev/null; then
    echo "There is no apt here. Going on in the hope that these, or their like, are installed: ${wanted[*]}" >&2
    exit 0
fi

missing=()
for package in "${wanted[@]}"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
        missing+=("$package")
    fi
done
if ((${#missing[@]} == 0)); then
    exit 0
fi

as_root=()
if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
        echo "Packages are missing and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
        exit 1
    fi
    as_root=(sudo)
fi
echo "Installing: ${missing[*]}" >&2
"${as_root[@]}" apt-get update -qq || echo "apt-get update failed; trying with the lists that are here." >&2
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2

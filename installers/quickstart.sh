#!/usr/bin/env bash
# Installs what is missing and builds nodgate into build/bin.
#   run     then opens the window, or with no display runs the demo in the terminal
#   test    then runs every test
#   bench   then measures nodgate beside its peers; see docs/benchmark.md
#   package then makes a .deb in build/; see docs/install.md
#   build   does no more
# NODGATE_CMAKE_FLAGS adds options for CMake.
set -euo pipefail

root=$(cd "$(dirname "$(readlink -f "$0")")/.." && pwd)
build=$root/build

compile() {
    read -r -a flags <<<"${NODGATE_CMAKE_FLAGS:-}"
    cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING "${flags[@]}"
    cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$@"
}

# from_conda FOLDER PROGRAM PACKAGE...: installs into build/FOLDER, unless PROGRAM is there. With no
# micromamba, the tests that need it skip and say so.
from_conda() {
    if [[ ! -x $build/$1/bin/$2 ]] && command -v micromamba >/dev/null; then
        micromamba create --quiet -y -p "$build/$1" -c conda-forge "${@:3}"
    fi
}

# from_npm FOLDER PACKAGE...: installs into build/FOLDER, unless just these are there.
from_npm() {
    local folder=$build/$1
    shift
    if ! grep -qsxF "$*" "$folder/installed"; then
        mkdir -p "$folder"
        npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund --loglevel=error "$@"
        echo "$*" >"$folder/installed"
    fi
}

install_node() {
    local major
    major=$(node --version 2>/dev/null | tr -d v | cut -d. -f1) || true
    if ((${major:-0} < 22)); then
        from_conda node node nodejs=22
    fi
}

install_test_programs() {
    # An OpenTelemetry Collector that shows what it takes in.
    from_conda collector otel-tui otel-tui=0.7.1
    # Kubernetes, for a cluster that the tests start.
    from_conda kube kubelet kubernetes-{server,node,client}=1.34.3 etcd=3.4.16 cni-plugins
    # The SDKs of E2B and Daytona, which hold the tests' mock of those services to the real API, and the
    # library of Standard Webhooks, which the manual's example uses.
    from_npm sdks e2b@2.52.0 @daytonaio/sdk@0.230.0 standardwebhooks@1.4.2
    # The real agents, MCP client and MCP server.
    from_npm agents @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0 \
        opencode-ai@1.19.5 @modelcontextprotocol/sdk@1.32.3 @modelcontextprotocol/server-filesystem@2026.8.31
    # The browser runtime finds Playwright MCP here. Puppeteer is for its tests.
    from_npm playwright @playwright/mcp@0.0.86 puppeteer-core@24.43.1
}

case ${1:-} in
build)
    "$root/installers/packages.sh" build
    compile programs
    ;;
package)
    "$root/installers/packages.sh" build package
    compile programs
    exec cpack --config "$build/CPackConfig.cmake" -B "$build"
    ;;
run)
    "$root/installers/packages.sh" build
    compile programs
    if [[ -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]; then
        exec "$build/bin/nodgate-gui"
    fi
    echo "There is no display, so here is the demo in the terminal."
    exec "$build/bin/nodgate" demo
    ;;
test)
    "$root/installers/packages.sh" build package test
    install_node
    install_test_programs
    compile all
    # One more than the cores, since one test only sits through 130 seconds of silence.
    exec ctest --test-dir "$build" --parallel "${CTEST_PARALLEL_LEVEL:-$(($(nproc) + 1))}" \
        --output-on-failure --no-tests=error
    ;;
bench)
    "$root/installers/packages.sh" build bench
    install_node
    # Anthropic's sandbox runtime, a peer in the benchmark.
    from_npm srt @anthropic-ai/sandbox-runtime@0.0.84
    compile programs nodgate-bench
    exec "$build/bin/nodgate-bench" "${@:2}"
    ;;
*)
    echo "Usage: installers/quickstart.sh run|test|package|bench|build" >&2
    exit 2
    ;;
esac

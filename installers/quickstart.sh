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

# Without it, the tests of the real agents skip and say so.
install_node() {
    local major
    major=$(node --version 2>/dev/null | tr -d v | cut -d. -f1) || true
    if ((${major:-0} < 22)) && [[ ! -x $build/node/bin/node ]] && command -v micromamba >/dev/null; then
        micromamba create --quiet -y -p "$build/node" -c conda-forge nodejs=22
    fi
}

# An OpenTelemetry Collector that shows what it takes in. Without it, its test skips and says so.
install_collector() {
    if [[ ! -x $build/collector/bin/otel-tui ]] && command -v micromamba >/dev/null; then
        micromamba create --quiet -y -p "$build/collector" -c conda-forge otel-tui=0.7.1
    fi
}

# Kubernetes, for a cluster that the tests start. Without it, they skip and say so.
install_kubernetes() {
    if [[ ! -x $build/kube/bin/kubelet ]] && command -v micromamba >/dev/null; then
        micromamba create --quiet -y -p "$build/kube" -c conda-forge kubernetes-{server,node,client}=1.34.3 \
            etcd=3.4.16 cni-plugins
    fi
}

# The SDKs of E2B and Daytona, which hold the tests' mock of those services to the real API, and the library
# of Standard Webhooks, which the manual's example uses.
install_sdks() {
    local wanted=(e2b@2.52.0 @daytonaio/sdk@0.230.0 standardwebhooks@1.4.2)
    if ! grep -qsxF "${wanted[*]}" "$build/sdks/installed"; then
        mkdir -p "$build/sdks"
        npm install --prefix "$build/sdks" --ignore-scripts --no-audit --no-fund --loglevel=error "${wanted[@]}"
        echo "${wanted[*]}" >"$build/sdks/installed"
    fi
}

# The tests drive the real agents, MCP client and MCP server. They stay inside the build folder.
install_test_programs() {
    local wanted=(@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0
        opencode-ai@1.19.5 @modelcontextprotocol/sdk@1.32.3 @modelcontextprotocol/server-filesystem@2026.8.31)
    if ! grep -qsxF "${wanted[*]}" "$build/agents/installed"; then
        mkdir -p "$build/agents"
        npm install --prefix "$build/agents" --ignore-scripts --no-audit --no-fund --loglevel=error "${wanted[@]}"
        echo "${wanted[*]}" >"$build/agents/installed"
    fi
}

# The browser runtime finds Playwright MCP here. Puppeteer is for its tests.
install_playwright() {
    local wanted=(@playwright/mcp@0.0.86 puppeteer-core@24.43.1)
    if ! grep -qsxF "${wanted[*]}" "$build/playwright/installed"; then
        mkdir -p "$build/playwright"
        npm install --prefix "$build/playwright" --ignore-scripts --no-audit --no-fund --loglevel=error "${wanted[@]}"
        echo "${wanted[*]}" >"$build/playwright/installed"
    fi
}

# Anthropic's sandbox runtime, a peer in the benchmark.
install_srt() {
    local package=@anthropic-ai/sandbox-runtime@0.0.84
    if ! grep -qsxF "$package" "$build/srt/installed"; then
        mkdir -p "$build/srt"
        npm install --prefix "$build/srt" --ignore-scripts --no-audit --no-fund --loglevel=error "$package"
        echo "$package" >"$build/srt/installed"
    fi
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
    install_collector
    install_kubernetes
    install_sdks
    install_test_programs
    install_playwright
    compile all
    # One more than the cores, since one test only sits through 130 seconds of silence.
    exec ctest --test-dir "$build" --parallel "${CTEST_PARALLEL_LEVEL:-$(($(nproc) + 1))}" \
        --output-on-failure --no-tests=error
    ;;
bench)
    "$root/installers/packages.sh" build bench
    install_node
    install_srt
    compile programs nodgate-bench
    exec "$build/bin/nodgate-bench" "${@:2}"
    ;;
*)
    echo "Usage: installers/quickstart.sh run|test|package|bench|build" >&2
    exit 2
    ;;
esac

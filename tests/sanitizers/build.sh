#!/usr/bin/env bash
# Builds targets into build-address or build-thread. Usage: tests/sanitizers/build.sh address|thread TARGET...
set -euo pipefail
cd "$(dirname "$0")/../.."

installers/packages.sh build sanitize
cmake -S . -B "build-$1" -G Ninja --log-level=WARNING -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 \
    -DNODGATE_SANITIZE="${1/address/address,undefined}"
cmake --build "build-$1" --parallel "$(nproc)" --target "${@:2}"

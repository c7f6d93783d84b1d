#!/usr/bin/env bash
# Usage: scripts/build.sh [CMAKE_OPTION...]
# Installs what the build needs, and builds build/tilesweep and build/libtilesweep.so.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh build
first_time=()
[[ -f build/CMakeCache.txt ]] || first_time=(-G Ninja -DTILESWEEP_TESTS=OFF)
cmake -S . -B build "${first_time[@]}" "$@"
cmake --build build --parallel "$(nproc)"

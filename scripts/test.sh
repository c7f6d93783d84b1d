#!/usr/bin/env bash
# Usage: scripts/test.sh [CTEST_OPTION...]
# Installs what the tests need, builds everything and runs them.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh build test
scripts/build.sh -DTILESWEEP_TESTS=ON
# The tests neither read nor fill the user's own caches.
TILESWEEP_CACHE_DIR=$PWD/build/test_cache ctest --test-dir build --parallel "$(nproc)" --output-on-failure --no-tests=error "$@"

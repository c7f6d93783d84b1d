#!/usr/bin/env bash
# Runs the tests that need a GPU, and then the golden cases under compute-sanitizer. Run scripts/test.sh first.
# One process at a time: these tests wait for the card after each small launch, and crawl when they share it.
set -euo pipefail
cd "$(dirname "$0")/.."

export TILESWEEP_CACHE_DIR=$PWD/build/test_cache
build/tilesweep devices | grep '^default: cuda' || {
  echo "There is no NVIDIA GPU; see build/tilesweep devices." >&2
  exit 1
}
ctest --test-dir build --tests-regex gpu --output-on-failure --no-tests=error
for tool in memcheck racecheck; do
  for suite in build/tests/{resize,conv_transpose2d}_gpu_test; do
    compute-sanitizer --tool "$tool" --error-exitcode 1 "$suite" --gtest_filter='*passes_the_golden_cases*'
  done
done

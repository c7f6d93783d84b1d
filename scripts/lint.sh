#!/usr/bin/env bash
# Checks all hand-written code; any warning fails. Run scripts/test.sh first, for its compile commands.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh ci
[[ -x build/venv/bin/pip ]] || python3 -m venv build/venv
build/venv/bin/pip install --quiet --disable-pip-version-check --requirement scripts/lint-requirements.txt

# each PATTERN... -- COMMAND... runs the command on the hand-written files that match.
each() {
  local patterns=()
  while [[ $1 != -- ]]; do
    patterns+=("$1")
    shift
  done
  shift
  git ls-files -z --cached --others --exclude-standard -- "${patterns[@]}" ':!tuner/tables/' | xargs -0 -r "$@"
}

each '*.cpp' '*.hpp' '*.cuh' '*.c' '*.h' -- clang-format-14 --dry-run --Werror
each '*.sh' '*.sbatch' .ci/run -- shellcheck --external-sources
each '*.py' -- build/venv/bin/ruff check
each '*.py' -- build/venv/bin/ruff format --check
each '*.py' -- build/venv/bin/mypy --strict --ignore-missing-imports --cache-dir build/mypy
# Headers and device source are checked through the files that include them: the tests compile it for the host.
each '*.cpp' '*.c' -- -n 1 -P "$(nproc)" clang-tidy --quiet -p build --extra-arg=-fno-caret-diagnostics
echo "All checks passed."

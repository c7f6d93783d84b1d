#!/usr/bin/env bash
# Usage: [PYTHON=python3] scripts/test_python.sh [PYTEST_OPTION...]
# Installs the Python package in build/python with pip, and tests it. The PyTorch that $PYTHON has is used;
# otherwise pip fetches it, which takes 5 GB because PyPI's comes with CUDA.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh build python
"${PYTHON:-python3}" -m venv --system-site-packages build/python
build/python/bin/python -m pip install --quiet --disable-pip-version-check --no-compile \
  --requirement tests/python/requirements.txt --requirement scripts/lint-requirements.txt .
# scripts/lint.sh has no PyTorch, so only this checks against its types.
build/python/bin/python -m mypy --strict --cache-dir build/python/mypy python/tilesweep tests/python \
  benchmarks/python_calls.py
TILESWEEP_CACHE_DIR=$PWD/build/test_cache build/python/bin/python -m pytest -p no:cacheprovider tests/python "$@"

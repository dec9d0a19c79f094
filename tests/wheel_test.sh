#!/usr/bin/env bash
# Usage: tests/wheel_test.sh WHEEL [PYTEST_ARGUMENT...]
# Installs what tools/wheel.sh made, and runs python/tests away from the checkout.
set -euo pipefail
# shellcheck source=tools/env.sh
source "$(dirname "$0")/../tools/env.sh"
install_extra python
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$PREFIX/python/bin/python" -m venv --without-pip --system-site-packages "$scratch/venv"
"$scratch/venv/bin/python" -m pip install --quiet --no-index --root-user-action=ignore "$1"
cp -r "$ROOT/python/tests" "$scratch"
cp "$ROOT/docs/refactoring.md" "$scratch/tests"
cd "$scratch"
env -u HLOCHECK_BINARY -u HLOCHECK_PYTHON PATH="$scratch/venv/bin:/usr/bin:/bin" \
  python -m pytest -q -n 2 tests "${@:2}"

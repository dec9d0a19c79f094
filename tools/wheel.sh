#!/usr/bin/env bash
# Usage: tools/wheel.sh DIR
# Builds the wheel in DIR: the Python package, with what tools/package.sh packs.
set -euo pipefail
if (($# != 1)); then
  echo "usage: $0 DIR" >&2
  exit 2
fi
out=$(realpath -m -- "$1")
# shellcheck source=tools/env.sh
source "$(dirname "$0")/env.sh"
install_extra python
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Else setuptools works in the checkout.
printf '[build]\nbuild_base = %s\n[egg_info]\negg_base = %s\n' "$scratch" "$scratch" >"$scratch/setup.cfg"
DIST_EXTRA_CONFIG=$scratch/setup.cfg "$PREFIX/python/bin/python" -m pip wheel --quiet \
  --no-index --no-deps --no-build-isolation --wheel-dir "$out" "$ROOT"
ls "$out"/hlocheck-*.whl

#!/usr/bin/env bash
# Usage: tools/lint.sh [--fix | TARGET...]
# Checks formatting, BUILD files, shell scripts and Python, then runs clang-tidy
# on the targets (all, by default). --fix only reformats.
set -euo pipefail
# shellcheck source=tools/env.sh
source "$(dirname "$0")/env.sh"
cd "$ROOT"

files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }
# Bazel 7 has these built in; their newer homes need downloads.
warnings=-warnings=-native-sh-test,-native-sh-binary,-native-cc-info,-native-cc-common
install_extra xla

if [[ ${1:-} == --fix ]]; then
  "$PREFIX/xla/bin/ruff" format -q .
  files '*.cc' '*.h' | xargs -0 "$PREFIX/bin/clang-format" -i
  exec "$PREFIX/bin/buildifier" -lint=fix "$warnings" -r .
fi
files '*.cc' '*.h' | xargs -0 "$PREFIX/bin/clang-format" --dry-run -Werror
"$PREFIX/bin/buildifier" -mode=check -lint=warn "$warnings" -r .
files '*.sh' bazelw .ci/run | xargs -0 "$PREFIX/bin/shellcheck" -x
"$PREFIX/xla/bin/ruff" format --check -q .
"$PREFIX/xla/bin/ruff" check -q .
install_extra python
files '*.py' | xargs -0 "$PREFIX/xla/bin/mypy" --cache-dir="$CACHE/mypy" \
  --python-executable="$PREFIX/python/bin/python"
./bazelw build --config=tidy --keep_going -- "${@:-//...}"

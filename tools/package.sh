#!/usr/bin/env bash
# Usage: tools/package.sh OUT.tar.gz
# Packs hlocheck/bin/hlocheck with the libraries that it loads, all licences and
# the manual. It needs only the host's glibc, from 2.28 on.
set -euo pipefail
if (($# != 1)); then
  echo "usage: $0 OUT.tar.gz" >&2
  exit 2
fi
out=$(realpath -- "$1")
# shellcheck source=tools/env.sh
source "$(dirname "$0")/env.sh"
cd "$ROOT"
stage=$(mktemp -d)
trap 'rm -rf "$stage" "$out.part"' EXIT
top=$stage/hlocheck

# Usage: add_licence PACKAGE_RECORD
# conda leaves a package's licence in its cache, and GCC's in the prefix.
add_licence() {
  local name source
  name=$(basename "$1" .json)
  source=$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$1")/info/licenses
  if [[ $name == libgcc-* || $name == libstdcxx-* ]]; then source=$PREFIX/share/licenses/gcc-libs; fi
  if [[ ! -d $source ]]; then
    echo "error: conda's cache has lost $name; delete $PREFIX and try again." >&2
    exit 1
  fi
  cp -rT "$source" "$top/licences/$name"
}

./bazelw build //:hlocheck
install -D "$(./bazelw cquery --output=files //:hlocheck)" "$top/bin/hlocheck"
mkdir "$top/licences"
cp -r LICENSE README.md docs "$top"
rm "$top/docs/BUILD"
while read -r name _ path _; do
  if [[ $path != /* || $(realpath "$path") != "$(realpath "$PREFIX")"/* ]]; then continue; fi
  install -D "$path" "$top/lib/$name"
  add_licence "$(grep -lF "\"lib/$name\"" "$PREFIX"/conda-meta/*.json)"
done < <(ldd "$top/bin/hlocheck")
# These are compiled in.
for name in cli11 eigen icu inja nlohmann_json; do
  add_licence "$PREFIX/conda-meta/$name"-[0-9]*.json
done

"$PREFIX/bin/llvm-strip" "$top"/{bin,lib}/*
# shellcheck disable=SC2016 # The loader expands it.
"$PREFIX/bin/patchelf" --force-rpath --set-rpath '$ORIGIN/../lib' "$top/bin/hlocheck"
tar -C "$stage" -czf "$out.part" hlocheck
mv "$out.part" "$out"

#!/usr/bin/env bash
# Usage: tools/overnight.sh SECONDS FOLDER [TARGET...]
# Runs the libFuzzer targets (all, by default) under ASan and UBSan, and then a
# plain campaign, for about SECONDS in all. FOLDER/corpus is kept from night to
# night; each night's findings, logs and report go into a new FOLDER/run-*.
# Exits as `hlocheck report` does, but with 3 for a clean report if a target
# failed to run. JOBS is the number of cores to use.
set -euo pipefail

if (($# < 2)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: $0 SECONDS FOLDER [TARGET...]" >&2
  exit 2
fi
seconds=$1
mkdir -p -- "$2"
folder=$(realpath -- "$2")
targets=("${@:3}")
jobs=${JOBS:-$(nproc)}
seed=$(date +%s)
run=$folder/run-$(date -u +%Y%m%dT%H%M%SZ)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# libFuzzer hands its paths to a shell unquoted, so it gets this plain one.
ln -s "$folder" "$scratch/folder"
cd "$(dirname "$0")/.."

# Prints the command that runs a built target from its runfiles.
launcher() {
  local script
  script=$(mktemp "$scratch/run.XXXXXX")
  ./bazelw run --script_path="$script" "$@" >&2 || return
  echo "$script"
}

# Goes on after a crash, and leaves each crashing input in $crashes.
fuzz() {
  HLOCHECK_FINDINGS=$scratch/unshrunk "$fuzzer" "$corpus" \
    -max_total_time="$share" -fork="$jobs" -timeout=60 -artifact_prefix="$crashes/" \
    -ignore_crashes=1 -ignore_timeouts=1 -ignore_ooms=1 && return
  # It ends with the status of its last job, which is no error if that crashed.
  [[ -n $(ls -A "$crashes") ]]
}

# Keeps only the inputs that add coverage. The old ones go last, so that a kill
# loses none.
minimise() {
  local kept old=$corpus.old
  kept=$(mktemp -d "$corpus.new.XXXXXX")
  HLOCHECK_FINDINGS=$scratch/unshrunk "$fuzzer" -merge=1 -timeout=60 \
    -artifact_prefix="$crashes/" "$kept" "$corpus" || return
  rm -rf "$old" && mv "$corpus" "$old" && mv "$kept" "$corpus" && rm -rf "$old"
}

# Turns each crashing input into a shrunk finding, or a repeat of one.
examine() {
  find "$crashes" -type f ! -name 'slow-unit-*' -print0 | sort -z |
    HLOCHECK_FINDINGS=$run/findings/$name HLOCHECK_CRASH_TRIAGE=1 xargs -0 -r \
      "$fuzzer" -timeout=0 -artifact_prefix="$scratch/"
}

failed() {
  echo "error: $target failed to $1; see $log" >&2
  broken=1
}

if ((${#targets[@]} == 0)); then
  listed=$(./bazelw query 'attr(tags, "\bfuzzer\b", //...)')
  mapfile -t targets <<<"$listed"
fi
hlocheck=$(launcher //:hlocheck) || exit 2
campaign_seconds=$((seconds / 10 + 1))
share=$(((seconds - campaign_seconds) / ${#targets[@]} + 1))

broken=0
for target in "${targets[@]}"; do
  name=$(tr -c 'A-Za-z0-9_\n' - <<<"${target#//}")
  corpus=$scratch/folder/corpus/$name
  crashes=$scratch/folder/${run##*/}/crashes/$name
  mkdir -p "$corpus" "$crashes"
  fuzzer=$(launcher --config=fuzz "$target") || exit 2
  log=$run/$name.log
  echo "Fuzzing $target for $share s; see $log" >&2
  fuzz &>>"$log" || failed fuzz
  minimise &>>"$log" || failed "minimise its corpus"
  examine &>>"$log" || failed "examine its crashes"
done

# The campaign counts what libFuzzer does not: rules, ops and verdicts.
"$hlocheck" fuzz --seed "$seed" --time "$campaign_seconds" --jobs "$jobs" \
  --out "$run/campaign" >/dev/null || (($? == 1)) || broken=1

status=0
"$hlocheck" report "$run" --json >"$run/report.json" || true
"$hlocheck" report "$run" --out "$run/report.html" >/dev/null || true
"$hlocheck" report "$run" --out "$run/report.md" | tee "$run/report.txt" || status=$?
((status == 0 && broken)) && status=3
exit "$status"

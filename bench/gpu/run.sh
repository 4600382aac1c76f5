#!/usr/bin/env bash
# Tests and measures strew on this machine's first GPU, from the folder that bundle.sh made: run.sh [STEPS]
# The steps are conformance, sanitizer and speed, and all run by default. Logs go to STREW_LOGS, or ./logs.
set -uo pipefail
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
logs=${STREW_LOGS:-logs}
mkdir -p "$logs" || exit

# Runs the tests that a filter picks in several processes, behind an optional command.
run_shards() {
  local log=$logs/$1.log shards=$2 filter=$3 shard failed=0 jobs=()
  shift 3
  : >"$log"
  for ((shard = 0; shard < shards; ++shard)); do
    GTEST_TOTAL_SHARDS=$shards GTEST_SHARD_INDEX=$shard timeout 180 "$@" "$here/strew_cuda_tests" \
      --gtest_brief=1 "--gtest_filter=$filter" >>"$log" 2>&1 &
    jobs+=($!)
  done
  for shard in "${jobs[@]}"; do wait "$shard" || failed=1; done
  ((failed == 0)) || head -n 60 "$log"
  awk -v file="$log" '/PASSED/ {n += $4} END {print file ": " n + 0 " tests passed"; exit n == 0}' "$log" &&
    ((failed == 0))
}

conformance() { run_shards conformance 4 '*'; }

sanitizer() {
  local tool failed=0 jobs=()
  for tool in memcheck racecheck synccheck initcheck; do
    STREW_TEST_EFFORT=50 run_shards "$tool" 2 'Kernels.*' \
      compute-sanitizer --tool "$tool" --error-exitcode 1 --print-limit 10 &
    jobs+=($!)
  done
  for tool in "${jobs[@]}"; do wait "$tool" || failed=1; done
  ((failed == 0))
}

speed() {
  python3 -u "$here/measure.py" --plain "$here/workloads.json" "$here/gpu_workloads.json" | tee "$logs/speed.log"
}

(($#)) || set -- conformance sanitizer speed
for step; do
  [[ $step =~ ^(conformance|sanitizer|speed)$ ]] || {
    echo "run.sh: \"$step\" is not one of conformance, sanitizer and speed" >&2
    exit 2
  }
done
outcomes=()
for step; do
  SECONDS=0
  if "$step"; then outcome=passed; else outcome=FAILED; fi
  outcomes+=("$step $outcome in $SECONDS s")
done
printf '%s\n' "${outcomes[@]}"
[[ ${outcomes[*]} != *FAILED* ]]

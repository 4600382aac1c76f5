#!/usr/bin/env bash
# Assembles each PTX module, and fails on a spill or any other use of local memory: assemble.sh PTXAS ARCH FILES
set -euo pipefail
ptxas=$1 arch=$2
shift 2
most_registers=0
for module; do
  report=$("$ptxas" --gpu-name "$arch" --verbose --output-file /dev/null - 2>&1 < <(tr -d '\0' <"$module")) &&
    [[ $report == *" 0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads"* &&
      $report =~ Used\ ([0-9]+)\ registers ]] || {
    printf '%s\n%s\n' "$module" "$report"
    exit 1
  }
  most_registers=$((BASH_REMATCH[1] > most_registers ? BASH_REMATCH[1] : most_registers))
done
echo "$# modules assemble for $arch with no spills, in at most $most_registers registers."
# A block of 512 threads could not launch with more.
((most_registers > 0 && most_registers <= 128))

#!/usr/bin/env bash
# Names each module that the stand-in did not save as launched: all_launched.sh FOLDER FILES
set -euo pipefail
digest() { tr -d '\0\n' <"$1" | cksum; }
launched=$(for saved in "$1"/*; do digest "$saved"; done)
shift
missed=0
for module; do
  grep -qxF "$(digest "$module")" <<<"$launched" || echo "Never launched ($((++missed))): ${module##*/}"
done
echo "$(($# - missed)) of $# kernels were launched."
(($# > 0 && missed == 0))

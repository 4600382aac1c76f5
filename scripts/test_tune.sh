# The tuner from end to end, on small workloads. tuner/tests has the quick tests.
set -euo pipefail
source scripts/common.sh

need_packages g++-aarch64-linux-gnu qemu-user
bash scripts/tune.sh --help >/dev/null

root=$PWD
tuner=$root/build/dev/tuner/strew_tune
poor=$root/tuner/poor_start.json
common=(--workloads "$root/tuner/tests/data/workloads.json" --work "$root/build/dev/tune test" --threads 1)
scratch=$(mktemp -d)
trap 'jobs -p | xargs -r kill; rm -rf "$scratch"' EXIT
cd "$scratch"
touch log

fail() {
  cat log >&2
  echo "FAILED: $1" >&2
  exit 1
}
step() { echo "[${SECONDS}s] $1"; }
expect() { grep -qE -- "$1" log || fail "the output lacks: $1"; }
tune() { "$tuner" "${common[@]}" "$@" >log 2>&1; }
succeeds() { tune "$@" || fail "strew_tune $*"; }
refuses() {
  if tune "${@:2}"; then fail "strew_tune ${*:2} should fail"; fi
  expect "$1"
}

# Presses Ctrl-C once the log holds a pattern, so that no test depends on this machine's speed.
interrupt_at() {
  local status=0
  : >log
  "$tuner" "${common[@]}" "${@:2}" >log 2>&1 &
  until grep -qE -- "$1" log || ! kill -0 $! 2>/dev/null; do sleep 0.1; done
  kill -INT $! || true
  wait $! || status=$?
  ((status == 130)) || fail "the exit status after Ctrl-C at '$1' is $status"
  expect 'workload .* before .* after'
}

step "mistakes are named, and lose nothing"
echo '{"version": 1, "target": "arm-64", "parameters": {}}' | tee arm.json >arm.copy
refuses 'target is "arm-64"' --out arm.json
cmp arm.json arm.copy
cp "$root/tuner/tests/data/workloads.json" precious.json
refuses 'precious.json is not a tuning file' --from "$poor" --out precious.json
cmp precious.json "$root/tuner/tests/data/workloads.json"
refuses 'no devices' --out out.json --run 'echo no devices; exit 1'
refuses 'isa is neon' --out out.json --isa neon
refuses 'time ran out' --out out.json --minutes 0.01
[[ ! -e out.json ]] || fail "a run that measured nothing wrote out.json"

step "a poor start improves, and Ctrl-C keeps the winner"
search=(--op masked_scatter --isa baseline --from "$poor" --out "it's tuned.json")
interrupt_at 'masked_scatter.u32 .*KEPT' "${search[@]}"
read -r change < <(sed -nE 's/.*masked_scatter.u32 ([a-z_]+)=([a-z_0-9]+).*KEPT.*/\1:\2/p' log)

step "it resumes, repeats nothing, and ends with its budget"
refuses 'another --threads' "${search[@]}" --resume --threads 2
timeout 120 "$tuner" "${common[@]}" "${search[@]}" --resume --minutes 0.4 >log 2>&1 || fail "resuming"
expect '\| merge .* (faster|estimate) \|'
if grep -qF "masked_scatter.u32 ${change/:/=}:" log; then fail "$change was tried again"; fi

step "a build takes the winner"
winner=$(python3 -c 'import json, sys
values = json.load(open(sys.argv[1]))["parameters"]["baseline"]["masked_scatter.u32"]
print(",".join(f"{name}:{value}" for name, value in sorted(values.items())))' "it's tuned.json")
sed 's/masked_scatter.u32/masked_scatter.f32/' "it's tuned.json" >idle.json
configure() {
  cmake -S "$root" -B build -G Ninja -DSTREW_DEPS_DIR="$root/.deps" -DSTREW_OPS=masked_scatter -DSTREW_TUNING="$1" >log 2>&1
}
configure "it's tuned.json" || fail "configuring"
ninja -C build -t commands strew_static | grep -- '-f strewk_masked_scatter_u32_baseline' >log
expect "tuning=$winner"
configure "$scratch/idle.json" || fail "configuring"
expect 'masked_scatter.f32'

step "Adams2019 gives a baseline"
succeeds --op masked_scatter --isa baseline --autoscheduler
expect '\| workload .* strew .* Adams2019'

step "through a shell command, a broken candidate is skipped"
device='rm -rf device && cp -r "$STREW_BUNDLE" device &&
  if grep -q "stop_at_loss.:true" device/request.json && mkdir broken 2>/dev/null; then : >device/candidate.so; fi &&
  device/strew_measure'
interrupt_at ': (leads|ties|loses)' --op masked_scatter --isa baseline --from "$poor" --out shell.json --run "$device"
expect 'candidate.so'

step "every op family runs, and has kernels to search"
succeeds --isa baseline --compare "it's tuned.json"
for workload in merge pack count choose transpose pad histogram put_rows take_rows; do expect "\| $workload "; done
interrupt_at 'scatter_elements.f32 .*: (leads|ties|loses)' --op scatter --isa baseline --out scatter.json

step "an arm-64 bundle runs under qemu"
interrupt_at 'masked_scatter.u32 .*: (leads|ties|loses)' --op masked_scatter --out arm.json \
  --toolchain "$root/cmake/toolchains/aarch64-linux-gnu.cmake" \
  --run 'qemu-aarch64 -L /usr/aarch64-linux-gnu "$STREW_BUNDLE/strew_measure"'
expect 'building for neon'
step "passed"

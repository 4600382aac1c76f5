"""Times drawn cases beside a peer that is called in the same way, and lists the worst first.

torch and numpy: whole Python calls that allocate their result. executorch: boxed kernel calls from C++.
Each time is the median of interleaved rounds on the same data.
"""

import argparse
import math
import random
import statistics
import timeit
from functools import partial

import numpy as np
import strew
import torch
from cases import DTYPES, OPS, Case, Drawer
from executorch.extension.pybindings import portable_lib
from oracle import assert_same, expected

import kernels


def numpy_masked_scatter(self, mask, source):
    if self.shape != mask.shape:
        self, mask = np.broadcast_arrays(self, mask)
    out = self.copy()
    out[mask] = source.ravel()[: np.count_nonzero(mask)]
    return out


def numpy_masked_select(self, mask):
    if self.shape != mask.shape:
        self, mask = np.broadcast_arrays(self, mask)
    return self[mask]


# Each peer's direct way to do an op, where it has one.
TORCH = {op: getattr(torch.Tensor, op) for op in OPS if hasattr(torch.Tensor, op)} | {
    "where": torch.where,
    "constant_pad": torch.constant_pad_nd,
    "mask_scan": lambda mask: mask.flatten().cumsum(0),
    "broadcast": lambda self, size: torch.expand_copy(self, size),
    "scatter_reduce": lambda *args: torch.scatter_reduce(*args[:-1], include_self=args[-1]),
}
NUMPY = {
    "masked_scatter": numpy_masked_scatter,
    "masked_select": numpy_masked_select,
    "masked_fill": lambda self, mask, value: np.where(mask, value, self),
    "mask_scan": np.cumsum,
    "where": np.where,
    "broadcast": lambda self, size: np.broadcast_to(self, size).copy(),
}


def python_timers(case, peer):
    function, args = getattr(strew, case.op), list(case.args.values())
    if case.op == "scatter_reduce":
        ours = partial(function, *args[:-1], include_self=args[-1])
    else:
        ours = partial(function, *args)

    def seconds_per_call(call, calls):
        return timeit.timeit(call, number=calls) / calls

    return ours(), [partial(seconds_per_call, call) for call in (partial(peer, *args), ours)]


def executorch_timers(case, wanted):
    out = wanted.new_empty(wanted.shape)

    def seconds_per_call(use_strew, calls):
        return kernels.run(case, out, use_strew=use_strew, calls=calls)[1]

    return kernels.run(case, out)[0], [partial(seconds_per_call, use_strew) for use_strew in (False, True)]


def measure(peer, case):
    """The peer's and strew's seconds per call, once strew's result has been checked."""
    wanted = expected(case)
    if peer == "executorch":
        result, timers = executorch_timers(case, wanted)
    elif peer == "numpy":
        result, timers = python_timers(case.map(torch.Tensor.numpy), NUMPY[case.op])
    else:
        result, timers = python_timers(case, TORCH[case.op])
    assert_same(result, wanted, case)
    counts = [math.ceil(2e-3 / timer(2)) for timer in timers]
    rounds = [[timer(calls) for timer, calls in zip(timers, counts, strict=True)] for _ in range(7)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def drawn_cases(peer, ops, options):
    rng = random.Random(options.seed)
    dtypes = [dtype for dtype in DTYPES if (peer, dtype) != ("numpy", torch.bfloat16)]
    for turn in range(options.cases):
        size = round(2 ** rng.uniform(math.log2(options.least), math.log2(options.most)))
        yield Drawer(rng.random(), rng.choice(dtypes), size, plain=peer == "executorch").case(
            ops[turn % len(ops)]
        )


def tiny_cases(ops):
    """On 256 contiguous f32 elements, where the time is mostly that of the adapter."""
    torch.manual_seed(0)
    data, mask, index = torch.randn(256), torch.rand(256) < 0.5, torch.randperm(256)
    arguments = {
        "masked_scatter": {"self": data, "mask": mask, "source": data},
        "masked_select": {"self": data, "mask": mask},
        "masked_fill": {"self": data, "mask": mask, "value": 1.5},
        "where": {"condition": mask, "self": data, "other": data},
        "constant_pad": {"self": data, "pad": [2, 3], "value": 1.5},
        "scatter": {"self": data, "dim": 0, "index": index, "src": data},
        "gather": {"self": data, "dim": 0, "index": index},
    }
    return [Case(op, args) for op, args in arguments.items() if op in ops]


def main():
    peers = {"torch": TORCH, "numpy": NUMPY, "executorch": kernels.NAMES}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("peer", choices=peers)
    parser.add_argument("--tiny", action="store_true", help="one call of each op on 256 elements instead")
    parser.add_argument("--cases", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--least", type=int, default=16, help="elements")
    parser.add_argument("--most", type=int, default=1 << 22, help="elements")
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    if min(options.cases, options.least, options.most, options.threads) < 1:
        parser.error("--cases, --least, --most and --threads must be positive")

    strew.set_num_threads(options.threads)
    torch.set_num_threads(options.threads)
    portable_lib._unsafe_reset_threadpool(options.threads)
    ops = list(peers[options.peer])
    cases = tiny_cases(ops) if options.tiny else drawn_cases(options.peer, ops, options)
    times = [(*measure(options.peer, case), str(case)) for case in cases]
    rows = sorted((peer / ours, peer, ours, case) for peer, ours, case in times)

    print(f"{'speedup':>8} {options.peer + ' us':>14} {'strew us':>10}  case")
    for ratio, peer, ours, case in rows:
        print(f"{ratio:7.2f}x {peer * 1e6:14.2f} {ours * 1e6:10.2f}  {case}")
    ratios = [row[0] for row in rows]
    behind = sum(ratio < 1 for ratio in ratios)
    print(f"geometric mean {statistics.geometric_mean(ratios):.2f}x, behind in {behind} of {len(rows)} cases")


if __name__ == "__main__":
    main()

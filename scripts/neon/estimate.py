"""Estimates strew's cost on arm-64 beside scalar loops, with no device.

qemu records each instruction that a call executes, and llvm-mca runs that trace through its models of two
cores. The models know no cache misses and no mispredicted branches.
"""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path

ELEMENTS = 16384
CORES = ("cortex-a55", "cortex-a76")
WIDTHS = {
    "masked_scatter": (1, 2, 4, 8),
    "masked_select": (1, 2, 4, 8),
    "mask_scan": (4, 8),
    "where": (1, 4),
    "constant_pad": (1, 4),
    "transpose": (1, 4),
    "gather": (4,),
    "scatter_sum": (4,),
    "scatter_rows_sum": (4,),
}


def output_of(*command: object, stdin: str | None = None) -> str:
    return subprocess.check_output([str(word) for word in command], input=stdin, text=True)


class Probe:
    """probe.c, linked statically so that its addresses are those in the trace."""

    def __init__(self, package: Path, folder: Path) -> None:
        self.program = folder / "probe"
        self.log = folder / "trace"
        source = Path(__file__).with_name("probe.c")
        flags = ["-O2", "-fno-tree-vectorize", "-static", f"-I{package}/include"]
        output_of("aarch64-linux-gnu-gcc", *flags, source, package / "lib/libstrew.a", "-o", self.program)
        listing = output_of("llvm-objdump", "-d", "--no-show-raw-insn", self.program)
        self.mark = int(re.findall(r"^(\w+) <mark>:", listing, re.MULTILINE)[0], 16)
        self.code = {int(at, 16): text for at, text in re.findall(r"^ +(\w+):\s+(.*)", listing, re.MULTILINE)}

    def traces(self, op: str, width: int) -> tuple[list[str], list[str]]:
        """The instructions that the scalar loop and strew execute."""
        qemu = ["env", "QEMU_SINGLESTEP=1", "QEMU_ONE_INSN_PER_TB=1", "qemu-aarch64", "-cpu", "cortex-a53"]
        output_of(*qemu, "-d", "exec,nochain", "-D", self.log, self.program, op, width, ELEMENTS)
        addresses = [int(at, 16) for at in re.findall(r"\[\w+/(\w+)/", self.log.read_text())]
        first, second, third = (i for i, at in enumerate(addresses) if at == self.mark)
        return [self.code[at] for at in addresses[first:second]], [
            self.code[at] for at in addresses[second:third]
        ]


def cycles(trace: list[str], core: str) -> int:
    text = re.sub(r"0x\w+ <.*", ".", "\n".join(trace))
    # llvm-mca charges a call 100 cycles for a body that the trace already holds.
    text = re.sub(r"^ret\b", "br x30", re.sub(r"^bl(r?)\t", r"b\1\t", text, flags=re.M), flags=re.M)
    views = ["--all-views=false", "--summary-view", "--iterations=1"]
    report = output_of("llvm-mca", "-mtriple=aarch64", f"-mcpu={core}", *views, stdin=text)
    return int(re.findall(r"Total Cycles: +(\d+)", report)[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=Path, help="what `./dev package arm-64-linux` wrote")
    parser.add_argument("--op", choices=list(WIDTHS), action="append", help="the default is all")
    arguments = parser.parse_args()

    print("| Op | Bytes | Instructions |", " | ".join(f"{core} cycles" for core in CORES), "|")
    print("| --- " * (3 + len(CORES)) + "|")
    with tempfile.TemporaryDirectory() as folder:
        probe = Probe(arguments.package, Path(folder))
        for op in arguments.op or WIDTHS:
            for width in WIDTHS[op]:
                scalar, strew = probe.traces(op, width)
                pairs = [(len(strew), len(scalar))]
                pairs += [(cycles(strew, core), cycles(scalar, core)) for core in CORES]
                cells = (f"{ours / ELEMENTS:.2f} / {theirs / ELEMENTS:.2f}" for ours, theirs in pairs)
                print(f"| {op} | {width} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()

"""usage: vector_loop.py OBJDUMP OBJECT

Fails unless an innermost loop of the object loads whole vectors of data and stores them.
"""

import re
import subprocess
import sys

X86_MOVE = r"v?mov(dq[au]\d*|[au]p[sd])"
LOAD = re.compile(rf"{X86_MOVE} +\S*\(\S*\),%[xyz]mm|ld(u?r|p) +q")
STORE = re.compile(rf"{X86_MOVE} +%[xyz]mm\d+,\S*\(|st(u?r|n?p) +q")
STACK_OR_CONSTANT = re.compile(r"\(%r[si]p|\[sp")
LANE_BY_LANE = re.compile(r"pinsr|pextr|(ld|st)1 +\{.*\}\[")
BRANCH = re.compile(r"(?:j\w+|b\.\w+|[ct]bn?z) .*?\b([0-9a-f]+) <")


def innermost_loops(listing):
    for section in listing.split("Disassembly of section"):
        lines = re.findall(r"^ *([0-9a-f]+):\t(.*)$", section, re.MULTILINE)
        code = [(int(address, 16), text.replace("\t", " ")) for address, text in lines]
        loop_end = -1
        for address, text in code:
            branch = BRANCH.match(text)
            if branch and (start := int(branch[1], 16)) <= address:
                if start > loop_end:
                    yield [line for at, line in code if start <= at <= address]
                loop_end = address


def moves_vectors(loop):
    data = [line for line in loop if not STACK_OR_CONSTANT.search(line)]
    loads, stores = any(map(LOAD.match, data)), any(map(STORE.match, data))
    return loads and stores and not any(map(LANE_BY_LANE.search, loop))


def main(objdump, path):
    listing = subprocess.check_output([objdump, "-d", "--no-show-raw-insn", path], text=True)
    if not any(map(moves_vectors, innermost_loops(listing))):
        sys.exit(f"{path} has no loop that loads and stores whole vectors")


if __name__ == "__main__":
    main(*sys.argv[1:])

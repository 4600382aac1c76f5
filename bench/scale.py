"""Prints a workload file with each workload's first dim made longer, to see how time grows with size."""

import argparse
import json
import math
import sys
from pathlib import Path
from typing import Any

TENSORS = ("self", "mask", "index", "source", "out")


def lengthen(tensor: dict[str, Any], factor: int) -> None:
    shape, strides = tensor["shape"], tensor.get("strides")
    if strides and strides[0] > 0:
        span = strides[0] * shape[0]
        strides[1:] = [stride * factor if stride >= span else stride for stride in strides[1:]]
    shape[0] *= factor


def scale(workload: dict[str, Any], factor: int) -> int:
    """Returns the elements of the largest tensor. One that is broadcast along the first dim stays so."""
    workload.pop("target", None)
    for key in TENSORS:
        if isinstance(workload.get(key), list):
            workload[key] = {"shape": workload[key]}
    tensors = {key: workload[key] for key in TENSORS if key in workload and workload[key]["shape"]}
    rank = max(len(tensor["shape"]) for tensor in tensors.values())
    has_length = any(len(each["shape"]) == rank and each["shape"][0] > 1 for each in tensors.values())
    for key, tensor in tensors.items():
        is_broadcast = len(tensor["shape"]) < rank or (has_length and tensor["shape"][0] == 1)
        never_broadcasts = key == "index" or (key, workload["op"]) == ("source", "masked_scatter")
        if never_broadcasts or not is_broadcast:
            lengthen(tensor, factor)
    return max(math.prod(tensor["shape"]) for tensor in tensors.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--factor", type=int, default=10)
    parser.add_argument("--max-elements", type=int, default=1 << 28, help="larger results are left out")
    options = parser.parse_args()
    content = json.loads(options.file.read_bytes())
    kept = []
    for workload in content["workloads"]:
        if scale(workload, options.factor) <= options.max_elements:
            kept.append(workload)
        else:
            print(f"{workload['name']} is left out", file=sys.stderr)
    json.dump(content | {"workloads": kept}, sys.stdout, indent=1)


if __name__ == "__main__":
    main()

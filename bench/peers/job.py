"""A job's buffers as NumPy arrays, and what a peer may know of them: shapes and strides, never values."""

import ctypes
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# NumPy has no bf16, so it sees the bits.
DTYPES = {
    "bool": "bool", "u8": "uint8", "i8": "int8", "i16": "int16", "i32": "int32", "i64": "int64",
    "f16": "float16", "bf16": "uint16", "f32": "float32", "f64": "float64",
    "c64": "complex64", "c128": "complex128",
}  # fmt: skip


def wrap(tensor: dict[str, Any]) -> Array:
    dtype = np.dtype(DTYPES[tensor["dtype"]])
    strides = [stride * dtype.itemsize for stride in tensor["strides"]]
    span = dtype.itemsize + sum((n - 1) * stride for n, stride in zip(tensor["shape"], strides, strict=True))
    memory = (ctypes.c_char * span).from_address(tensor["address"])
    return np.ndarray(tensor["shape"], dtype, memoryview(memory), strides=strides)


def stretch(array: Array, shape: Sequence[int]) -> Array:
    """Broadcasts to a writable view, which PyTorch takes without a warning."""
    return np.lib.stride_tricks.as_strided(array, shape, np.broadcast_to(array, shape).strides)


def stored(array: Array) -> Array:
    """The array without its repeats: each dim of stride 0 has extent 1."""
    return array[(*(slice(None if stride else 1) for stride in array.strides), ...)]


class Job:
    def __init__(self, description: dict[str, Any], threads: int, cache: Path) -> None:
        self.threads = threads
        self.cache = cache
        self.op: str = description["op"]
        self.dtype: str = description["out"]["dtype"]
        self.dim: int = description["dim"]
        self.reduce: str = description["reduce"]
        self.exclude_self: bool = description["exclude_self"]
        self.pads: list[int] = description["pads"]
        self.in_place: bool = description["in_place"]
        self.trues: int = description["trues"]
        self.self = wrap(description["self"])
        self.source = wrap(description["source"])
        self.selectors = [wrap(selector) for selector in description["selectors"]]
        out = description["out"] | ({"shape": [self.trues]} if self.op == "masked_select" else {})
        self.out = wrap(out)
        self.expected = wrap(out | {"address": description["expected_address"]})
        # The broadcast mask, or the index, only repeats itself outside the dims [first, last).
        self.shape: tuple[int, ...] = tuple(description["walked_shape"])
        self.first: int = description["varying_dims"][0]
        self.last: int = description["varying_dims"][1]

    def cores(self) -> list[Array]:
        """Each mask or index, in its varying dims alone."""
        key: tuple[Any, ...] = (0,) * self.first + (...,) + (0,) * (len(self.shape) - self.last)
        return [stretch(selector, self.shape)[key] for selector in self.selectors]

    def row_shape(self, length: int = -1) -> tuple[int, ...]:
        """The data's shape with the mask's varying dims merged into one of `length`."""
        return (*self.shape[: self.first], length, *self.shape[self.last :])

    def picked_shape(self) -> tuple[int, ...]:
        """The shape of the elements that a mask picks."""
        return self.row_shape(self.trues // math.prod(self.row_shape(1)))

    def indexes_slices(self) -> bool:
        """Whether the index is one list of whole slices along `dim`."""
        others = [extent for dim, extent in enumerate(self.self.shape) if dim != self.dim]
        return (self.first, self.last) == (self.dim, self.dim + 1) and others == [
            extent for dim, extent in enumerate(self.shape) if dim != self.dim
        ]

    def updates(self) -> Array:
        """A scatter's source, with one element for each update."""
        if self.op == "scatter_nd":
            shape = self.shape[:-1] + self.self.shape[self.shape[-1] :]
        else:
            shape = self.shape
        if self.source.ndim == 0:
            return stretch(self.source, shape)
        return self.source[tuple(slice(extent) for extent in shape)]

    def pad_regions(self) -> tuple[tuple[slice, ...], tuple[slice, ...]]:
        """The part of `self` that a pad keeps, and where that lies in `out`."""
        kept, placed = [], []
        for extent, (before, after) in zip(self.self.shape, self.pad_pairs(), strict=True):
            kept.append(slice(max(-before, 0), extent + min(after, 0)))
            placed.append(slice(max(before, 0), before + extent + min(after, 0)))
        return tuple(kept), tuple(placed)

    def pad_pairs(self) -> list[tuple[int, int]]:
        """(before, after) for every dim, from the first."""
        pads = self.pads + [0] * (2 * self.self.ndim - len(self.pads))
        return list(zip(pads[::2], pads[1::2], strict=True))[::-1]


@dataclass
class Way:
    """One way to do a job. `call` takes each of `selectors` in turn."""

    name: str
    call: Callable[[Any], Any]
    selectors: Sequence[Any]
    # Turns what `call` returns into an array, for a way that cannot write into the job's `out`.
    read: Callable[[Any], Array] | None = None
    is_torch_op: bool = False


Ways = Iterator[Way]

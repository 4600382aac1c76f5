"""Seeded random calls of every function, over shapes, layouts, densities and index patterns."""

import math
import random
from dataclasses import dataclass

import torch

INTEGERS = [torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64]
FLOATS = [torch.float16, torch.bfloat16, torch.float32, torch.float64]
DTYPES = [torch.bool, *INTEGERS, *FLOATS]
REDUCTIONS = ["sum", "prod", "mean", "amax", "amin"]


@dataclass
class Case:
    op: str
    args: dict  # by name, in the function's order

    def map(self, convert):
        args = {name: convert(arg) if torch.is_tensor(arg) else arg for name, arg in self.args.items()}
        return Case(self.op, args)

    def __str__(self):
        def describe(arg):
            if not torch.is_tensor(arg):
                return repr(arg)
            strides = "" if arg.is_contiguous() else f"/{list(arg.stride())}"
            return f"{str(arg.dtype).removeprefix('torch.')}{list(arg.shape)}{strides}".replace(" ", "")

        return f"{self.op}({', '.join(f'{name}={describe(arg)}' for name, arg in self.args.items())})"


class Drawer:
    """One method for each op returns its arguments. `plain` keeps to what stock ExecuTorch takes."""

    def __init__(self, seed, dtype, size, plain=False):
        self.rng = random.Random(f"{seed} {dtype} {size}")
        self.generator = torch.Generator().manual_seed(self.rng.getrandbits(63))
        self.dtype, self.size, self.plain = dtype, size, plain

    def case(self, op):
        return Case(op, getattr(self, op)())

    def chance(self, probability):
        return self.rng.random() < probability

    def integers(self, low, high, shape):
        return torch.randint(low, high, shape, generator=self.generator)

    def shape(self, least_rank=0):
        """Of about `size` elements. Only the smallest sizes may be 0-d or empty."""
        if self.size <= 8:
            return [self.rng.randint(0, 4) for _ in range(self.rng.randint(least_rank, 3))]
        shape, left = [], self.size
        for _ in range(self.rng.randint(0, 3)):
            shape.append(
                self.rng.randint(1, min(7, left))
                if self.chance(0.4)
                else round(left ** self.rng.uniform(0.2, 0.7))
            )
            left = max(1, left // shape[-1])
        shape.append(left)
        self.rng.shuffle(shape)
        return shape

    def squeezed(self, shape):
        """A shape that broadcasts to `shape`."""
        shape = [1 if self.chance(0.4) else extent for extent in shape]
        return shape[self.rng.randint(0, len(shape)) :] if self.chance(0.3) else shape

    def maybe_squeezed(self, shape, probability):
        return self.squeezed(shape) if self.chance(probability) else shape

    def permuted(self, tensor):
        order = self.rng.sample(range(tensor.ndim), tensor.ndim)
        return torch.empty_permuted(tensor.shape, order, dtype=tensor.dtype).copy_(tensor)

    def laid_out(self, tensor):
        if self.plain or tensor.ndim == 0 or self.chance(0.5):
            return tensor
        if self.chance(0.5):
            return self.permuted(tensor)
        dim, step = self.rng.randrange(tensor.ndim), self.rng.randint(1, 3)
        shape = list(tensor.shape)
        shape[dim] = shape[dim] * step + 1
        return tensor.new_zeros(shape)[(slice(None),) * dim + (slice(1, None, step),)].copy_(tensor)

    def maybe_expanded(self, make, shape, probability):
        if not self.chance(probability):
            return self.laid_out(make(shape))
        expanded = make(self.squeezed(shape)).expand(shape)
        return expanded.contiguous() if self.plain or self.chance(0.3) else expanded

    def values(self, shape):
        if self.dtype in INTEGERS:
            return self.integers(-(2**63), 2**63 - 1, shape).to(self.dtype)
        if self.dtype == torch.bool:
            return self.integers(0, 2, shape).bool()
        return torch.randn(shape, dtype=self.dtype, generator=self.generator)

    def data(self, shape):
        return self.maybe_expanded(self.values, shape, 0.1)

    def number(self):
        return self.values([]).item()

    def mask(self, shape):
        density = self.rng.choice([0, 0.02, 0.15, 0.5, 0.5, 0.98, 1])
        return self.maybe_expanded(
            lambda shape: torch.rand(shape, generator=self.generator) < density, shape, 0.2
        )

    def index(self, shape, extent):
        highest = extent if self.chance(0.8) else min(extent, 3)
        dtype = torch.int64 if self.plain or self.chance(0.7) else torch.int32
        return self.maybe_expanded(
            lambda shape: self.integers(0, max(highest, 1), shape).to(dtype), shape, 0.4
        )

    def masked_select(self):
        shape = self.shape()
        return {
            "self": self.data(self.maybe_squeezed(shape, 0.1)),
            "mask": self.mask(self.maybe_squeezed(shape, 0.4)),
        }

    def masked_scatter(self):
        args = self.masked_select()
        count = int(torch.broadcast_tensors(*args.values())[1].sum()) + self.rng.choice([0, 0, 5])
        return args | {"source": self.data([count] if self.chance(0.7) else [2, (count + 1) // 2])}

    def masked_fill(self):
        return self.masked_select() | {"value": self.number()}

    def mask_scan(self):
        return {"mask": self.mask(self.shape())}

    def where(self):
        shape = self.shape()
        return {
            "condition": self.mask(self.maybe_squeezed(shape, 0.3)),
            "self": self.data(self.maybe_squeezed(shape, 0.3)),
            "other": self.data(self.maybe_squeezed(shape, 0.3)),
        }

    def broadcast(self):
        shape = self.shape()
        return {"self": self.data(self.squeezed(shape)), "size": shape}

    def constant_pad(self):
        shape, pad = self.shape(), []
        for extent in shape[::-1][: self.rng.randint(min(1, len(shape)), len(shape))]:
            crop = 0 if self.plain else min(2, max(extent - 1, 0) // 2)
            pad += [self.rng.randint(-crop, 3), self.rng.randint(-crop, 3)]
        return {"self": self.data(shape), "pad": pad, "value": self.number()}

    def gather(self):
        shape = self.shape(least_rank=1)
        dim = self.rng.randrange(-len(shape), len(shape))
        narrow = self.chance(0.3)
        index_shape = [self.rng.randint((extent + 1) // 2, extent) if narrow else extent for extent in shape]
        index_shape[dim] = self.rng.randint((shape[dim] + 1) // 2, 2 * shape[dim])
        return {"self": self.data(shape), "dim": dim, "index": self.index(index_shape, shape[dim])}

    def scatter_add(self):
        args = self.gather()
        return args | {"src": self.data([extent + self.chance(0.2) for extent in args["index"].shape])}

    def scatter(self):
        return self.gather() | {"value": self.number()} if self.chance(0.3) else self.scatter_add()

    def reduction(self):
        choices = [name for name in REDUCTIONS if (name, self.dtype) != ("mean", torch.bool)]
        return {"reduce": self.rng.choice(choices), "include_self": self.chance(0.5)}

    def scatter_reduce(self):
        return self.scatter_add() | self.reduction()

    def scatter_nd(self):
        shape = [max(extent, 1) for extent in self.shape(least_rank=1)]
        axes = self.rng.randint(1, len(shape))
        count = self.rng.randint(0, math.prod(shape[:axes]))
        leading = [count] if self.chance(0.7) else [2, count // 2]
        indices = torch.stack([self.integers(0, extent, leading) for extent in shape[:axes]], -1)
        args = {
            "self": self.data(shape),
            "indices": self.laid_out(indices),
            "updates": self.data(leading + shape[axes:]),
        }
        return args | (self.reduction() if self.chance(0.6) else {})


MOVES = [
    "masked_scatter",
    "masked_select",
    "masked_fill",
    "where",
    "broadcast",
    "constant_pad",
    "gather",
    "scatter",
]
OPS = [*MOVES, "mask_scan", "scatter_add", "scatter_reduce", "scatter_nd"]

# From below a vector to several threads' worth.
SIZES = [8] * 12 + [17, 64, 129, 1000, 1000, 4096, 5000, 40_000]
LARGE = 600_000


def draw(op, dtype, sizes=(*SIZES, LARGE), plain=False):
    for seed, size in enumerate(sizes):
        yield Drawer(f"{op} {seed}", dtype, size, plain).case(op)

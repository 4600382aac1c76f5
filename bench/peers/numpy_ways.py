"""NumPy's ways, in a function named after each op. `take` wraps, as its default mode buffers the output."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .job import Array, Job, Way, Ways

UFUNCS = {"sum": np.add, "prod": np.multiply, "max": np.maximum, "min": np.minimum}
# Beyond one dim, ufunc.at has no fast path: it trails PyTorch, and takes many seconds on larger jobs.
MOST_UNVECTORISED_UPDATES = 1 << 22


def updating(job: Job, name: str, update: Callable[[Any], Any], selectors: Sequence[Any]) -> Way:
    """A way that changes `out`, which must first hold `self`."""
    if job.in_place:
        return Way(name, update, selectors)

    def copy_and_update(selector: Any) -> None:
        np.copyto(job.out, job.self)
        update(selector)

    return Way(name, copy_and_update, selectors)


def masked_scatter(job: Job) -> Ways:
    if not job.source.flags.c_contiguous:
        return
    out, lead = job.out, (slice(None),) * job.first
    picked = job.source.ravel()[: job.trues].reshape(job.picked_shape())
    yield updating(job, "a[mask]=", lambda core: out.__setitem__((*lead, core), picked), job.cores())
    if out.flags.c_contiguous:
        assign: Callable[..., None] = out.reshape(job.row_shape()).__setitem__
        yield updating(job, "a[nonzero]=", lambda m: assign((*lead, np.flatnonzero(m)), picked), job.cores())


def masked_select(job: Job) -> Ways:
    data, lead = np.broadcast_to(job.self, job.shape), (slice(None),) * job.first
    yield Way("a[mask]", lambda core: data[(*lead, core)].ravel(), job.cores(), np.asarray)
    if data.flags.c_contiguous:
        take, picked = data.reshape(job.row_shape()).take, job.out.reshape(job.picked_shape())
        yield Way("take(nonzero)", lambda m: take(np.flatnonzero(m), job.first, picked, "wrap"), job.cores())


def mask_scan(job: Job) -> Ways:
    if job.out.flags.c_contiguous:
        flat = job.out.ravel()
        yield Way("cumsum", lambda mask: mask.cumsum(dtype=flat.dtype, out=flat), job.selectors)


def where(job: Job) -> Ways:
    out, data, source = job.out, job.self, job.source
    yield Way("where", lambda mask: np.where(mask, source, data), job.selectors, np.asarray)
    yield updating(job, "copyto", lambda mask: np.copyto(out, source, where=mask), job.selectors)


def broadcast(job: Job) -> Ways:
    yield Way("copyto", lambda data: np.copyto(job.out, data), [job.self])


def constant_pad(job: Job) -> Ways:
    kept, placed = job.pad_regions()
    out, inside, value = job.out, job.out[placed], job.source[()]

    def fill_and_copy(data: Array) -> None:
        out.fill(value)
        np.copyto(inside, data)

    yield Way("fill+copyto", fill_and_copy, [job.self[kept]])


def index_keys(job: Job) -> list[tuple[Any, ...]]:
    """Each index as a subscript of `self`."""
    if job.op == "scatter_nd":
        return [tuple(np.moveaxis(index, -1, 0)) for index in job.selectors]
    if job.indexes_slices():
        return [(slice(None),) * job.dim + (core,) for core in job.cores()]
    grid = np.indices(job.shape, sparse=True)
    return [(*grid[: job.dim], index, *grid[job.dim + 1 :]) for index in job.selectors]


def scatter(job: Job) -> Ways:
    out, updates = job.out, job.updates()
    if job.reduce == "none":
        yield updating(job, "a[index]=", lambda key: out.__setitem__(key, updates), index_keys(job))
    elif job.reduce in UFUNCS and not job.exclude_self and job.dtype != "bf16":
        if out.ndim == 1 or updates.size <= MOST_UNVECTORISED_UPDATES:
            at = UFUNCS[job.reduce].at
            yield updating(job, "ufunc.at", lambda key: at(out, key, updates), index_keys(job))


scatter_nd = scatter


def gather(job: Job) -> Ways:
    data: Array = job.self
    if job.indexes_slices():
        yield Way("take", lambda index: data.take(index, job.dim, job.out, "wrap"), job.cores())
    else:
        yield Way("a[index]", data.__getitem__, index_keys(job), np.asarray)


def ways(job: Job) -> Ways:
    yield from globals()[job.op](job)

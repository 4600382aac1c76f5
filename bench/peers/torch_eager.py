"""Eager PyTorch: its own op for each job, and the other ops that can do the same."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from .job import Job, Way, Ways
from .torch_job import REDUCTIONS, tensor, tensors, to_array


def own(way: Way) -> Way:
    way.is_torch_op = True
    return way


def wide(index: Tensor) -> Tensor:
    return index if index.dtype is torch.int64 else index.long()


class Eager:
    """Each method named after an op yields its ways. Views are made beforehand, and copies in the call."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.self, self.source, self.out = tensors(job, [job.self, job.source, job.out])
        self.selectors = tensors(job, job.selectors)

    def updating(self, name: str, update: Callable[[Any], Any], selectors: Sequence[Any]) -> Way:
        """A way that changes `out`, which must first hold `self`."""
        if self.job.in_place:
            return Way(name, update, selectors)
        out, original = self.out, self.self
        return Way(name, lambda selector: (out.copy_(original), update(selector)), selectors)

    def masked_scatter(self) -> Ways:
        job, out, source = self.job, self.out, self.source
        yield own(self.updating("masked_scatter_", lambda m: out.masked_scatter_(m, source), self.selectors))
        if not source.is_contiguous():
            return
        cores, lead = tensors(job, job.cores()), (slice(None),) * job.first
        picked = source.view(-1)[: job.trues].view(job.picked_shape())
        yield self.updating("index_put_", lambda core: out.__setitem__((*lead, core), picked), cores)
        if out.is_contiguous():
            rows = out.view(job.row_shape())
            yield self.updating(
                "index_copy_", lambda core: rows.index_copy_(job.first, positions(core), picked), cores
            )

    def masked_select(self) -> Ways:
        job, out, data = self.job, self.out, self.self
        yield own(Way("masked_select", lambda m: torch.masked_select(data, m, out=out), self.selectors))
        if data.is_contiguous() and data.shape == job.shape:
            rows, picked = data.view(job.row_shape()), out.view(job.picked_shape())
            yield Way(
                "index_select",
                lambda core: torch.index_select(rows, job.first, positions(core), out=picked),
                tensors(job, job.cores()),
            )

    def mask_scan(self) -> Ways:
        flat, dtype = self.out.view(-1), self.out.dtype
        yield own(Way("cumsum", lambda m: torch.cumsum(m.ravel(), 0, dtype=dtype, out=flat), self.selectors))
        yield Way("copy_+cumsum_", lambda mask: (self.out.copy_(mask), flat.cumsum_(0)), self.selectors)

    def where(self) -> Ways:
        out, data, source = self.out, self.self, self.source
        select = Way("where", lambda mask: torch.where(mask, source, data, out=out), self.selectors)
        if source.ndim == 0:
            yield own(self.updating("masked_fill_", lambda m: out.masked_fill_(m, source), self.selectors))
        yield own(select) if source.ndim > 0 else select

    def broadcast(self) -> Ways:
        yield own(Way("copy_", self.out.copy_, [self.self]))

    def constant_pad(self) -> Ways:
        out, pads, value = self.out, self.job.pads, self.source.item()
        yield own(Way("pad", lambda data: torch.constant_pad_nd(data, pads, value), [self.self], to_array))
        kept, placed = self.job.pad_regions()
        inside = out[placed]
        yield Way("fill_+copy_", lambda data: (out.fill_(value), inside.copy_(data)), [self.self[kept]])

    def scatter(self) -> Ways:
        job, out, dim, indices = self.job, self.out, self.job.dim, self.selectors
        updates, include_self = tensor(job, job.updates()), not job.exclude_self
        if job.reduce == "none":
            source: Any = self.source.item() if self.source.ndim == 0 else updates
            yield own(self.updating("scatter_", lambda i: out.scatter_(dim, i, source), indices))
        elif job.reduce == "sum" and include_self:
            yield own(self.updating("scatter_add_", lambda i: out.scatter_add_(dim, i, updates), indices))
        else:
            reduction = REDUCTIONS[job.reduce]

            def reduce(index: Tensor) -> None:
                out.scatter_reduce_(dim, index, updates, reduction, include_self=include_self)

            yield own(self.updating("scatter_reduce_", reduce, indices))
        if job.indexes_slices():
            cores = tensors(job, job.cores())
            yield self.slice_way(out, dim, updates, cores, wide)
            lead = (slice(None),) * dim
            if job.reduce == "none":
                yield self.updating("index_put_", lambda i: out.__setitem__((*lead, i), updates), cores)
        if out.ndim == 1 and job.reduce == "sum" and include_self and self.source.ndim == 0:
            value, slots = self.source.item(), len(out)
            yield self.updating(
                "bincount", lambda i: out.add_(torch.bincount(i, minlength=slots), alpha=value), indices
            )

    def slice_way(
        self, out: Tensor, dim: int, updates: Tensor, indices: list[Tensor], slots: Callable[[Tensor], Tensor]
    ) -> Way:
        """Updates whole slices of `out`, a view of the job's. `slots` turns an index into their list."""
        job, include_self = self.job, not self.job.exclude_self
        if job.reduce == "none":
            return self.updating("index_copy_", lambda i: out.index_copy_(dim, slots(i), updates), indices)
        if job.reduce == "sum":
            add = out.index_add_
            if include_self:
                return self.updating("index_add_", lambda i: add(dim, slots(i), updates), indices)

            def replace_with_sum(index: Tensor) -> None:
                index = slots(index)
                out.index_fill_(dim, index, 0).index_add_(dim, index, updates)

            return self.updating("index_fill_+add_", replace_with_sum, indices)

        # PyTorch 2.13 crashes on a product of halves whose updates repeat one value.
        if job.reduce == "prod" and self.source.ndim == 0:
            updates = updates.contiguous()

        def reduce(index: Tensor) -> None:
            out.index_reduce_(dim, slots(index), updates, REDUCTIONS[job.reduce], include_self=include_self)

        return self.updating("index_reduce_", reduce, indices)

    def scatter_nd(self) -> Ways:
        job, out, depth = self.job, self.out, self.job.shape[-1]
        updates, accumulates = tensor(job, job.updates()), job.reduce == "sum"
        if job.reduce == "none" or (accumulates and not job.exclude_self):
            columns = [index.unbind(-1) for index in self.selectors]
            yield own(self.updating("index_put_", lambda i: out.index_put_(i, updates, accumulates), columns))
        if len(job.shape) != 2:
            return
        if depth == 1:
            yield self.slice_way(out, 0, updates, [index[:, 0] for index in self.selectors], wide)
        elif out.is_contiguous():
            steps = torch.tensor([math.prod(out.shape[dim + 1 : depth]) for dim in range(depth)])
            rows = out.flatten(0, depth - 1)
            yield self.slice_way(rows, 0, updates, self.selectors, lambda index: (index * steps).sum(1))

    def gather(self) -> Ways:
        job, out, data, dim = self.job, self.out, self.self, self.job.dim
        yield own(Way("gather", lambda index: torch.gather(data, dim, index, out=out), self.selectors))
        if job.indexes_slices():
            cores = tensors(job, job.cores())
            yield Way("index_select", lambda index: torch.index_select(data, dim, index, out=out), cores)


def positions(mask: Tensor) -> Tensor:
    return mask.ravel().nonzero().ravel()


def ways(job: Job) -> Ways:
    torch.set_num_threads(job.threads)
    yield from getattr(Eager(job), job.op)()

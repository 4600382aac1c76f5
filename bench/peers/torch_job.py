"""A job's buffers as PyTorch tensors, and the job as a pure function, for the peers that compile it."""

from collections.abc import Callable, Iterable

import torch
from torch import Tensor

from .job import Array, Job

REDUCTIONS = {"sum": "sum", "prod": "prod", "mean": "mean", "max": "amax", "min": "amin"}

# Takes self, the mask or index, and the source.
Function = Callable[[Tensor, Tensor, Tensor], Tensor]


def tensor(job: Job, array: Array) -> Tensor:
    result = torch.from_numpy(array)
    return result.view(torch.bfloat16) if job.dtype == "bf16" and array.dtype == job.out.dtype else result


def tensors(job: Job, arrays: Iterable[Array]) -> list[Tensor]:
    return [tensor(job, array) for array in arrays]


def to_array(result: Tensor) -> Array:
    return (result.view(torch.uint16) if result.dtype == torch.bfloat16 else result).numpy()


def source_of(job: Job) -> Array:
    return job.updates() if job.op.startswith("scatter") else job.source


def scatter_function(job: Job) -> Function:
    dim, include_self, reduction = job.dim, not job.exclude_self, REDUCTIONS.get(job.reduce)
    if reduction is None:
        return lambda self, index, source: self.scatter(dim, index, source)
    if reduction == "sum" and include_self:
        return lambda self, index, source: self.scatter_add(dim, index, source)
    return lambda self, index, source: self.scatter_reduce(
        dim, index, source, reduction, include_self=include_self
    )


def pure_function(job: Job) -> Function | None:
    """None where the result's shape depends on the data, or PyTorch has no single op."""
    dim, pads, shape, accumulates = job.dim, job.pads, job.out.shape, job.reduce == "sum"
    match job.op:
        case "masked_scatter":
            return lambda self, mask, source: self.masked_scatter(mask, source)
        case "mask_scan":
            dtype = tensor(job, job.out).dtype
            return lambda _, mask, __: mask.reshape(-1).cumsum(0, dtype=dtype).view(shape)
        case "where":
            return lambda self, mask, source: torch.where(mask, source, self)
        case "broadcast":
            return lambda self, _, __: self.expand(shape).clone()
        case "constant_pad":
            value = tensor(job, job.source).item()
            return lambda self, _, __: torch.constant_pad_nd(self, pads, value)
        case "scatter":
            return scatter_function(job)
        case "scatter_nd" if job.reduce == "none" or (accumulates and not job.exclude_self):
            return lambda self, index, source: self.index_put(index.unbind(-1), source, accumulates)
        case "gather":
            return lambda self, index, _: self.gather(dim, index)
    return None

"""torch.compile of PyTorch's own op, fused with the write to `out`. Inductor caches what it compiles."""

import torch
from torch import Tensor

from .job import Job, Way, Ways
from .torch_job import pure_function, source_of, tensors


def ways(job: Job) -> Ways:
    function = pure_function(job)
    if function is None:
        return
    torch.set_num_threads(job.threads)
    torch.compiler.reset()
    data, source, out = tensors(job, [job.self, source_of(job), job.out])
    data = out if job.in_place else data

    @torch.compile(fullgraph=True, dynamic=False)
    def step(selector: Tensor) -> None:
        out.copy_(function(data, selector, source))

    selectors = tensors(job, job.selectors)
    step(selectors[0])  # Compiles, before anything is timed.
    yield Way("", step, selectors)

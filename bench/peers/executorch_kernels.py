"""ExecuTorch's stock kernels, undelegated. Inputs are not copied, and the output stays in its arena."""

import hashlib
import importlib.metadata
from pathlib import Path

import torch
from executorch.extension.pybindings import portable_lib
from torch import Tensor

from . import torch_job
from .job import Job, Way, Ways, stored


class Model(torch.nn.Module):
    """ExecuTorch has no stride 0, so repeats are expanded inside the model."""

    def __init__(self, function: torch_job.Function, shapes: list[tuple[int, ...]]) -> None:
        super().__init__()
        self.function = function
        self.shapes = shapes

    def forward(self, *inputs: Tensor) -> Tensor:
        pairs = zip(inputs, self.shapes, strict=True)
        return self.function(*(x if x.shape == shape else x.expand(shape) for x, shape in pairs))


def export(model: Model, inputs: list[Tensor]) -> bytes:
    # These take seconds to import, which a run from the cache saves.
    from executorch.exir import EdgeCompileConfig, ExecutorchBackendConfig, to_edge
    from executorch.exir.passes import MemoryPlanningPass

    # masked_scatter has a kernel, but is outside the core op set.
    any_op = EdgeCompileConfig(_check_ir_validity=False)
    edge = to_edge(torch.export.export(model, tuple(inputs)), compile_config=any_op)
    planning = MemoryPlanningPass(alloc_graph_input=False)
    return bytes(edge.to_executorch(ExecutorchBackendConfig(memory_planning_pass=planning)).buffer)


def cached_program(job: Job, model: Model, inputs: list[Tensor]) -> Path:
    recipe = (
        [importlib.metadata.version("executorch"), torch.__version__],
        [Path(file).read_text() for file in (__file__, torch_job.__file__)],
        [job.op, job.dim, job.reduce, job.exclude_self, job.out.shape, job.dtype, model.shapes],
        [(x.shape, x.dtype) for x in inputs],
        [job.pads, job.source.tobytes() if job.op == "constant_pad" else b""],
    )
    path = job.cache / "executorch" / f"{hashlib.sha256(repr(recipe).encode()).hexdigest()}.pte"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        partial.write_bytes(export(model, inputs))
        partial.replace(path)
    return path


def ways(job: Job) -> Ways:
    function = torch_job.pure_function(job)
    rotation = [[job.self, selector, torch_job.source_of(job)] for selector in job.selectors]
    is_dense = all(stored(array).flags.c_contiguous for array in [*rotation[0], job.out])
    if function is None or not is_dense:
        return
    model = Model(function, [array.shape for array in rotation[0]])
    # Reshaping clears the stride 0 that a dim of extent 1 may keep.
    inputs = [
        torch_job.tensors(job, (array.ravel().reshape(array.shape) for array in map(stored, arrays)))
        for arrays in rotation
    ]
    if portable_lib._threadpool_get_thread_count() != job.threads:
        portable_lib._unsafe_reset_threadpool(job.threads)
    module = portable_lib._load_for_executorch(str(cached_program(job, model, inputs[0])))
    yield Way(
        "",
        lambda tensors: module.forward(tensors, clone_outputs=False),
        inputs,
        lambda outputs: torch_job.to_array(outputs[0]),
    )

"""ONNX Runtime's ways, in a function named after each op.

In place, the output is bound to `self`, which lets a scatter skip its copy.
"""

import copy
import math
from typing import Any

import numpy as np
from onnx import TensorProto, helper

from .job import Array, Job, Ways, stretch
from .onnx_graph import Graph, memory_order

REDUCTIONS = {"none": "none", "sum": "add", "prod": "mul", "max": "max", "min": "min"}
# Ops that only move data run on a type of the same width that has more kernels.
CARRIERS = {"bool": np.uint8, "i8": np.uint8, "i16": np.float16, "bf16": np.float16, "c64": np.int64}


def masked_scatter(job: Job) -> Ways:
    if not job.source.flags.c_contiguous or job.trues == 0:
        return
    graph = Graph(job)
    # ScatterND indexes leading dims, so only a mask's trailing repeats can be dropped.
    key: tuple[Any, ...] = (..., *(0,) * (len(job.shape) - job.last))
    masks = [stretch(mask, job.shape)[key] for mask in job.selectors]
    coordinates = graph.node("Transpose", graph.node("NonZero", graph.input(*masks)))
    updates = job.source.ravel()[: job.trues].reshape(-1, *job.shape[job.last :])
    result = graph.node(
        "ScatterND", graph.input(stretch(job.self, job.shape)), coordinates, graph.input(updates)
    )
    yield from graph.ways("NonZero+ScatterND", result, job.out)


def masked_select(job: Job) -> Ways:
    graph = Graph(job)
    rows = graph.node("Reshape", graph.input(stretch(job.self, job.shape)), graph.integers(job.row_shape()))
    mask = graph.node("Reshape", graph.input(*job.cores()), graph.integers([-1]))
    result = graph.node("Compress", rows, mask, axis=job.first)
    yield from graph.ways("Compress", result, job.out.reshape(job.picked_shape()))


def mask_scan(job: Job) -> Ways:
    if not job.out.flags.c_contiguous:
        return
    graph = Graph(job)
    mask = graph.node("Reshape", graph.input(*job.selectors), graph.integers([-1]))
    counts = graph.node("Cast", mask, to=helper.np_dtype_to_tensor_dtype(job.out.dtype))
    yield from graph.ways("CumSum", graph.node("CumSum", counts, graph.integers(0)), job.out.ravel())


def like_out(job: Job, array: Array) -> Array:
    """An elementwise op may take its dims in any order, so it takes the one that makes `out` dense."""
    return stretch(array, job.out.shape).transpose(memory_order(job.out))


def where(job: Job) -> Ways:
    graph = Graph(job)
    rotations = [job.selectors, [job.source], [job.self]]
    inputs = [graph.input(*(like_out(job, array) for array in arrays), expand=False) for arrays in rotations]
    yield from graph.ways("Where", graph.node("Where", *inputs), like_out(job, job.out))


def broadcast(job: Job) -> Ways:
    graph = Graph(job)
    result = graph.input(like_out(job, job.self))
    if graph.nodes:
        yield from graph.ways(graph.nodes[-1].op_type, result, like_out(job, job.out))


def constant_pad(job: Job) -> Ways:
    graph = Graph(job)
    pads = graph.integers(np.transpose(job.pad_pairs()).ravel().tolist())
    yield from graph.ways(
        "Pad", graph.node("Pad", graph.input(job.self), pads, graph.input(job.source)), job.out
    )


def scatter_with(job: Job, op: str, indices: list[Array], **attributes: int) -> Ways:
    if job.reduce not in REDUCTIONS or job.exclude_self or (job.dtype == "bf16" and job.reduce != "none"):
        return
    graph = Graph(job)
    index = graph.input(*indices)
    if op == "ScatterND" and indices[0].dtype != np.int64:
        index = graph.node("Cast", index, to=TensorProto.INT64)
    inputs = graph.input(job.self), index, graph.input(job.updates())
    yield from graph.ways(
        op, graph.node(op, *inputs, reduction=REDUCTIONS[job.reduce], **attributes), job.out
    )


def scatter(job: Job) -> Ways:
    yield from scatter_with(job, "ScatterElements", job.selectors, axis=job.dim)
    if job.indexes_slices() and job.dim == 0 and math.prod(job.shape[1:]) > 1:
        yield from scatter_with(job, "ScatterND", [core[:, None] for core in job.cores()])


def scatter_nd(job: Job) -> Ways:
    return scatter_with(job, "ScatterND", job.selectors)


def gather(job: Job) -> Ways:
    graph = Graph(job)
    op, indices = ("Gather", job.cores()) if job.indexes_slices() else ("GatherElements", job.selectors)
    yield from graph.ways(
        op, graph.node(op, graph.input(job.self), graph.input(*indices), axis=job.dim), job.out
    )


def ways(job: Job) -> Ways:
    if job.reduce == "none" and job.dtype in CARRIERS:
        job = copy.copy(job)
        job.self, job.source, job.out = (x.view(CARRIERS[job.dtype]) for x in (job.self, job.source, job.out))
    yield from globals()[job.op](job)

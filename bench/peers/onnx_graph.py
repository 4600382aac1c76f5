"""Builds a small ONNX model whose inputs and output are bound to a job's own buffers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnxruntime as ort
from onnx import helper, numpy_helper

from .job import Array, Job, Way, stored

OPSET = helper.make_opsetid("", 21)
IR_VERSION = 10


def memory_order(array: Array) -> list[int]:
    """The dims, outermost in memory first."""
    if stored(array).flags.c_contiguous:
        return list(range(array.ndim))
    return sorted(range(array.ndim), key=lambda dim: -array.strides[dim])


def value_info(name: str, array: Array) -> Any:
    return helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(array.dtype), array.shape)


class Graph:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self.inputs: dict[str, Sequence[Array]] = {}

    def node(self, op: str, *inputs: str, **attributes: Any) -> str:
        name = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(op, inputs, [name], **attributes))
        return name

    def integers(self, values: int | Sequence[int]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.array(values, np.int64), name))
        return name

    def input(self, *rotation: Array, expand: bool = True) -> str:
        """ONNX tensors are dense, so Transpose and Expand undo permuted and zero strides."""
        order = memory_order(rotation[0])
        name = f"input{len(self.inputs)}"
        self.inputs[name] = [stored(array).transpose(order) for array in rotation]
        if order != sorted(order):
            name = self.node("Transpose", name, perm=np.argsort(order).tolist())
        if expand and stored(rotation[0]).shape != rotation[0].shape:
            name = self.node("Expand", name, self.integers(rotation[0].shape))
        return name

    def ways(self, name: str, result: str, out: Array) -> list[Way]:
        """The way that writes `result` to `out`, or none if a tensor has gaps."""
        if not all(array.flags.c_contiguous for array in [out, *(r[0] for r in self.inputs.values())]):
            return []
        inputs = [value_info(key, rotation[0]) for key, rotation in self.inputs.items()]
        graph = helper.make_graph(self.nodes, name, inputs, [value_info(result, out)], self.constants)
        model = helper.make_model(graph, opset_imports=[OPSET], ir_version=IR_VERSION)
        options = ort.SessionOptions()
        options.intra_op_num_threads = self.job.threads
        options.log_severity_level = 4
        # Its threads stay awake between its own calls, but not through the next contender's turn.
        options.add_session_config_entry("session.intra_op.spin_duration_us", "1000")
        session = ort.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])

        bindings = []
        for turn in range(len(self.job.selectors)):
            binding = session.io_binding()
            for key, rotation in self.inputs.items():
                binding.bind_input(key, *location(rotation[turn % len(rotation)]))
            binding.bind_output(result, *location(out))
            bindings.append(binding)
        return [Way(name, session.run_with_iobinding, bindings)]


def location(array: Array) -> tuple[Any, ...]:
    return "cpu", 0, array.dtype.type, array.shape, array.ctypes.data

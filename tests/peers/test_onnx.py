"""The node tests in the ONNX package, for the ops that strew covers."""

import numpy as np
import onnx
import pytest
import strew
from onnx.backend.test.loader import load_model_tests

REDUCTIONS = {b"none": None, b"add": "sum", b"mul": "prod", b"mean": "mean", b"max": "amax", b"min": "amin"}


def scatter_elements(data, indices, updates, axis=0, reduction=b"none"):
    if reduce := REDUCTIONS[reduction]:
        return strew.scatter_reduce(data, axis, indices, updates, reduce, index_mode="wrap")
    return strew.scatter(data, axis, indices, updates, index_mode="wrap")


def scatter_nd(data, indices, updates, reduction=b"none"):
    return strew.scatter_nd(data, indices, updates, reduce=REDUCTIONS[reduction], index_mode="wrap")


def gather_elements(data, indices, axis=0):
    return strew.gather(data, axis, indices, index_mode="wrap")


def expand(data, shape):
    return strew.broadcast(data, np.broadcast_shapes(data.shape, shape.tolist()))


def pad(data, pads, value=0, axes=None, mode=b"constant"):
    pairs = np.zeros((data.ndim, 2), np.int64)
    pairs[slice(None) if axes is None else axes] = pads.reshape(2, -1).T
    return strew.constant_pad(data, pairs[::-1].ravel().tolist(), value)


NODES = {
    "ScatterElements": scatter_elements,
    "ScatterND": scatter_nd,
    "GatherElements": gather_elements,
    "Where": strew.where,
    "Expand": expand,
    "Pad": pad,
}


def attributes(node):
    return {attribute.name: onnx.helper.get_attribute_value(attribute) for attribute in node.attribute}


def is_covered(test):
    node, *others = test.model.graph.node
    return not others and node.op_type in NODES and attributes(node).get("mode", b"constant") == b"constant"


TESTS = [test for test in load_model_tests(kind="node") if is_covered(test)]


def test_every_op_has_node_tests():
    assert {test.model.graph.node[0].op_type for test in TESTS} == NODES.keys()


@pytest.mark.parametrize("test", TESTS, ids=lambda test: test.name)
def test_node(test):
    (node,) = test.model.graph.node
    ((inputs, (wanted,)),) = test.data_sets
    if test.name == "test_constant_pad_negative_pads":
        # ONNX may crop into the padding of the other side. strew, as PyTorch, crops first.
        with pytest.raises(ValueError, match="crop more than all"):
            pad(*inputs)
        return
    np.testing.assert_array_equal(NODES[node.op_type](*inputs, **attributes(node)), wanted, strict=True)

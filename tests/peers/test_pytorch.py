"""Seeded differential tests of the Python module against PyTorch."""

import numpy as np
import pytest
import strew
import torch
from cases import DTYPES, LARGE, MOVES, OPS, SIZES, Drawer, draw
from oracle import assert_same, bits, expected


def call(case, **more):
    return getattr(strew, case.op)(**case.args, **more)


def backwards(tensor):
    """The same values in a read-only NumPy array whose strides are all negative."""
    array = np.flip(np.flip(tensor.numpy()).copy()) if tensor.ndim else tensor.numpy()
    array.flags.writeable = False
    return array


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
@pytest.mark.parametrize("op", OPS)
def test_tensors_and_arrays(op, dtype):
    for case in draw(op, dtype):
        wanted = expected(case)
        result = call(case)
        assert type(result) is torch.Tensor
        assert_same(result, wanted, case)
        if dtype != torch.bfloat16:
            for convert in (torch.Tensor.numpy, backwards):
                result = call(case.map(convert))
                assert type(result) is np.ndarray
                assert_same(result.copy(), wanted, case)


@pytest.mark.parametrize("dtype", [torch.complex64, torch.complex128], ids=str)
@pytest.mark.parametrize("op", MOVES)
def test_complex(op, dtype):
    for case in draw(op, dtype, SIZES):
        assert_same(call(case), expected(case), case)


@pytest.mark.parametrize("dtype", [torch.uint8, torch.bfloat16, torch.float32, torch.int64], ids=str)
@pytest.mark.parametrize("op", OPS)
def test_strided_out_and_in_place(op, dtype):
    layouts = Drawer(op, dtype, 0)
    for case in draw(op, dtype):
        wanted = expected(case)
        out = layouts.laid_out(torch.zeros(wanted.shape, dtype=wanted.dtype))
        call(case, out=out)
        assert_same(out, wanted, case)
        if "self" in case.args and case.args["self"].shape == wanted.shape:
            self = case.args["self"] = out.copy_(case.args["self"])
            call(case, out=self)
            assert_same(self, wanted, case)


@pytest.mark.parametrize("op", OPS)
def test_any_thread_count(op):
    try:
        for case in draw(op, torch.float32, [2 * LARGE] * 3):
            wanted = expected(case)
            for threads in (1, 3, 8):
                strew.set_num_threads(threads)
                assert strew.get_num_threads() == threads
                assert_same(call(case), wanted, case)
    finally:
        strew.set_num_threads(0)


@pytest.mark.parametrize(
    ("dtype", "integer"),
    [(torch.float8_e4m3fn, torch.int8), (torch.float16, torch.int16), (torch.uint32, torch.int32)],
    ids=str,
)
@pytest.mark.parametrize("op", MOVES)
def test_moves_keep_every_bit(op, dtype, integer):
    for case in draw(op, integer, SIZES):
        wanted = expected(case)
        if "value" in case.args:
            case.args["value"] = torch.tensor(case.args["value"], dtype=integer)
        for name in case.args.keys() & {"self", "source", "other", "src", "value"}:
            case.args[name] = case.args[name].view(dtype)
        result = call(case)
        assert result.dtype == dtype
        assert torch.equal(bits(result), bits(wanted)), case


@pytest.mark.parametrize("op", ["scatter", "scatter_add", "scatter_reduce", "gather"])
def test_wrapped_indices(op):
    for case in draw(op, torch.float32, SIZES):
        wanted = expected(case)
        case.args["index"] = case.args["index"] - case.args["self"].shape[case.args["dim"]]
        assert_same(call(case, index_mode="wrap"), wanted, case)


def test_skipped_indices():
    data, index = np.array([1, 2, 3]), np.array([-1, 2, 3])
    assert strew.gather(data, 0, index, index_mode="skip").tolist() == [0, 3, 0]
    assert strew.scatter(data, 0, index, 9, index_mode="skip").tolist() == [1, 2, 9]
    assert strew.scatter_nd(data, index[:, None], 9, index_mode="skip").tolist() == [1, 2, 9]

"""The samples that PyTorch tests its own ops with, and the inputs that it expects them to refuse."""

import pytest
import strew
import torch
from cases import DTYPES, INTEGERS
from oracle import assert_same
from torch.testing._internal.common_methods_invocations import op_db

FUNCTIONS = {
    "masked_scatter": strew.masked_scatter,
    "masked_select": strew.masked_select,
    "masked_fill": strew.masked_fill,
    "where": lambda self, condition, other: strew.where(condition, self, other),
    "broadcast_to": strew.broadcast,
    "expand": strew.broadcast,
    "constant_pad_nd": strew.constant_pad,
    "scatter": strew.scatter,
    "scatter_add": strew.scatter_add,
    "scatter_reduce": strew.scatter_reduce,
    "gather": strew.gather,
}
INFOS = [info for info in op_db if info.name in FUNCTIONS]


def made_strict(name, args):
    """Only PyTorch truncates a fraction for integer data, and takes an empty index of any dtype."""
    if name == "scatter" and args[0].dtype in INTEGERS and isinstance(args[3], float) and args[3] % 1:
        return *args[:3], int(args[3])
    if name == "gather" and args[2].dtype == torch.uint8:
        return *args[:2], args[2].long()
    return None


def test_every_function_has_samples():
    assert {info.name for info in INFOS} == FUNCTIONS.keys()


@pytest.mark.filterwarnings("ignore:The reduce argument of torch.scatter")
@pytest.mark.parametrize(
    ("info", "dtype"),
    [
        pytest.param(info, dtype, id=f"{info.full_name}-{dtype}")
        for info in INFOS
        for dtype in DTYPES
        if info.supports_dtype(dtype, "cpu")
    ],
)
def test_samples(info, dtype):
    torch.manual_seed(0)
    samples = list(info.sample_inputs("cpu", dtype))
    assert samples
    for sample in samples + [sample.noncontiguous() for sample in samples]:
        args, kwargs = (sample.input, *sample.args), sample.kwargs
        wanted = info(*args, **kwargs)
        if stricter := made_strict(info.name, args):
            with pytest.raises(ValueError, match=r"must be i32 or i64|the data holds integers"):
                FUNCTIONS[info.name](*args, **kwargs)
            args = stricter
        assert_same(FUNCTIONS[info.name](*args, **kwargs), wanted, sample.summary())


@pytest.mark.parametrize(
    "name", ["masked_scatter", "masked_select", "masked_fill", "scatter", "scatter_add", "gather"]
)
def test_errors(name):
    (info,) = (info for info in INFOS if info.name == name)
    samples = [error.sample_input for error in info.error_inputs("cpu")]
    samples = [sample for sample in samples if not is_allowed_by_strew(name, sample)]
    assert samples
    for sample in samples:
        with pytest.raises((ValueError, TypeError, IndexError), match=r"^\w+: "):
            FUNCTIONS[name](sample.input, *sample.args, **sample.kwargs)


def is_allowed_by_strew(name, sample):
    """strew takes u8 masks, and an `out` that overlaps an input."""
    if name == "masked_scatter":
        return sample.args[0].dtype == torch.uint8
    return name == "masked_select" and sample.kwargs["out"].is_contiguous()

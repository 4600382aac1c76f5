"""How Python numbers become elements."""

import math
import random

import numpy as np
import pytest
import strew
import torch
from oracle import assert_same


def stored(value, dtype):
    return strew.masked_fill(torch.empty((), dtype=dtype), torch.tensor(True), value)


@pytest.mark.parametrize("name", [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)])
def test_integers_fill_their_range_and_no_more(name):
    dtype, limits = getattr(torch, name), np.iinfo(name)
    for value in (limits.min, limits.max, 0, True, 100.0):
        assert stored(value, dtype).item() == value
    for value in (limits.min - 1, limits.max + 1, float(limits.max + 1), -(2**70), 10**5000, math.inf):
        with pytest.raises(OverflowError, match=f"masked_fill: value .* {name[0]}{limits.bits}"):
            stored(value, dtype)


def test_every_op_keeps_a_large_integer():
    big, data, mask, index = 2**53 + 1, np.zeros(1, np.int64), np.array([True]), np.array([0])
    for result in (
        strew.where(mask, big, data),
        strew.where(~mask, data, big),
        strew.constant_pad(data, (1, -1), big),
        strew.scatter(data, 0, index, big),
        strew.scatter(data, 0, index, value=np.int64(big)),
        strew.scatter_add(data, 0, index, big),
        strew.scatter_nd(data, index[:, None], big),
    ):
        assert result.tolist() == [big]


@pytest.mark.parametrize("value", [1.5, math.nan])
def test_a_fraction_is_not_truncated(value):
    with pytest.raises(ValueError, match="the data holds integers"):
        stored(value, torch.int32)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32], ids=str)
def test_floats_round_once_to_nearest_even(dtype):
    rng, limits = random.Random(0), torch.finfo(dtype)
    for _ in range(500):
        exponent = rng.uniform(math.log2(limits.tiny * limits.eps), math.log2(limits.max) - 0.1)
        low = torch.tensor(rng.choice([-1, 1]) * 2**exponent, dtype=dtype)
        high = torch.nextafter(low, torch.tensor(math.inf, dtype=dtype))
        tie = (low.item() + high.item()) / 2
        assert_same(stored(tie, dtype), torch.tensor(tie, dtype=dtype))
        assert stored(math.nextafter(tie, -math.inf), dtype) == low
        assert stored(math.nextafter(tie, math.inf), dtype) == high
        if abs(tie) > 2**30:
            assert stored(int(tie) - 1, dtype) == low
            assert stored(int(tie) + 1, dtype) == high


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32, torch.float64], ids=str)
def test_float_limits(dtype):
    limits = torch.finfo(dtype)
    for value in (limits.min, limits.max, math.inf, -math.inf, math.nan, -0.0, 3, True, np.float32(0.5)):
        assert_same(stored(value, dtype), torch.tensor(float(value), dtype=dtype))
    too_large = [2 * int(limits.max), 2 * int(limits.min)]
    if dtype != torch.float64:
        too_large += [limits.max * (1 + limits.eps / 2), -1e300]
    for value in too_large:
        with pytest.raises(OverflowError, match="masked_fill: value"):
            stored(value, dtype)


def test_bool_takes_the_truth_of_a_number():
    values = [0, 0.0, np.False_, 1, 256, 0.5, np.True_]
    assert [stored(value, torch.bool).view(torch.uint8).item() for value in values] == [0, 0, 0, 1, 1, 1, 1]


def test_complex():
    assert stored(1 - 2j, torch.complex64).item() == 1 - 2j
    assert stored(3, torch.complex128).item() == 3
    with pytest.raises(TypeError, match="not complex"):
        stored(1j, torch.float32)


@pytest.mark.parametrize(
    "value", ["1", [1], np.str_("1"), np.timedelta64(1, "ns"), np.datetime64(1, "ns")], ids=repr
)
def test_other_objects_are_refused(value):
    with pytest.raises(TypeError, match="masked_fill: value is a"):
        stored(value, torch.int64)


def test_other_dtypes_need_a_tensor():
    with pytest.raises(TypeError, match="needs a 0-d tensor"):
        stored(1.0, torch.float8_e4m3fn)

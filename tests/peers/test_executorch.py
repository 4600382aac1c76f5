"""strew's ExecuTorch kernels against the stock ones, and against PyTorch where those fall short."""

import itertools
import math
import subprocess
import sys

import pytest
import torch
from cases import DTYPES, LARGE, SIZES, Case, Drawer, draw
from oracle import assert_same, expected

from kernels import NAMES, STREW_KERNELS, KernelError, kernel_name, run

ONES, TRUE, INDEX = torch.ones(4), torch.ones(4, dtype=torch.bool), torch.arange(4)


def case_of(op, **args):
    return Case(op, args)


def larger(tensor):
    """An `out` as it is planned for a dynamic shape: at its upper bound."""
    return torch.zeros([extent + 1 for extent in tensor.shape], dtype=tensor.dtype)


def outcome(case, out, **options):
    try:
        return run(case, out.clone(), **options)[0]
    except KernelError as error:
        return str(error)


def assert_as_stock(case, out):
    ours, stock = outcome(case, out), outcome(case, out, use_strew=False)
    if isinstance(stock, str) or isinstance(ours, str):
        assert str(ours) == str(stock), case
    else:
        assert_same(ours, stock, case)


def test_every_kernel_is_drawn():
    drawn = {kernel_name(case) for op in NAMES for case in draw(op, torch.float32, SIZES, plain=True)}
    assert drawn == set(STREW_KERNELS)


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
@pytest.mark.parametrize("op", NAMES)
def test_against_stock_and_pytorch(op, dtype):
    # The stock scatter_add rounds after each addition, where strew rounds once.
    rounds_alike = op != "scatter_add" or dtype not in (torch.float16, torch.bfloat16)
    for case in draw(op, dtype, plain=True):
        wanted = expected(case)
        assert_same(run(case, larger(wanted))[0], wanted, case)
        assert_same(run(case, wanted.new_zeros(wanted.shape), resizable=False)[0], wanted, case)
        if rounds_alike:
            assert_as_stock(case, larger(wanted))


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16], ids=str)
def test_half_sums_match_stock_without_duplicates(dtype):
    data = Drawer(0, dtype, 0).values([2, 1000])
    case = case_of("scatter_add", self=data[0], dim=0, index=torch.arange(1000).flip(0), src=data[1])
    assert_as_stock(case, data[0])


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
@pytest.mark.parametrize("op", NAMES)
def test_each_tensor_has_its_own_dim_order(op, dtype):
    permuted = Drawer(op, dtype, 0).permuted
    for case in draw(op, dtype, [*SIZES, LARGE // 4], plain=True):
        wanted = expected(case)
        assert_same(run(case.map(permuted), permuted(larger(wanted)))[0], wanted, case)


@pytest.mark.parametrize("op", ["where", "masked_fill"])
def test_channels_last_matches_stock(op):
    drawer = Drawer(op, torch.float32, 0)
    data, other = (
        drawer.values([2, 3, 4, 5]).contiguous(memory_format=torch.channels_last) for _ in range(2)
    )
    if op == "where":
        assert_as_stock(case_of(op, condition=other > 0, self=data, other=other), data)
    else:
        assert_as_stock(case_of(op, self=data, mask=other > 0, value=2), data)


@pytest.mark.parametrize("op", ["masked_scatter", "masked_fill", "where", "scatter", "scatter_add"])
def test_out_may_be_self(op):
    for case in draw(op, torch.float32, SIZES, plain=True):
        wanted = expected(case)
        if wanted.shape == case.args["self"].shape:
            assert_same(run(case, case.args["self"])[0], wanted, case)


@pytest.mark.parametrize("shape", [[], [100]], ids=str)
def test_where_promotes_as_stock(shape):
    mask = Drawer(0, torch.bool, 0).values([3, 100])
    for first, second in itertools.product(DTYPES, repeat=2):
        self, other = Drawer(1, first, 0).values([3, 100]), Drawer(2, second, 0).values(shape)
        out = torch.zeros(3, 100, dtype=torch.promote_types(first, second))
        case = case_of("where", condition=mask, self=self, other=other)
        assert_same(run(case, out.clone())[0], run(case, out.clone(), use_strew=False)[0], case)


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_scalars_convert_as_stock(dtype):
    data = torch.zeros(4, dtype=dtype)
    integers = [True, False, 0, -1, 2, 127, 128, 255, 256, -129, -256, 70_000, 2**31, 2**53 + 1, -(2**63)]
    reals = [0.0, -0.0, 0.1, 2.75, 100.5]
    extremes = [-2.75, 1e5, -1e30, 1e300, math.inf, -math.inf, math.nan]
    for value in integers + reals + extremes:
        assert_as_stock(case_of("scatter", self=data, dim=0, index=INDEX, value=value), data)
        assert_as_stock(case_of("constant_pad", self=data[:2], pad=[1, 1], value=value), data)
    # The stock masked_fill casts unchecked, which is undefined for a float outside an integer's range.
    for value in integers + reals + (extremes if dtype.is_floating_point or dtype == torch.bool else []):
        assert_as_stock(case_of("masked_fill", self=data, mask=TRUE, value=value), data)


FAILURES = [
    (case_of("masked_scatter", self=ONES, mask=TRUE, source=ONES[:3]), "source has only 3 elements"),
    (case_of("masked_scatter", self=ONES, mask=TRUE[:3], source=ONES), "mask has shape [3]"),
    (case_of("masked_scatter", self=ONES, mask=ONES, source=ONES), "mask has dtype f32"),
    (case_of("masked_scatter", self=ONES, mask=TRUE, source=INDEX), "source has dtype i64"),
    (case_of("masked_select", self=ONES, mask=TRUE[:3]), "mask has shape [3]"),
    (case_of("masked_select", self=INDEX, mask=TRUE), "self has dtype i64, but out has dtype f32"),
    (case_of("masked_fill", self=ONES, mask=INDEX, value=0), "mask has dtype i64"),
    (case_of("where", condition=TRUE, self=INDEX, other=INDEX), "out has dtype f32"),
    (case_of("where", condition=TRUE, self=ONES, other=ONES[:3]), "has shape [3]"),
    (case_of("constant_pad", self=ONES, pad=[0], value=0), "pad_count is 1"),
    (case_of("constant_pad", self=ONES, pad=[0, 0], value=1e300), "does not fit in Float"),
    (case_of("scatter", self=ONES, dim=0, index=INDEX + 1, src=ONES), "index[3] is 4"),
    (case_of("scatter", self=ONES, dim=0, index=INDEX - 1, value=1), "index[0] is -1"),
    (case_of("scatter", self=ONES, dim=2**32, index=INDEX, src=ONES), "outside the valid range [-1, 1)"),
    (case_of("scatter_add", self=ONES, dim=0, index=INDEX, src=ONES[:3]), "larger in dim 0 than src"),
    (case_of("gather", self=ONES, dim=0, index=INDEX + 2**32), "index[0] is 4294967296"),
    (case_of("gather", self=ONES, dim=0, index=ONES), "index has dtype f32"),
]
# The stock kernels abort on these, or misbehave.
OWN_FAILURES = [
    (case_of("where", condition=TRUE, self=ONES.to(torch.uint16), other=ONES), "unsupported dtype UInt16"),
    (case_of("gather", self=ONES.to(torch.complex64), dim=0, index=INDEX), "unsupported dtype ComplexFloat"),
    (case_of("masked_fill", self=INDEX, mask=TRUE, value=2.0**63), "does not fit in Long"),
    (case_of("masked_fill", self=INDEX, mask=TRUE, value=math.nan), "does not fit in Long"),
    (case_of("masked_fill", self=ONES.reshape([1] * 16 + [4]), mask=TRUE, value=0), "rank 17"),
    (case_of("constant_pad", self=ONES, pad=[2**32, 0], value=0), "too large for ExecuTorch"),
]


@pytest.mark.parametrize(
    ("case", "words"), FAILURES + OWN_FAILURES, ids=lambda each: each if isinstance(each, str) else each.op
)
def test_a_failure_is_logged_and_set_on_the_context(case, words, capfd):
    assert outcome(case, ONES) == "Error::InvalidArgument"
    log = capfd.readouterr().err
    assert kernel_name(case) in log
    assert words in log


def test_stock_fails_alike():
    for case, _ in FAILURES:
        assert_as_stock(case, ONES)


@pytest.mark.parametrize("op", NAMES)
def test_an_out_that_cannot_be_resized_is_not_written(op):
    case = next(case for case in draw(op, torch.float32, [64] * 20, plain=True) if expected(case).numel() > 1)
    wanted = expected(case)
    too_small, wrong_rank = torch.zeros([1] * wanted.ndim), larger(wanted)[None]
    for out, resizable in ((too_small, True), (wrong_rank, True), (larger(wanted), False)):
        with pytest.raises(KernelError, match="InvalidArgument"):
            run(case, out, resizable=resizable)
        assert not out.any()


def test_scratch_comes_from_the_temp_allocator():
    data = torch.arange(100_000.0)
    for case in (
        case_of("where", condition=data > 0, self=data, other=data.long()),
        case_of("gather", self=data, dim=0, index=data.long()),
    ):
        with pytest.raises(KernelError, match="MemoryAllocationFailed"):
            run(case, data, has_temp_memory=False)
        assert_same(run(case, data)[0], torch.arange(100_000.0))


def test_the_example(root, tmp_path):
    subprocess.run(
        [sys.executable, root / "integrations/executorch/example/export_model.py", tmp_path], check=True
    )
    program = (tmp_path / "model.pte").read_bytes()
    for name in STREW_KERNELS:
        op, overload = name.split(".")
        assert op.encode() + b"\0" in program
        assert overload.encode() + b"\0" in program

    def compare():
        command = [root / "build/peers/cmake/integrations/executorch/compare_kernels", tmp_path]
        return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)

    result = compare()
    assert result.returncode == 0, result.stdout
    assert result.stdout.count("equal") == len(list(tmp_path.glob("*.output"))) > 0
    (tmp_path / "gather.output").write_bytes((tmp_path / "where.output").read_bytes())
    assert compare().returncode == 1

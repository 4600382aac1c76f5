"""What the Python module accepts, returns and refuses."""

import ast
import importlib.metadata
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import strew
import torch
from torch._subclasses import FakeTensorMode
from torch.autograd import forward_ad

ONES, TRUE, INDEX = np.ones(4, np.float32), np.ones(4, bool), np.arange(4)


class Tagged(torch.Tensor):
    pass


class Reinterpreted(torch.Tensor):
    @classmethod
    def __torch_dispatch__(cls, *args, **kwargs):
        raise NotImplementedError


def fake(device):
    with FakeTensorMode():
        return torch.empty(4, device=device)


UNREADABLE = {
    "byte-swapped": (lambda: ONES.astype(">f4"), TypeError, "byte-swapped dtype >f4"),
    "object": (lambda: ONES.astype(object), TypeError, "dtype object"),
    "string": (lambda: ONES.astype("U1"), TypeError, "dtype <U1"),
    "datetime": (lambda: INDEX.astype("M8[s]"), TypeError, "dtype datetime64"),
    "record": (lambda: np.zeros(4, "f4,u1"), TypeError, "cannot be shared"),
    "packed field": (lambda: np.zeros(4, "f4,u1")["f0"], TypeError, "strides"),
    "unaligned": (lambda: np.zeros(17, np.uint8)[1:].view(np.float32), ValueError, "not aligned"),
    "masked array": (lambda: np.ma.array(ONES, mask=TRUE), TypeError, "masked array"),
    "list": (lambda: [1.0] * 4, TypeError, "is a list, but must be a NumPy array or a torch tensor"),
    "requires grad": (lambda: torch.ones(4, requires_grad=True), ValueError, "requires grad"),
    "parameter": (lambda: torch.nn.Parameter(torch.ones(4)), ValueError, "requires grad"),
    "conjugate": (lambda: torch.ones(4, dtype=torch.complex64).conj(), ValueError, "resolve_conj"),
    "negative": (lambda: torch.ones(4, dtype=torch.complex64).conj().imag, ValueError, "resolve_neg"),
    "sparse": (lambda: torch.ones(4).to_sparse(), TypeError, "layout torch.sparse_coo"),
    "csr": (lambda: torch.eye(4).to_sparse_csr(), TypeError, "layout torch.sparse_csr"),
    "nested": (lambda: torch.nested.nested_tensor([torch.ones(4)]), TypeError, "nested"),
    "jagged": (lambda: torch.nested.nested_tensor([torch.ones(4)], layout=torch.jagged), TypeError, "nested"),
    "quantized": (
        lambda: torch.quantize_per_tensor(torch.ones(4), 1, 0, torch.qint8),
        TypeError,
        "quantized",
    ),
    "meta": (lambda: torch.ones(4, device="meta"), ValueError, "on the device meta"),
    "cuda": (lambda: fake("cuda"), ValueError, "on the device cuda:0, but .* takes CPU tensors only"),
    "fake": (lambda: fake("cpu"), TypeError, "no plain memory"),
    "dispatching": (lambda: torch.ones(4).as_subclass(Reinterpreted), TypeError, "no plain memory"),
    "functional": (lambda: torch._to_functional_tensor(torch.ones(9)[5:]), TypeError, "no plain memory"),
    "lazy zeros": (lambda: torch._efficientzerotensor(9)[5:], TypeError, "no plain memory"),
}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", ["self", "source", "out"])
@pytest.mark.parametrize("kind", UNREADABLE)
def test_what_would_be_misread_is_refused(kind, name):
    make, exception, words = UNREADABLE[kind]
    args = {"self": ONES, "mask": TRUE, "source": ONES, "out": ONES.copy(), name: make()}
    with pytest.raises(exception, match=f"^masked_scatter: {name} .*{words}"):
        strew.masked_scatter(**args)


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")
def test_transforms_that_strew_cannot_follow_are_refused():
    def fill(tensor):
        return strew.masked_fill(tensor, TRUE, 0)

    with pytest.raises(TypeError, match="no plain memory"):
        torch.vmap(fill)(torch.ones(2, 4))
    with pytest.raises(TypeError, match=r"torch\.jit\.trace"):
        torch.jit.trace(fill, torch.ones(4))
    with forward_ad.dual_level():
        assert fill(torch.ones(4)).tolist() == [0] * 4
        with pytest.raises(ValueError, match="tangent"):
            fill(forward_ad.make_dual(torch.ones(4), torch.ones(4)))


def test_a_read_only_out_is_refused():
    data = b"\1\2\3\4"
    array = np.frombuffer(data, np.uint8)
    with pytest.raises(ValueError, match="masked_fill: out is read-only"):
        strew.masked_fill(array, TRUE, 0, out=array)
    assert list(data) == [1, 2, 3, 4]


def test_autograd_sees_a_write():
    weight, saved = torch.ones(4, requires_grad=True), torch.ones(4)
    strew.masked_fill(saved, TRUE, 2)
    assert saved._version == 0
    loss = (weight * saved).sum()
    strew.masked_fill(saved, TRUE, 2, out=saved)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_inference_mode():
    with torch.inference_mode():
        tensor = torch.ones(4)
        assert strew.masked_fill(tensor, TRUE, 2, out=tensor).tolist() == [2] * 4


def test_a_write_leaves_a_lazy_clone_alone():
    tensor = torch.ones(4)
    clone = tensor._lazy_clone()
    strew.masked_fill(tensor, TRUE, 2, out=tensor)
    assert (tensor.tolist(), clone.tolist()) == ([2] * 4, [1] * 4)


def test_results_are_ordinary_and_of_the_kind_of_self():
    array = strew.masked_fill(ONES, torch.from_numpy(TRUE), 2)
    assert type(array) is np.ndarray
    assert array.flags.owndata
    assert array.flags.writeable
    with torch.device("meta"):
        tensor = strew.masked_fill(torch.ones(4, device="cpu"), TRUE, 2)
        assert strew.mask_scan(torch.from_numpy(TRUE)).tolist() == [1, 2, 3, 4]
    assert tensor.resize_(100)[:4].tolist() == [2] * 4
    assert type(strew.masked_fill(torch.ones(4).as_subclass(Tagged), TRUE, 2)) is Tagged
    assert strew.masked_fill(torch.nn.Parameter(torch.ones(4), False), TRUE, 2).tolist() == [2] * 4
    assert strew.masked_fill(ONES, TRUE, 2, out=array) is array


def test_where_keeps_channels_last():
    image = torch.ones(2, 3, 4, 5).contiguous(memory_format=torch.channels_last)
    assert strew.where(image > 0, image, 0).stride() == image.stride()
    assert strew.where(image > 0, 0, image.numpy()).strides == image.numpy().strides


def test_masked_select_returns_the_filled_front_of_out():
    out = np.zeros(9, np.int64)
    front = strew.masked_select(INDEX, INDEX > 1, out=out)
    assert front.tolist() == [2, 3]
    assert front.base is out


ERRORS = [
    (
        lambda: strew.masked_scatter(ONES, TRUE, ONES[:3]),
        ValueError,
        "4 true positions, but source has only 3",
    ),
    (
        lambda: strew.masked_scatter(ONES, TRUE[:3], ONES),
        ValueError,
        r"^masked_scatter: mask has shape \[3\]",
    ),
    (lambda: strew.masked_scatter(ONES, INDEX, ONES), ValueError, "mask has dtype i64"),
    (lambda: strew.masked_scatter(ONES, TRUE, INDEX), ValueError, "source has dtype i64"),
    (lambda: strew.masked_select(ONES, TRUE, out=ONES[:3].copy()), ValueError, "out holds only 3"),
    (lambda: strew.masked_select(ONES, TRUE[:3]), ValueError, r"mask has shape \[3\]"),
    (lambda: strew.masked_fill(ONES, TRUE, ONES), ValueError, "value has rank 1"),
    (lambda: strew.where(TRUE, 1, 2), TypeError, "both numbers"),
    (lambda: strew.broadcast(ONES, (-1, 4)), ValueError, r"size is \(-1, 4\)"),
    (
        lambda: strew.broadcast(ONES, (2, 4), out=np.ones((3, 4), "f")),
        ValueError,
        r"must have shape \(2, 4\)",
    ),
    (lambda: strew.broadcast(ONES, (1,) * 16 + (4,)), ValueError, "rank 17"),
    (lambda: strew.broadcast(ONES, (2**55, 4)), MemoryError, "allocate"),
    (lambda: strew.constant_pad(ONES, (1,)), ValueError, "^constant_pad: pad_count is 1"),
    (lambda: strew.constant_pad(ONES, (-3, -3)), ValueError, "crop more than all"),
    (
        lambda: strew.gather(ONES, 0, INDEX + 1),
        IndexError,
        r"index\[3\] is 4, outside the valid range \[0, 4\)",
    ),
    (lambda: strew.gather(ONES, 1, INDEX), ValueError, "dim is 1"),
    (lambda: strew.gather(ONES, 2**32, INDEX), TypeError, "incompatible function arguments"),
    (lambda: strew.gather(ONES, 0, INDEX, index_mode="clip"), ValueError, "one of 'error', 'wrap', 'skip'"),
    (lambda: strew.scatter(ONES, 0, INDEX), TypeError, "src or value is needed"),
    (lambda: strew.scatter(ONES, 0, INDEX, value=ONES), TypeError, "value .*must be a number"),
    (lambda: strew.scatter(ONES, 0, INDEX, 1, value=1), TypeError, "not both"),
    (lambda: strew.scatter(ONES, 0, INDEX, 1, out=np.ones(5, "f")), ValueError, r"out has shape \[5\]"),
    (lambda: strew.scatter(ONES, 0, INDEX, 1, out=torch.ones(1).expand(4)), ValueError, "overlaps itself"),
    (lambda: strew.scatter_reduce(ONES, 0, INDEX, ONES, "max"), ValueError, "reduce is 'max', but .*'amax'"),
    (lambda: strew.scatter_reduce(TRUE, 0, INDEX, TRUE, "mean"), NotImplementedError, "no mean"),
    (lambda: strew.set_num_threads(-1), ValueError, "threads is -1"),
]


@pytest.mark.parametrize(("call", "exception", "words"), ERRORS, ids=[error[2] for error in ERRORS])
def test_errors(call, exception, words):
    with pytest.raises(exception, match=words):
        call()


def test_a_failure_in_place_loses_nothing():
    data = np.arange(4)
    with pytest.raises(IndexError):
        strew.scatter(data, 0, INDEX + 1, 9, out=data)
    with pytest.raises(ValueError, match="source has only"):
        strew.masked_scatter(data, TRUE, INDEX[:0:-1], out=data)
    assert data.tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("make", [np.array, torch.tensor])
def test_no_reference_is_kept(make):
    data, mask, value = make([1.0, 2.0]), make([True, True]), 2**40
    before = [sys.getrefcount(each) for each in (data, mask, value)]
    strew.masked_fill(data, mask, value, out=data)
    with pytest.raises(ValueError, match="source has only"):
        strew.masked_scatter(data, mask, data[:1])
    assert [sys.getrefcount(each) for each in (data, mask, value)] == before
    result, fresh = strew.masked_select(data, mask), make([1.0])
    assert sys.getrefcount(result) == sys.getrefcount(fresh)


def test_the_gil_is_released():
    """With no forced switches, a waiting thread can only run while a call has given the GIL up."""
    mask, go, seen = np.ones(1 << 22, bool), threading.Event(), []
    out = np.empty(mask.shape, np.int64)
    waiter = threading.Thread(target=lambda: seen.append(go.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        waiter.start()
        go.set()
        assert any(strew.mask_scan(mask, out=out) is out and seen for _ in range(1000))
    finally:
        sys.setswitchinterval(interval)
        waiter.join()


def test_the_thread_count_may_change_during_calls():
    mask = np.random.default_rng(0).random(1 << 20) < 0.5

    def scan(turn):
        strew.set_num_threads(turn % 4)
        return strew.mask_scan(mask)[-1]

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(scan, range(100))) == {mask.sum()}
    strew.set_num_threads(0)


@pytest.mark.skipif(sys.platform != "linux", reason="counts threads in /proc")
def test_a_fresh_process_starts_only_the_threads_asked_for_and_no_torch():
    program = """
import os, sys, numpy, strew
mask, counts = numpy.ones(1 << 24, bool), [len(os.listdir("/proc/self/task"))]
for threads in 1, 3:
    strew.set_num_threads(threads)
    strew.masked_fill(mask, mask, False)
    counts.append(len(os.listdir("/proc/self/task")))
print([count - counts[0] for count in counts[1:]], "torch" in sys.modules)
import torch
print(strew.mask_scan(torch.tensor([True, True])))
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert (run.stdout, run.stderr) == ("[0, 2] False\ntensor([1, 2])\n", "")


def test_version():
    assert strew.__version__ == importlib.metadata.version("strew")
    assert strew.isa() in ("avx512", "avx2", "baseline", "neon")


def test_the_installed_stubs_match_the_module():
    def parameters(function):
        return [argument.arg for argument in function.args.args], [a.arg for a in function.args.kwonlyargs]

    package = Path(strew.__file__).parent
    assert (package / "py.typed").exists()
    stubs = [
        node
        for node in ast.parse((package / "_strew.pyi").read_text()).body
        if isinstance(node, ast.FunctionDef)
    ]
    assert {stub.name for stub in stubs} | {"__version__"} == set(strew.__all__)
    for stub in stubs:
        signature = getattr(strew, stub.name).__doc__.splitlines()[0]
        assert parameters(stub) == parameters(ast.parse(f"def {signature}: ...").body[0])

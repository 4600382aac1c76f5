"""PyTorch's result for each of strew's functions, steered around the places where PyTorch is wrong."""

import math

import torch

masked_scatter = torch.Tensor.masked_scatter
masked_select = torch.Tensor.masked_select
masked_fill = torch.Tensor.masked_fill
where = torch.where
constant_pad = torch.constant_pad_nd


def mask_scan(mask):
    return mask.flatten().cumsum(0).reshape(mask.shape)


def broadcast(self, size):
    return self.expand(size).clone(memory_format=torch.contiguous_format)


# PyTorch's fast path for an expanded index writes the wrong cells when the index is narrower than self.
def gather(self, dim, index):
    return self.gather(dim, index.contiguous())


def scatter(self, dim, index, src):
    return self.scatter(dim, index.contiguous(), src)


def scatter_reduce(self, dim, index, src, reduce, include_self=True):
    # PyTorch's sums and counts overflow, or lose digits, in narrow types.
    wide = self.dtype
    if wide in (torch.float16, torch.bfloat16):
        wide = torch.float32
    elif reduce == "mean" and not self.is_floating_point():
        wide = torch.int64
    result = self.to(wide).scatter_reduce(
        dim, index.contiguous(), src.to(wide), reduce, include_self=include_self
    )
    return result.to(self.dtype)


def scatter_add(self, dim, index, src):
    return scatter_reduce(self, dim, index, src, "sum")


def scatter_nd(self, indices, updates, reduce=None, include_self=True):
    axes = indices.shape[-1]
    steps = torch.tensor([math.prod(self.shape[axis + 1 : axes]) for axis in range(axes)])
    cells = self.reshape(math.prod(self.shape[:axes]), -1)
    index = (indices * steps).sum(-1).reshape(-1, 1).expand(-1, cells.shape[1])
    args = cells, 0, index, updates.reshape(index.shape)
    return (scatter_reduce(*args, reduce, include_self) if reduce else scatter(*args)).reshape(self.shape)


def expected(case):
    return globals()[case.op](*case.args.values())


def bits(tensor):
    return tensor.flatten().clone(memory_format=torch.contiguous_format).view(torch.uint8)


def assert_same(actual, wanted, case=""):
    """The same dtype, shape and bits, but for which NaN a NaN is."""
    actual, wanted = torch.as_tensor(actual), torch.as_tensor(wanted)
    torch.testing.assert_close(
        actual, wanted, rtol=0, atol=0, equal_nan=True, msg=lambda text: f"{case}\n{text}"
    )
    is_number = wanted == wanted
    assert torch.equal(bits(actual[is_number]), bits(wanted[is_number])), f"{case}: zeros differ in sign"

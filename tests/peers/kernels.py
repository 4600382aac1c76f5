"""Calls ExecuTorch kernels, stock or strew's, on the memory of torch tensors."""

import torch

# Second, or the probe would load the system's C++ library, which is too old for conda-forge's PyTorch.
# isort: split
import executorch_probe

STREW_KERNELS = executorch_probe.strew_kernels()

# The values of ExecuTorch's ScalarType.
TYPES = {
    torch.uint8: 0,
    torch.int8: 1,
    torch.int16: 2,
    torch.int32: 3,
    torch.int64: 4,
    torch.float16: 5,
    torch.float32: 6,
    torch.float64: 7,
    torch.complex64: 9,
    torch.bool: 11,
    torch.bfloat16: 15,
    torch.uint16: 27,
}
NAMES = {
    "masked_scatter": "masked_scatter.out",
    "masked_select": "masked_select.out",
    "masked_fill": "masked_fill.Scalar_out",
    "where": "where.self_out",
    "constant_pad": "constant_pad_nd.out",
    "scatter": "scatter.src_out",
    "scatter_add": "scatter_add.out",
    "gather": "gather.out",
}


class KernelError(Exception):
    pass


def kernel_name(case):
    return "aten::" + (
        "scatter.value_out" if case.op == "scatter" and "value" in case.args else NAMES[case.op]
    )


def wrap(tensor, resizable=False):
    order = range(tensor.ndim) if tensor.is_contiguous() else tensor.dim_order()
    assert tensor.permute(list(order)).is_contiguous(), "ExecuTorch has dense tensors only"
    return executorch_probe.Tensor(
        tensor.data_ptr(), TYPES[tensor.dtype], tensor.shape, list(order), resizable
    )


def run(case, out, *, use_strew=True, resizable=True, calls=1, has_temp_memory=True):
    """Returns `out` as the kernel resized it, and the seconds that a call took."""
    wrapped = wrap(out, resizable)
    sparse_grad = [False] if case.op == "gather" else []
    args = [*case.map(wrap).args.values(), *sparse_grad, wrapped]
    error, seconds = executorch_probe.run(kernel_name(case), use_strew, args, calls, has_temp_memory)
    if error != "Error::Ok":
        raise KernelError(error)
    return out.as_strided(wrapped.sizes, wrapped.strides), seconds

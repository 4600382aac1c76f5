"""masked_scatter, scatter and the ops around them, for NumPy arrays and torch tensors on the CPU.

No argument is copied. A result is of the same kind as `self`, and `out=self` works in place.
"""

from ._strew import (
    __version__,
    broadcast,
    constant_pad,
    gather,
    get_num_threads,
    isa,
    mask_scan,
    masked_fill,
    masked_scatter,
    masked_select,
    scatter,
    scatter_add,
    scatter_nd,
    scatter_reduce,
    set_num_threads,
    where,
)

__all__ = [
    "__version__",
    "broadcast",
    "constant_pad",
    "gather",
    "get_num_threads",
    "isa",
    "mask_scan",
    "masked_fill",
    "masked_scatter",
    "masked_select",
    "scatter",
    "scatter_add",
    "scatter_nd",
    "scatter_reduce",
    "set_num_threads",
    "where",
]

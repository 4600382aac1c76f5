from collections.abc import Sequence
from typing import Any, Literal, Protocol, TypeAlias, TypeVar, overload

import numpy as np

class _Array(Protocol):
    """A NumPy array or a torch tensor."""

    # Not __dlpack__, which NumPy's stubs deny to bool arrays.
    def __dlpack_device__(self) -> Any: ...

_A = TypeVar("_A", bound=_Array)
_Number: TypeAlias = complex | np.number[Any] | np.bool
_Reduce: TypeAlias = Literal["sum", "prod", "mean", "amax", "amin"]
_IndexMode: TypeAlias = Literal["error", "wrap", "skip"]

__version__: str

def masked_scatter(self: _A, mask: _Array, source: _Array, *, out: _A | None = None) -> _A: ...
def masked_select(self: _A, mask: _Array, *, out: _A | None = None) -> _A: ...
def masked_fill(self: _A, mask: _Array, value: _Array | _Number, *, out: _A | None = None) -> _A: ...
@overload
def mask_scan(mask: np.ndarray[Any, Any], *, out: None = None) -> np.ndarray[Any, np.dtype[np.int64]]: ...
@overload
def mask_scan(mask: _A, *, out: None = None) -> _A: ...
@overload
def mask_scan(mask: _Array, *, out: _A) -> _A: ...
@overload
def where(condition: _Array, self: _A, other: _Array | _Number, *, out: _A | None = None) -> _A: ...
@overload
def where(condition: _Array, self: _Number, other: _A, *, out: _A | None = None) -> _A: ...
def broadcast(self: _A, size: Sequence[int], *, out: _A | None = None) -> _A: ...
def constant_pad(
    self: _A, pad: Sequence[int], value: _Array | _Number = 0, *, out: _A | None = None
) -> _A: ...
def scatter(
    self: _A,
    dim: int,
    index: _Array,
    src: _Array | _Number | None = None,
    *,
    out: _A | None = None,
    value: _Array | _Number | None = None,
    reduce: Literal["add", "multiply"] | None = None,
    index_mode: _IndexMode = "error",
) -> _A: ...
def scatter_add(
    self: _A,
    dim: int,
    index: _Array,
    src: _Array | _Number,
    *,
    out: _A | None = None,
    index_mode: _IndexMode = "error",
) -> _A: ...
def scatter_reduce(
    self: _A,
    dim: int,
    index: _Array,
    src: _Array | _Number,
    reduce: _Reduce,
    *,
    out: _A | None = None,
    include_self: bool = True,
    index_mode: _IndexMode = "error",
) -> _A: ...
def scatter_nd(
    self: _A,
    indices: _Array,
    updates: _Array | _Number,
    *,
    out: _A | None = None,
    reduce: _Reduce | None = None,
    include_self: bool = True,
    index_mode: _IndexMode = "error",
) -> _A: ...
def gather(
    self: _A, dim: int, index: _Array, *, out: _A | None = None, index_mode: _IndexMode = "error"
) -> _A: ...
def set_num_threads(threads: int) -> None: ...
def get_num_threads() -> int: ...
def isa() -> Literal["avx512", "avx2", "baseline", "neon", "none"]: ...

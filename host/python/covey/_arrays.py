"""Callers' arrays as the engine takes them, and results in the callers' array types."""

import contextlib
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from covey import _core, _tables
from covey._errors import DataError, problem
from covey._sparse import is_sparse, sparse_rows

Weights = NDArray[np.float64] | None

_READ_IN_PLACE = frozenset(map(np.dtype, ["float64", "float32", "float16", "uint8"]))
# DLPack's numbers for CUDA device memory and managed memory, and for the legacy default stream.
_CUDA_DEVICES = (2, 13)
_LEGACY_STREAM = 1


def _is_from(library: str, name: str, data: object) -> bool:
    module = sys.modules.get(library)
    return module is not None and isinstance(data, getattr(module, name))


def is_on_gpu(data: Any) -> bool:
    if isinstance(data, np.ndarray):
        return False
    return hasattr(data, "__dlpack_device__") and data.__dlpack_device__()[0] in _CUDA_DEVICES


def _gpu_capsule(data: Any) -> object:
    """The producer makes the stream that it is given wait for whatever writes the array."""
    own_device: Any = contextlib.nullcontext()
    if _is_from("torch", "Tensor", data):
        data, own_device = data.detach(), sys.modules["torch"].cuda.device(data.device)
    elif _is_from("cupy", "ndarray", data):
        own_device = data.device
    with own_device:
        return data.__dlpack__(stream=_LEGACY_STREAM)


def _real_array(data: Any) -> tuple[NDArray[Any], bool]:
    only_dlpack = hasattr(data, "__dlpack__") and not hasattr(data, "__array__")
    array = np.from_dlpack(data) if only_dlpack else np.asarray(data)
    if array.dtype.name == "bfloat16":
        return array.view(np.uint16), True
    if array.dtype.kind == "c":
        raise ValueError("Complex data not supported")
    if array.dtype.kind in "mM":
        raise ValueError("it holds dates or times")
    if array.dtype not in _READ_IN_PLACE:
        array = array.astype(_tables.float_type(array.dtype))
    return array, False


def _on_host(data: Any, name: str) -> tuple[NDArray[Any], bool]:
    """An array of real numbers, and whether it holds the bits of bfloat16."""
    if type(data) is np.ndarray and data.dtype in _READ_IN_PLACE:
        return data, False
    if hasattr(data, "toarray"):
        remedy = f"give {name}.toarray(), or as the rows one of SciPy's sparse matrices"
        raise TypeError(problem(name, "sparse input is not supported here", remedy))
    if _is_from("torch", "Tensor", data):
        torch = sys.modules["torch"]
        if data.dtype == torch.bfloat16:
            return data.detach().view(torch.int16).numpy(force=True).view(np.uint16), True
        data = data.numpy(force=True)
    elif _is_from("cupy", "ndarray", data):
        data = data.get()
    elif isinstance(data, np.ma.MaskedArray) and np.ma.is_masked(data):
        raise DataError(problem(name, "some values are masked", "fill them, or drop their rows"))
    elif _tables.labels_of(data) is not None:
        data = _tables.to_matrix(data, name)
    try:
        return _real_array(data)
    except (TypeError, ValueError) as error:
        kind = TypeError if isinstance(error, TypeError) else DataError
        raise kind(problem(name, str(error), "give an array or a table of real numbers")) from None


def to_float64(data: Any, name: str) -> NDArray[np.float64]:
    """For weights and centres, which the engine reads on the host."""
    array, is_bfloat16 = _on_host(data.toarray() if is_sparse(data) else data, name)
    if is_bfloat16:
        array = (array.astype(np.uint32) << 16).view(np.float32)
    return array.astype(np.float64, "C", copy=not array.flags.aligned)


def check_shape(shape: tuple[int, ...], name: str) -> None:
    if len(shape) not in (2, 3):
        remedy = (
            "Reshape your data to [rows, features] or [batch, rows, features]; one feature is "
            f"{name}.reshape(-1, 1), and one row is {name}.reshape(1, -1)"
        )
        raise DataError(problem(name, f"its shape is {shape}", remedy))
    if 0 in shape:
        lacking = "feature" if shape[-1] == 0 else "sample"
        cause = f"it has 0 {lacking}(s) (shape={shape}) while a minimum of 1 is required."
        raise DataError(problem(name, cause, "give at least one row and one column"))


def to_rows(data: Any, name: str = "X", dtype: str | None = None) -> _core.Rows:
    """Copies only what the engine cannot read as it is, or what `dtype` converts."""
    if is_on_gpu(data):
        check_shape(tuple(data.shape), name)
        return _core.Rows(_gpu_capsule(data), False)
    if is_sparse(data):
        check_shape(data.shape, name)
        return sparse_rows(data, name, dtype)
    array, is_bfloat16 = _on_host(data, name)
    if array.ndim != 2 or array.size == 0:
        check_shape(array.shape, name)
    if dtype is not None and not is_bfloat16:
        array = array.astype(dtype, copy=False)
    return _core.Rows(array if array.flags.aligned else array.copy(), is_bfloat16)


def require_one_matrix(rows: _core.Rows) -> None:
    if rows.is_batch:
        raise DataError(problem("X", "it has three axes", "give one matrix [rows, features]"))


def to_weights(sample_weight: Any, rows: _core.Rows) -> Weights:
    """One for each row of each matrix. One number, or one matrix's weights, serve for all."""
    if sample_weight is None:
        return None
    weights = to_float64(sample_weight, "sample_weight")
    shape = (rows.count, rows.n) if rows.is_batch else (rows.n,)
    if weights.shape not in ((), (rows.n,), shape):
        cause = f"its shape is {weights.shape}, not {shape}"
        raise DataError(problem("sample_weight", cause, "give one weight for each row"))
    return np.ascontiguousarray(np.broadcast_to(weights, shape)).ravel()


def like(data: Any, result: NDArray[Any]) -> Any:
    """The result as the kind of array that `data` is, on its device."""
    if isinstance(data, np.ndarray) or not hasattr(data, "__dlpack__"):
        return result
    if not result.flags.writeable:
        result = result.copy()
    if _is_from("torch", "Tensor", data):
        return sys.modules["torch"].as_tensor(result, device=data.device)
    if _is_from("cupy", "ndarray", data):
        with data.device:
            return sys.modules["cupy"].asarray(result)
    if hasattr(data, "__array_namespace__"):
        return data.__array_namespace__().asarray(result, device=data.device)
    return result

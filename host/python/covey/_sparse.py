"""SciPy's sparse matrices, and texts, as rows that stay sparse. SciPy is not imported."""

import sys
from typing import Any

import numpy as np

from covey import _core, _tables
from covey._errors import DataError, problem

_MAX_COLUMN = np.iinfo(np.int32).max


def is_sparse(data: object) -> bool:
    module = sys.modules.get("scipy.sparse")
    return module is not None and bool(module.issparse(data))


def sparse_rows(data: Any, name: str, dtype: str | None) -> _core.Rows:
    """Reads the values and columns of a canonical CSR matrix of floats in place."""
    if data.ndim != 2 or data.shape[1] > _MAX_COLUMN:
        remedy = "give a sparse matrix [rows, features], with at most a million features"
        raise DataError(problem(name, f"its shape is {data.shape}", remedy))
    if data.dtype.kind not in _tables.NUMERIC_KINDS:
        raise DataError(problem(name, "Complex data not supported", "give real numbers"))
    matrix = data.tocsr()
    if not matrix.has_canonical_format:
        matrix = matrix.copy()  # the caller's stays as it is
        matrix.sum_duplicates()
    return _core.sparse_rows(
        np.require(matrix.data, dtype or _tables.float_type(matrix.dtype), ["C", "A"]),
        np.require(matrix.indices, np.int32, ["C", "A"]),
        np.require(matrix.indptr, np.int64, ["C", "A"]),
        matrix.shape[1],
    )


def texts_table(data: Any, column: str) -> _core.Table | None:
    """For a model of texts: a frame's column of that name, or a sequence of strings."""
    if is_sparse(data):
        return None
    if column in (_tables.labels_of(data) or ()):
        data = data[column]
    if isinstance(data, str):
        raise DataError(problem("X", "it is one string", "give a list of texts"))
    if len(getattr(data, "shape", (0,))) != 1:
        return None
    texts = np.asarray(data, dtype=object)
    if texts.ndim != 1:
        return None
    cells = [text.encode(errors="replace") if isinstance(text, str) else b"" for text in texts]
    table = _core.Table("X", "texts", len(cells))
    offsets = np.cumsum([0, *map(len, cells)], dtype=np.int64)
    table.add_text(column, _core.Declared.text, offsets, np.frombuffer(b"".join(cells), np.uint8))
    return table

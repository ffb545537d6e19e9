"""Data frames of pandas, Polars and Arrow, none of which is imported."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from covey import _core
from covey._errors import DataError, problem

NUMERIC_KINDS = "biuf"


def float_type(dtype: np.dtype[Any]) -> type[np.floating[Any]]:
    """float32 where that holds every value, as the readers choose."""
    return np.float32 if np.can_cast(dtype, np.float32) else np.float64


def labels_of(data: Any) -> list[Any] | None:
    """The columns' labels, or None unless `data` is a table."""
    labels = getattr(data, "column_names" if hasattr(data, "column_names") else "columns", None)
    return None if labels is None else list(labels)


def names_of(data: Any, place: str = "X") -> list[str]:
    """Empty unless `data` is a table whose labels are text."""
    labels = None if type(data) is np.ndarray else labels_of(data)
    if labels is None or not any(isinstance(label, str) for label in labels):
        return []
    if not all(isinstance(label, str) for label in labels):
        remedy = f"name them all, as with {place}.columns = {place}.columns.astype(str)"
        raise DataError(problem(place, "only some of its columns have text as a name", remedy))
    if len(set(labels)) < len(labels):
        name = Counter(labels).most_common(1)[0][0]
        raise DataError(problem(place, f'several columns are named "{name}"', "rename them"))
    return labels


def _numbers(table: Any, label: object, place: str) -> NDArray[Any]:
    values = np.asarray(table[label])
    if values.ndim == 1 and values.dtype.kind in NUMERIC_KINDS:
        return values
    try:
        if values.dtype == object:
            return values.astype(np.float64)
    except (TypeError, ValueError):
        pass
    raise DataError(
        problem(
            f'{place}, column "{label}"',
            "it does not hold one real number in each row",
            "leave the column out, or code it as numbers",
        )
    )


def to_matrix(table: Any, place: str) -> NDArray[Any]:
    labels = labels_of(table)
    if not labels:
        return np.empty((len(table), 0))
    # Columns of one type may already lie in one block.
    if len(set(getattr(table, "dtypes", ()))) == 1 and _numbers(table, labels[0], place).size > 0:
        block = np.asarray(table)
        if block.dtype.kind in NUMERIC_KINDS:
            return block
    return np.stack([_numbers(table, label, place) for label in labels]).T


def matched(centers: Any, names: list[str], place: str) -> Any:
    """Where both the rows and the centres have names, the centres' columns in the rows' order."""
    own = names_of(centers, place) if names else []
    if not own:
        return centers
    for name in sorted(set(names) - set(own)):
        raise DataError(problem(place, f'it lacks the column "{name}" of X', "add or rename it"))
    return np.stack([_numbers(centers, name, place) for name in names]).T


def add_numbers(
    table: _core.Table, names: list[str], declared: _core.Declared, values: NDArray[Any]
) -> None:
    matrix = np.require(values, float_type(values.dtype), "A").reshape(len(values), len(names))
    table.add_numbers(names, declared, _core.Rows(matrix, False))


def to_table(frame: Any) -> _core.Table:
    """For a model to pick its columns from, fill their gaps and code their categories."""
    table = _core.Table("X", "data frame", len(frame))
    for name in names_of(frame):
        values = np.asarray(frame[name])
        if values.ndim == 1 and values.dtype.kind in NUMERIC_KINDS:
            add_numbers(table, [name], _core.Declared.number, values)
            continue
        cells = [b"" if value is None else str(value).encode() for value in values]
        offsets = np.cumsum([0, *map(len, cells)], dtype=np.int64)
        text = np.frombuffer(b"".join(cells), np.uint8)
        table.add_text(name, _core.Declared.nothing, offsets, text)
    return table

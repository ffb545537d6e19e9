"""Labels of any kind, as the numbers that the engine takes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from covey._errors import DataError, problem


def _is_missing(label: Any) -> bool:
    return label is None or (label == label) is not True


def to_codes(labels: Any, name: str, negative_is_none: bool = False) -> NDArray[np.int32]:
    """Equal labels get equal codes, and missing ones -1. As in scikit-learn, -1 is a label."""
    for to_host in ("cpu", "get") if hasattr(labels, "device") else ():
        labels = getattr(labels, to_host, lambda same=labels: same)()
    values = np.asarray(labels)
    if values.dtype.kind in "US" and not isinstance(labels, np.ndarray):
        values = np.asarray(labels, dtype=object)  # or a NaN among words would become one
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1:
        raise DataError(
            problem(name, f"its shape is {values.shape}", "give one label for each row")
        )
    if negative_is_none and values.dtype.kind in "if":
        values = np.where(values < 0, np.nan, values)
    if values.dtype.kind in "iub" and values.size > 0:
        least = int(values.min())
        if least >= 0 and int(values.max()) < 2**31:
            return np.ascontiguousarray(values, dtype=np.int32)
        if least < 0 and int(values.max()) - least < 2**31:
            return (values.astype(np.int64) - least).astype(np.int32)
    if values.dtype.kind in "OUS":
        rows = values.tolist()
        distinct = dict.fromkeys(rows)
        plain = (label.item() if isinstance(label, np.generic) else label for label in distinct)
        numbers = [-1 if _is_missing(label) else i for i, label in enumerate(plain)]
        known = dict(zip(distinct, numbers, strict=True))
        return np.fromiter(map(known.__getitem__, rows), np.int32, len(rows))
    codes = np.unique(values, return_inverse=True)[1].astype(np.int32)
    codes[values != values] = -1
    return codes

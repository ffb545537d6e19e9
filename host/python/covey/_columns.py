"""Columns of any type, from a table or an array, for the readers to code as categories."""

import numbers
from collections.abc import Container
from typing import Any

import numpy as np
from numpy.typing import NDArray

from covey import _core
from covey._arrays import check_shape, is_on_gpu
from covey._core import Declared
from covey._errors import DataError, problem
from covey._tables import add_numbers, labels_of, names_of

_EXACT_IN_FLOAT64 = 2**53


def _name_of(value: Any) -> str:
    """As a file would spell it. A missing value is empty."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    # NaN and NaT differ from themselves, and pandas' NA is not even unequal.
    is_itself = value == value
    if value is None or not (isinstance(is_itself, bool | np.bool_) and is_itself):
        return ""
    if isinstance(value, float | np.floating):
        number = float(value)
        return str(int(number)) if number.is_integer() and abs(number) < 1e16 else repr(number)
    return str(value)


def _factorized(column: Any) -> tuple[list[Any], NDArray[Any]]:
    """The distinct values, and each cell's place among them."""
    if hasattr(column, "factorize"):
        codes, distinct = column.factorize()
        return [None, *distinct.tolist()], codes + 1
    values = np.asarray(column)
    return _core.factorize(list(values) if values.dtype.kind in "mM" else values.tolist())


def _exact_numbers(column: Any) -> NDArray[Any] | None:
    """The column, if it is of a type whose values are told apart as float64."""
    dtype = getattr(column, "dtype", None)
    if not isinstance(dtype, np.dtype) or dtype.kind not in "biuf":
        return None
    values = np.asarray(column)
    if dtype.kind == "f":
        return np.asarray(values + 0)  # one zero, whatever its sign
    is_exact = (
        dtype.itemsize < 8 or -_EXACT_IN_FLOAT64 < values.min() <= values.max() < _EXACT_IN_FLOAT64
    )
    return values if is_exact else None


class Columns:
    def __init__(self, data: Any, place: str) -> None:
        if hasattr(data, "toarray"):
            raise TypeError(
                problem(place, "sparse input is not supported", f"give {place}.toarray()")
            )
        if is_on_gpu(data):
            raise DataError(problem(place, "categories are named on the host", "copy it there"))
        self.place = place
        self.names = names_of(data, place)
        self.dtype = np.dtype(object)
        self.is_array = labels_of(data) is None
        if not self.is_array:
            self.values = [data[label] for label in labels_of(data) or []]
            self.rows = len(data)
            check_shape((self.rows, len(self.values)), place)
            return
        if np.ma.is_masked(data):
            data = np.where(data.mask, None, data.data.astype(object))
        array = np.asarray(data, object if isinstance(data, list | tuple) else None)
        check_shape(array.shape, place)
        if array.ndim == 3:
            raise DataError(problem(place, "it has three axes", "give one matrix [rows, features]"))
        if array.dtype.kind == "c":
            raise DataError(
                problem(place, "Complex data not supported", "give real numbers or text")
            )
        self.values, self.rows, self.dtype = list(array.T), len(array), array.dtype

    def take_as_numbers(self, f: int, parse_text: bool = False) -> bool:
        """Converts the column, if it holds real numbers. In an array, those may be text."""
        column = self.values[f]
        if (
            str(getattr(column, "dtype", getattr(column, "type", "")))
            .lower()
            .startswith(("categor", "enum", "dictionary", "bool"))
        ):
            return False
        values = np.asarray(column)
        if values.dtype.kind in "iuf":
            self.values[f] = values
            return True
        present = next((value for value in values if _name_of(value)), None)
        is_number = isinstance(present, numbers.Number) and not isinstance(present, bool)
        if not is_number and not (isinstance(present, str) and (self.is_array or parse_text)):
            return False
        try:
            self.values[f] = values.astype(np.float64)
        except (TypeError, ValueError) as error:
            if not is_number:
                return False
            remedy = "correct the cell, or list the column in categorical"
            raise DataError(
                problem(self._place_of(f), f"it holds numbers, but {error}", remedy)
            ) from None
        return True

    def to_table(self, categorical: Container[int]) -> _core.Table:
        """For a fit. The other columns must have been taken as numbers."""
        for f, column in enumerate(self.values):
            for row in () if f in categorical else np.flatnonzero(~np.isfinite(column))[:1]:
                place = f"{self._place_of(f)}, row {row}"
                raise DataError(
                    problem(place, "it is NaN or infinite", "fill it in, or drop the row")
                )
        return self._table(categorical)

    def for_schema(self, schema: _core.Schema) -> _core.Table:
        """For the rows of a fit to be matched: by name, or failing that by position."""
        categorical = set(schema.categorical)
        numeric = [f not in categorical for f in range(len(schema.names))]
        by_name = dict(zip(schema.names, numeric, strict=True))
        if by_name.keys() & self.names:
            numeric = [by_name.get(name, False) for name in self.names]
        taken = [
            f
            for f, wanted in enumerate(numeric[: len(self.values)])
            if wanted and self.take_as_numbers(f, True)
        ]
        return self._table(set(range(len(self.values))).difference(taken))

    def own_values(
        self, centers: NDArray[Any], coded: NDArray[Any], categorical: set[int]
    ) -> NDArray[Any]:
        """The centres, with each index of a category as a value that was `coded` so."""
        dtype = self.dtype
        if len(categorical) < len(self.values):  # some are means
            dtype = (
                np.result_type(dtype, centers.dtype) if dtype.kind in "iuf" else np.dtype(object)
            )
        own = np.empty(centers.shape, dtype)
        numeric = sorted(set(range(len(self.values))) - categorical)
        own[:, numeric] = centers[:, numeric]
        for f in categorical:
            cells = self.values[f]
            for c, row in enumerate(_first_rows(coded[:, f], centers[:, f])):
                cell = cells.iloc[row] if hasattr(cells, "iloc") else cells[row]
                own[c, f] = cell.as_py() if hasattr(cell, "as_py") else cell
        return own

    def _place_of(self, f: int) -> str:
        return (
            f'{self.place}, column "{self.names[f]}"' if self.names else f"{self.place}, column {f}"
        )

    def _table(self, categorical: Container[int]) -> _core.Table:
        table = _core.Table(self.place, "data frame", self.rows)
        table.named = bool(self.names)
        for f, column in enumerate(self.values):
            name = self.names[f] if self.names else f"x{f + 1}"
            if f not in categorical:
                add_numbers(table, [name], Declared.number, column)
            elif (values := _exact_numbers(column)) is not None:
                add_numbers(
                    table,
                    [name],
                    Declared.boolean if values.dtype == bool else Declared.text,
                    values,
                )
            else:
                try:
                    distinct, codes = _factorized(column)
                except TypeError as error:
                    remedy = "the argument must be a string or a number"
                    raise TypeError(problem(self._place_of(f), str(error), remedy)) from None
                table.add_coded(
                    name, list(map(_name_of, distinct)), codes.astype(np.int32, copy=False)
                )
        return table


def _first_rows(column: NDArray[Any], wanted: NDArray[Any]) -> list[int]:
    """Modes are common, so most are found among the first rows."""
    found: dict[float, int] = {}
    for end in (256, len(column)):
        for value in set(wanted.tolist()) - found.keys():
            if (equal := column[:end] == value).any():
                found[value] = int(equal.argmax())
    return [found[value] for value in wanted.tolist()]

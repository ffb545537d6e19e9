"""Parquet files for the readers, which call `open_table`."""

from typing import Any

import numpy as np

from covey import _core
from covey._core import Declared
from covey._tables import add_numbers


class _Ragged(Exception):
    pass


class _Converter:
    def __init__(self, arrow: Any, source: Any) -> None:
        self.arrow = arrow
        self.types = arrow.types
        self.table = _core.Table("", "Parquet", source.num_rows)
        leaves = [getattr(kind, "value_type", kind) for kind in source.schema.types]
        self.is_narrow = arrow.float32() in leaves or arrow.float16() in leaves
        index = (source.schema.pandas_metadata or {}).get("index_columns", [])
        for name, column in zip(source.column_names, source.columns, strict=True):
            shown = "" if name.startswith("__index_level_") else name
            self.add(shown, column, Declared.row_names if name in index else None)

    def is_number(self, kind: Any) -> bool:
        tests = ("integer", "floating", "decimal", "boolean")
        return any(getattr(self.types, f"is_{test}")(kind) for test in tests)

    def is_list(self, kind: Any) -> bool:
        tests = ("list", "large_list", "fixed_size_list")
        return any(getattr(self.types, f"is_{test}")(kind) for test in tests)

    def add(self, name: str, column: Any, declared: Declared | None) -> None:
        kind = column.type
        if self.types.is_dictionary(kind):
            self.add(name, column.cast(kind.value_type), declared)
        elif self.is_list(kind) and self.is_number(kind.value_type):
            self.add_matrix(name, column)
        elif self.types.is_decimal(kind):
            self.add_text(name, column, declared or Declared.number)
        elif self.is_number(kind):
            self.add_scalars(name, column, declared)
        elif self.types.is_temporal(kind):
            self.add_text(name, column, declared or Declared.date)
        else:
            self.add_text(name, column, declared or Declared.text)

    def numbers(self, column: Any) -> Any:
        """With NaN for a missing value. Small whole numbers do not widen a table of float32."""
        if self.types.is_floating(column.type):
            return column.to_numpy()
        values = column.cast(self.arrow.float64(), safe=False).to_numpy()
        is_exact = self.is_narrow and np.array_equal(values.astype("f4"), values, equal_nan=True)
        return values.astype(np.float32) if is_exact else values

    def add_scalars(self, name: str, column: Any, declared: Declared | None) -> None:
        values = self.numbers(column)
        if self.types.is_integer(column.type) and (np.abs(values) >= 2**53).any():
            self.add_text(name, column, declared or Declared.number)  # ids keep every digit
        else:
            own = Declared.boolean if self.types.is_boolean(column.type) else Declared.number
            add_numbers(self.table, [name], declared or own, values)

    def add_matrix(self, name: str, column: Any) -> None:
        lengths = self.arrow.compute.list_value_length(column).fill_null(-1).to_numpy()
        present = lengths >= 0
        width = int(lengths[present.argmax()]) if present.any() else 0
        for row in np.flatnonzero(present & (lengths != width))[:1]:
            raise _Ragged(
                f'row {row} of the column "{name}" has {lengths[row]} values, but the first has '
                f"{width}"
            )
        if width == 0:
            self.table.add_note(f'left out, as empty: "{name}"')
            return
        values = self.numbers(self.arrow.compute.list_flatten(column)).reshape(-1, width)
        if not present.all():
            values, given = np.full((len(column), width), np.nan, values.dtype), values
            values[present] = given
        add_numbers(self.table, [f"{name}[{i}]" for i in range(width)], Declared.number, values)

    def add_text(self, name: str, column: Any, declared: Declared) -> None:
        try:
            cells = column.cast(self.arrow.large_string()).fill_null("").combine_chunks()
        except (self.arrow.ArrowInvalid, self.arrow.ArrowNotImplementedError):
            self.table.add_note(f'left out, as {column.type}: "{name}"')
            return
        _, offsets, text = cells.buffers()
        ends = np.frombuffer(offsets, np.int64)[cells.offset : cells.offset + len(cells) + 1]
        self.table.add_text(name, declared, ends, np.frombuffer(text or b"", np.uint8))


def open_table(content: memoryview) -> _core.Table | tuple[str, str]:
    """The table, or why there is none and what to do about it."""
    try:
        import pyarrow.compute
        import pyarrow.parquet
    except ImportError:
        return "reading Parquet needs pyarrow", "run: pip install pyarrow"
    try:
        source = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(content)).read()
        if source.num_rows == 0:
            return "there are no rows", "check that the file was written completely"
        return _Converter(pyarrow, source).table
    except _Ragged as ragged:
        return str(ragged), "give every list the same length, or save the table without the column"
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        return f"it cannot be read as Parquet: {error}", "check that the file is complete"

import enum
import os
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

# An option's name, the text that would follow its flag, and the parameter that gave it.
Flag: TypeAlias = tuple[str, str, str]
# The model, the estimator's attributes, and the warnings.
Outcome: TypeAlias = tuple[Model, dict[str, Any], list[str]]
_Weights: TypeAlias = NDArray[np.float64] | None

version: str

class Rows:
    is_batch: bool
    count: int
    n: int
    d: int
    def __init__(self, array: object, is_bfloat16: bool, /) -> None: ...

class Declared(enum.Enum):
    nothing = 0
    number = 1
    boolean = 2
    text = 3
    date = 4
    row_names = 5

class Table:
    named: bool
    def __init__(self, name: str, format: str, rows: int, /) -> None: ...
    def add_numbers(self, names: list[str], declared: Declared, values: Rows, /) -> None: ...
    def add_text(
        self, name: str, declared: Declared, offsets: NDArray[np.int64], text: NDArray[np.uint8], /
    ) -> None: ...
    def add_coded(self, name: str, texts: list[str], codes: NDArray[np.int32], /) -> None: ...
    def add_note(self, note: str, /) -> None: ...

class Schema:
    names: list[str]
    levels: list[list[str]]
    categorical: list[int]

class Setting:
    name: str
    help: str
    zero: str
    word: str
    type: str
    choices: list[str]
    default: object

class Compute:
    def __init__(self, flags: list[Flag], /) -> None: ...

class Fitter:
    def __init__(self, flags: list[Flag], /) -> None: ...
    def fit(
        self,
        rows: Rows,
        weights: _Weights,
        start: Rows | None,
        names: list[str],
        seed: int,
        verbose: bool,
        /,
    ) -> list[Outcome]: ...
    def fit_read(
        self,
        rows: Rows,
        weights: _Weights,
        start: Rows | None,
        schema: Schema,
        seed: int,
        verbose: bool,
        /,
    ) -> Outcome: ...
    def step(
        self,
        rows: Rows,
        weights: _Weights,
        start: Rows | None,
        earlier: Model | None,
        names: list[str],
        seed: int,
        /,
    ) -> Outcome: ...

class Scorer:
    def __init__(self, flags: list[Flag], /) -> None: ...
    def score(self, rows: Rows, weights: _Weights, centers: Rows, k: int, /) -> NDArray[Any]: ...

class Model:
    algorithm: str
    options: dict[str, Any]
    centers: NDArray[Any]
    medoids: list[int]
    schema: Schema
    named: bool
    features: list[str]
    dtype: str | None
    def encode(self) -> bytes: ...
    def takes_as_they_are(self, names: list[str], /) -> bool: ...
    def read(self, table: Table, /) -> tuple[NDArray[Any], list[str]]: ...
    def labels(self, rows: Rows, item: int, on: Compute, verbose: bool, /) -> NDArray[Any]: ...
    def costs(self, rows: Rows, item: int, on: Compute, verbose: bool, /) -> NDArray[Any]: ...
    def distances(self, rows: Rows, item: int, on: Compute, verbose: bool, /) -> NDArray[Any]: ...
    def memberships(self, rows: Rows, item: int, on: Compute, verbose: bool, /) -> NDArray[Any]: ...

def methods() -> dict[str, tuple[str, list[Setting]]]: ...
def check_weights(weights: NDArray[np.float64], /) -> None: ...
def read_categories(table: Table, on: Compute, /) -> tuple[NDArray[Any], Schema, list[str]]: ...
def sparse_rows(
    values: NDArray[Any], columns: NDArray[Any], starts: NDArray[Any], width: int, /
) -> Rows: ...
def text_column(model: Model, /) -> str | None: ...
def read_texts(model: Model, table: Table, on: Compute, /) -> tuple[Rows, list[str]]: ...
def read_centers(table: Table, schema: Schema, /) -> NDArray[Any]: ...
def factorize(cells: list[Any], /) -> tuple[list[Any], NDArray[np.int32]]: ...
def fit_detector(
    flags: list[Flag],
    table: Table,
    weights: NDArray[np.float64] | None,
    truth: NDArray[np.int8],
    verbose: bool,
    /,
) -> tuple[Model, list[str]]: ...
def alarms(
    model: Model, rows: Rows, compute: Compute, /
) -> tuple[NDArray[np.float64], NDArray[np.uint8], NDArray[np.int32]]: ...
def is_detector(model: Model, /) -> bool: ...
def threshold_of(model: Model, /) -> float | None: ...
def scores(
    flags: list[Flag],
    rows: Rows | None,
    labels: NDArray[np.int32],
    truth: NDArray[np.int32] | None,
    weights: _Weights,
    model: Model | None,
    /,
) -> dict[str, float | None]: ...
def silhouettes(
    flags: list[Flag], rows: Rows, labels: NDArray[np.int32], weights: _Weights, /
) -> NDArray[np.float64]: ...
def choose_k(
    flags: list[Flag], rows: Rows, weights: _Weights, verbose: bool, /
) -> tuple[str, NDArray[Any]]: ...
def model_path(path: str | os.PathLike[str], /) -> Path: ...
def load_model(file: Path, /) -> Model: ...
def run_file(
    file: str | os.PathLike[str], flags: list[Flag], dry_run: bool, verbose: bool, /
) -> bytes: ...
def run_json(config: str, flags: list[Flag], dry_run: bool, verbose: bool, /) -> bytes: ...
def run_program(words: list[bytes], /) -> int: ...

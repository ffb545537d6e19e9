"""The estimators for rows of categories."""

from __future__ import annotations

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from covey import _core
from covey._arrays import is_on_gpu, to_rows, to_weights
from covey._columns import Columns
from covey._errors import ConfigError, problem
from covey._estimators import _Memberships
from covey._options import seed_of
from covey._parameters import KModesParameters, KPrototypesParameters
from covey._sklearn import warn

Self = TypeVar("Self", bound="_Categorical")


class _Categorical(_Memberships):
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.string = True
        tags.input_tags.allow_nan = self._family == "KModes"
        tags.transformer_tags.preserves_dtype = []
        return tags

    @property
    def cost_(self) -> Any:
        """Another name for `objective_`."""
        self._fitted_models()
        return self.objective_

    def _fit_columns(
        self: Self, X: Any, columns: Columns, categorical: set[int], sample_weight: Any
    ) -> Self:
        matrix, schema, warnings = _core.read_categories(
            columns.to_table(categorical), self._compute()
        )
        rows = to_rows(matrix)
        seed = seed_of(self.random_state)
        init, start = self.init, None
        if callable(init):
            init = init(X, self.n_clusters, random_state=np.random.RandomState(seed % 2**32))
        if not isinstance(init, str):
            start = to_rows(_core.read_centers(Columns(init, "init").for_schema(schema), schema))
            init = "auto"
        fitter, _ = self._fitter_and_start(_seeding(init), [])
        model, learned, more = fitter.fit_read(
            rows, to_weights(sample_weight, rows), start, schema, seed, bool(self.verbose)
        )
        learned["_centers"] = columns.own_values(learned["_centers"], matrix, categorical)
        self._adopt([model], False, rows.d, columns.names, learned)
        warn(warnings + more, stacklevel=3)
        return self

    @classmethod
    def _stored_centers(cls, model: _core.Model) -> NDArray[Any]:
        """A model file holds the categories as text, with None for a missing value."""
        if not model.schema.categorical:
            return model.centers
        named = model.centers.astype(object)
        for f, levels in enumerate(model.schema.levels):
            if levels:
                named[:, f] = [levels[int(index)] or None for index in named[:, f]]
        return named

    def _init_for(self, X: Any) -> Any:
        return _seeding(self.init) if isinstance(self.init, str) else self.init

    def _rows_for_model(self, X: Any) -> _core.Rows:
        model = self._fitted_models()[0]
        if not model.schema.categorical:
            return super()._rows_for_model(X)
        columns = Columns(X, "X")
        if not (columns.names and model.named):
            self._require_width(len(columns.values))
        matrix, warnings = model.read(columns.for_schema(model.schema))
        warn(warnings, stacklevel=3)
        return to_rows(matrix)


def _seeding(init: str) -> str | None:
    return None if init == "auto" else init.lower()


class KModes(KModesParameters, _Categorical):
    """k-modes and its fuzzy kin. Every column holds categories, of any type.

    `cluster_centers_` holds the data's own values. A missing value is a category, and one that the
    fit did not see matches nothing. `predict_proba` gives the memberships.

    "nsga-fmc" also sets `front_`: for each member of the Pareto front, a dict of its "compactness",
    "separation", "k" and "labels", and whether it is the "chosen" one.
    """

    _family = "KModes"
    front_: list[dict[str, Any]]

    def fit(self, X: Any, y: object = None, sample_weight: Any = None) -> KModes:
        """Clusters the rows of a table or an array. y is ignored."""
        is_batch = getattr(X, "ndim", 2) == 3
        if is_batch or is_on_gpu(X):
            return super().fit(X, y, sample_weight)  # numbers, compared as they are
        columns = Columns(X, "X")
        return self._fit_columns(X, columns, set(range(len(columns.values))), sample_weight)


class KPrototypes(KPrototypesParameters, _Categorical):
    """k-prototypes, for numbers beside categories.

    `cluster_centers_` holds means and the data's own categories, in the columns' order. A fit also
    sets `gamma_`.
    """

    _family = "KPrototypes"
    gamma_: float

    def fit(self, X: Any, y: object = None, sample_weight: Any = None) -> KPrototypes:
        """Clusters the rows of a table or an array. y is ignored."""
        columns = Columns(X, "X")
        categorical = categories_of(columns, self.categorical)
        return self._fit_columns(X, columns, categorical, sample_weight)


def categories_of(columns: Columns, named: Any) -> set[int]:
    """The positions of the `named` columns and of all that hold no numbers."""
    listed = [] if named is None else [named] if np.ndim(named) == 0 else list(named)
    categorical = {_position(column, columns) for column in listed}
    others = set(range(len(columns.values))) - categorical
    categorical |= {f for f in others if not columns.take_as_numbers(f)}
    return categorical


def _position(column: Any, columns: Columns) -> int:
    width = len(columns.values)
    if isinstance(column, str) and column in columns.names:
        return columns.names.index(column)
    is_number = isinstance(column, int | np.integer) and not isinstance(column, bool)
    if is_number and -width <= column < width:
        return int(column) % width
    remedy = f"give the names of columns, or their positions from 0 to {width - 1}"
    raise ConfigError(problem("categorical", f"X has no column {column!r}", remedy))

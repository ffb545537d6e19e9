"""Anomaly detection."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from covey import _core
from covey._arrays import to_float64, to_rows
from covey._base import _make_compute, write_model
from covey._categories import categories_of
from covey._columns import Columns
from covey._errors import DataError, problem
from covey._options import flags_of, seed_of
from covey._sklearn import NotFittedError, _Standalone, warn

if TYPE_CHECKING:
    _Base = _Standalone
else:
    try:
        from sklearn.base import BaseEstimator, OutlierMixin
    except ImportError:
        _Base = _Standalone
    else:

        class _Base(OutlierMixin, BaseEstimator):
            pass


_NOT_OPTIONS = ("options", "categorical", "random_state", "verbose")


class Alarms(NamedTuple):
    """By row: a score that rises with strangeness, whether it is flagged, and its cluster."""

    scores: NDArray[np.float64]
    flags: NDArray[np.bool_]
    labels: NDArray[np.int32]


@dataclasses.dataclass(eq=False, repr=False)
class AnomalyDetector(_Base):
    """Clusters rows of numbers and categories, and flags new rows that lie far from most of them.

    The parameters are the options of `covey detect`, and None takes its default. `options` holds
    those of the algorithm, such as `{"population": 20}`. `categorical` lists columns, by name or
    by position from 0, that hold categories although they look like numbers.

    A fit sets `threshold_`, which is None under `radius_quantile`.
    """

    n_clusters: int = 50
    _: dataclasses.KW_ONLY
    algorithm: str = "kmeans"
    false_alarm_rate: float | None = None
    labeling: str | None = None
    normal_fraction: float | None = None
    radius_quantile: float | None = None
    scale: str | None = None
    categorical: Any = None
    options: Mapping[str, Any] | None = None
    random_state: Any = 0
    device: str = "auto"
    n_jobs: int | None = None
    memory_limit: int | str | None = None
    verbose: int = 0

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> AnomalyDetector:
        """y is true for an attack. Only `labeling="majority"` reads it."""
        columns = Columns(X, "X")
        categorical = categories_of(columns, self.categorical)
        given = {name: v for name, v in self.get_params().items() if name not in _NOT_OPTIONS}
        given |= {
            "random_state": seed_of(self.random_state),
            "categorical": [f + 1 for f in sorted(categorical)] or None,
            # No row may be left out, since results are matched by position.
            "missing": "error",
        }
        model, warnings = _core.fit_detector(
            flags_of([*(self.options or {}).items(), *given.items()]),
            columns.to_table(categorical),
            None if sample_weight is None else to_float64(sample_weight, "sample_weight"),
            _truth_of(y) if self.labeling == "majority" else np.empty(0, np.int8),
            bool(self.verbose),
        )
        warn(warnings, stacklevel=2)
        return self._adopt(model)

    def detect(self, X: Any) -> Alarms:
        """Scores and flags the rows. A table's columns are matched by name."""
        model = self._fitted_model()
        matrix, warnings = model.read(Columns(X, "X").for_schema(model.schema))
        warn(warnings, stacklevel=2)
        compute = _make_compute(self.device, self.n_jobs, self.memory_limit)
        scores, flags, labels = _core.alarms(model, to_rows(matrix), compute)
        return Alarms(scores, flags.view(np.bool_), labels)

    def predict(self, X: Any) -> NDArray[np.int_]:
        """-1 for a flagged row and 1 for any other, as scikit-learn's detectors give."""
        return np.where(self.detect(X).flags, -1, 1)

    def score_samples(self, X: Any) -> NDArray[np.float64]:
        """Minus the scores, since scikit-learn's fall with strangeness."""
        return -self.detect(X).scores

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a model file for `covey.load` or `covey predict`, whole or not at all."""
        write_model(self._fitted_model(), path)

    def _adopt(self, model: _core.Model) -> AnomalyDetector:
        self._model = model
        self.threshold_ = _core.threshold_of(model)
        return self

    def _fitted_model(self) -> _core.Model:
        if not hasattr(self, "_model"):
            raise NotFittedError(
                problem("AnomalyDetector", "it is not fitted yet", "call fit first")
            )
        return self._model


def _truth_of(y: Any) -> NDArray[np.int8]:
    truth = np.asarray(y)
    if truth.ndim != 1 or not np.isin(truth, (0, 1)).all():
        remedy = 'give one truth value for each row, such as classes != "normal"'
        raise DataError(problem("y", "it must be true for an attack and false otherwise", remedy))
    return truth.astype(np.int8)

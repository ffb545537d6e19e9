"""The estimators that work on pairs of rows."""

from typing import Any

import numpy as np

from covey._arrays import to_float64
from covey._errors import ConfigError, problem
from covey._estimators import _Inertia
from covey._parameters import GlobalKMeansParameters, KMedoidsParameters


class KMedoids(KMedoidsParameters, _Inertia):
    """Centres that are rows, and that minimise the sum of distances under any metric.

    With metric="precomputed", X is a square matrix whose entry [i, j] is what row i costs at
    medoid j, and `predict` takes new rows' distances to all the rows of the fit.
    """

    _family = "KMedoids"

    @property
    def medoid_indices_(self) -> Any:
        """The row of X that is each cluster's centre."""
        medoids = np.array([model.medoids for model in self._fitted_models()], np.intp)
        return medoids if self._is_batch else medoids[0]

    def _init_for(self, X: Any) -> Any:
        if np.ndim(self.init) != 1:
            return self.init
        numbers, rows = np.asarray(self.init), to_float64(X, "X")
        n = rows.shape[-2]
        if numbers.dtype.kind not in "iu" or ((numbers < 0) | (numbers >= n)).any():
            remedy = f"give row numbers from 0 to {n - 1}, or the rows themselves"
            raise ConfigError(problem("init", "these are not row numbers", remedy))
        return rows[..., numbers, :]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.pairwise = self.metric == "precomputed"
        return tags


class GlobalKMeans(GlobalKMeansParameters, _Inertia):
    """k-means that grows one centre at a time."""

    _family = "GlobalKMeans"
    init = None

    @property
    def objective_by_k_(self) -> Any:
        """The objective with 1, 2, ... n_clusters centres."""
        self._fitted_models()
        return self.history_

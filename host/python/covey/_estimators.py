"""The estimators, and reading one back from a model file."""

import os
from typing import Any

import numpy as np

import covey
from covey import _core
from covey._arrays import like, require_one_matrix, to_rows, to_weights
from covey._base import Estimator
from covey._errors import DataError, problem
from covey._options import FAMILIES, require_choice, seed_of
from covey._parameters import (
    FuzzyCMeansParameters,
    KMeansParameters,
    MiniBatchKMeansParameters,
    PopulationClusteringParameters,
)
from covey._tables import names_of


class _Inertia(Estimator):
    @property
    def inertia_(self) -> Any:
        """scikit-learn's name for `objective_`."""
        self._fitted_models()
        return self.objective_


class KMeans(KMeansParameters, _Inertia):
    """Exact, reproducible k-means, in place of sklearn.cluster.KMeans."""

    _family = "KMeans"

    @classmethod
    def _method(cls, algorithm: object) -> object:
        require_choice("algorithm", algorithm, ["lloyd", "elkan"])
        return "kmeans"


class MiniBatchKMeans(MiniBatchKMeansParameters, _Inertia):
    """k-means on small random batches. A fit still labels and scores every row."""

    _family = "MiniBatchKMeans"

    def partial_fit(self, X: Any, y: object = None, sample_weight: Any = None) -> "MiniBatchKMeans":
        """Takes X as one mini-batch. The first call also finds the seeds and the scaling."""
        seed = seed_of(self.random_state)
        if "_models" in vars(self):
            earlier, init, rows = self._models[0], "auto", self._rows_for_model(X)
            names = list(getattr(self, "feature_names_in_", []))
        else:
            earlier, init, rows, names = None, self.init, to_rows(X), names_of(X)
        require_one_matrix(rows)
        if callable(init):
            init = self._call_init(X, np.random.RandomState(seed % 2**32))
        fitter, start = self._fitter_and_start(init, names)
        outcome = fitter.step(rows, to_weights(sample_weight, rows), start, earlier, names, seed)
        self._learn(X, rows, names, [outcome])
        return self


class _Memberships(Estimator):
    fuzziness_: Any
    partition_coefficient_: Any

    def predict_proba(self, X: Any) -> Any:
        """Each row's membership of each cluster. Unless the fit is fuzzy, it is 0 or 1."""
        return like(X, self._ask(_core.Model.memberships, self._rows_for_model(X)))


class FuzzyCMeans(FuzzyCMeansParameters, _Memberships):
    """Fuzzy c-means and its variants. `predict_proba` gives the memberships.

    A fit also sets `fuzziness_`, the exponent used, and `partition_coefficient_`.
    """

    _family = "FuzzyCMeans"


class PopulationClustering(PopulationClusteringParameters, _Memberships):
    """A search whose individuals are sets of centres.

    A fit also sets `objective_before_polish_`, the best fitness that the search found itself.
    """

    _family = "PopulationClustering"
    objective_before_polish_: Any


def load(path: str | os.PathLike[str]) -> Any:
    """Reads a model file, or the one in a run's folder, as an estimator that can predict.

    The file holds no labels and no objective; a pickle does.
    """
    file = _core.model_path(path)
    file.open("rb").close()  # for the usual OSError
    model = _core.load_model(file)
    centers, options = model.centers, model.options
    if _core.is_detector(model):
        return covey.AnomalyDetector(len(centers), algorithm=model.algorithm)._adopt(model)
    family = next((name for name in FAMILIES if model.algorithm in FAMILIES[name]), None)
    if family is None:
        cause = f'its method, "{model.algorithm}", is unknown'
        raise DataError(problem(str(file), cause, "upgrade covey"))
    kind = getattr(covey, family)
    learned = {"_centers": kind._stored_centers(model)}
    if len(FAMILIES[family]) > 1:
        options["algorithm"] = model.algorithm
    if "gamma" in options:
        learned["gamma_"] = options["gamma"]
    if "fuzziness" in options:
        learned["fuzziness_"] = options["fuzziness"]
        if kind is PopulationClustering:
            options["fitness"] = "fcm"
    estimator = kind(len(centers), **options)
    names = model.features if model.named else []
    estimator._adopt([model], False, centers.shape[1], names, learned)
    return estimator

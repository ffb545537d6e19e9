"""The estimators, and reading one back from a model file."""

import os
from typing import Any

from covey import _core
from covey._arrays import like
from covey._base import Estimator
from covey._errors import DataError, problem
from covey._options import FAMILIES, require_choice
from covey._parameters import (
    FuzzyCMeansParameters,
    KMeansParameters,
    PopulationClusteringParameters,
)


class KMeans(KMeansParameters, Estimator):
    """Exact, reproducible k-means, in place of sklearn.cluster.KMeans."""

    _family = "KMeans"

    @classmethod
    def _method(cls, algorithm: object) -> object:
        require_choice("algorithm", algorithm, ["lloyd", "elkan"])
        return "kmeans"

    @property
    def inertia_(self) -> Any:
        """scikit-learn's name for `objective_`."""
        self._fitted_models()
        return self.objective_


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


def load(path: str | os.PathLike[str]) -> KMeans | FuzzyCMeans | PopulationClustering:
    """Reads a model file, or the one in a run's folder, as an estimator that can predict.

    The file holds no labels and no objective; a pickle does.
    """
    file = _core.model_path(path)
    file.open("rb").close()  # for the usual OSError
    model = _core.load_model(file)
    centers, options = model.centers, model.options
    for kind in (KMeans, FuzzyCMeans, PopulationClustering):
        if model.algorithm in FAMILIES[kind._family]:
            break
    else:
        cause = f'its method, "{model.algorithm}", is unknown'
        raise DataError(problem(str(file), cause, "upgrade covey"))
    learned = {"_centers": centers}
    if kind is not KMeans:
        options["algorithm"] = model.algorithm
    if "fuzziness" in options:
        learned["fuzziness_"] = options["fuzziness"]
        if kind is PopulationClustering:
            options["fitness"] = "fcm"
    estimator = kind(len(centers), **options)
    names = model.features if model.named else []
    estimator._adopt([model], False, centers.shape[1], names, learned)
    return estimator

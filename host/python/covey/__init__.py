"""Exact, reproducible clustering on GPUs and CPUs, with scikit-learn's interface."""

import importlib
from typing import TYPE_CHECKING

from covey._core import version as __version__
from covey._errors import ConfigError, DataError, OutOfMemoryError, ResourceError

if TYPE_CHECKING:
    from covey import metrics
    from covey._categories import KModes, KPrototypes
    from covey._choice import KChoice, choose_k
    from covey._detection import AnomalyDetector
    from covey._estimators import FuzzyCMeans, KMeans, MiniBatchKMeans, PopulationClustering, load
    from covey._functions import fitness, run
    from covey._medoids import GlobalKMeans, KMedoids
    from covey._sklearn import ClusteringWarning, NotFittedError
    from covey._variants import BalancedKMeans, EnsembleClustering, RivalLearning, RoughKMeans

__all__ = [
    "AnomalyDetector",
    "BalancedKMeans",
    "ClusteringWarning",
    "ConfigError",
    "DataError",
    "EnsembleClustering",
    "FuzzyCMeans",
    "GlobalKMeans",
    "KChoice",
    "KMeans",
    "KMedoids",
    "KModes",
    "KPrototypes",
    "MiniBatchKMeans",
    "NotFittedError",
    "OutOfMemoryError",
    "PopulationClustering",
    "ResourceError",
    "RivalLearning",
    "RoughKMeans",
    "__version__",
    "choose_k",
    "fitness",
    "load",
    "metrics",
    "run",
]

_MODULES = (
    "_sklearn",
    "_functions",
    "_estimators",
    "_medoids",
    "_categories",
    "_detection",
    "_variants",
    "_choice",
)

if not TYPE_CHECKING:
    # On first use, so that the command waits for neither NumPy nor scikit-learn.
    def __getattr__(name: str) -> object:
        if name == "metrics":
            return importlib.import_module("covey.metrics")
        for module in _MODULES if name in __all__ else ():
            found = vars(importlib.import_module(f"covey.{module}"))
            if name in found:
                return globals().setdefault(name, found[name])
        raise AttributeError(f"module 'covey' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__

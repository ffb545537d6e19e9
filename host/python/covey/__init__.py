"""Exact, reproducible clustering on GPUs and CPUs, with scikit-learn's interface."""

import importlib
from typing import TYPE_CHECKING

from covey._core import version as __version__
from covey._errors import ConfigError, DataError, OutOfMemoryError, ResourceError

if TYPE_CHECKING:
    from covey._categories import KModes, KPrototypes
    from covey._estimators import FuzzyCMeans, KMeans, MiniBatchKMeans, PopulationClustering, load
    from covey._functions import fitness, run
    from covey._medoids import GlobalKMeans, KMedoids
    from covey._sklearn import ClusteringWarning, NotFittedError

__all__ = [
    "ClusteringWarning",
    "ConfigError",
    "DataError",
    "FuzzyCMeans",
    "GlobalKMeans",
    "KMeans",
    "KMedoids",
    "KModes",
    "KPrototypes",
    "MiniBatchKMeans",
    "NotFittedError",
    "OutOfMemoryError",
    "PopulationClustering",
    "ResourceError",
    "__version__",
    "fitness",
    "load",
    "run",
]

if not TYPE_CHECKING:
    # On first use, so that the command waits for neither NumPy nor scikit-learn.
    def __getattr__(name: str) -> object:
        for module in (
            ("_sklearn", "_functions", "_estimators", "_medoids", "_categories")
            if name in __all__
            else ()
        ):
            found = vars(importlib.import_module(f"covey.{module}"))
            if name in found:
                return globals().setdefault(name, found[name])
        raise AttributeError(f"module 'covey' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__

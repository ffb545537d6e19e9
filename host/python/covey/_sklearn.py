"""scikit-learn's base classes where it is installed, and otherwise the little that is needed."""

import inspect
import warnings
from typing import TYPE_CHECKING, Any, TypeVar

from covey._errors import ConfigError, in_python_terms, problem

Self = TypeVar("Self", bound="_Standalone")

_TAKE_SPARSE_ROWS = ("KMeans", "MiniBatchKMeans", "FuzzyCMeans", "PopulationClustering")


class _Standalone:
    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self: Self, **params: Any) -> Self:
        known = self.get_params()
        for name in params.keys() - known.keys():
            raise ConfigError(problem(name, "there is no such parameter", f"use {list(known)}"))
        vars(self).update(params)
        return self


class _NotFitted(ValueError, AttributeError):
    """The estimator has not been fitted."""


if TYPE_CHECKING:
    Base = _Standalone
    NotFittedError = _NotFitted
    _Warning = UserWarning
else:
    try:
        from sklearn import base
        from sklearn.exceptions import ConvergenceWarning as _Warning
        from sklearn.exceptions import NotFittedError
    except ImportError:
        Base, NotFittedError, _Warning = _Standalone, _NotFitted, UserWarning
    else:

        class Base(
            base.ClassNamePrefixFeaturesOutMixin,
            base.TransformerMixin,
            base.ClusterMixin,
            base.BaseEstimator,
        ):
            def __sklearn_tags__(self):
                tags = super().__sklearn_tags__()
                tags.transformer_tags.preserves_dtype = ["float64", "float32"]
                tags.input_tags.sparse = getattr(self, "_family", "") in _TAKE_SPARSE_ROWS
                return tags


class ClusteringWarning(_Warning):
    """A result that may not be what was meant. With scikit-learn, it is a ConvergenceWarning."""


def warn(messages: list[str], stacklevel: int) -> None:
    for message in messages:
        warnings.warn(in_python_terms(message), ClusteringWarning, stacklevel=stacklevel + 1)

"""What all estimators do, whatever their method."""

from __future__ import annotations

import dataclasses
import functools
import inspect
import operator
import os
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray

from covey import _core, _tables
from covey._arrays import Weights, like, to_float64, to_rows, to_weights
from covey._errors import DataError, problem
from covey._options import FAMILIES, flags_of, require_choice, seed_of
from covey._sklearn import Base, NotFittedError, warn
from covey._sparse import texts_table

Self = TypeVar("Self", bound="Estimator")
Query = Callable[[_core.Model, _core.Rows, int, _core.Compute, bool], NDArray[Any]]

# Parameters that the options of a _core.Fitter do not hold as they are.
_NOT_OPTIONS = ("init", "random_state", "verbose", "copy_x", "members", "categorical")
_SET_BY_SOME_FITS = (
    "feature_names_in_",
    "fuzziness_",
    "partition_coefficient_",
    "objective_before_polish_",
    "front_",
)


def _make_fitter(kind: type[Estimator], seeding: str | None, *values: object) -> _core.Fitter:
    options = dict(zip(kind._option_names, values, strict=True), init=seeding)
    options["algorithm"] = kind._method(options.get("algorithm", FAMILIES[kind._family][0]))
    return _core.Fitter(flags_of(options.items()))


def _make_compute(device: str, n_jobs: int | None, memory_limit: object) -> _core.Compute:
    options = {"device": device, "n_jobs": n_jobs, "memory_limit": memory_limit}
    return _core.Compute(flags_of(options.items()))


# Checking the options takes about as long as a small fit.
_known_fitter: Callable[..., _core.Fitter] = functools.lru_cache(typed=True)(_make_fitter)
_known_compute = functools.lru_cache(typed=True)(_make_compute)


class Estimator(Base):
    """Attributes
    ----------
    cluster_centers_ : array of shape (n_clusters, n_features)
        In the data's own units. It is read-only.
    labels_ : int32 array of shape (n_samples,)
    objective_ : float
    history_ : array
        The objective by iteration, from the seeds on.
    n_iter_, n_evaluations_, converged_, device_, seconds_
        The winning restart's iterations, the passes over the rows in all, whether the fit
        converged, where it ran, and for how long.
    n_features_in_, feature_names_in_
        The names are set only by a table.

    After the fit of a batch, each of these but the last two has a first axis for the batch.
    """

    _family: ClassVar[str]
    _option_names: ClassVar[tuple[str, ...]]
    _option_values: ClassVar[Callable[[Any], tuple[Any, ...]]]

    init: Any
    n_clusters: Any
    n_init: Any
    random_state: Any
    device: str
    n_jobs: int | None
    memory_limit: int | str | None
    verbose: int

    labels_: Any
    objective_: Any
    history_: Any
    n_iter_: Any
    n_evaluations_: Any
    converged_: Any
    device_: Any
    seconds_: Any
    n_features_in_: int
    feature_names_in_: NDArray[np.object_]
    _centers: Any
    _models: list[_core.Model]
    _is_batch: bool

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        if "_family" not in vars(cls):
            return
        parameters: Any = cls.__bases__[0]
        names = [field.name for field in dataclasses.fields(parameters)]
        cls._option_names = tuple(name for name in names if name not in _NOT_OPTIONS)
        cls._option_values = operator.attrgetter(*cls._option_names)
        parts = (cls.__doc__, parameters.__doc__, Estimator.__doc__)
        cls.__doc__ = "\n\n".join(inspect.cleandoc(part or "") for part in parts)
        cls.__module__ = "covey"

    @classmethod
    def _method(cls, algorithm: object) -> object:
        require_choice("algorithm", algorithm, FAMILIES[cls._family])
        return algorithm

    @classmethod
    def _stored_centers(cls, model: _core.Model) -> NDArray[Any]:
        return model.centers

    @property
    def cluster_centers_(self) -> Any:
        self._fitted_models()
        if isinstance(self._centers, np.ndarray):
            self._centers.flags.writeable = False  # a pickle forgets this
        return self._centers

    @cluster_centers_.setter
    def cluster_centers_(self, centers: object) -> None:
        remedy = "fit with init=centers and max_iter=0, which keeps them as they are"
        raise AttributeError(problem("cluster_centers_", "predict would not use these", remedy))

    @property
    def _n_features_out(self) -> int:
        return int(self.cluster_centers_.shape[-2])

    def fit(self: Self, X: Any, y: object = None, sample_weight: Any = None) -> Self:
        """Clusters the rows of X, or of each matrix in a batch `[batch, n, d]`. y is ignored."""
        names = _tables.names_of(X)
        rows = to_rows(X)
        weights = None if sample_weight is None else to_weights(sample_weight, rows)
        seed = seed_of(self.random_state)
        if callable(self.init):
            outcomes = self._fit_from_function(X, rows, weights, names, seed)
        else:
            fitter, start = self._fitter_and_start(self._init_for(X), names)
            outcomes = fitter.fit(rows, weights, start, names, seed, bool(self.verbose))
        self._learn(X, rows, names, outcomes)
        return self

    def predict(self, X: Any) -> Any:
        """Each row's cluster. On the rows of the fit, it gives `labels_`."""
        return like(X, self._ask(_core.Model.labels, self._rows_for_model(X)))

    def transform(self, X: Any) -> Any:
        """The distance from each row to each centre: not squared, and in scaled units."""
        return like(X, self._ask(_core.Model.distances, self._rows_for_model(X)))

    def score(self, X: Any, y: object = None, sample_weight: Any = None) -> Any:
        """Minus the weighted sum of the rows' squared (or cosine) distances to their centres."""
        rows = self._rows_for_model(X)
        costs = self._ask(_core.Model.costs, rows)
        if (weights := to_weights(sample_weight, rows)) is not None:
            _core.check_weights(weights)
            costs *= weights.reshape(costs.shape)
        return -costs.sum(axis=1) if rows.is_batch else -float(costs.sum())

    def fit_predict(self, X: Any, y: object = None, sample_weight: Any = None) -> Any:
        """Fits, and returns `labels_`."""
        return self.fit(X, sample_weight=sample_weight).labels_

    def fit_transform(self, X: Any, y: object = None, sample_weight: Any = None) -> Any:
        """Fits, and returns `transform(X)`."""
        return self.fit(X, sample_weight=sample_weight).transform(X)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a model file for `covey.load` or `covey predict`, whole or not at all."""
        models = self._fitted_models()
        if self._is_batch:
            raise ValueError(problem("save", "a model file holds one fit", "pickle a batch"))
        write_model(models[0], path)

    def _init_for(self, X: Any) -> Any:
        return self.init

    def _fitter_and_start(
        self, init: object, names: list[str]
    ) -> tuple[_core.Fitter, _core.Rows | None]:
        kind = type(self)
        seeding, start = None, None
        if isinstance(init, str):
            seeding = init
        elif init is not None:
            start = to_rows(to_float64(_tables.matched(init, names, "init"), "init"), "init")
        try:
            fitter = _known_fitter(kind, seeding, *kind._option_values(self))
        except TypeError:  # a value that cannot be hashed, and that the engine will refuse
            fitter = _make_fitter(kind, seeding, *kind._option_values(self))
        return fitter, start

    def _call_init(self, X: Any, generator: np.random.RandomState) -> Any:
        data = X if _tables.labels_of(X) is None else _tables.to_matrix(X, "X")
        return self.init(data, self.n_clusters, random_state=generator)

    def _fit_from_function(
        self, X: Any, rows: _core.Rows, weights: Weights, names: list[str], seed: int
    ) -> list[_core.Outcome]:
        """Each restart calls `init`, as in scikit-learn, which makes ten by default."""
        generator = np.random.RandomState(seed % 2**32)
        restarts = self.n_init if isinstance(self.n_init, int | np.integer) else 10
        best: list[_core.Outcome] = []
        for _ in range(max(int(restarts), 1)):
            fitter, start = self._fitter_and_start(self._call_init(X, generator), names)
            outcomes = fitter.fit(rows, weights, start, names, seed, bool(self.verbose))
            pairs = zip(best or outcomes, outcomes, strict=True)
            best = [min(pair, key=lambda outcome: outcome[1]["objective_"]) for pair in pairs]
        return best

    def _learn(
        self, X: Any, rows: _core.Rows, names: list[str], outcomes: list[_core.Outcome]
    ) -> None:
        model, learned, warnings = outcomes[0]
        models = [model]
        if rows.is_batch:
            models = [outcome[0] for outcome in outcomes]
            learned = _stacked([outcome[1] for outcome in outcomes])
            warnings = [f"X[{i}]: {text}" for i, one in enumerate(outcomes) for text in one[2]]
        if type(X) is not np.ndarray:
            learned |= {name: like(X, learned[name]) for name in ("_centers", "labels_")}
        self._adopt(models, rows.is_batch, rows.d, names, learned)
        if warnings:
            warn(warnings, stacklevel=3)

    def _adopt(
        self,
        models: list[_core.Model],
        is_batch: bool,
        width: int,
        names: list[str],
        learned: dict[str, Any],
    ) -> None:
        state = vars(self)
        if "_models" in state:
            for name in _SET_BY_SOME_FITS:
                state.pop(name, None)
        state.update(learned, _models=models, _is_batch=is_batch, n_features_in_=width)
        if names:
            self.feature_names_in_ = np.array(names, dtype=object)

    def _fitted_models(self) -> list[_core.Model]:
        try:
            return self._models
        except AttributeError:
            message = problem(type(self).__name__, "it is not fitted yet", "call fit first")
            raise NotFittedError(message) from None

    def _rows_for_model(self, X: Any) -> _core.Rows:
        models = self._fitted_models()
        model = models[0]
        if (column := _core.text_column(model)) and (texts := texts_table(X, column)):
            rows, warnings = _core.read_texts(model, texts, self._compute())
            warn(warnings, stacklevel=3)
            return rows
        names = [] if column else _tables.names_of(X)
        if names and model.named and len(X) > 0 and not model.takes_as_they_are(names):
            X, warnings = model.read(_tables.to_table(X))
            warn(warnings, stacklevel=3)
        rows = to_rows(X, "X", model.dtype)
        self._require_width(rows.d)
        if self._is_batch and (not rows.is_batch or rows.count != len(models)):
            cause = f"the fit was of a batch of {len(models)} matrices"
            raise DataError(problem("X", cause, f"give an array [{len(models)}, rows, features]"))
        return rows

    def _require_width(self, width: int) -> None:
        if width != self.n_features_in_:
            raise DataError(
                f"X has {width} features, but {type(self).__name__} is expecting "
                f"{self.n_features_in_} features as input\n"
                "  to fix: give the columns of the fit, in the same order"
            )

    def _compute(self) -> _core.Compute:
        return _known_compute(self.device, self.n_jobs, self.memory_limit)

    def _ask(self, query: Query, rows: _core.Rows) -> NDArray[Any]:
        compute, models, verbose = self._compute(), self._models, bool(self.verbose)
        if not rows.is_batch:
            return query(models[0], rows, 0, compute, verbose)
        items = range(rows.count)
        return np.stack([query(models[i % len(models)], rows, i, compute, verbose) for i in items])


def write_model(model: _core.Model, path: str | os.PathLike[str]) -> None:
    partial = Path(path).with_name(f".covey-{uuid.uuid4().hex}")
    try:
        partial.write_bytes(model.encode())
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        partial.unlink(missing_ok=True)


def _stacked(fits: list[dict[str, Any]]) -> dict[str, Any]:
    learned: dict[str, Any] = {name: [fit[name] for fit in fits] for name in fits[0]}
    ragged = ("history_", "front_")
    learned |= {name: np.array(values) for name, values in learned.items() if name not in ragged}
    return learned

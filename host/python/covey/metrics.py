"""Scores of a clustering. Each has the name that the command line uses, and scikit-learn's too.

Labels may be numbers or text, and a row whose label is None or NaN is left out. The scores that
need X also take a fitted estimator in place of labels, and then use its predictions, metric,
scaling and memberships. Their keywords are those of `score`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from covey import _core
from covey._arrays import like, require_one_matrix, to_rows, to_weights
from covey._base import Estimator
from covey._errors import DataError, problem
from covey._labels import to_codes
from covey._options import flags_of, seed_of

_METRICS = {"l2": "euclidean", "l1": "manhattan", "cityblock": "manhattan"}


def _flags(metric: str, **options: object) -> list[_core.Flag]:
    return flags_of({"metric": _METRICS.get(metric, metric), **options}.items())


def score(
    X: Any,
    labels: Any,
    scores: str | Sequence[str] | None = None,
    *,
    truth: Any = None,
    metric: str = "euclidean",
    sample_weight: Any = None,
    sample_size: int | None = None,
    random_state: Any = None,
    fuzziness: float = 2,
    scale: str = "none",
    device: str = "auto",
    n_jobs: int | None = None,
    memory_limit: int | str | None = None,
) -> dict[str, float | None]:
    """Several scores at once, by name; an undefined one is None.

    By default they are the silhouette, calinski_harabasz and davies_bouldin, and those against the
    `truth` if it is given. `metric` is the silhouette's, and `sample_size` makes that a sample's.
    """
    model = None
    if isinstance(labels, Estimator):
        model, rows = labels._fitted_models()[0], labels._rows_for_model(X)
        labels = labels.predict(X)
    else:
        rows = to_rows(X)
    require_one_matrix(rows)
    flags = _flags(
        metric,
        scores=scores if scores is None or isinstance(scores, str) else list(scores),
        score_sample=sample_size,
        random_state=None if sample_size is None else seed_of(random_state),
        fuzziness=fuzziness,
        scale=scale,
        device=device,
        n_jobs=n_jobs,
        memory_limit=memory_limit,
    )
    classes = None if truth is None else to_codes(truth, "truth")
    weights = to_weights(sample_weight, rows)
    return _core.scores(flags, rows, to_codes(labels, "labels"), classes, weights, model)


def _defined(name: str, value: float | None, when: str) -> float:
    if value is None:
        raise DataError(problem(name, f"it is undefined {when}", "score another clustering"))
    return value


def _against(name: str, truth: Any, labels: Any, sample_weight: Any) -> float:
    weights = None if sample_weight is None else np.ascontiguousarray(sample_weight, np.float64)
    codes, classes = to_codes(labels, "labels_pred"), to_codes(truth, "labels_true")
    found = _core.scores(flags_of([("scores", name)]), None, codes, classes, weights, None)
    return _defined(name, found[name], "with no labelled rows, or for ami with fractional weights")


def _from_rows(name: str, X: Any, labels: Any, options: dict[str, Any]) -> float:
    when = "for one cluster, for one row in each, for centres that coincide, or under this metric"
    return _defined(name, score(X, labels, name, **options)[name], when)


def ari(labels_true: Any, labels_pred: Any, *, sample_weight: Any = None) -> float:
    """The adjusted Rand index: 1 for equal partitions, about 0 for unrelated ones."""
    return _against("ari", labels_true, labels_pred, sample_weight)


def nmi(labels_true: Any, labels_pred: Any, *, sample_weight: Any = None) -> float:
    """Mutual information over the arithmetic mean of the two entropies."""
    return _against("nmi", labels_true, labels_pred, sample_weight)


def ami(labels_true: Any, labels_pred: Any, *, sample_weight: Any = None) -> float:
    """The same, adjusted for chance."""
    return _against("ami", labels_true, labels_pred, sample_weight)


def purity(labels_true: Any, labels_pred: Any, *, sample_weight: Any = None) -> float:
    """The share of the rows that are of their cluster's commonest class."""
    return _against("purity", labels_true, labels_pred, sample_weight)


def accuracy(labels_true: Any, labels_pred: Any, *, sample_weight: Any = None) -> float:
    """The share that is right under the best one-to-one matching of clusters to classes."""
    return _against("accuracy", labels_true, labels_pred, sample_weight)


def f_measure(labels_true: Any, labels_pred: Any, *, sample_weight: Any = None) -> float:
    """Each class's best F1 against any cluster, weighted by the class's size."""
    return _against("f_measure", labels_true, labels_pred, sample_weight)


def silhouette(X: Any, labels: Any, **options: Any) -> float:
    """The mean silhouette, from -1 to 1; higher is better."""
    return _from_rows("silhouette", X, labels, options)


def calinski_harabasz(X: Any, labels: Any, **options: Any) -> float:
    """Variance between the clusters over variance within them; higher is better."""
    return _from_rows("calinski_harabasz", X, labels, options)


def davies_bouldin(X: Any, labels: Any, **options: Any) -> float:
    """Each cluster's likeness to the one most like it; lower is better."""
    return _from_rows("davies_bouldin", X, labels, options)


def ray_turi(X: Any, labels: Any, **options: Any) -> float:
    """The mean squared distance to the centre over the least between centres; lower is better."""
    return _from_rows("ray_turi", X, labels, options)


def mixed_f(X: Any, labels: Any, **options: Any) -> float:
    """The harmonic mean of each feature's calinski_harabasz; higher is better."""
    return _from_rows("mixed_f", X, labels, options)


def xie_beni(X: Any, labels: Any, **options: Any) -> float:
    """ray_turi with squared memberships as weights; lower is better."""
    return _from_rows("xie_beni", X, labels, options)


def partition_entropy(X: Any, labels: Any, **options: Any) -> float:
    """The mean entropy of the rows' memberships; lower is crisper."""
    return _from_rows("partition_entropy", X, labels, options)


def silhouette_samples(
    X: Any, labels: Any, *, metric: str = "euclidean", sample_weight: Any = None, **options: Any
) -> Any:
    """Each row's silhouette, or NaN for a row with no label."""
    rows = to_rows(X)
    require_one_matrix(rows)
    weights = to_weights(sample_weight, rows)
    values = _core.silhouettes(_flags(metric, **options), rows, to_codes(labels, "labels"), weights)
    _defined("silhouette", None if np.isnan(values).all() else 0, "for one cluster")
    return like(X, values)


adjusted_rand_score = ari
normalized_mutual_info_score = nmi
adjusted_mutual_info_score = ami
silhouette_score = silhouette
calinski_harabasz_score = calinski_harabasz
davies_bouldin_score = davies_bouldin

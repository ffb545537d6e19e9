"""Each peer's whole k-means fit, with its labels, as a call that returns its centres."""

from collections.abc import Callable
from functools import partial
from typing import Any

import faiss
import mlpack
import sklearn.cluster
import sklearnex.cluster
import superkmeans
from cpu_data import Rows
from cpu_race import Work


def like_scikit_learn(
    kind: Callable[..., Any],
    x: Rows,
    start: Rows,
    iterations: int,
    weights: Rows | None,
    **more: str,
) -> Any:
    estimator = kind(len(start), init=start, n_init=1, max_iter=iterations, tol=0, **more)
    return estimator.fit(x, sample_weight=weights).cluster_centers_


def with_faiss(x: Rows, start: Rows, iterations: int, weights: Rows | None) -> Any:
    every_row = {"min_points_per_centroid": 1, "max_points_per_centroid": len(x)}
    fit = faiss.Kmeans(x.shape[1], len(start), niter=iterations, **every_row)
    fit.train(x, weights=weights, init_centroids=start)
    fit.index.search(x, 1)
    return fit.centroids


def with_superkmeans(x: Rows, k: int, iterations: int) -> Any:
    """It takes no starting centres, and prunes inexactly."""
    fit = superkmeans.SuperKMeans(
        k,
        x.shape[1],
        hierarchical=False,
        iters=iterations,
        sampling_fraction=1.0,
        max_points_per_cluster=len(x),
        early_termination=False,
    )
    centers = fit.train(x)
    fit.assign_training_points(x, centers)
    return centers


def with_mlpack(algorithm: str, x: Rows, start: Rows, iterations: int) -> Any:
    return mlpack.kmeans(
        clusters=len(start),
        input_=x,
        algorithm=algorithm,
        initial_centroids=start.copy(),
        max_iterations=iterations,
        labels_only=True,
    )["centroid"]


def peers(x: Rows, start: Rows, iterations: int, weights: Rows | None) -> dict[str, Work]:
    """Those that take this kind of input."""
    job = (x, start, iterations, weights)
    found: dict[str, Work] = {
        "scikit-learn": partial(like_scikit_learn, sklearn.cluster.KMeans, *job)
    }
    if len(x) * len(start) <= 4e7:  # it keeps a bound for each row and centre
        found["scikit-learn elkan"] = partial(
            like_scikit_learn, sklearn.cluster.KMeans, *job, algorithm="elkan"
        )
    if weights is None:
        found["intelex"] = partial(like_scikit_learn, sklearnex.cluster.KMeans, *job)
    if x.dtype == "float32":
        found["FAISS"] = partial(with_faiss, *job)
    if x.dtype == "float32" and weights is None:
        found["superkmeans"] = partial(with_superkmeans, x, len(start), iterations)
    if x.shape[1] <= 3 and weights is None:
        wide = (x.astype("float64"), start.astype("float64"), iterations)
        for algorithm in ("pelleg-moore", "hamerly"):
            found[f"mlpack {algorithm}"] = partial(with_mlpack, algorithm, *wide)
    return found

"""Scores, bounded sizes and ensembles, beside their peers."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import sklearn.metrics
from cpu_race import Work, added_memory, count, milliseconds, once, race, table
from k_means_constrained import KMeansConstrained
from sklearn.datasets import make_blobs

import covey


def score_rows() -> Iterator[list[object]]:
    x, truth = make_blobs(1_000_000, 16, centers=50, cluster_std=6, random_state=0)
    labels = covey.KMeans(64, max_iter=5, random_state=0).fit_predict(x)
    firsts = {
        "adjusted_rand_score": truth,
        "normalized_mutual_info_score": truth,
        "adjusted_mutual_info_score": truth,
        "calinski_harabasz_score": x,
        "davies_bouldin_score": x,
    }
    for name, first in firsts.items():
        modules = {"covey": covey.metrics, "peer": sklearn.metrics}
        pair = {who: partial(getattr(m, name), first, labels) for who, m in modules.items()}
        ours, peer = race(pair, 3)
        if abs(ours.result / peer.result - 1) > 1e-9:
            raise RuntimeError(f"{name} is {ours.result}, but scikit-learn's is {peer.result}")
        ratio = f"{peer.seconds / ours.seconds:.1f}"
        yield [
            f"`{name}`, 1M x 16, 64",
            milliseconds(ours),
            "scikit-learn",
            milliseconds(peer),
            ratio,
        ]

    x = x[:20_000]
    ours, peer = race(
        {
            "covey": lambda: covey.BalancedKMeans(10, init=x[:10], max_iter=10, tol=0).fit(x),
            "peer": lambda: KMeansConstrained(
                10, 2000, 2000, init=x[:10], n_init=1, max_iter=10, tol=0
            ).fit(x),
        },
        1,
    )
    quality = ours.result.inertia_ / peer.result.inertia_
    work = f"`balanced-kmeans`, 20k x 16, 10 (objective {quality:.3f} of the peer's)"
    ratio = f"{peer.seconds / ours.seconds:.1f}"
    yield [work, milliseconds(ours), "k-means-constrained", milliseconds(peer), ratio]


def scores() -> str:
    return table(["work", "covey, ms", "peer", "ms", "ratio"], score_rows())


def unmatched_rows() -> Iterator[list[object]]:
    for rows in (100_000, 1_000_000):
        x, _ = make_blobs(rows, 16, centers=10, cluster_std=4, random_state=1)
        works: dict[str, Work] = {
            "`choose-k`": partial(covey.choose_k, x),
            "`rough-kmeans`": partial(covey.RoughKMeans(10, n_init=1, random_state=0).fit, x),
            "`balanced-kmeans`": partial(covey.BalancedKMeans(10, n_init=1, random_state=0).fit, x),
        }
        for name in ("cspa", "dsce"):
            ensemble = covey.EnsembleClustering(10, algorithm=name, random_state=0)
            works[f"`{name}`"] = partial(ensemble.fit, x)
        for name, work in works.items():
            timing = once(name, partial(added_memory, work))
            yield [
                name,
                count(rows),
                f"{timing.seconds:.2f}",
                np.rint(timing.result / 1e6).astype(int),
            ]


def unmatched() -> str:
    return table(["method", "rows", "seconds", "added MB"], unmatched_rows())


if __name__ == "__main__":
    scores()
    unmatched()

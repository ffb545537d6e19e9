"""k-medoids and the silhouette beside their peers. Name the parts to run, or none for all."""

import sys
from functools import partial

import kmedoids
from cpu_data import Rows, mixture, uniform
from cpu_race import added_memory, count, milliseconds, once, race, table
from sklearn.metrics import pairwise_distances, silhouette_score

import covey
from covey import metrics


def faster_pam(x: Rows, k: int, metric: str) -> float:
    """From one random start, on every core. It is several times faster on columns than on rows."""
    distances = x if metric == "precomputed" else pairwise_distances(x, metric=metric)
    return float(kmedoids.fasterpam(distances.T, k, random_state=0).loss)


def medoids() -> str:
    def row(kind: str, n: int, d: int, k: int, dtype: str, metric: str) -> list[str]:
        x = (mixture if kind == "mixture" else uniform)(n, d, k, dtype)
        if metric == "precomputed":
            x = pairwise_distances(x)
        ours = covey.KMedoids(k, metric=metric, n_init=1, random_state=0, device="cpu")
        mine, peer = race(
            {"covey": partial(ours.fit, x), "kmedoids": partial(faster_pam, x, k, metric)}
        )
        return [
            f"{count(n)} x {d}, {k}",
            f"{kind}, {dtype}",
            metric,
            *map(milliseconds, (mine, peer)),
            f"**{peer.seconds / mine.seconds:.1f}**",
            f"{ours.inertia_ / peer.result:.4f}",
        ]

    jobs = [
        ("mixture", 5000, 2, 10, "float64", "euclidean"),
        ("uniform", 5000, 16, 100, "float32", "euclidean"),
        ("mixture", 10_000, 128, 20, "float32", "euclidean"),
        ("mixture", 5000, 768, 20, "float32", "euclidean"),
        ("mixture", 5000, 37, 13, "float64", "manhattan"),
        ("mixture", 10_000, 16, 10, "float32", "precomputed"),
        ("uniform", 5000, 16, 100, "float64", "precomputed"),
    ]
    header = ["rows x d, k", "data", "metric", "covey ms", "kmedoids ms", "ratio"]
    return table([*header, "objective / peer's"], (row(*job) for job in jobs))


def silhouettes() -> str:
    def row(n: int, d: int, k: int, metric: str) -> list[str]:
        x = mixture(n, d, k, "float64")
        labels = covey.KMeans(k, n_init=1, random_state=0).fit(x).labels_
        mine, peer = race(
            {
                "covey": partial(metrics.silhouette, x, labels, metric=metric, device="cpu"),
                "scikit-learn": partial(silhouette_score, x, labels, metric=metric),
            }
        )
        return [
            f"{count(n)} x {d}, {k}",
            metric,
            *map(milliseconds, (mine, peer)),
            f"**{peer.seconds / mine.seconds:.1f}**",
            f"{abs(mine.result - peer.result):.0e}",
        ]

    jobs = [
        (10_000, 2, 15, "euclidean"),
        (10_000, 16, 100, "euclidean"),
        (10_000, 64, 10, "euclidean"),
        (10_000, 128, 10, "euclidean"),
        (5000, 768, 10, "euclidean"),
        (5000, 16, 10, "manhattan"),
    ]
    header = ["rows x d, k", "metric", "covey ms", "scikit-learn ms", "ratio", "difference"]
    return table(header, (row(*job) for job in jobs))


def large() -> str:
    def row(algorithm: str, n: int, d: int, k: int) -> list[str]:
        x = mixture(n, d, k)
        fit = partial(covey.KMedoids(k, algorithm=algorithm, random_state=0, device="cpu").fit, x)
        timing = once(algorithm, partial(added_memory, fit))
        shape = f"{count(n)} x {d}, {k}"
        return [algorithm, shape, f"{timing.seconds:.2f}", f"{timing.result / 2**20:.0f}"]

    jobs = [("clara", 10**6, 16, 10), ("pam", 10**5, 16, 10), ("park-jun", 10**5, 16, 10)]
    return table(["method", "rows x d, k", "seconds", "MB added"], (row(*job) for job in jobs))


PARTS = {"medoids": medoids, "silhouette": silhouettes, "large": large}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()

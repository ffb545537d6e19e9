"""Whole k-means fits: from given centres, with default settings, and at ten times the rows."""

import os
import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import sklearn.cluster
from cpu_data import Rows, distinct_rows, mixture, public, uniform
from cpu_kmeans_peers import peers
from cpu_race import DOCS, added_memory, against_fastest, count, milliseconds, race, table

import covey

# Rows, features, k and iterations.
SHAPES = [
    (2_000_000, 3, 16, 20),
    (2_000_000, 2, 100, 20),
    (1_000_000, 16, 64, 20),
    (1_000_000, 32, 8, 20),
    (200_000, 128, 256, 20),
    (100_000, 128, 4096, 10),
    (50_000, 768, 1024, 10),
]
REAL = {
    "letter": 26,
    "shuttle": 50,
    "skin": 64,
    "birch1": 100,
    "photograph": 256,
    "embeddings": 500,
}
PRIMES = [5, 11, 23, 47, 97, 211, 503, 1009]


@dataclass(frozen=True)
class Case:
    group: str
    name: str
    make: Callable[[], Rows]
    k: int
    iterations: int = 20
    weighted: bool = False


def random_cases(seed: int) -> Iterator[Case]:
    """Odd d, prime k, and in turn each kind of data, type and weighting."""
    random = np.random.default_rng(seed)
    for i in range(8):
        d, k = int(np.exp(random.uniform(1, 5.8))) | 1, int(random.choice(PRIMES))
        n = 1000 * int(np.clip(1e6 / (k * (d + 16)), 30, 1000))
        kind, dtype = (mixture, uniform)[i % 2], ("float32", "float64")[i // 2 % 2]
        weighted = i % 3 == 2
        name = f"{kind.__name__}, {dtype}" + ", weights" * weighted
        yield Case("random shapes", name, partial(kind, n, d, k, dtype), k, 20, weighted)


def cases() -> Iterator[Case]:
    for group, kind in (("mixtures", mixture), ("structureless", uniform)):
        for n, d, k, iterations in SHAPES:
            yield Case(group, kind.__name__, partial(kind, n, d, k), k, iterations)
    if "COVEY_DATA" in os.environ:
        for name, k in REAL.items():
            yield Case("real data", name, partial(public, name), k)
    for n, d, k, iterations in SHAPES[0:5:2]:
        yield Case(
            "float64", "mixture, float64", partial(mixture, n, d, k, "float64"), k, iterations
        )
    yield from random_cases(int(os.environ.get("COVEY_BENCH_SEED", "0")))


def shape_of(x: Rows, k: int) -> str:
    return f"{count(len(x))} x {x.shape[1]}, {k}"


def ceilings() -> tuple[float, float]:
    """Bytes a second in BLAS's matrix-vector product, and float32 operations in its matrix one."""
    square = uniform(4096, 4096, 0)
    tall = uniform(200_000, 512, 0)
    read, product = race(
        {"read": lambda: tall @ square[0, :512], "product": lambda: square @ square}
    )
    return tall.nbytes / read.seconds, 2 * 4096**3 / product.seconds


def time_case(case: Case, limits: tuple[float, float]) -> tuple[float, list[str]]:
    x = case.make()
    start = distinct_rows(x, case.k)
    weights = (
        np.random.default_rng(4).uniform(0.5, 2, len(x)).astype(x.dtype) if case.weighted else None
    )
    estimator = covey.KMeans(case.k, init=start, max_iter=case.iterations, tol=0, device="cpu")
    ours = partial(estimator.fit, x, sample_weight=weights)
    memory = added_memory(ours)
    # No peer is made to go on once the fit has converged.
    mine, best = against_fastest(ours, peers(x, start, estimator.n_iter_, weights))
    theirs = covey.fitness(x, best.result, sample_weight=weights)
    passes = estimator.n_iter_ + 1
    least = passes * max(x.nbytes / limits[0], x.nbytes / 2 * case.k / limits[1])
    ratio = best.seconds / mine.seconds
    return ratio, [
        shape_of(x, case.k),
        case.name,
        milliseconds(mine),
        best.name,
        milliseconds(best),
        f"**{ratio:.1f}**",
        f"{estimator.objective_ / theirs:.4f}",
        f"{least / mine.seconds:.0%}",
        f"{memory / 2**20:.0f}",
    ]


def draw_chart(groups: dict[str, dict[str, float]]) -> None:
    import matplotlib.pyplot as plt

    plt.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "covey", "font.size": 8}
    figure, axes = plt.subplots(figsize=(7.5, 6.5), layout="constrained")
    for group, ratios in groups.items():
        axes.bar_label(axes.barh(list(ratios), list(ratios.values()), label=group), fmt=" %.1f")
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set(
        xlabel="times the speed of the fastest peer", ylabel="rows x features, k", ymargin=0.01
    )
    axes.invert_yaxis()
    axes.legend()
    figure.savefig(DOCS / "kmeans-cpu.svg", metadata={"Date": None, "Creator": None})


def from_given_centres() -> str:
    limits = ceilings()
    groups: dict[str, dict[str, float]] = {}

    def rows() -> Iterator[list[str]]:
        for case in cases():
            ratio, row = time_case(case, limits)
            groups.setdefault(case.group, {})[f"{row[0]}: {case.name}"] = ratio
            yield row

    header = ["rows x d, k", "data", "covey ms", "fastest peer", "its ms", "ratio"]
    details = table([*header, "objective / peer's", "of ceiling", "added MB"], rows())
    draw_chart(groups)
    ratios = {group: list(found.values()) for group, found in groups.items()}
    ratios["all"] = [ratio for found in ratios.values() for ratio in found]
    summary = table(
        ["data", "geometric mean of the ratios", "least"],
        [(g, f"{statistics.geometric_mean(r):.1f}", f"{min(r):.1f}") for g, r in ratios.items()],
    )
    note = f"The ceilings were {limits[0] / 1e9:.0f} GB/s and {limits[1] / 1e9:.0f} GFLOP/s."
    return f"{summary}\n\n{details}\n\n{note}"


def with_defaults() -> str:
    def row(kind: Callable[..., Rows], n: int, d: int, k: int) -> list[str]:
        x = kind(n, d, k)
        ours_found: list[Rows] = []
        peer_found: list[Rows] = []

        def fit(make: Callable[..., Any], found: list[Rows]) -> None:
            found.append(make(k, random_state=len(found)).fit(x).cluster_centers_)

        ours = partial(covey.KMeans, device="cpu")
        mine, peer = race(
            {
                "covey": partial(fit, ours, ours_found),
                "peer": partial(fit, sklearn.cluster.KMeans, peer_found),
            }
        )
        totals = [covey.fitness(x, np.stack(found)).sum() for found in (ours_found, peer_found)]
        seeds, peer_seeds = race(
            {
                "covey": lambda: ours(k, init="k-means++", n_init=1, max_iter=0).fit(x),
                "peer": lambda: sklearn.cluster.kmeans_plusplus(x, k),
            },
            repeats=3,
        )
        return [
            shape_of(x, k),
            kind.__name__,
            milliseconds(mine),
            milliseconds(peer),
            f"**{peer.seconds / mine.seconds:.1f}**",
            f"{totals[0] / totals[1]:.4f}",
            f"{peer_seeds.seconds / seeds.seconds:.1f}",
        ]

    jobs: list[tuple[Callable[..., Rows], int, int, int]] = [
        (mixture, 2_000_000, 3, 16),
        (mixture, 1_000_000, 16, 64),
        (mixture, 200_000, 128, 256),
        (uniform, 500_000, 8, 32),
    ]
    header = ["rows x d, k", "data", "covey ms", "scikit-learn ms", "ratio", "objective / peer's"]
    return table(
        [*header, "ratio, k-means++ alone"],
        (row(*job) for job in jobs),
    )


def other_calls() -> str:
    def rows(n: int, d: int, k: int) -> Iterator[list[str]]:
        x = mixture(n, d, k)
        start = distinct_rows(x, k)
        ours = covey.KMeans(k, init=start, max_iter=1, device="cpu").fit(x)
        theirs = sklearn.cluster.KMeans(k, init=start, n_init=1, max_iter=1).fit(x)
        batches = (
            covey.MiniBatchKMeans(k, random_state=0, device="cpu"),
            sklearn.cluster.MiniBatchKMeans(k, random_state=0, batch_size=4096),
        )
        calls = {
            "predict": (ours.predict, theirs.predict),
            "transform": (ours.transform, theirs.transform),
            "mini-batch fit": (batches[0].fit, batches[1].fit),
        }
        for name, (our_call, their_call) in calls.items():
            mine, peer = race({"covey": partial(our_call, x), "peer": partial(their_call, x)})
            ratio = f"**{peer.seconds / mine.seconds:.1f}**"
            if name == "mini-batch fit":
                name += f" (objective / peer's {batches[0].inertia_ / batches[1].inertia_:.3f})"
            yield [shape_of(x, k), name, milliseconds(mine), milliseconds(peer), ratio]

    header = ["rows x d, k", "call", "covey ms", "scikit-learn ms", "ratio"]
    return table(header, [*rows(1_000_000, 16, 64), *rows(200_000, 128, 256)])


def growth() -> str:
    def row(n: int, d: int, k: int) -> list[str]:
        x = uniform(n, d, k)
        fit = partial(covey.KMeans(k, max_iter=20, tol=0, n_init=1, device="cpu").fit, x)
        memory = added_memory(fit)
        allowed = 2 * x.size + 64 * n + x.nbytes / 4
        (timing,) = race({"covey": fit}, repeats=3)
        sizes = (f"{size / 2**20:.0f}" for size in (x.nbytes, memory, allowed))
        return [shape_of(x, k), milliseconds(timing), *sizes]

    header = ["rows x d, k", "ms", "data MB", "added MB", "limit MB"]
    return table(header, (row(n, 16, 64) for n in (1_000_000, 10_000_000)))

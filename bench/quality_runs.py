"""The cases with best-known values, who is run on them, and the store of finished runs."""

import csv
import json
import os
import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from bkmeans import BKMeans
from cpu_data import CACHE, Rows
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

import covey

STORE = CACHE / "quality.jsonl"
RECORDS = CACHE / "records"
FITNESS = {"sse": "sse", "sum_of_distances": "sum_of_distances", "fcm_m2": "fcm"}
HYBRIDS = ["pso-kmeans", "adaptive-de", "ga", "annealing", "immune"]
PLAIN = ["pso", "complex-pso", "de", "sfla", "improved-sfla", "aco", "harmony", "abc", "afsa"]
# The shares of a case's allowance that every search gets.
SHORT = (0.002, 0.02)


@cache
def rows_of(name: str) -> Rows:
    table = pd.read_csv(Path(os.environ["COVEY_DATA"]) / f"numeric/{name}.csv")
    return np.ascontiguousarray(table.drop(columns="class", errors="ignore"), np.float64)


@dataclass(frozen=True)
class Case:
    name: str
    objective: str
    k: int
    best: float

    @property
    def key(self) -> str:
        return f"{self.name}-{self.objective}-{self.k}"

    @property
    def is_large(self) -> bool:
        return len(rows_of(self.name)) > 20_000

    def gap(self, centers: Rows) -> float:
        """In percent above the best known, from the centres alone and in float64."""
        squares = cdist(rows_of(self.name), centers, "sqeuclidean")
        if self.objective == "fcm_m2":
            costs = 1 / (1 / np.maximum(squares, 1e-300)).sum(axis=1)
        else:
            costs = squares.min(axis=1) ** (1 if self.objective == "sse" else 0.5)
        return float(100 * (costs.sum() / self.best - 1))


def cases() -> list[Case]:
    with (Path(os.environ["COVEY_DATA"]) / "best-known.csv").open() as file:
        return [
            Case(row["dataset"], row["objective"], int(row["k"]), float(row["value"]))
            for row in csv.DictReader(file)
            if row["objective"] in FITNESS
        ]


@dataclass(frozen=True)
class Entrant:
    name: str
    fit: Callable[[Case, int], Rows]
    # Of the allowance; 0 for a method that stops by itself, which is then run from several seeds.
    share: float = 0


@dataclass(frozen=True)
class Run:
    """Means over the seeds."""

    name: str
    share: float
    case: str
    gap: float
    seconds: float


def search(algorithm: str, share: float, case: Case, seed: int) -> Rows:
    estimator = covey.PopulationClustering(case.k, algorithm=algorithm, random_state=seed)
    if share > 0:
        estimator.set_params(max_seconds=share * (30 if case.is_large else 5))
    if algorithm != "breathing-kmeans":
        estimator.set_params(fitness=FITNESS[case.objective])
    if case.objective == "fcm_m2":
        estimator.set_params(fuzziness=2)
    return np.asarray(estimator.fit(rows_of(case.name)).cluster_centers_)


def like_kmeans(name: str, kind: Callable[..., KMeans]) -> Entrant:
    def fit(case: Case, seed: int) -> Rows:
        fitted = kind(n_clusters=case.k, random_state=seed).fit(rows_of(case.name))
        return np.asarray(fitted.cluster_centers_)

    return Entrant(name, fit)


def entrants(case: Case) -> Iterator[Entrant]:
    yield Entrant("memetic", partial(search, "memetic", 1), 1)
    if case.objective != "sse":
        return
    yield like_kmeans("bkmeans", BKMeans)
    yield Entrant("breathing-kmeans", partial(search, "breathing-kmeans", 0))
    yield like_kmeans("scikit-learn", KMeans)
    yield like_kmeans("scikit-learn, 10 restarts", partial(KMeans, n_init=10))
    yield like_kmeans("kmeans", covey.KMeans)
    for algorithm in ["memetic", *HYBRIDS, *PLAIN]:
        for share in SHORT:
            yield Entrant(algorithm, partial(search, algorithm, share), share)


def measure(entrant: Entrant, case: Case) -> Run:
    seeds = 1 if entrant.share > 0 else 3 if len(rows_of(case.name)) >= 20_000 else 10
    gaps, seconds = [], []
    for seed in range(seeds):
        start = time.perf_counter()
        centers = entrant.fit(case, seed)
        seconds.append(time.perf_counter() - start)
        gaps.append(case.gap(centers))
        if entrant.share == 1 and gaps[-1] < -1e-5:
            RECORDS.mkdir(exist_ok=True)
            np.savetxt(RECORDS / f"{case.key}.csv", centers, delimiter=",")
    mean = statistics.fmean
    return Run(entrant.name, entrant.share, case.key, mean(gaps), mean(seconds))


def all_runs() -> list[Run]:
    """Makes those that the store lacks, so that a benchmark that was stopped goes on."""
    CACHE.mkdir(parents=True, exist_ok=True)
    STORE.touch()
    runs = [Run(**json.loads(line)) for line in STORE.read_text().splitlines()]
    done = {(run.name, run.share, run.case) for run in runs}
    first, *_ = cases()
    for entrant in entrants(first):
        entrant.fit(first, 0)  # loads libraries and starts threads
    for case in cases():
        for entrant in entrants(case):
            if (entrant.name, entrant.share, case.key) in done:
                continue
            if entrant.name in ("breathing-kmeans", "kmeans"):
                time.sleep(0.1)  # the last peer's threads may still be spinning
            runs.append(measure(entrant, case))
            with STORE.open("a") as file:
                print(json.dumps(asdict(runs[-1])), file=file)
        print(case.key, flush=True)
    return runs

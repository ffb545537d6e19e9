"""Times small calls from Python beside the peers', and a large fit beside the same fit in C++.

Needs scikit-learn, and times daal4py (scikit-learn-intelex) and FAISS where they are installed.
Run it with PYTHONPATH=build/python; the program is in build/ or at COVEY_BIN.
"""

import importlib.util
import json
import os
import statistics
import subprocess
import tempfile
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import sklearn.cluster
import sklearn.datasets

# Before covey, since it needs its own, newer oneTBB to be the one that is loaded.
daal4py = importlib.import_module("daal4py") if importlib.util.find_spec("daal4py") else None
faiss = importlib.import_module("faiss") if importlib.util.find_spec("faiss") else None

import covey  # noqa: E402

PROGRAM = os.environ.get("COVEY_BIN", str(Path(__file__).parents[1] / "build/covey"))
ROUNDS = 15
Calls = dict[str, Callable[[], object]]


def race(title: str, calls: Calls) -> None:
    """Medians of interleaved rounds of about 20 ms each."""
    counts = {}
    for name, call in calls.items():
        call()
        counts[name] = max(int(0.02 / (timeit.timeit(call, number=10) / 10)), 1)
    rounds = [
        [timeit.timeit(call, number=counts[name]) / counts[name] for name, call in calls.items()]
        for _ in range(ROUNDS)
    ]
    times = dict(zip(calls, map(statistics.median, zip(*rounds, strict=True)), strict=True))
    for name, seconds in times.items():
        print(f"| {title} | {name} | {seconds * 1e6:.1f} | {seconds / times['covey']:.2f} |")


def estimators(**options: Any) -> dict[str, Any]:
    kinds = {"covey": covey.KMeans, "scikit-learn": sklearn.cluster.KMeans}
    return {name: kind(3, n_init=1, random_state=0, **options) for name, kind in kinds.items()}


def fits_of(x: Any, **options: Any) -> Calls:
    return {name: partial(km.fit, x) for name, km in estimators(**options).items()}


def small_calls() -> None:
    x = sklearn.datasets.load_iris().data
    start, row = x[[0, 50, 100]], x[:1]
    fitted = {name: km.fit(x) for name, km in estimators(init=start).items()}
    centers = fitted["scikit-learn"].cluster_centers_
    started, seeded = fits_of(x, init=start), fits_of(x)
    predictions: Calls = {name: partial(km.predict, row) for name, km in fitted.items()}

    if daal4py:

        def daal_fit(first: Any, rows: Any = x, iterations: int = 300) -> object:
            method = daal4py.kmeans(3, iterations, accuracyThreshold=1e-4, assignFlag=True)
            return method.compute(rows, first).assignments

        seeding = {"method": "plusPlusDense", "nTrials": 3}
        started["daal4py"] = lambda: daal_fit(start)
        seeded["daal4py"] = lambda: daal_fit(daal4py.kmeans_init(3, **seeding).compute(x).centroids)
        predictions["daal4py"] = lambda: daal_fit(centers, row, 0)

    if faiss:
        x32, start32, row32 = (np.ascontiguousarray(a, "f4") for a in (x, start, row))
        # FAISS has no tolerance, so it is told how many iterations the others take.
        km = faiss.Kmeans(4, 3, niter=fitted["covey"].n_iter_)
        started["FAISS (float32)"] = lambda: (km.train(x32, init_centroids=start32), km.assign(x32))
        predictions["FAISS (float32)"] = lambda: km.index.search(row32, 1)

    print("| call | library | µs | over covey's |\n|---|---|---|---|")
    race("fit of 150 x 4 from given centres", started)
    race("fit of 150 x 4 with k-means++", seeded)
    race("predict of one row", predictions)


def large_fit() -> None:
    x = np.random.default_rng(0).standard_normal((1_000_000, 16), np.float32)
    km = covey.KMeans(64, init="random", n_init=1, max_iter=20, tol=0, random_state=0, device="cpu")
    flags = "-k 64 --init forgy --n-init 1 --max-iter 20 --tol 0 --device cpu --format npy"
    walls, layers, programs = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        np.save(f"{folder}/x.npy", x)
        command = [PROGRAM, "fit", "x.npy", *flags.split(), "--out", "o", "--overwrite", "--json"]
        for _ in range(9):
            before = time.perf_counter()
            km.fit(x)
            walls.append(time.perf_counter() - before)
            layers.append(walls[-1] / km.seconds_ - 1)
            report = json.loads(subprocess.check_output([*command, "--quiet"], cwd=folder))
            programs.append(report["seconds"]["fit"])
    if report["objective"] != km.objective_:
        raise RuntimeError("the two fits differ")
    wall, layer, program = map(statistics.median, (walls, layers, programs))
    print(f"\n1,000,000 x 16, k = 64, 20 iterations: {wall:.3f} s from Python", end=", ")
    print(f"{program:.3f} s in the program ({wall / program - 1:+.1%}).")
    print(f"The Python call takes {layer:.2%} longer than the engine's own clock shows.")


if __name__ == "__main__":
    small_calls()
    large_fit()

"""Fuzzy c-means and population search beside their peers."""

import contextlib
import tempfile
from functools import partial

import numpy as np
import skfuzzy
from cpu_data import Rows, blobs, distinct_rows, mixture
from cpu_kmeans import shape_of
from cpu_race import Work, milliseconds, race, table

import covey

ITERATIONS = 20
POPULATION = 40


def squared_distances(x: Rows, norms: Rows, centers: Rows) -> Rows:
    """[k, n], by one matrix product."""
    distances: Rows = (-2 * centers) @ x.T
    distances += norms
    distances += np.einsum("ij,ij->i", centers, centers)[:, None]
    return np.maximum(distances, 1e-12, out=distances)


def fcm_in_numpy(x: Rows, centers: Rows) -> Rows:
    """m = 2, in the rows' own type, in place, and in blocks that stay in cache."""
    norms = np.einsum("ij,ij->i", x, x)
    block = max(2**17 // len(centers), 1024)
    for _ in range(ITERATIONS):
        sums, pulls = np.zeros(centers.shape), np.zeros(len(centers))
        for first in range(0, len(x), block):
            rows = x[first : first + block]
            u = squared_distances(rows, norms[first : first + block], centers)
            np.reciprocal(u, out=u)
            u /= u.sum(axis=0)
            u *= u
            sums += u @ rows
            pulls += u.sum(axis=1)
        centers = (sums / pulls[:, None]).astype(x.dtype)
    return centers


def fuzzy() -> str:
    def row(n: int, d: int, k: int, dtype: str) -> list[str]:
        x = blobs(n, d, k, dtype)
        start = distinct_rows(x, k) + 0.01
        closeness = 1 / squared_distances(x, np.einsum("ij,ij->i", x, x), start)
        first = closeness / closeness.sum(axis=0)
        ours = covey.FuzzyCMeans(
            k, init=start, fuzziness=2, max_iter=ITERATIONS, tol=0, device="cpu"
        )
        mine, peer, tuned = race(
            {
                "covey": partial(ours.fit, x),
                "scikit-fuzzy": partial(skfuzzy.cmeans, x.T, k, 2, 0, ITERATIONS, init=first),
                "numpy": partial(fcm_in_numpy, x, start),
            }
        )
        return [
            shape_of(x, k),
            dtype,
            *map(milliseconds, (mine, peer, tuned)),
            f"**{peer.seconds / mine.seconds:.0f}**",
            f"{tuned.seconds / mine.seconds:.1f}",
            f"{ours.objective_ / covey.fitness(x, peer.result[0], fitness='fcm'):.5f}",
        ]

    jobs = [(200_000, 3, 5, "float32"), (200_000, 16, 10, "float32"), (200_000, 16, 10, "float64")]
    header = ["rows x d, k", "type", "covey ms", "scikit-fuzzy ms", "NumPy ms"]
    return table(
        [*header, "ratio to scikit-fuzzy", "to NumPy", "objective / peer's"],
        (row(*job) for job in [*jobs, (20_000, 128, 100, "float32")]),
    )


def swarm_costs(x: Rows, norms: Rows, k: int, swarm: Rows) -> Rows:
    """All particles at once, by matrix products on blocks of rows that stay in cache."""
    centers = swarm.reshape(-1, x.shape[1]).astype(x.dtype)
    halves = np.einsum("ij,ij->i", centers, centers)[:, None] / 2
    block = max(2**18 // len(centers), 256)
    total = np.zeros(len(centers) // k)
    for first in range(0, len(x), block):
        scores = centers @ x[first : first + block].T
        scores -= halves
        total += scores.reshape(len(total), k, -1).max(axis=1).sum(axis=1)
    return np.asarray(norms.sum() - 2 * total)


def swarm_peers(x: Rows, k: int, generations: int) -> dict[str, Work]:
    import mealpy
    import pyswarms

    costs = partial(swarm_costs, x, np.einsum("ij,ij->i", x, x), k)
    low, high = (np.tile(edge, k).astype(float) for edge in (x.min(axis=0), x.max(axis=0)))

    def with_pyswarms() -> None:
        motion = {"c1": 1.49, "c2": 1.49, "w": 0.72}
        swarm = pyswarms.single.GlobalBestPSO(POPULATION, len(low), motion, bounds=(low, high))
        swarm.optimize(costs, generations + 1, verbose=False)

    def with_mealpy() -> None:
        problem = {"obj_func": costs, "bounds": mealpy.FloatVar(low, high), "log_to": None}
        mealpy.PSO.OriginalPSO(generations, POPULATION, 1.49, 1.49, 0.72).solve(problem)

    return {"pyswarms": with_pyswarms, "mealpy": with_mealpy}


def search() -> str:
    def row(n: int, d: int, k: int, generations: int) -> list[str]:
        x = mixture(n, d, k)
        ours = covey.PopulationClustering(
            k,
            init="random",
            population=POPULATION,
            max_iter=generations,
            polish=False,
            device="cpu",
        )
        mine, *others = race({"covey": partial(ours.fit, x), **swarm_peers(x, k, generations)})
        rates = (f"{ours.n_evaluations_ / timing.seconds:,.0f}" for timing in (mine, *others))
        ratios = (f"**{other.seconds / mine.seconds:.1f}**" for other in others)
        return [shape_of(x, k), *rates, *ratios]

    jobs = [(150, 4, 3, 300), (5000, 2, 15, 100), (200_000, 16, 10, 30)]
    header = ["rows x d, k", "covey", "pyswarms", "mealpy", "ratio to pyswarms", "to mealpy"]
    # pyswarms writes a log into the working folder.
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        return table(header, (row(*job) for job in jobs))

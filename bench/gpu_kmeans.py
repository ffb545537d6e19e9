"""K-means beside FlashLib: the same rows, starting centres and number of iterations."""

import math
from functools import partial
from typing import Any

import flashlib
import torch
from gpu_race import ITERATIONS, Machine, Race, Row, Timing, compete, distances, make_rows

import covey

# Rows, columns and centres, the quickest first.
LARGE_SHAPES = [(1_000_000, 128, 4096), (1_000_000, 768, 1024), (5_000_000, 256, 16384)]
SHAPES = [
    (10_000, 16, 10),
    (100_000, 128, 256),
    (10_000_000, 3, 16),
    (10_000_000, 16, 64),
    (10_000_000, 64, 256),
    *LARGE_SHAPES,
]


def time_flashlib(
    machine: Machine, rows: torch.Tensor, k: int, iterations: int, tuned: bool
) -> Timing:
    path: dict[str, Any] = {"backend": "triton", "use_heuristic": not tuned}
    if machine.rehearse:
        path = {"backend": "torch"}

    def fit(on_device: torch.Tensor) -> tuple[torch.Tensor, ...]:
        centers = on_device[None, :k].clone()  # it overwrites them
        labels, centers, _ = flashlib.flash_kmeans(
            on_device, k, max_iters=iterations, tol=0.0, init_centroids=centers, **path
        )
        return centers, labels

    return machine.time_peer(rows, fit)


def race(
    shape: tuple[int, int, int], data: str, dtype: torch.dtype, tuned: bool, machine: Machine
) -> Row:
    n, d, k = shape
    if machine.rehearse:
        n, k = min(n, 500), min(k, 12)
    rows = make_rows(machine, n, d, k, data).to(dtype)
    model = covey.KMeans(k, init=rows[:k], max_iter=ITERATIONS, tol=0, device=machine.device)

    def objective(centers: torch.Tensor) -> float:
        return sum(float(part.amin(1).sum()) for part in distances(machine, rows, centers))

    def time_covey() -> Timing:
        return machine.time_covey(rows, lambda given: model.fit(given).cluster_centers_)

    recomputed = objective(time_covey().result)
    if not math.isclose(model.inertia_, recomputed, rel_tol=1e-8):
        raise RuntimeError(f"covey reports the objective {model.inertia_}, not {recomputed}")

    # A fit that converges stops early, and then so does the peer's.
    iterations = model.n_iter_
    peers = {
        f"FlashLib {str(kind).removeprefix('torch.')}{', autotuned' * tuned}": partial(
            time_flashlib, machine, rows.to(kind), k, iterations, tuned
        )
        for kind in dict.fromkeys([dtype, torch.float16])
    }
    least = iterations * machine.least_seconds(rows.nbytes, 2 * n * d * k)
    return compete(time_covey, peers, objective, least)


def round_of(data: str, *, narrow: bool = False, tuned: bool = False) -> list[Race]:
    dtype = torch.float16 if narrow else torch.float32
    return [
        Race(
            f"k-means {n:,} x {d}, k = {k}, {data}{', float16' * narrow}",
            partial(race, (n, d, k), data, dtype, tuned),
        )
        for n, d, k in (LARGE_SHAPES if narrow else SHAPES)
    ]

"""K-means beside FlashLib: the same float32 rows, starting centres and number of iterations."""

import math
from functools import partial
from typing import Any

import covey_shim
import flashlib
import torch
from gpu_race import Machine, Race, Row, Timing, compete

ITERATIONS = 20
# Rows, columns and centres, the quickest first.
SHAPES = [
    (10_000, 16, 10),
    (100_000, 128, 256),
    (10_000_000, 3, 16),
    (10_000_000, 16, 64),
    (10_000_000, 64, 256),
    (1_000_000, 128, 4096),
    (1_000_000, 768, 1024),
    (5_000_000, 256, 16384),
]


def make_rows(machine: Machine, n: int, d: int, k: int, data: str) -> torch.Tensor:
    """Overlapping Gaussians, or rows with no structure; on the host."""
    torch.manual_seed(1)
    if data == "uniform":
        return torch.rand(n, d, device=machine.device).sub_(0.5).cpu()
    means = torch.randn(k, d, device=machine.device)
    rows = means[torch.randint(k, (n,), device=machine.device)]
    return rows.add_(torch.randn_like(rows)).cpu()


def objective(machine: Machine, rows: torch.Tensor, centers: Any) -> float:
    """In float64, whoever found the centres."""
    centers = torch.as_tensor(centers).to(machine.device, torch.float64)
    norms = centers.square().sum(1)
    total = 0.0
    for part in rows.split(2**27 // max(centers.shape)):
        part = part.to(machine.device).double()
        nearest = torch.addmm(norms, part, centers.T, alpha=-2).amin(1)
        total += float(nearest.sum() + part.square().sum())
    return total


def time_flashlib(
    machine: Machine, rows: torch.Tensor, starts: torch.Tensor, iterations: int, tuned: bool
) -> Timing:
    path: dict[str, Any] = {"backend": "triton", "use_heuristic": not tuned}
    if machine.rehearse:
        path = {"backend": "torch"}
    began = machine.clock()
    on_device = rows.to(machine.device)
    centers = starts[None].to(on_device, copy=True)  # it overwrites them
    uploaded = machine.clock()
    labels, centers, _ = flashlib.flash_kmeans(
        on_device, len(starts), max_iters=iterations, tol=0.0, init_centroids=centers, **path
    )
    fitted = machine.clock()
    labels, centers = labels.cpu(), centers.cpu()
    return Timing(fitted - uploaded, machine.clock() - began, centers)


def race(shape: tuple[int, int, int], data: str, tuned: bool, machine: Machine) -> Row:
    n, d, k = shape
    if machine.rehearse:
        n, k = min(n, 500), min(k, 12)
    rows = make_rows(machine, n, d, k, data)
    starts = rows[:k]
    torch.cuda.empty_cache()  # covey cannot use what PyTorch holds

    def time_covey() -> Timing:
        began = machine.clock()
        fit = covey_shim.fit(
            rows.numpy(),
            k,
            centers=starts.numpy(),
            max_iter=ITERATIONS,
            tol=0,
            device=machine.device,
        )
        seconds = machine.clock() - began
        return Timing(seconds - fit.upload_seconds, seconds, fit)

    first = time_covey().result
    recomputed = objective(machine, rows, first.centers)
    if not math.isclose(first.objective, recomputed, rel_tol=1e-8):
        raise RuntimeError(f"covey reports the objective {first.objective}, not {recomputed}")

    # A fit that converges stops early, and then so does the peer's.
    iterations = first.iterations
    peers = {
        f"FlashLib {name}{', autotuned' * tuned}": partial(
            time_flashlib, machine, rows.to(dtype), starts, iterations, tuned
        )
        for name, dtype in (("float32", torch.float32), ("float16", torch.float16))
    }

    def score(result: Any) -> float:
        return (
            recomputed if isinstance(result, covey_shim.Fit) else objective(machine, rows, result)
        )

    least = iterations * machine.least_seconds(rows.nbytes, 2 * n * d * k)
    return compete(time_covey, peers, score, least)


def round_of(data: str, tuned: bool) -> list[Race]:
    return [
        Race(f"k-means {n:,} x {d}, k = {k}, {data}", partial(race, (n, d, k), data, tuned))
        for n, d, k in SHAPES
    ]


# FlashLib's autotuner compiles some fifty kernels for each shape and type, so it comes last.
ROUNDS = [round_of(data, tuned) for tuned in (False, True) for data in ("mixture", "uniform")]

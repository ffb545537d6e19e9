"""Fuzzy c-means and population fitness beside torch.compile, in two forms with TF32 allowed."""

from collections.abc import Callable
from functools import partial

import torch
from gpu_race import ITERATIONS, Machine, Race, Row, Timing, compete, distances, make_rows

import covey

FUZZY_SHAPES = [(10_000_000, 16, 10), (1_000_000, 128, 100)]
# Rows, columns, centres and sets.
FITNESS_SHAPES = [(150, 4, 3, 50), (1_000_000, 16, 10, 64)]

Distances = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]


def by_products(rows: torch.Tensor, centers: torch.Tensor) -> torch.Tensor:
    return rows.square().sum(1, keepdim=True) + centers.square().sum(1) - 2 * (rows @ centers.T)


def directly(rows: torch.Tensor, centers: torch.Tensor) -> torch.Tensor:
    return (rows[:, None] - centers).square().sum(2)


def fuzzy_step(squared: Distances, rows: torch.Tensor, centers: torch.Tensor) -> torch.Tensor:
    """With a fuzziness of 2."""
    closeness = squared(rows, centers).clamp_min(1e-12).reciprocal()
    pulls = (closeness / closeness.sum(1, keepdim=True)).square()
    return pulls.T @ rows / pulls.sum(0)[:, None]


def sums_of_squares(squared: Distances, rows: torch.Tensor, sets: torch.Tensor) -> torch.Tensor:
    return squared(rows, sets.flatten(0, 1)).unflatten(1, sets.shape[:2]).amin(2).sum(0)


def compiled_forms(
    machine: Machine, work: Callable[[Distances, torch.Tensor, torch.Tensor], torch.Tensor]
) -> dict[str, Distances]:
    torch.compiler.reset()
    torch.set_float32_matmul_precision("high")
    backend = "aot_eager" if machine.rehearse else "inductor"
    return {
        f"torch.compile, {name}": partial(torch.compile(work, backend=backend, dynamic=False), form)
        for name, form in (("products", by_products), ("direct", directly))
    }


def fuzzy_race(shape: tuple[int, int, int], machine: Machine) -> Row:
    n, d, k = shape
    n = min(n, 500) if machine.rehearse else n
    rows = make_rows(machine, n, d, k, "mixture")
    model = covey.FuzzyCMeans(
        k, init=rows[:k], fuzziness=2, max_iter=ITERATIONS, tol=0, device=machine.device
    )

    def time_covey() -> Timing:
        return machine.time_covey(rows, lambda given: model.fit(given).cluster_centers_)

    def fit(step: Distances, on_device: torch.Tensor) -> tuple[torch.Tensor]:
        centers = on_device[:k].clone()
        for _ in range(model.n_iter_):
            centers = step(on_device, centers)
        return (centers,)

    def objective(centers: torch.Tensor) -> float:
        parts = distances(machine, rows, centers)
        return sum(
            float(part.clamp_min(0).reciprocal().sum(1).reciprocal().sum()) for part in parts
        )

    time_covey()
    peers = {
        name: partial(machine.time_peer, rows, partial(fit, step))
        for name, step in compiled_forms(machine, fuzzy_step).items()
    }
    least = model.n_iter_ * machine.least_seconds(rows.nbytes, 4 * n * d * k)
    return compete(time_covey, peers, objective, least)


def fitness_race(shape: tuple[int, int, int, int], machine: Machine) -> Row:
    n, d, k, count = shape
    n = min(n, 500) if machine.rehearse else n
    rows = make_rows(machine, n, d, k, "mixture")
    sets = rows[torch.randint(n, (count, k))]
    sets_on_device = sets.to(machine.device)

    def time_covey() -> Timing:
        return machine.time_covey(rows, partial(covey.fitness, centers=sets, device=machine.device))

    def score(costs: Distances, on_device: torch.Tensor) -> tuple[torch.Tensor]:
        return (costs(on_device, sets_on_device),)

    time_covey()
    peers = {
        name: partial(machine.time_peer, rows, partial(score, costs))
        for name, costs in compiled_forms(machine, sums_of_squares).items()
    }
    least = machine.least_seconds(rows.nbytes, 2 * n * d * k * count)
    return compete(time_covey, peers, lambda costs: float(costs.double().sum()), least)


ROUND = [
    *(
        Race("fuzzy c-means {:,} x {}, k = {}".format(*shape), partial(fuzzy_race, shape))
        for shape in FUZZY_SHAPES
    ),
    *(
        Race("fitness {:,} x {}, k = {}, {} sets".format(*shape), partial(fitness_race, shape))
        for shape in FITNESS_SHAPES
    ),
]

"""How one piece of work is timed on a GPU, by covey and by its peers in turn."""

import statistics
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import torch

REPEATS = 5
ITERATIONS = 20
COLUMNS = (
    "covey ms",
    "fastest peer",
    "peer ms",
    "ratio",
    "ratio, host to host",
    "share of ceiling",
    "objective / peer's",
)
Row = tuple[str, ...]


@dataclass(frozen=True)
class Timing:
    """`seconds` starts with the rows on the device, and `host_seconds` with them on the host."""

    seconds: float
    host_seconds: float
    result: Any


class Machine:
    """The device, and the ceilings measured on it."""

    def __init__(self, rehearse: bool) -> None:
        self.rehearse = rehearse
        self.device = "cpu" if rehearse else "cuda"
        side = 128 if rehearse else 8192
        square = torch.randn(side, side, device=self.device, dtype=torch.float16)
        block = square.repeat(8, 1)
        target = torch.empty_like(block)
        self.bytes_a_second = 2 * block.nbytes / self.best_seconds(lambda: target.copy_(block))
        self.flops = 2 * side**3 / self.best_seconds(lambda: square @ square)

    def __str__(self) -> str:
        where = "Rehearsal on the CPU, with shrunken shapes: no figure counts. " * self.rehearse
        return (
            f"{where}Medians of {REPEATS}. Ceilings: {self.bytes_a_second / 1e12:.2f} TB/s in a "
            f"copy, {self.flops / 1e12:.0f} TFLOP/s in a float16 product."
        )

    def clock(self) -> float:
        """Waits for the device first."""
        if not self.rehearse:
            torch.cuda.synchronize()
        return time.perf_counter()

    def best_seconds(self, work: Callable[[], object]) -> float:
        def seconds() -> float:
            start = self.clock()
            work()
            return self.clock() - start

        return min(seconds() for _ in range(REPEATS))

    def time_covey(self, rows: torch.Tensor, work: Callable[[torch.Tensor], Any]) -> Timing:
        """Two whole calls: on rows that are on the device, and on rows that it must upload."""
        on_device = rows.to(self.device)
        began = self.clock()
        result = work(on_device)
        between = self.clock()
        work(rows)
        return Timing(between - began, self.clock() - between, result)

    def time_peer(
        self, rows: torch.Tensor, work: Callable[[torch.Tensor], tuple[torch.Tensor, ...]]
    ) -> Timing:
        """`work` returns the result to score, and then any others that a user would download."""
        began = self.clock()
        on_device = rows.to(self.device)
        uploaded = self.clock()
        results = work(on_device)
        finished = self.clock()
        on_host = [result.cpu() for result in results]
        return Timing(finished - uploaded, self.clock() - began, on_host[0])

    def least_seconds(self, moved_bytes: float, operations: float) -> float:
        return float(max(moved_bytes / self.bytes_a_second, operations / self.flops))


def make_rows(machine: Machine, n: int, d: int, k: int, data: str) -> torch.Tensor:
    """Overlapping Gaussians, or rows with no structure; on the host."""
    torch.cuda.empty_cache()  # covey cannot use what PyTorch holds
    torch.manual_seed(1)
    if data == "uniform":
        return torch.rand(n, d, device=machine.device).sub_(0.5).cpu()
    means = torch.randn(k, d, device=machine.device)
    rows = means[torch.randint(k, (n,), device=machine.device)]
    return rows.add_(torch.randn_like(rows)).cpu()


def distances(machine: Machine, rows: torch.Tensor, centers: torch.Tensor) -> Iterator[Any]:
    """Squared and in float64, a block of rows at a time."""
    centers = centers.to(machine.device, torch.float64)
    norms = centers.square().sum(1)
    for part in rows.split(2**27 // max(centers.shape)):
        part = part.to(machine.device).double()
        yield torch.addmm(norms, part, centers.T, alpha=-2) + part.square().sum(1, keepdim=True)


@dataclass(frozen=True)
class Race:
    name: str
    run: Callable[[Machine], Row]


def compete(
    ours: Callable[[], Timing],
    peers: Mapping[str, Callable[[], Timing]],
    objective: Callable[[Any], float],
    least_seconds: float,
) -> Row:
    """`ours` must be warm. `objective` scores a result, and less is better."""
    warm = {}
    for name, peer in peers.items():
        try:
            peer()
            warm[name] = peer
        except Exception as error:
            print(f"{name} failed: {error!r}")
    left_out = "".join(f"; {name} failed" for name in peers if name not in warm)

    rounds = [{name: run() for name, run in {"": ours, **warm}.items()} for _ in range(REPEATS)]
    medians = {
        name: Timing(
            statistics.median(timings[name].seconds for timings in rounds),
            statistics.median(timings[name].host_seconds for timings in rounds),
            rounds[-1][name].result,
        )
        for name in rounds[0]
    }
    mine = medians.pop("")
    if not medians:
        raise RuntimeError(f"covey took {1e3 * mine.seconds:.2f} ms{left_out}")
    fastest, best = min(medians.items(), key=lambda entry: entry[1].seconds)
    return (
        f"{1e3 * mine.seconds:.2f}",
        fastest + left_out,
        f"{1e3 * best.seconds:.2f}",
        f"{best.seconds / mine.seconds:.2f}",
        f"{min(peer.host_seconds for peer in medians.values()) / mine.host_seconds:.2f}",
        f"{least_seconds / mine.seconds:.0%}",
        f"{objective(mine.result) / objective(best.result):.5f}",
    )

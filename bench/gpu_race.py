"""How one piece of work is timed on a GPU, by covey and by its peers in turn."""

import statistics
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import torch

REPEATS = 5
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

    def least_seconds(self, moved_bytes: float, operations: float) -> float:
        return float(max(moved_bytes / self.bytes_a_second, operations / self.flops))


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

"""How one piece of work is timed on the CPU, and how the figures reach the docs."""

import re
import statistics
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

REPEATS = 5
DOCS = Path(__file__).parents[1] / "docs"
Work = Callable[[], Any]


@dataclass(frozen=True)
class Timing:
    name: str
    seconds: float
    result: Any


def once(name: str, work: Work) -> Timing:
    time.sleep(0.2)  # the last contender's threads may still be spinning
    start = time.perf_counter()
    result = work()
    return Timing(name, time.perf_counter() - start, result)


def race(works: Mapping[str, Work], repeats: int = REPEATS) -> list[Timing]:
    """Runs them in turn, and returns each one's median."""
    rounds = [[once(name, work) for name, work in works.items()] for _ in range(repeats)]
    return [
        Timing(runs[0].name, statistics.median(run.seconds for run in runs), runs[-1].result)
        for runs in zip(*rounds, strict=True)
    ]


def against_fastest(ours: Work, peers: Mapping[str, Work]) -> tuple[Timing, Timing]:
    """Every peer runs once; those within half as much again of the best then race."""
    trials = [once(name, work) for name, work in peers.items()]
    best = min(trial.seconds for trial in trials)
    finalists = {t.name: peers[t.name] for t in trials if t.seconds < 1.5 * best + 0.02}
    mine, *others = race({"covey": ours, **finalists})
    return mine, min(others, key=lambda timing: timing.seconds)


def memory_line(name: str) -> int:
    found = re.search(rf"{name}:\s+(\d+)", Path("/proc/self/status").read_text())
    return 1024 * int(found[1]) if found else 0


def added_memory(work: Work) -> int:
    """The most bytes that the work holds beyond what the process held before it."""
    import ctypes

    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    before = memory_line("VmRSS")
    work()
    return memory_line("VmHWM") - before


def count(number: int) -> str:
    for unit, size in (("M", 10**6), ("k", 10**3)):
        if number % size == 0:
            return f"{number // size}{unit}"
    return str(number)


def milliseconds(timing: Timing) -> str:
    return f"{1e3 * timing.seconds:.{1 if timing.seconds < 0.1 else 0}f}"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """In Markdown. It prints each row as it comes."""
    lines = ["| " + " | ".join(header) + " |", "|" + "---|" * len(header)]
    for row in rows:
        lines.append("| " + " | ".join(map(str, row)) + " |")
        print(lines[-1], flush=True)
    return "\n".join(lines)


def publish(name: str, text: str, page_name: str = "performance.md") -> None:
    """Replaces what stands between the two comments of this name in a page of the docs."""
    page = DOCS / page_name
    mark = f"<!-- {name} -->"
    before, _, after = page.read_text().split(mark)
    page.write_text(f"{before}{mark}\n{text}\n{mark}{after}")

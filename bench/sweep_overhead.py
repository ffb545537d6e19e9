"""What a sweep costs beside its fits: python bench/sweep_overhead.py [PROGRAM]."""

import csv
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

RUNS = 10_000
REPEATS = 3
SWEEPS: dict[str, dict[str, Any]] = {
    "10,000 seeds": {"algorithms": [{"n_init": 1}], "seeds": f"1..{RUNS}"},
    "10,000 settings": {
        "algorithms": [{"n_init": 1, "grid": {"max_iter": [*range(50, 50 + RUNS)]}}]
    },
    "4 algorithms, 2,500 seeds": {
        "algorithm": {"n_init": 1, "max_iter": 20},
        "algorithms": ["kmeans", "fcm", "pso", "de"],
        "seeds": f"1..{RUNS // 4}",
    },
}


def seconds_of(command: list[str], config: dict[str, Any]) -> float:
    start = time.perf_counter()
    subprocess.run(command, input=json.dumps(config), text=True, capture_output=True, check=True)
    return time.perf_counter() - start


def measure(program: str, lists: dict[str, Any]) -> tuple[float, ...]:
    """Seconds: on one thread, in its fits, to run it again, and on every core."""
    config = {"datasets": [{"generate": {"rows": 150, "dims": 4}, "k": 3}], **lists}
    with tempfile.TemporaryDirectory() as folder:
        command = [program, "run", "-", "--out", folder]
        alone = seconds_of([*command, "--threads", "1"], config)
        with Path(folder, "runs.csv").open() as runs:
            fits = sum(float(run["seconds"]) for run in csv.DictReader(runs))
        again = seconds_of(command, config)
        return alone, fits, again, seconds_of([*command, "--overwrite"], config)


def main(program: str = "build/covey") -> None:
    print("| sweep | one thread | in fits | overhead a run | run again | every core |")
    print("|---|---:|---:|---:|---:|---:|")
    for name, lists in SWEEPS.items():
        repeats = [measure(program, lists) for _ in range(REPEATS)]
        alone, fits, again, together = map(statistics.median, zip(*repeats, strict=True))
        overhead = 1e3 * (alone - fits) / RUNS
        print(
            f"| {name} | {alone:.2f} s | {fits:.2f} s | {overhead:.2f} ms | {again:.2f} s "
            f"| {together:.2f} s |"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])

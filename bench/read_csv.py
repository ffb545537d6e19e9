"""Times the CSV reader beside pyarrow's, with its peak memory and the writing of labels.

Needs numpy and pyarrow, and the program in build/ or at COVEY_BIN. Every read has a fresh process.
"""

import json
import multiprocessing
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

PROGRAM = os.environ.get("COVEY_BIN", str(Path(__file__).parents[1] / "build/covey"))
REPEATS = 5
# Rows, columns and decimals. The second and third are ten times the first, and the last gives the
# ten million labels.
SHAPES = [
    (100_000, 16, 6),
    (1_000_000, 16, 6),
    (100_000, 160, 6),
    (500_000, 16, 17),
    (10_000_000, 4, 6),
]


def in_child(function: Callable[..., Any], *arguments: object) -> Any:
    """Keeps this process small, since a child's peak memory starts from its parent's."""
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply(function, arguments)


def write_table(path: Path, rows: int, columns: int, decimals: int) -> None:
    import numpy as np
    import pyarrow.csv

    part = np.random.default_rng(0).normal(scale=10, size=(columns, rows // 10)).round(decimals)
    text = pyarrow.BufferOutputStream()
    pyarrow.csv.write_csv(pyarrow.table({f"f{i}": values for i, values in enumerate(part)}), text)
    header, body = text.getvalue().to_pybytes().split(b"\n", 1)
    with path.open("wb") as file:
        file.writelines([header, b"\n", *[body] * 10])


def pyarrow_seconds(path: Path) -> float:
    import pyarrow.csv

    pyarrow.csv.read_csv(pyarrow.py_buffer(b"a\n1\n"))  # starts its threads
    start = time.perf_counter()
    pyarrow.csv.read_csv(path)
    return time.perf_counter() - start


def seconds_of(*words: object) -> Any:
    command = [PROGRAM, *map(str, words), "--device", "cpu", "--json", "--quiet"]
    return json.loads(subprocess.check_output(command))["seconds"]


def covey_seconds(path: Path, model: Path) -> tuple[float, float]:
    """Of reading the rows, and of writing labels.csv, the one large file of a prediction."""
    with tempfile.TemporaryDirectory() as out:
        seconds = seconds_of("predict", model, path, "--out", out)
    return seconds["read"], seconds["total"] - seconds["read"] - seconds["predict"]


def peak_bytes(path: Path) -> int:
    """Of `covey inspect`, which reads the matrix and fits nothing."""
    process = subprocess.Popen([PROGRAM, "inspect", path], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status != 0:
        raise subprocess.CalledProcessError(status, PROGRAM)
    return usage.ru_maxrss * 1024


def main() -> None:
    print(
        "| rows x columns, decimals | file | read | pyarrow | speed-up | peak / matrix | labels |"
    )
    print("|---|---|---|---|---|---|---|")
    reads = []
    for rows, columns, decimals in SHAPES:
        with tempfile.TemporaryDirectory() as folder:
            path, model = Path(folder) / "rows.csv", Path(folder) / "model"
            in_child(write_table, path, rows, columns, decimals)
            seconds_of("fit", path, "-k", 8, "--n-init", 1, "--max-iter", 0, "--out", model)
            runs = [
                (*covey_seconds(path, model), in_child(pyarrow_seconds, path))
                for _ in range(REPEATS)
            ]
            read, write, peer = (statistics.median(times) for times in zip(*runs, strict=True))
            reads.append(read)
            print(
                f"| {rows:,} x {columns}, {decimals} | {path.stat().st_size / 1e6:.0f} MB "
                f"| {read:.3f} s | {peer:.3f} s | {peer / read:.2f} "
                f"| {peak_bytes(path) / (8 * rows * columns):.2f} | {write:.3f} s |",
                flush=True,
            )
    print(f"\nTen times the rows takes {reads[1] / reads[0]:.1f} times as long.")
    print(f"Ten times the columns takes {reads[2] / reads[0]:.1f} times as long.")


if __name__ == "__main__":
    main()

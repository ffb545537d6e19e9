"""The listed shapes with both sides held to AVX2, as on most workstations.

Libraries read their switches as they load, so the timings run in a process of their own.
"""

import os
import statistics
import subprocess
import sys
from functools import partial

SWITCHES = {
    "COVEY_DISABLE": "avx512,vnni",
    "FAISS_OPT_LEVEL": "avx2",
    "FAISS_SIMD_LEVEL": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    "OPENBLAS_CORETYPE": "Haswell",
}


def print_race(n: int, d: int, k: int, iterations: int) -> None:
    # intelex must be loaded before covey.
    from cpu_kmeans_peers import peers  # isort: skip
    from cpu_data import distinct_rows, uniform
    from cpu_kmeans import shape_of
    from cpu_race import against_fastest, milliseconds

    import covey

    x = uniform(n, d, k)
    start = distinct_rows(x, k)
    estimator = covey.KMeans(k, init=start, max_iter=iterations, tol=0, device="cpu")
    mine, best = against_fastest(partial(estimator.fit, x), peers(x, start, iterations, None))
    cells = [shape_of(x, k), milliseconds(mine), best.name, milliseconds(best)]
    print(*cells, best.seconds / mine.seconds, sep="|")


def with_avx2_alone() -> str:
    from cpu_kmeans import SHAPES
    from cpu_race import table

    ratios = []

    def row(shape: tuple[int, ...]) -> list[str]:
        command = [sys.executable, __file__, *map(str, shape)]
        printed = subprocess.check_output(command, env=os.environ | SWITCHES, text=True)
        *cells, ratio = printed.splitlines()[-1].split("|")
        ratios.append(float(ratio))
        return [*cells, f"**{ratios[-1]:.1f}**"]

    text = table(["rows x d, k", "covey ms", "fastest peer", "its ms", "ratio"], map(row, SHAPES))
    return f"{text}\n\nThe geometric mean is {statistics.geometric_mean(ratios):.1f}."


if __name__ == "__main__":
    print_race(*map(int, sys.argv[1:]))

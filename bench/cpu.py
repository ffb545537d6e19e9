"""Runs the CPU benchmarks that are named, or all. scripts/bench sets up what they need."""

import importlib.metadata
import os
import re
import sys
from pathlib import Path

# This loads the peers before covey: intelex needs its own, newer oneTBB to be the one loaded.
import cpu_kmeans
import cpu_kmeans_avx2
import cpu_soft
from cpu_race import publish

PARTS = {
    "kmeans": cpu_kmeans.from_given_centres,
    "avx2": cpu_kmeans_avx2.with_avx2_alone,
    "defaults": cpu_kmeans.with_defaults,
    "calls": cpu_kmeans.other_calls,
    "growth": cpu_kmeans.growth,
    "fuzzy": cpu_soft.fuzzy,
    "search": cpu_soft.search,
}
PEERS = (
    "scikit-learn scikit-learn-intelex faiss-cpu superkmeans mlpack scikit-fuzzy pyswarms mealpy"
)


def machine() -> str:
    cpu = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    units = [flag for flag in ("avx2", "avx512_vnni", "amx_int8") if flag in cpu["flags"].split()]
    versions = ", ".join(f"{name} {importlib.metadata.version(name)}" for name in PEERS.split())
    return (
        f"{len(os.sched_getaffinity(0))} cores of an {cpu['model name']} (family "
        f"{cpu['cpu family']}; {', '.join(units)}), with\n{versions}."
    )


def main() -> None:
    names = sys.argv[1:] or list(PARTS)
    if unknown := set(names) - set(PARTS):
        sys.exit(f"error: there is no benchmark {min(unknown)}; choose from {', '.join(PARTS)}")
    for name in names:
        publish(name, PARTS[name]())
    publish("machine", machine())


if __name__ == "__main__":
    main()

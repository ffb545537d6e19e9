"""Texts from a file to labels, beside scikit-learn. It needs COVEY_DATA, and may take COVEY_BIN."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from cpu_race import once, table
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score

import covey

SEEDS = range(30)
PROGRAM = os.environ.get("COVEY_BIN", "build/covey")


def fit(path: Path, *flags: object) -> tuple[dict[str, Any], int]:
    """The report, and the most bytes that the process held."""
    with tempfile.TemporaryDirectory() as out:
        words = ["fit", path, "--text-column", "text", "--json", "--out", f"{out}/run", *flags]
        # GNU time, since a child of this process would start with this one's high mark.
        command = ["/usr/bin/time", "-f", "%M", PROGRAM, *map(str, words)]
        done = subprocess.run(command, capture_output=True, check=True, text=True)
    return json.loads(done.stdout), 1024 * int(done.stderr.split()[-1])


def reuters() -> None:
    path = Path(os.environ["COVEY_DATA"]) / "text/reuters-r8-test.csv"

    def ours(seed: int) -> float:
        config = {"data": {"path": path, "text_column": "text"}, "algorithm": {"k": 8}}
        with tempfile.TemporaryDirectory() as out:
            return float(covey.run(config, seed=seed, out=out)["scores"]["nmi"])

    def command(seed: int) -> float:
        return float(fit(path, "-k", 8, "--seed", seed)[0]["scores"]["nmi"])

    def theirs(seed: int, **options: Any) -> float:
        frame = pd.read_csv(path)
        labels = KMeans(8, random_state=seed).fit_predict(
            TfidfVectorizer(**options).fit_transform(frame["text"])
        )
        return float(normalized_mutual_info_score(frame["class"], labels))

    def tuned(seed: int) -> float:
        return theirs(seed, min_df=2, max_df=0.95, stop_words="english")

    works = {
        "covey.run": ours,
        "covey fit": command,
        "scikit-learn, filtered": tuned,
        "scikit-learn": theirs,
    }
    rounds = [[once(name, partial(work, seed)) for name, work in works.items()] for seed in SEEDS]
    table(
        ["", "mean NMI", "its standard error", "median ms"],
        (
            [
                runs[0].name,
                f"{statistics.mean(run.result for run in runs):.3f}",
                f"{statistics.stdev(run.result for run in runs) / len(runs) ** 0.5:.3f}",
                f"{1e3 * statistics.median(run.seconds for run in runs):.0f}",
            ]
            for runs in zip(*rounds, strict=True)
        ),
    )


def write_corpus(path: Path, texts: int = 200_000, terms: int = 100_000, length: int = 150) -> None:
    """Words by Zipf's law, of which 30% follow the ranking of one of 20 topics."""
    draws = np.random.default_rng(0)
    words = np.array([f"w{term}" for term in range(terms)], dtype=object)
    with path.open("w") as file:
        file.write("class,text\n")
        for first in range(0, texts, 10_000):
            topics = np.arange(first, first + 10_000) % 20
            ranks = (terms ** draws.random((len(topics), length))).astype(int)
            shifts = (draws.random(ranks.shape) < 0.3) * (1 + topics[:, None]) * 4099
            for topic, row in zip(topics, words[(ranks + shifts) % terms], strict=True):
                file.write(f"{topic},{' '.join(row)}\n")


def large() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "texts.csv"
        write_corpus(path)
        report, held = fit(path, "-k", 20, "--max-features", 100_000)
        megabytes = path.stat().st_size >> 20
    seconds = report["seconds"]
    table(
        ["texts", "terms", "file MB", "most MB held", "read s", "fit s", "iterations", "NMI"],
        [
            [
                *(report["rows"], len(report["features"]), megabytes, held >> 20),
                *(f"{seconds['read']:.1f}", f"{seconds['fit']:.1f}", report["iterations"]),
                f"{report['scores']['nmi']:.3f}",
            ]
        ],
    )


if __name__ == "__main__":
    for part in (reuters, large):
        if sys.argv[1:] in ([], [part.__name__]):
            part()

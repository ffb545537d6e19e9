"""k-modes and k-prototypes beside the kmodes package. COVEY_DATA names the public data.

Usage: cpu_categories.py [costs | speed | million]...
"""

import os
import sys
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from cpu_race import added_memory, count, memory_line, milliseconds, once, race, table
from kmodes.kmodes import KModes
from kmodes.kprototypes import KPrototypes

import covey

SETS = {"soybean-small": 4, "zoo": 7, "vote": 2, "mushroom": 2}


def public(name: str) -> pd.DataFrame:
    path = Path(os.environ["COVEY_DATA"], "categorical", f"{name}.csv")
    return pd.read_csv(path, keep_default_na=False).drop(columns="class")


def noisy_modes(n: int, d: int, k: int) -> Any:
    """Each cell has its cluster's category or, half of the time, any of ten."""
    draws = np.random.default_rng(0)
    rows = draws.integers(0, 10, (k, d), dtype=np.uint8)[draws.integers(0, k, n)]
    noise = draws.integers(0, 20, (n, d), dtype=np.uint8)
    return np.where(noise < 10, noise, rows)


def mixed_cost(x: Any, categorical: list[int], gamma: float, fit: Any) -> float:
    """Of the peer's labels, each cluster at its best centre."""
    frame = pd.DataFrame(x)
    numbers = frame.drop(columns=categorical).astype(float)
    squares = ((numbers - numbers.groupby(fit.labels_).transform("mean")) ** 2).to_numpy().sum()
    matches = sum(pd.crosstab(fit.labels_, frame[f]).max(axis=1).sum() for f in categorical)
    return float(squares + gamma * (len(x) * len(categorical) - matches))


def costs() -> str:
    """Each with its defaults. covey's is the worst of 20 seeds."""

    def row(name: str, k: int) -> list[str]:
        x = public(name).astype(str).to_numpy(object)
        ours = [covey.KModes(k, random_state=seed).fit(x).cost_ for seed in range(20)]
        cao = KModes(k).fit(x).cost_
        huang = KModes(k, init="Huang", n_init=10, random_state=0).fit(x).cost_
        return [f"{name}, {k}", *(f"{cost:.0f}" for cost in (min(ours), max(ours), cao, huang))]

    header = ["set, k", "covey, best seed", "worst seed", "kmodes", "kmodes, 10 Huang starts"]
    return table(header, (row(name, k) for name, k in SETS.items()))


def speed() -> str:
    """One start by Cao's method each, from the same array to the labels."""

    def line(name: str, mine: Any, peer: Any, peer_cost: float) -> list[str]:
        ratio = f"**{peer.seconds / mine.seconds:.0f}**"
        return [
            name,
            milliseconds(mine),
            milliseconds(peer),
            ratio,
            f"{mine.result.cost_ / peer_cost:.4f}",
        ]

    def modes(name: str, x: Any, k: int) -> list[str]:
        (mine,) = race({"covey": partial(covey.KModes(k, n_init=1, device="cpu").fit, x)})
        peer = once("kmodes", partial(KModes(k, n_init=1).fit, x))
        return line(f"{name}, {k}", mine, peer, peer.result.cost_)

    def prototypes(name: str, x: Any, categorical: list[int], k: int) -> list[str]:
        ours = covey.KPrototypes(
            k, categorical=categorical, gamma=1, init="cao", n_init=1, device="cpu"
        )
        (mine,) = race({"covey": partial(ours.fit, x)})
        theirs = KPrototypes(k, gamma=1, n_init=1, random_state=0)
        peer = once("kmodes", partial(theirs.fit, x, categorical=categorical))
        return line(
            f"{name}, {k}, k-prototypes", mine, peer, mixed_cost(x, categorical, 1, peer.result)
        )

    def rows() -> Any:
        for name in ("vote", "mushroom"):
            yield modes(f"{name} as text", public(name).to_numpy(object), SETS[name])
        yield modes("30k x 20 integers", noisy_modes(30_000, 20, 10), 10)
        credit = public("credit-g")
        numeric = credit.select_dtypes("number").columns
        credit[numeric] = (credit[numeric] - credit[numeric].mean()) / credit[numeric].std()
        text = [f for f, name in enumerate(credit) if name not in numeric]
        yield prototypes("credit-g, standardised", credit.to_numpy(object), text, 3)

    return table(["rows, k", "covey ms", "kmodes ms", "ratio", "cost / peer's"], rows())


def million() -> str:
    n, d, k = 1_000_000, 20, 10
    x = noisy_modes(n, d, k)
    numbers = x + np.random.default_rng(1).random((n, d), np.float32)
    mixed = np.hstack([x[:, :10], numbers[:, 10:]])
    jobs = {
        "kmodes": (covey.KModes(k), x),
        "fuzzy-kmodes": (covey.KModes(k, algorithm="fuzzy-kmodes"), x),
        "kprototypes, 10 numeric": (covey.KPrototypes(k, categorical=range(10)), mixed),
        "kmeans, manhattan": (covey.KMeans(k, metric="manhattan"), numbers),
    }

    def row(name: str, estimator: Any, rows: Any) -> list[object]:
        estimator.set_params(device="cpu", random_state=0)
        timings = []
        added = added_memory(lambda: timings.append(once(name, partial(estimator.fit, rows))))
        return [
            name,
            f"{timings[0].seconds:.2f}",
            estimator.n_iter_,
            added >> 20,
            memory_line("VmHWM") >> 20,
        ]

    header = [
        f"{count(n)} x {d}, k = {k}",
        "seconds",
        "iterations",
        "MB added",
        "MB in the process",
    ]
    return table(header, (row(name, *job) for name, job in jobs.items()))


if __name__ == "__main__":
    parts = {"costs": costs, "speed": speed, "million": million}
    for part in sys.argv[1:] or parts:
        parts[part]()

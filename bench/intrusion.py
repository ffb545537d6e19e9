"""Detection on NSL-KDD, trained with attacks thinned to 1.5%. COVEY_DATA names the public data.

intrusion.py choose   compares settings on rows held out of the training file
intrusion.py test     measures on the test file, and draws docs/detect-roc.svg
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from cpu_race import DOCS, table

DATA = Path(os.environ["COVEY_DATA"], "intrusion")
PROGRAM = os.environ.get("COVEY_BIN", str(Path(__file__).parents[1] / "build/covey"))
ATTACK_SHARE = 0.015
RATE = 0.03
CANDIDATES = [
    f"--labeling {labeling} --scale {scale}"
    for labeling in ("nearby", "size")
    for scale in ("minmax", "standard")
] + ["-k 20", "-k 100", "--algorithm pso-kmeans"]
TESTED = {
    "k-means (the default)": "",
    "PSO with k-means": "--algorithm pso-kmeans",
    "k-means, small clusters and radii": "--scale standard --radius-quantile 0.995",
}


def split(folder: Path, seed: int, normal_share: float) -> None:
    """Writes train.csv, with that share of the normal rows, and the other rows as rest.csv."""
    header, *lines = (DATA / "nsl-kdd-train.csv").read_text().splitlines()
    shuffled = np.random.default_rng(seed).permutation(lines).tolist()
    normal = [line for line in shuffled if line.endswith(",normal")]
    attacks = [line for line in shuffled if not line.endswith(",normal")]
    n = round(normal_share * len(normal))
    few = round(n * ATTACK_SHARE / (1 - ATTACK_SHARE))
    (folder / "train.csv").write_text("\n".join([header, *normal[:n], *attacks[:few]]))
    (folder / "rest.csv").write_text("\n".join([header, *normal[n:], *attacks[few:]]))


def detect(flags: str, seed: int, held_out: bool) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        split(folder, seed, 2 / 3 if held_out else 1)
        test = folder / "rest.csv" if held_out else DATA / "nsl-kdd-test.csv"
        words = [PROGRAM, "detect", folder / "train.csv", "--test", test, "--seed", seed, "--json"]
        words += ["--families", DATA / "attack-families.csv", "--out", folder / "o", *flags.split()]
        done = subprocess.run(list(map(str, words)), check=True, capture_output=True)
        result: dict[str, Any] = json.loads(done.stdout)
        result["roc"] = np.loadtxt(
            folder / "o/roc.csv", delimiter=",", skiprows=1, usecols=(0, 1)
        ).T
    result["at_rate"] = np.interp(RATE, *result["roc"])
    result["by_kinds"] = np.mean([kind["detection_rate"] for kind in result["by_kind"]])
    return result | {family["name"]: family["detection_rate"] for family in result["by_family"]}


def percent(results: list[dict[str, Any]], key: str, with_range: bool = False) -> str:
    values = 100 * np.array([result[key] for result in results])
    spread = f" ({values.min():.1f} to {values.max():.1f})" if with_range else ""
    return f"{values.mean():.1f}{spread}"


def choose() -> None:
    keys = ["at_rate", "detection_rate", "by_kinds", "false_alarm_rate"]
    runs = ((flags, [detect(flags, seed, True) for seed in range(3)]) for flags in CANDIDATES)
    table(["flags", *keys], ([f"`{f}`", *(percent(r, key) for key in keys)] for f, r in runs))


def draw(runs: dict[str, list[dict[str, Any]]]) -> None:
    import matplotlib.pyplot as plt

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "covey"})
    figure, axes = plt.subplots(figsize=(6, 3.6), layout="constrained")
    rates = np.linspace(0, 0.2, 101)
    for name, results in runs.items():
        curve = np.mean([np.interp(rates, *result["roc"]) for result in results], axis=0)
        axes.plot(100 * rates, 100 * curve, label=name)
    axes.plot(2.8, 86, "k*", label="published, on KDD Cup 1999")
    axes.set(xlabel="false alarms, %", ylabel="attacks detected, %", xlim=(0, 20), ylim=(0, 100))
    axes.legend(loc="lower right")
    figure.savefig(DOCS / "detect-roc.svg", metadata={"Date": None})


def test() -> None:
    runs = {
        name: [detect(flags, seed, False) for seed in range(5)] for name, flags in TESTED.items()
    }
    ranged = ["detection_rate", "false_alarm_rate", "at_rate"]
    keys = [*ranged, "auc", "dos", "probe", "r2l", "u2r", "unlisted"]
    rows = ([name, *(percent(r, key, key in ranged) for key in keys)] for name, r in runs.items())
    table(["method", *keys], rows)
    draw(runs)


if __name__ == "__main__":
    parts = {"choose": choose, "test": test}
    if len(sys.argv) != 2 or sys.argv[1] not in parts:
        sys.exit(__doc__)
    parts[sys.argv[1]]()

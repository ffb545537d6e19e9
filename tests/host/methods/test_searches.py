"""The searches on the public sets, through the command line."""

import csv

import numpy as np
import pytest

SETS = """a1 a2 birch1 cmc crude-oil ecoli glass iris iris-uci letter s1 s2 s3 seeds shuttle skin
thyroid u1060 unbalance wine yeast""".split()  # noqa: SIM905
SEARCHES = """pso pso-kmeans complex-pso de adaptive-de sfla improved-sfla ga aco annealing immune
harmony abc afsa""".split()  # noqa: SIM905
OUT = ["--format", "npy", "--out", "o", "--overwrite"]


def best_known(public_data, name, k, objective="sse"):
    with (public_data / "best-known.csv").open() as file:
        rows = csv.DictReader(file)
        values = {(r["dataset"], int(r["k"]), r["objective"]): r["value"] for r in rows}
    return float(values[name, k, objective])


@pytest.mark.parametrize("name", SETS)
def test_every_search_improves_on_its_first_population(covey, public_data, name):
    data = [public_data / f"numeric/{name}.csv", "--init", "forgy", *OUT]
    runs = {
        "memetic": [
            "-k",
            20,
            "--fitness",
            "sum_of_distances",
            "--population",
            2,
            "--offspring",
            2,
            "--max-iter",
            4,
        ]
    }
    runs["breathing-kmeans"] = ["-k", 30]
    for algorithm in SEARCHES:
        budget = 1000 if algorithm == "afsa" else 200  # a fish makes up to 7 a generation
        runs[algorithm] = ["-k", 4, "--population", 8, "--max-evaluations", budget, "--no-polish"]
        runs[algorithm] += ["--memeplexes", 2] if "sfla" in algorithm else []
    runs["pso-kmeans"] += ["--mode", "interleaved"]
    for algorithm, flags in runs.items():
        report = covey.json("fit", *data, "--algorithm", algorithm, *flags)
        first = float(covey.column("o/history.csv", "objective")[0])
        assert report["objective_before_polish"] < (1 - 1e-6) * first, algorithm


@pytest.mark.parametrize(
    "algorithm", ["ga", "aco", "annealing", "immune", "complex-pso", "harmony", "abc", "afsa"]
)
def test_a_search_beats_as_many_random_draws(covey, public_data, algorithm):
    flags = [public_data / "numeric/iris-uci.csv", "-k", 3, "--fitness", "sum_of_distances", *OUT]
    flags += ["--max-evaluations", 20000, "--init", "forgy", "--no-polish", "--local-steps", 0]

    def median(*more):
        return np.median(
            [covey.json("fit", *flags, *more, "--seed", s)["objective"] for s in range(3)]
        )

    assert median("--algorithm", algorithm) < median("--algorithm", "pso", "--population", 20000)


@pytest.mark.parametrize(
    ("name", "k", "objective"),
    [
        ("iris", 10, "sse"),
        ("ecoli", 8, "sse"),
        ("a2", 35, "sse"),
        ("glass", 6, "sum_of_distances"),
        ("glass", 6, "fcm_m2"),
    ],
)
def test_memetic_reaches_the_best_known(covey, public_data, name, k, objective):
    fitness = ["fcm", "--fuzziness", 2] if objective == "fcm_m2" else [objective]
    flags = [public_data / f"numeric/{name}.csv", "-k", k, "--algorithm", "memetic", *OUT]
    for seed in range(3):
        report = covey.json("fit", *flags, "--fitness", *fitness, "--seed", seed)
        assert report["objective"] < (1 + 1e-6) * best_known(public_data, name, k, objective)


@pytest.mark.parametrize(("name", "k"), [("s3", 15), ("a2", 35), ("birch1", 100)])
def test_breathing_finds_every_cluster(covey, public_data, name, k):
    flags = [public_data / f"numeric/{name}.csv", "-k", k, "--algorithm", "breathing-kmeans", *OUT]
    assert covey.json("fit", *flags)["objective"] < 1.001 * best_known(public_data, name, k)

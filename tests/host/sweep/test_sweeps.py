"""What a sweep runs, and what it measures."""

import json
import re
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from scipy.spatial.distance import cdist

import covey as package

ALGORITHMS = [
    {"name": "kmeans", "init": "forgy", "n_init": 1},
    {"name": "pso", "polish": False, "grid": {"population": [8, 12]}},
    {"name": "fcm", "label": "fuzzy"},
]
BUDGET = {"max_evaluations": 600}


def blobs():
    return np.loadtxt("blobs.csv", delimiter=",", skiprows=1)[:, :2]


def test_each_run_is_the_fit_that_it_would_be_alone(sweep, covey):
    result = sweep(algorithms=ALGORITHMS, budget=BUDGET, preprocess=[{}, {"scale": "standard"}])
    lines = sweep.lines()
    assert result["runs"] == result["ran"] == len(lines) == 2 * 4 * 2
    assert [line["population"] for line in lines[:8:2]] == ["", "8", "12", ""]
    history = sweep.lines("o/history.csv")
    for line in lines[1::2]:
        flags = {
            "kmeans": ["--init", "forgy", "--n-init", 1],
            "pso": ["--no-polish", "--population", line["population"], "--max-evaluations", 600],
            "fuzzy": ["--max-iter", 58],  # the budget, shared among ten restarts
        }[line["algorithm"]]
        flags += ["--algorithm", line["method"], "--seed", line["seed"], "--scale", line["scale"]]
        alone = covey.json("fit", "blobs.csv", "-k", 5, *flags, "--out", "f", "--overwrite")
        assert float(line["objective"]) == alone["objective"]
        assert float(line["ari"]) == alone["scores"]["ari"]
        assert int(line["evaluations"]) == alone["evaluations"] <= 600
        steps = [step["objective"] for step in history if step["run"] == line["run"]]
        assert steps == covey.column("f/history.csv", "objective")


@pytest.mark.parametrize(("fitness", "power"), [("sse", 2), ("sum_of_distances", 1)])
def test_the_common_objective_is_the_cost_of_the_centres(sweep, covey, fitness, power):
    weights = np.arange(120) % 4
    np.savetxt("w.csv", np.c_[blobs(), weights], delimiter=",", header="x,y,w", comments="")
    algorithms = ["fcm", "sfla", {"name": "kmeans", "metric": "cosine"}]
    data = {"path": "w.csv", "weight_column": "w", "k": 4}
    sweep("--max-iter", 5, datasets=[data], algorithms=algorithms, fitness=fitness, seeds=[7])
    lines = sweep.lines()
    assert [line["objective_name"] for line in lines] == ["fcm", fitness, "cosine_distance"]
    for line, own in zip(lines, [[], ["--fitness", fitness], ["--metric", "cosine"]], strict=True):
        flags = ["--weight-column", "w", "--seed", 7, "--max-iter", 5, "--format", "npy", *own]
        covey("fit", "w.csv", "-k", 4, "--algorithm", line["method"], *flags, "--out", line["run"])
        centers, labels = (np.load(f"{line['run']}/{name}.npy") for name in ("centers", "labels"))
        if "cosine" in own:
            centers = [np.average(blobs(), 0, weights * (labels == c)) for c in range(4)]
        cost = weights @ cdist(blobs(), centers).min(axis=1) ** power
        assert float(line["common_objective"]) == pytest.approx(cost, rel=1e-12)
        assert line["common_objective_name"] == fitness


def test_a_fitness_that_one_search_sets_is_that_of_all(sweep):
    sweep(algorithms=["pso", {"name": "de", "fitness": "sum_of_distances"}], budget=BUDGET)
    assert {line["objective_name"] for line in sweep.lines()} == {"sum_of_distances"}
    grid = {"fitness": ["sse", "fcm"]}
    result = sweep(algorithms=[{"name": "pso", "grid": grid}], budget=BUDGET)
    assert "differ in their fitness" in result["warnings"][0]


def test_only_like_objectives_are_compared(sweep):
    rows = "".join(f"{'abc'[i % 3]},{'xy'[i % 7 % 2]}\n" for i in range(30))
    Path("c.csv").write_text("first,second\n" + rows)
    keys = {"datasets": [{"path": "c.csv", "k": [2, 3]}], "algorithms": ["kmodes", "kmeans"]}
    result = sweep(preprocess={"one_hot": True}, **keys)
    titles = [f"c (k={k}), by {kind}" for k in (2, 3) for kind in ("mismatches", "sse")]
    assert [line["problem"] for line in result["summary"]] == titles
    assert result["tests"] == []
    sweep(status=5, **keys)
    assert [line["status"] for line in sweep.lines()[:4]] == ["ok", "ok", "failed", "failed"]


def test_fuzzy_centroids_are_costed_as_modes_and_held_to_the_budget(sweep):
    Path("c.csv").write_text(
        "\n".join(map(",".join, ["xyz", "aaa", "aab", "aba", "ccc", "ccd", "cdc"]))
    )
    data = {"path": "c.csv", "k": 2, "header": True}
    sweep(datasets=[data], algorithms=["kmodes", "nsga-fmc"], budget=BUDGET)
    assert sweep.numbers("common_objective").tolist() == 4 * [4]
    assert sweep.numbers("evaluations").max() <= 600


def test_a_failed_run_is_recorded_and_stops_nothing(sweep, covey):
    datasets = [{"path": "b.csv", "k": [2, 7]}, {"path": "blobs.csv", "k": 7}]
    for reused in (0, 4):
        result = sweep(datasets=datasets, status=5)
        assert (result["failed"], result["reused"]) == (2, reused)
        assert [line["status"] for line in sweep.lines()[::2]] == ["ok", "failed", "ok"]
        assert re.search("6.*to fix", sweep.lines()[2]["message"])
    assert covey.column("o/summary.csv", "failed") == ["0", "2", "0"]
    assert len({len(line) for line in covey.table("o/runs.csv")}) == 1


def test_a_dry_run_lists_what_is_left_and_writes_nothing(sweep, covey):
    sweep(algorithms=ALGORITHMS[:1])
    sweep.write(algorithms=ALGORITHMS[:2], seeds="1..3")
    before = covey.snapshot()
    listed = covey.json("run", "sweep.json", "--dry-run")["list"]
    assert [run["status"] for run in listed] == 2 * ["ok"] + 7 * ["pending"]
    assert listed[-1]["population"] == 12
    assert "pso (population=12)" in covey("run", "sweep.json", "--dry-run").stdout
    assert covey.snapshot() == before


def test_flags_override_every_entry_that_takes_them(sweep):
    keys = {"algorithms": ALGORITHMS, "budget": BUDGET, "compute": [{}, {"device": "reference"}]}
    sweep("--population", 9, "--seeds", "4..5,9", "-k", 3, "--device", "cpu", **keys)
    lines = sweep.lines()
    assert [line["algorithm"] for line in lines[::3]] == ["kmeans", "pso", "fuzzy"]
    assert {(line["k"], line["seed"]) for line in lines} == {("3", seed) for seed in "459"}
    sweep("--algorithm", "kmeans", "--seed", 8, **keys)
    cpu, reference = sweep.lines()
    assert (cpu["seed"], reference["ran_on"]) == ("8", "reference")
    assert cpu["objective"] == reference["objective"]


def test_seeds_make_a_sweep_of_any_config_and_it_resumes_with_no_folder_named(covey):
    Path("one.json").write_text('{"data": {"path": "b.csv"}, "algorithm": {"k": 2}}')
    first, second = (covey.json("run", "one.json", "--seeds", seeds) for seeds in ("1..3", "1..5"))
    assert (first["out"], first["summary"][0]["mean"], second["reused"]) == ("runs/one", 4, 3)


@pytest.mark.parametrize(
    ("keys", "status", "phrase"),
    [
        ({"algorithms": ["kmeans", {"name": "kmean"}]}, 2, "/algorithms/1/name.*mean kmeans"),
        ({"algorithms": [{"gird": {}}]}, 2, "/algorithms/0/gird.*mean grid"),
        ({"algorithms": [{"grid": {"tol": [0, -1]}}]}, 2, "/algorithms/0/grid/tol/1"),
        ({"algorithms": [{"grid": {"population": [5]}}]}, 2, "kmeans does not take population"),
        ({"algorithms": ["kmeans", {"name": "de", "population": 3}]}, 2, "de on blobs.*population"),
        ({"algorithms": ["pso", "pso"]}, 2, "twice"),
        ({"algorithms": []}, 2, "/algorithms: the list is empty"),
        ({"algorithms": [{"name": "pso", "max_evaluations": 99}], "budget": BUDGET}, 2, "budget"),
        ({"algorithms": [{"grid": {"k": [*range(1, 999)], "tol": [*range(999)]}}]}, 2, "at most"),
        ({"budget": {"evaluations": 5}}, 2, "mean max_evaluations"),
        ({"datasets": [{"path": "b.csv"}]}, 2, "/datasets/0: k is not set"),
        ({"datasets": 2 * [{"path": "b.csv", "k": 2}]}, 2, "/datasets/1.*named"),
        ({"datasets": [{"path": "b.csv", "k": [2, 3], "best_known": 4}]}, 2, "best_known"),
        ({"datasets": [{"path": "b.csv", "k": 2}, {"path": "no.csv", "k": 2}]}, 3, "no.csv"),
        ({"datasets": [{"path": "b.csv", "k": 2}], "scores": ["ari"]}, 2, "true classes"),
        ({"datasets": [{"path": "b.csv", "k": 2}], "rank_by": "ari"}, 2, "true classes"),
        ({"compute": [{"device": "cpu"}, {"device": "cuda:99"}]}, 4, "cuda:99"),
        ({"seeds": 30}, 2, r"1\.\.30"),
        ({"seeds": [1, "0..2"]}, 2, "twice"),
        ({"seeds": "0..9223372036854775807"}, 2, "at most"),
        ({"rank_by": "arri"}, 2, "mean ari"),
        ({"output": {"distances": True}}, 2, "/output/distances"),
    ],
)
def test_the_whole_config_is_checked_before_the_first_run(sweep, keys, status, phrase):
    assert re.search(phrase, sweep.refuses(status=status, **keys), re.DOTALL)


def test_names_stay_text_in_every_table(sweep, covey):
    name = "=1|a_b & <i>50%</i>\\"
    sweep(algorithms=[{"name": "kmeans", "label": name}])
    assert covey.column("o/summary.csv", "algorithm") == ["'" + name]
    assert r"| =1\|a\_b \& \<i\>50%\</i\>\\ | 2 |" in Path("o/summary.md").read_text()
    latex = r"=1\textbar{}a\_b \& \textless{}i\textgreater{}50\%"
    assert latex in Path("o/summary.tex").read_text()


def test_python_runs_a_sweep(sweep):
    from_command = sweep(algorithms=ALGORITHMS, budget=BUDGET)
    config = json.loads(Path("sweep.json").read_text())
    assert package.run(config, dry_run=True, seeds=range(1, 4))["pending"] == 4
    result = package.run(config, out="p", threads=1)
    assert result["tests"] == from_command["tests"]
    assert sweep.lines("p/runs.csv") == sweep.lines()


def test_the_papers_configs_are_valid(covey, repository, public_data, monkeypatch):
    monkeypatch.setenv("COVEY_DATA", str(public_data))
    schema = jsonschema.Draft7Validator(covey.json("schema"))
    configs = sorted((repository / "configs/papers").glob("*.json"))
    assert len(configs) >= 6
    for config in configs:
        schema.validate(json.loads(re.sub(r"(?m)^\s*//.*", "", config.read_text())))
        assert covey.json("run", config, "--dry-run")["runs"] > 0
    assert schema.is_valid({"compute": [{"device": "cpu"}], "seeds": [1], "algorithms": ["pso"]})
    for wrong in ({"algorithms": [{"grid": {"tol": [-1]}}]}, {"compute": [{"k": 1}]}):
        assert not schema.is_valid(wrong)

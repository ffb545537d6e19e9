"""The commands other than `fit` and `predict`, the help and the stored configs."""

import json
import re
from pathlib import Path

import numpy as np
import pytest


def test_quickstart_finds_its_clusters_each_time(covey, repository):
    results = [covey.json("run", repository / "configs/quickstart.json") for _ in range(2)]
    assert results[0]["out"] != results[1]["out"]
    for result in results:
        assert result["out"].startswith("runs/")
        assert set(covey.column(Path(result["out"], "profile.csv"), "label_share")) == {"1"}


def test_flags_override_a_config(covey, repository):
    config = repository / "configs/ten-million.json"
    result = covey.json("run", config, "--rows", 3000, "-k", 5, "--out", "o")
    assert (result["rows"], result["k"]) == (3000, 5)
    assert np.load("o/centers.npy").dtype == np.float32


def test_generated_rows_follow_the_given_clusters(covey):
    shape = ["--centers", "-5,0;100,7", "--sizes", "30000,10000", "--spreads", "1,3"]
    assert covey.json("generate", *shape, "--out", "x.npy")["truth"] == "x.truth.npy"
    rows, truth = np.load("x.npy"), np.load("x.truth.npy")
    assert np.bincount(truth).tolist() == [30000, 10000]
    assert set(truth[:10]) == {0, 1}
    noise = (rows - np.array([[-5, 0], [100, 7]])[truth]) / np.array([[1], [3]])[truth]
    assert noise.mean(axis=0) == pytest.approx([0, 0], abs=0.02)
    assert np.cov(noise.T) == pytest.approx(np.eye(2), abs=0.03)
    assert (abs(noise) > 2).mean() == pytest.approx(0.0455, abs=0.003)

    covey("generate", *shape, "--out", "x.csv", "--threads", 1)
    assert np.array_equal(np.loadtxt("x.csv", delimiter=",", skiprows=1), np.c_[rows, truth])
    assert "--overwrite" in covey.refuses("generate", "--out", "x.npy", status=2)
    covey("generate", *shape, "--seed", 1, "--out", "x.npy", "--overwrite")
    assert not np.array_equal(np.load("x.npy"), rows)


def test_a_config_generates_the_rows_that_generate_writes(covey):
    config = {"data": {"generate": {"rows": 500, "dims": 3, "k": 12, "seed": 2}}}
    covey("run", "-", "-k", 3, "--out", "o", stdin=json.dumps(config))
    covey("generate", "--rows", 500, "--dims", 3, "-k", 12, "--seed", 2, "--out", "x.csv")
    covey("predict", "o", "x.csv", "--out", "p")
    assert covey.table("p/labels.csv") == covey.table("o/labels.csv")


def test_inspect_describes_each_column(covey):
    text = "id,age,town,class\na,1,north,x\nb,,south,y\nc,3,north,x\n"
    found = covey.json("inspect", "-", stdin=text)
    assert found["rows"] == 3
    assert [column["role"] for column in found["columns"]] == ["id", "feature", "left out", "truth"]
    assert re.search(r'2 +number +feature +1 +"age"', covey("inspect", "-", stdin=text).stdout)


def test_devices_pass_their_checks(covey):
    found = covey.json("devices", "--check")
    assert found["gpus"] or found["why_no_gpu"]
    assert {check["passed"] for check in found["checks"]} == {True}
    assert found["cpu"]["instructions"] in covey("devices").stdout


def test_the_reference_page_is_current(covey, repository):
    page = covey("schema", "--markdown").stdout
    assert (repository / "docs/options.md").read_text() == page, "see the page's first line"


def test_the_schema_holds_every_key_of_a_resolved_config(covey):
    def check(config, schema):
        for key, value in config.items():
            assert key in schema["properties"]
            if isinstance(value, dict):
                check(value, schema["properties"][key])

    covey("fit", "b.csv", "-k", 2, "--out", "o")
    schema = covey.json("schema")
    check(json.loads(Path("o/config.resolved.json").read_text()), schema)
    assert schema["properties"]["algorithm"]["properties"]["batch_size"]["default"] == 4096


def test_help_lists_commands_and_flags(covey):
    assert "predict" in covey("--help").stdout
    assert re.search(r"--batch-size.*\[4096\]", covey("fit", "--help").stdout)
    assert "--top" in covey("predict", "--help").stdout


def test_switches_have_opposites_and_the_last_wins(covey):
    def rows(*switches):
        return covey.json("fit", "-", "--k=1", *switches, stdin="1\n2\n3\n")["rows"]

    assert (rows("--header"), rows("--no-header"), rows("--no-header", "--header")) == (2, 3, 2)

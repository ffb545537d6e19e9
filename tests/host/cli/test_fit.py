"""What `fit` and `predict` write."""

import json
from pathlib import Path

import numpy as np
import pytest

PEOPLE = """id,age,income,town,class
007,20,1,north,a
=1+1,22,2,north,a
"x,y",,3,south,a
-5,60,11,south,b
e,62,12,south,b
f,64,13,north,b
"""


@pytest.fixture
def people(covey):
    Path("people.csv").write_text(PEOPLE)
    Path("start.csv").write_text("income,age\n1,20\n11,60\n")
    return "people.csv", "--init", "start.csv"


def numbers(name):
    return np.loadtxt(name, delimiter=",", skiprows=1)[:, 1:]


def test_every_file_of_a_fit(covey, people):
    result = covey.json("fit", *people, "--out", "o", "--distances", "--keep-columns", "town")
    assert result == json.loads(Path("o/result.json").read_text())
    assert sorted(result["files"]) == sorted(path.name for path in Path("o").iterdir())
    want = {"k": 2, "rows": 6, "rows_used": 5, "features": ["age", "income"], "sizes": [2, 3]}
    want |= {"objective": 12.5, "within": [2.5, 10], "converged": True, "device": "cpu"}
    assert {key: result[key] for key in want} == want
    assert covey.table("o/labels.csv")[:5] == [
        ["id", "cluster", "distance", "town"],
        ["007", "0", repr(1.25**0.5), "north"],
        ["'=1+1", "0", repr(1.25**0.5), "north"],
        ["x,y", "", "", "south"],
        ["-5", "1", repr(5**0.5), "south"],
    ]
    assert Path("o/centers.csv").read_text() == "cluster,age,income\n0,21,1.5\n1,62,12\n"
    assert Path("o/profile.csv").read_text().splitlines() == [
        "cluster,size,age,income,town,town_share,class,class_share",
        "0,2,21,1.5,north,1,a,1",
        f"1,3,62,12,south,{2 / 3},b,1",
    ]
    assert covey.column("o/history.csv", "objective")[-1] == "12.5"
    distances = covey.table("o/distances.csv")
    assert distances[3] == ["x,y", "", ""]
    assert [float(cell) for cell in distances[5][1:]] == pytest.approx([np.hypot(41, 10.5), 0])


def test_npy_marks_rows_left_out(covey, people):
    covey("fit", *people, "--out", "o", "--distances", "--format", "npy")
    assert np.load("o/labels.npy").tolist() == [0, 0, -1, 1, 1, 1]
    assert np.load("o/centers.npy").tolist() == [[21, 1.5], [62, 12]]
    assert np.isnan(np.load("o/distances.npy")).all(axis=1).tolist() == [0, 0, 1, 0, 0, 0]


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_csv_and_npy_hold_the_same_bits(covey, dtype):
    np.save("x.npy", np.random.default_rng(1).normal(size=(5000, 3)).astype(dtype))
    for form in ["csv", "npy"]:
        covey("fit", "x.npy", "-k", 7, "--distances", "--format", form, "--out", form)
    assert np.load("npy/centers.npy").dtype == dtype
    assert np.array_equal(numbers("csv/centers.csv"), np.load("npy/centers.npy"))
    assert np.array_equal(numbers("csv/distances.csv"), np.load("npy/distances.npy"))
    assert np.array_equal(numbers("csv/labels.csv")[:, 0], np.load("npy/labels.npy"))


def test_a_fit_is_repeated_by_its_config_its_model_and_its_centres(covey):
    covey("generate", "--rows", 2000, "--dims", 4, "-k", 5, "--spreads", 6, "--out", "x.csv")
    covey("fit", "x.csv", "-k", 9, "--seed", 3, "--scale", "standard", "--tol", 0, "--out", "o")
    covey("run", "../o/config.resolved.json", "--out", "../again", "--threads", 1, cwd="o")
    for name in ["labels.csv", "centers.csv", "profile.csv", "model.covey"]:
        assert Path("again", name).read_bytes() == Path("o", name).read_bytes()
    covey("predict", "o", "x.csv", "--out", "predicted")
    assert covey.table("predicted/labels.csv") == covey.table("o/labels.csv")
    covey("fit", "x.csv", "--init", "o/centers.csv", "--scale", "standard", "--out", "resumed")
    assert covey.column("resumed/labels.csv", "cluster") == covey.column("o/labels.csv", "cluster")


def test_awkward_feature_names_survive_as_starting_centres(covey):
    Path("x.csv").write_text('cluster,=cmd,"a,b"\n1,2,3\n1,2,4\n7,8,9\n7,8,8\n')
    covey("fit", "x.csv", "-k", 2, "--out", "o")
    assert covey.table("o/centers.csv")[0] == ["cluster_", "cluster", "'=cmd", "a,b"]
    covey("fit", "x.csv", "--init", "o/centers.csv", "--max-iter", 0, "--out", "again")
    assert covey.table("again/centers.csv") == covey.table("o/centers.csv")


def test_predict_matches_columns_by_name_and_ranks_centres(covey, people):
    covey("fit", *people, "--out", "o")
    new = "Income,extra,AGE\n12,9,62\n1.5,9,24\n"
    result = covey.json("predict", "o/model.covey", "-", "--top", 2, "--out", "p", stdin=new)
    assert result["sizes"] == [1, 1]
    assert covey.table("p/labels.csv")[0] == [
        "row",
        "cluster",
        "distance",
        "cluster_2",
        "distance_2",
    ]
    assert numbers("p/labels.csv")[:, :3].tolist() == [[1, 0, 0], [0, 3, 1]]
    assert "income" in covey.refuses("predict", "o", "-", stdin="age\n3\n", status=3)


def test_a_model_of_format_version_1_still_opens(covey):
    # Fitted with --scale minmax --one-hot --missing mean to the (age, town) rows (0, north),
    # (2, north), (6, south) and (8, south). Never write this file again.
    model = Path(__file__).with_name("version-1.covey")
    covey("predict", model, "-", "--out", "p", stdin="town,id,age\nsouth,a,7\nnorth,b,\n")
    assert covey.table("p/labels.csv")[1:] == [["a", "1", "0"], ["b", "0", "0.375"]]


def test_a_column_that_drowns_the_rest_is_named(covey):
    rows = np.random.default_rng(2).normal(size=(500, 3)) * [1, 20, 1] + 1e9
    np.savetxt("x.csv", rows, delimiter=",", header="a,salary,c", comments="")
    share = rows.var(axis=0)[1] / rows.var(axis=0).sum()
    summary = covey("fit", "x.csv", "-k", 2).stdout
    assert f'"salary" holds {share:.1%}' in summary
    assert "--scale standard" in summary
    assert "salary" in covey.json("fit", "x.csv", "-k", 2)["warnings"][0]
    assert not covey.json("fit", "x.csv", "-k", 2, "--scale", "standard")["warnings"]
    assert not covey.json("fit", "x.csv", "-k", 2, "--ignore", "salary")["warnings"]


def test_iris_reaches_its_best_known_objective(covey, public_data):
    done = covey("fit", public_data / "numeric/iris.csv", "-k", 3)
    assert "78.8514" in done.stdout
    assert "warning" not in done.stdout + done.stderr


def test_letter_objective_is_that_of_the_files(covey, public_data):
    path = public_data / "numeric/letter.csv"
    result = covey.json("fit", path, "-k", 26, "--out", "o")
    rows = np.array([covey.column(path, name) for name in result["features"]], dtype=float).T
    costs = ((rows[:, None] - numbers("o/centers.csv")) ** 2).sum(axis=2)
    assert rows.shape == (20000, 16)
    assert np.array_equal(numbers("o/labels.csv")[:, 0], costs.argmin(axis=1))
    assert result["objective"] == pytest.approx(costs.min(axis=1).sum(), rel=1e-12)

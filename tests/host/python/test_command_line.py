"""Python and the command line give the same bits and read each other's models."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import covey as package
from covey import ConfigError, DataError, KMeans, _options, load, run

METHODS = [(family, method) for family, methods in _options.FAMILIES.items() for method in methods]
BY_CATEGORY = {"KModes", "KPrototypes"}  # their centres are names, in centers.csv
NOT_BY_NEAREST = {"BalancedKMeans", "EnsembleClustering"}


@pytest.mark.parametrize(("family", "method"), METHODS)
@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_the_same_fit_and_model_file(covey, blobs, family, method, dtype):
    x = blobs.astype(dtype)
    np.save("x.npy", x)
    flags = ["--format", "npy", "--distances", "--memberships", "--scale", "robust", "--seed", 4]
    report = covey.json("fit", "x.npy", "-k", 5, "--algorithm", method, *flags, "--out", "o")
    chosen = {} if len(_options.FAMILIES[family]) == 1 else {"algorithm": method}
    fitted = getattr(package, family)(5, scale="robust", random_state=4, **chosen).fit(x)
    assert (fitted.objective_, fitted.n_iter_) == (report["objective"], report["iterations"])
    assert fitted.labels_.tobytes() == np.load("o/labels.npy").tobytes()
    fitted.save("saved.covey")
    assert Path("saved.covey").read_bytes() == Path("o/model.covey").read_bytes()

    covey("predict", "o", "x.npy", "--format", "npy", "--out", "p")
    predicted = np.load("p/labels.npy").ravel()
    assert family in NOT_BY_NEAREST or (predicted == fitted.labels_).all()
    for copy in (fitted, load("o"), pickle.loads(pickle.dumps(fitted))):
        assert type(copy) is type(fitted)
        assert copy.get_params().items() >= chosen.items()
        assert copy.scale == "robust" or family == "KModes"  # it has no numbers to scale
        assert copy.n_clusters == 5 or method == "rpcl"
        if family == "KMedoids":  # a model file holds them scaled
            np.testing.assert_allclose(copy.cluster_centers_, np.load("o/centers.npy"), atol=1e-5)
        elif family not in BY_CATEGORY:
            assert copy.cluster_centers_.tobytes() == np.load("o/centers.npy").tobytes()
        assert (copy.predict(x) == predicted).all()
        distances = copy.transform(x)
        assert distances.dtype == x.dtype or family == "KModes"
        assert (distances == np.load("o/distances.npy").astype(distances.dtype)).all()
        if hasattr(copy, "predict_proba"):
            memberships = np.load("o/memberships.npy").astype(distances.dtype)
            assert (copy.predict_proba(x) == memberships).all()


def test_the_command_matches_a_python_model_by_name(covey):
    frame = pd.DataFrame({"age": [20, 22, 60, 62], "income": [1.0, 2, 11, 12]})
    KMeans(2, init=frame.iloc[[0, 3]]).fit(frame).save("m.covey")
    covey("predict", "m.covey", "-", "--out", "p", stdin="Income,age\n11.5,61\n1.5,21\n")
    assert covey.table("p/labels.csv")[1:] == [["0", "1", "0"], ["1", "0", "0"]]


def test_a_loaded_model_fills_gaps_and_codes_categories(covey):
    Path("t.csv").write_text("id,age,town\na,20,north\nb,,south\nc,60,south\nd,64,\ne,22,north\n")
    covey("fit", "t.csv", "-k", 2, "--one-hot", "--missing", "median", "--distances", "--out", "o")
    distances = [list(map(float, row[1:])) for row in covey.table("o/distances.csv")[1:]]
    for frame in (pd.read_csv("t.csv"), pd.read_csv("t.csv")[["age", "town"]].convert_dtypes()):
        assert load("o").transform(frame).tolist() == distances
    with pytest.warns(package.ClusteringWarning, match='new to the model.*"west"'):
        load("o").predict(pd.DataFrame({"age": [3], "town": ["west"]}))


def test_a_model_keeps_the_precision_that_was_asked_for(covey, blobs):
    np.save("x.npy", blobs)
    flags = ["--dtype", "float32", "--format", "npy", "--distances", "--out", "o"]
    covey("fit", "x.npy", "-k", 3, *flags)
    assert (load("o").transform(blobs) == np.load("o/distances.npy").astype("f4")).all()


def test_files_that_are_no_models(covey, two_groups):
    with pytest.raises(FileNotFoundError):
        load("absent.covey")
    with pytest.raises(DataError, match="not a covey model"):
        load("b.csv")
    with pytest.raises(FileNotFoundError, match=r"absent/m\.covey"):
        KMeans(2).fit(two_groups).save("absent/m.covey")
    assert list(Path().iterdir()) == [Path("b.csv")]


def test_run_does_what_the_command_does(covey):
    config = {"version": 1, "data": {"path": "b.csv"}, "algorithm": {"k": 3}}
    Path("c.json").write_text(json.dumps(config))
    covey("run", "c.json", "-k", 2, "--keep-columns", "x", "--out", "command")
    for out, given in [
        ("file", Path("c.json")),
        ("dict", config | {"data": {"path": Path("b.csv")}}),
    ]:
        report = run(given, k=2, keep_columns=["x"], out=out, overwrite=True)
        assert report == json.loads(Path(out, "result.json").read_text())
        assert covey.table(f"{out}/labels.csv") == covey.table("command/labels.csv")
    apart = {"centers": np.array([[0, 0], [90, 90]]), "sizes": (30, 30)}
    assert run({"data": {"generate": {}}}, k=np.int64(2), **apart)["sizes"] == [30, 30]
    with pytest.raises(ConfigError, match="did you mean max_iter"):
        run(config, maxiter=3)


def test_the_package_holds_the_command(covey, python):
    assert json.loads(python("-m", "covey", "fit", "b.csv", "-k", 2, "--json"))["objective"] == 4
    assert "only 6 rows" in python("-m", "covey", "fit", "b.csv", "-k", 7, status=2)
    assert python("-m", "covey", "--version") == f"covey {package.__version__}\n"

"""Medoids and the seedings over pairs, from the command line."""

from pathlib import Path

import numpy as np
import pytest

PAM = ["--algorithm", "pam"]
GIVEN = [*PAM, "--metric", "precomputed"]


@pytest.mark.parametrize("flags", [[], ["--variant", "classic"]])
def test_the_best_medoids_of_iris(covey, public_data, flags):
    report = covey.json("fit", public_data / "numeric/iris.csv", "-k", 3, *PAM, *flags)
    assert (round(report["objective"], 4), report["medoids"]) == (98.1312, [7, 78, 112])


def test_park_and_juns_start_on_iris(covey, public_data):
    iris = public_data / "numeric/iris.csv"
    for k, rows in enumerate(([78], [61, 78], [61, 78, 96]), 1):
        report = covey.json("fit", iris, "-k", k, "--algorithm", "park-jun", "--max-iter", 0)
        assert report["medoids"] == rows


def test_global_kmeans_on_iris(covey, public_data):
    flags = ["-k", 5, "--algorithm", "global-kmeans"]
    found = covey.json("fit", public_data / "numeric/iris.csv", *flags)["objective_by_k"]
    assert found[1:] == pytest.approx([152.3480, 78.8514, 57.2285, 46.4462], abs=1e-4)


@pytest.mark.parametrize(
    ("number", "optimum"), [(1, 5819), (2, 4093), (3, 4250), (5, 1355), (10, 1255)]
)
def test_the_p_median_optima(covey, public_data, number, optimum):
    (n, _, p), *edges = np.loadtxt(public_data / f"pmedian/pmed{number}.txt", dtype=int)
    paths = np.where(np.eye(n), 0, np.inf)
    for i, j, cost in edges:
        paths[i - 1, j - 1] = paths[j - 1, i - 1] = cost
    for via in range(n):
        paths = np.minimum(paths, paths[:, [via]] + paths[via])
    np.save("paths.npy", paths)
    assert covey.json("fit", "paths.npy", "-k", p, *GIVEN, "--n-init", 100)["objective"] == optimum


@pytest.mark.parametrize(
    "text",
    [
        "0,1,3,9\n1,0,2,8\n3,2,0,6\n9,8,6,0\n",
        "a,b,c,d\n0,1,3,9\n1,0,2,8\n3,2,0,6\n9,8,6,0\n",
        ",a,b,c,d\na,0,1,3,9\nb,1,0,2,8\nc,3,2,0,6\nd,9,8,6,0\n",
        "a,b,c,d\na,0,1,3,9\nb,1,0,2,8\nc,3,2,0,6\nd,9,8,6,0\n",
        "town,a,b,c,d\na,0,1,3,9\nb,1,0,2,8\nc,3,2,0,6\nd,9,8,6,0\n",
        ",0,1,2,3\n0,0,1,3,9\n1,1,0,2,8\n2,3,2,0,6\n3,9,8,6,0\n",
    ],
)
def test_a_matrix_with_or_without_names(covey, text):
    Path("m.csv").write_text(text)
    report = covey.json("fit", "m.csv", "-k", 2, *GIVEN, "--out", "fit")
    assert (report["objective"], report["medoids"]) == (3, [1, 3])
    again = covey.json("fit", "m.csv", *GIVEN, "--init", "fit/centers.csv", "--max-iter", 0)
    assert again["medoids"] == [1, 3]
    assert covey.json("predict", "fit", "m.csv")["sizes"] == [3, 1]


def test_medoids_are_numbered_among_the_rows_of_the_file(covey):
    Path("gaps.csv").write_text("x,y\n,0\n0,0\n1,0\n2,0\n,0\n,0\n11,0\n10,0\n12,0\n")
    assert covey.json("fit", "gaps.csv", "-k", 2, *PAM)["medoids"] == [2, 6]
    assert "2, 6" in covey("fit", "gaps.csv", "-k", 2, *PAM).stdout


def test_a_matrix_is_not_scaled(covey):
    Path("m.csv").write_text("0,1,3\n1,0,2\n3,2,0\n")
    assert "scale" in covey.refuses("fit", "m.csv", "-k", 2, *GIVEN, "--scale", "unit", status=2)


def test_points_are_not_taken_for_a_matrix(covey):
    assert "must be square" in covey.refuses("fit", "b.csv", "-k", 2, *GIVEN, status=3)

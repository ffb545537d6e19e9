"""score, --scores, choose-k, and ensembles of label files."""

from pathlib import Path

import numpy as np
import pytest

PEOPLE = "id,x,class\n=a,0,u\nb,1,u\nc,,u\nd,2,v\ne,10,v\nf,11,v\ng,12,v\n"


def test_a_fit_and_its_labels_get_the_same_scores(covey):
    Path("p.csv").write_text(PEOPLE)
    fit = covey.json("fit", "p.csv", "-k", 2, "--scores", "ari,silhouette", "--out", "o")
    assert list(fit["scores"]) == ["ari", "silhouette"]
    assert covey.json("run", "o/config.resolved.json", "--out", "again")["scores"] == fit["scores"]
    by_default = covey.json("fit", "p.csv", "-k", 2, "--format", "npy", "--out", "n")["scores"]
    assert by_default["accuracy"] == pytest.approx(5 / 6)
    assert "silhouette" not in by_default

    header, *lines = Path("o/labels.csv").read_text().splitlines()
    Path("sorted.csv").write_text("\n".join([header, *lines[3:], *lines[:3]]))
    Path("names.txt").write_text("group\n" + "low\n" * 4 + "high\n" * 3)
    Path("bare.txt").write_text("1\n" * 4 + "0\n" * 3)
    for labels in ("o", "n", "sorted.csv", "names.txt", "bare.txt"):
        report = covey.json("score", "p.csv", "--labels", labels)
        assert report["scores"].items() >= (fit["scores"] | by_default).items(), labels
        assert (report["rows"], report["rows_used"], report["k"]) == (7, 6, 2)
    assert "calinski_harabasz  150" in covey("score", "p.csv", "--labels", "o").stdout


def test_wrong_labels_and_scores_are_refused(covey):
    Path("short.csv").write_text("cluster\n0\n1\n")
    Path("other.csv").write_text("row,cluster\n" + "".join(f"{i + 1},0\n" for i in range(6)))
    assert "2 labels for 6 rows" in covey.refuses(
        "score", "b.csv", "--labels", "short.csv", status=3
    )
    assert 'row "0"' in covey.refuses("score", "b.csv", "--labels", "other.csv", status=3)
    assert "--labels" in covey.refuses("score", "b.csv", status=2)
    fit = ["fit", "b.csv", "-k", 2, "--scores"]
    assert "--truth-column" in covey.refuses(*fit, "ari", status=2)
    assert "silhouette" in covey.refuses(*fit, "siluette", status=2)
    assert "2..20" in covey.refuses("choose-k", "b.csv", "-k", "5..3", status=2)
    assert "6 rows are too few" in covey.refuses("choose-k", "b.csv", "-k", "2..9", status=2)


@pytest.mark.parametrize(("name", "k"), [("s1", 15), ("s2", 15), ("a1", 20)])
def test_choose_k_on_the_public_sets(covey, public_data, name, k):
    data = public_data / f"numeric/{name}.csv"
    report = covey.json("choose-k", data, "--out", "o")
    assert (report["best_k"], report["warnings"]) == (k, [])
    assert covey.column("o/criteria.csv", "k") == list(map(str, report["k"]))
    fit = covey.json("fit", data, "--init", "o/centers.csv", "--max-iter", 0, "--out", "f")
    assert fit["objective"] == report["objective"][k - 2]


def test_choose_k_says_when_there_are_no_clusters(covey):
    np.save("x.npy", np.random.default_rng(0).normal(size=(1000, 5)))
    done = covey("choose-k", "x.npy", "-k", "2..8")
    assert "shows no clusters" in done.stdout
    assert "no clusters were found" in done.stderr


def test_an_ensemble_combines_earlier_fits(covey):
    for k in (2, 3, 4):
        covey("fit", "b.csv", "-k", k, "--out", k)
    members = [word for k in (2, 3, 4) for word in ("--members", k)]
    fit = covey.json("fit", "b.csv", "-k", 2, "--algorithm", "cspa", *members, "--out", "o")
    assert (fit["objective"], fit["evaluations"]) == (4, 3)
    assert covey.json("run", "o/config.resolved.json", "--out", "p")["evaluations"] == 3


def test_labels_bring_their_fits_way_of_seeing_the_rows(covey):
    Path("x.csv").write_text("a,b\n0,0\n1,900\n2,100\n10,800\n11,0\n12,1000\n")
    Path("c.csv").write_text("a,b,class\n" + "x,p,u\nx,q,u\ny,r,v\ny,r,v\n" * 2)
    for flags in (["x.csv", "--scale", "standard"], ["c.csv", "--algorithm", "kmodes"]):
        fit = covey.json("fit", *flags, "-k", 2, "--scores", "all", "--out", "o", "--overwrite")
        scores = covey.json("score", flags[0], "--labels", "o/labels.csv", "--scores", "all")
        assert scores["scores"] == fit["scores"]
        assert fit["scores"]["silhouette"] is not None


def test_a_column_of_labels_is_no_feature_and_na_is_no_label(covey):
    Path("both.csv").write_text("x,cluster\n0,1\n1,1\n2,1\n10,9\n11,9\n12,9\n")
    report = covey.json("score", "both.csv", "--labels", "both.csv")
    assert (report["features"], report["scores"]["calinski_harabasz"]) == (["x"], 150)
    Path("na.csv").write_text("cluster\n1\n1\nNA\n2\n2\n2\n")
    assert covey.json("score", "b.csv", "--labels", "na.csv")["k"] == 2

"""Categories from files to centres, models and predictions."""

from pathlib import Path

import numpy as np
import pytest

KMODES = ("--algorithm", "kmodes", "--out", "o")


def centers(covey, folder="o"):
    return [row[1:] for row in covey.table(f"{folder}/centers.csv")[1:]]


def test_unseen_values_match_nothing(covey):
    Path("x.csv").write_text("u,v,w\n" + "a,x,p\n" * 3 + "b,y,q\n" * 3)
    assert covey.json("fit", "x.csv", "-k", 2, *KMODES)["objective"] == 0
    assert centers(covey) == [["a", "x", "p"], ["b", "y", "q"]]
    done = covey("predict", "o", "-", "--out", "p", stdin="w,v,u\nq,y,c\nr,z,c\np,,a\n")
    assert covey.table("p/labels.csv")[1:] == [["0", "1", "1"], ["1", "0", "3"], ["2", "0", "1"]]
    assert '"u" has values that are new to the model' in done.stderr


def test_centres_with_awkward_names_start_the_same_fit(covey):
    rows = ['=1+1,"a,b",?,10', '=1+1,"a,b",,10', "=1+1,c,k,9", "z,c,k,9", "z,c,k,2", "z,c,k,9"]
    Path("x.csv").write_text("f,g,h,n\n" + "\n".join(rows))
    first = covey.json("fit", "x.csv", "-k", 2, *KMODES)
    assert (first["rows_used"], first["objective"]) == (6, 2)
    assert sorted(centers(covey)) == [["'=1+1", "a,b", "", "10"], ["z", "c", "k", "9"]]
    for method in ("kmodes", "fuzzy-kmodes"):
        start = ("--init", "o/centers.csv", "--max-iter", 0, "--format", "npy")
        covey("fit", "x.csv", "--algorithm", method, *start, "--out", method)
        assert centers(covey, method) == centers(covey)
    Path("start.csv").write_text("cluster,f,g,h,n\n0,y,c,k,9\n")
    refusal = covey.refuses("fit", "x.csv", *KMODES[:2], "--init", "start.csv", status=3)
    assert 'centre 0, column "f": no row of the data has this category' in refusal
    refusal = covey.refuses("fit", "x.csv", "-k", 2, *KMODES[:2], "--missing", "error", status=3)
    assert 'line 2, column "h"' in refusal


@pytest.mark.parametrize("method", ["kmodes", "fuzzy-kmodes"])
def test_seventy_thousand_levels(covey, method):
    rows = [f"v{i},{'ab'[i % 2]}" for i in range(70_000)] + ["v9999,b"] * 3
    Path("x.csv").write_text("name,side\n" + "\n".join(rows))
    covey("fit", "x.csv", "-k", 2, "--n-init", 1, "--algorithm", method, "--out", "o")
    assert centers(covey) == [["v9999", "b"], ["v0", "a"]]
    covey("predict", "o", "-", "--out", "p", stdin="name,side\nv9999,b\nv69999,b\nv70000,a\n")
    assert covey.column("p/labels.csv", "distance") == ["0", "1", "1"]


@pytest.mark.parametrize(
    ("text", "features"),
    [
        ("doors,seats\n" + "5more,more\n2,2\n3,4\n4,2\n" * 3, ["doors", "seats"]),
        ("5more,more\n2,2\n3,4\n4,2\n" * 3, ["x1", "x2"]),
        ("smoker,town,pet\n" + "smoker,rome,cat\nnever,oslo,dog\n" * 6, ["smoker", "town", "pet"]),
        ("smoker,rome,cat\nnever,oslo,dog\n" * 6, ["x1", "x2", "x3"]),
    ],
)
def test_a_header_is_told_from_a_row_of_categories(covey, text, features):
    Path("x.csv").write_text(text)
    result = covey.json("fit", "x.csv", "-k", 2, *KMODES)
    assert (result["features"], result["rows"]) == (features, 12)
    assert covey.json("predict", "o", "x.csv", "--out", "p")["sizes"] == result["sizes"]


def test_a_stray_word_among_codes_is_pointed_out(covey):
    Path("x.csv").write_text("legs,tail\ncount,1\n" + "2,0\n4,1\n" * 20)
    (warning,) = covey.json("fit", "x.csv", "-k", 2, *KMODES)["warnings"]
    assert '"legs" holds 1 word among numbers' in warning


def test_prototypes_keep_units_names_and_fills(covey):
    rows = ["1,red,yes,7", "3,red,yes,7", ",red,no,7", "101,blue,no,8", "103,,no,8", "105,,no,8"]
    Path("x.csv").write_text("size,colour,member,zone\n" + "\n".join(rows))
    words = ("fit", "x.csv", "-k", 2, "--algorithm", "kprototypes", "--categorical", "zone")
    result = covey.json(*words, "--scale", "standard", "--out", "o")
    assert (result["rows_used"], result["gamma"]) == (5, pytest.approx(1))
    found = sorted([round(float(size), 9), *rest] for size, *rest in centers(covey))
    assert found == [[2, "red", "yes", "7"], [103, "", "no", "8"]]
    assert covey.table("o/profile.csv")[0][:4] == ["cluster", "size", "size_", "colour"]
    covey(*words, "--missing", "median", "--gamma", 1e5, "--out", "filled")
    covey("predict", "filled", "x.csv", "--out", "p")
    assert covey.table("p/labels.csv") == covey.table("filled/labels.csv")


@pytest.mark.parametrize("method", ["kmodes", "fuzzy-kmodes", "kprototypes", "nsga-fmc"])
def test_a_config_finds_its_groups_and_its_model_repeats_them(covey, repository, method):
    result = covey.json("run", repository / f"configs/{method}.json", "--out", "o")
    assert len(set(covey.column("o/profile.csv", "class"))) == 3
    covey("predict", "o", repository / "configs/survey.csv", "--out", "p")
    assert covey.table("p/labels.csv") == covey.table("o/labels.csv")
    again = covey.json("run", "o/config.resolved.json", "--out", "again")
    assert again["objective"] == result["objective"]


def test_the_front_is_written_with_its_labels(covey, repository):
    words = ("run", repository / "configs/nsga-fmc.json", "--max-iter", 5)
    front = covey.json(*words, "--out", "o")["front"]
    assert [float(s) for s in covey.column("o/front.csv", "separation")] == [
        m["separation"] for m in front
    ]
    chosen = covey.column("o/front.csv", "chosen").index("true")
    labels = covey.column("o/labels.csv", "cluster")
    assert covey.column("o/front_labels.csv", f"member_{chosen}") == labels
    covey(*words, "--format", "npy", "--out", "n")
    assert np.load("n/front_labels.npy")[:, chosen].tolist() == list(map(int, labels))


def test_evolution_moves_both_ends_of_the_front(covey, public_data):
    words = ("fit", public_data / "categorical/zoo.csv", "-k", 7, "--algorithm", "nsga-fmc")
    seeds, evolved = (covey.json(*words, "--max-iter", count)["front"] for count in (0, 30))
    assert evolved[0]["compactness"] < seeds[0]["compactness"]
    assert evolved[-1]["separation"] > seeds[-1]["separation"]


def test_a_model_of_format_version_2_still_opens(covey):
    # fuzzy-kmodes with fuzzy centroids at m = 2, after one iteration on the (town, pet) rows
    # (north, cat), (north, missing) and twice (south, dog). Never write this file again.
    model = Path(__file__).with_name("version-2.covey")
    covey("predict", model, "-", "--out", "p", stdin="pet,town\ncat,north\nemu,west\n")
    assert covey.column("p/labels.csv", "cluster") == ["1", "0"]
    assert [float(d) for d in covey.column("p/labels.csv", "distance")] == pytest.approx(
        [4 / 13, 2]
    )


def test_a_model_takes_the_earliest_format_that_holds_it(covey):
    for metric, version in [("sqeuclidean", 1), ("manhattan", 2)]:
        covey("fit", "b.csv", "-k", 2, "--metric", metric, "--out", metric)
        assert Path(metric, "model.covey").read_bytes()[8] == version


# The least that the kmodes package, 0.12.2, reached from Cao's start and from ten of Huang's.
@pytest.mark.parametrize(
    ("name", "k", "cost"),
    [("soybean-small", 4, 199), ("zoo", 7, 137), ("vote", 2, 1701), ("mushroom", 2, 62474)],
)
def test_the_public_sets_cost_no_more_than_with_the_peer(covey, public_data, name, k, cost):
    result = covey.json("fit", public_data / f"categorical/{name}.csv", "-k", k, *KMODES)
    assert result["objective"] <= cost


@pytest.mark.parametrize(("name", "method"), [("vote", "kmodes"), ("credit-g", "kprototypes")])
def test_arff_gives_what_csv_does(covey, public_data, name, method):
    for folder, kind in [("categorical", "csv"), ("formats", "arff")]:
        covey(
            "fit",
            public_data / folder / f"{name}.{kind}",
            "-k",
            3,
            "--algorithm",
            method,
            "--out",
            kind,
        )
    assert covey.table("arff/centers.csv") == covey.table("csv/centers.csv")

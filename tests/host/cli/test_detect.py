"""Anomaly detection."""

from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score


def write_traffic(name, seed, attacks, truth="class"):
    """400 normal rows, and then attacks that stand out by a number or by a category."""
    random = np.random.default_rng(seed)
    rows = [(*random.normal(size=2), random.choice(["tcp", "udp"]), "ok") for _ in range(400)]
    rows += [(9, 9, "tcp", "flood")] * attacks + [(0, 0, "icmp", "=scan")] * attacks
    table = [
        ("id", "sent", "got", "protocol", truth),
        *((f"c{i}", *row) for i, row in enumerate(rows)),
    ]
    Path(name).write_text(
        "".join(",".join(map(str, row[: 5 if truth else 4])) + "\n" for row in table)
    )


@pytest.mark.parametrize("algorithm", ["kmeans", "pso-kmeans", "fcm", "kprototypes"])
def test_rare_attacks_are_flagged_and_rated(covey, algorithm):
    write_traffic("train.csv", 0, 3)
    write_traffic("test.csv", 1, 20)
    Path("families.csv").write_text("flood,dos\nok,normal\n")
    flags = ["--normal", "ok", "--families", "families.csv", "--algorithm", algorithm, "-k", 12]
    result = covey.json("detect", "train.csv", "--test", "test.csv", *flags, "--out", "o")
    flagged = np.array(covey.column("o/scores.csv", "anomaly"), int)
    scores = np.array(covey.column("o/scores.csv", "score"), float)
    assert np.array_equal(flagged, scores > result["threshold"])
    assert result["detection_rate"] == flagged[400:].mean() >= 0.5
    assert result["false_alarm_rate"] == flagged[:400].mean() < 0.06
    assert result["auc"] == pytest.approx(roc_auc_score(np.arange(440) >= 400, scores))
    curve = np.array([line[:2] for line in covey.table("o/roc.csv")[1:]], float)
    assert np.trapezoid(curve[:, 1], curve[:, 0]) == pytest.approx(result["auc"])
    assert [(kind["name"], kind["rows"]) for kind in result["by_kind"]] == [
        ("=scan", 20),
        ("flood", 20),
    ]
    assert [family["name"] for family in result["by_family"]] == ["dos", "unlisted"]
    assert covey.table("o/scores.csv")[-1][::4] == ["c439", "'=scan"]

    covey("predict", "o", "test.csv", "--out", "p")
    covey("run", "o/config.resolved.json", "--out", "again")
    assert (
        covey.table("p/scores.csv")
        == covey.table("again/scores.csv")
        == covey.table("o/scores.csv")
    )


def test_labels_choose_nothing(covey):
    write_traffic("bare.csv", 0, 3, truth="")
    write_traffic("train.csv", 0, 3, truth="verdict")
    bare = covey.json("detect", "bare.csv", "--false-alarm-rate", 0.05, "--out", "bare")
    assert (bare["k"], bare["flagged"], "detection_rate" in bare) == (50, 20, False)
    flags = ["--truth-column", "verdict", "--normal", "OK", "--false-alarm-rate", 0.05]
    for train, test in [("bare.csv", "train.csv"), ("train.csv", "bare.csv")]:
        result = covey.json("detect", train, "--test", test, *flags, "--out", train[0])
        assert covey.column(f"{train[0]}/scores.csv", "score") == covey.column(
            "bare/scores.csv", "score"
        )
        assert result.get("detection_rate") == (1 if test == "train.csv" else None)


def test_common_attacks_need_the_majority(covey):
    write_traffic("train.csv", 0, 200)
    assert "50.0% of the training rows" in covey("detect", "train.csv", "--normal", "ok").stderr
    done = covey("detect", "train.csv", "--normal", "ok", "--labeling", "majority")
    assert "supervised" in done.stdout
    assert "100.0% of 400 attacks" in done.stdout


def test_a_row_with_a_gap_has_no_score(covey):
    write_traffic("train.csv", 0, 3)
    Path("new.csv").write_text("protocol,got,sent\ntcp,,0\nudp,50,0\ntcp,0,0\n")
    flags = ["--radius-quantile", 1, "-k", 4, "--keep-columns", "protocol", "--out", "o"]
    result = covey.json("detect", "train.csv", "--test", "new.csv", *flags)
    assert (result["rows_scored"], result["threshold"]) == (2, None)
    assert covey.column("o/scores.csv", "anomaly") == ["", "1", "0"]
    assert covey.column("o/scores.csv", "protocol") == ["tcp", "udp", "tcp"]


def test_wrong_detections_are_refused(covey):
    write_traffic("scores.csv", 0, 3)
    detect = ["detect", "scores.csv"]
    assert 'did you mean "ok"' in covey.refuses(*detect, "--normal", "okay", status=2)
    assert "--normal" in covey.refuses(*detect, "--labeling", "majority", status=2)
    assert "lacks 3 columns" in covey.refuses(*detect, "--test", "b.csv", status=3)
    assert "1 column" in covey.refuses(*detect, "--families", "b.csv", status=3)
    assert "reads the file" in covey.refuses(*detect, "--out", ".", "--overwrite", status=2)
    assert "no true classes" in covey.refuses("detect", "b.csv", "-k", 2, "--normal", "x", status=2)


def test_the_config_flags_its_rare_rows(covey, repository):
    result = covey.json("run", repository / "configs/detect.json")
    assert result["detection_rate"] > 0.98
    assert result["false_alarm_rate"] < 0.03


def test_nsl_kdd_with_thinned_attacks(covey, public_data):
    header, *lines = (public_data / "intrusion/nsl-kdd-train.csv").read_text().splitlines()
    normal = [line for line in lines if line.endswith(",normal")]
    attacks = [line for line in lines if not line.endswith(",normal")]
    Path("train.csv").write_text("\n".join([header, *normal, *attacks[:205]]))
    result = covey.json("detect", "train.csv", "--test", public_data / "intrusion/nsl-kdd-test.csv")
    assert (result["attacks"], result["normal_rows"]) == (12833, 9711)
    assert result["detection_rate"] >= 0.54
    assert result["false_alarm_rate"] <= 0.035


def test_sparse_rows_are_scored(covey):
    lines = [f"0 {1 + i % 2}:1 5000:{i % 7 / 100}" for i in range(99)]
    Path("x.svm").write_text("\n".join([*lines, "1 77:9"]))
    flags = ["--scale", "none", "--normal", 0, "--false-alarm-rate", 0.01]
    result = covey.json("detect", "x.svm", "-k", 3, *flags, "--out", "o")
    assert covey.json("predict", "o", "x.svm")["flagged"] == 1
    assert (result["detection_rate"], result["false_alarm_rate"]) == (1, 0)

"""The summary against NumPy, and the tests against SciPy."""

import numpy as np
import pytest
from scipy import stats

# Few iterations leave every objective distinct, and many make ties.
STARTS = {"init": "forgy", "n_init": 1, "tol": 0}
DISTINCT = [{**STARTS, "grid": {"max_iter": [0, 1]}}, "fcm", {"name": "de", "max_iter": 2}]
TYING = [{"n_init": 1, "grid": {"init": ["forgy", "kmeans++"], "max_iter": [3, 300]}}]


def check_tests(lines, samples):
    """`samples` maps each contender to its values, of which lower is better."""
    friedman, *pairs = lines
    expected = stats.friedmanchisquare(*np.round([*samples.values()], 9))
    assert (friedman["statistic"], friedman["p"]) == pytest.approx(expected, rel=1e-9, abs=0)
    assert len(pairs) == len(samples) * (len(samples) - 1) // 2
    for pair in pairs:
        gaps = np.round(samples[pair["first"]] - samples[pair["second"]], 9)
        expected = stats.wilcoxon(gaps) if gaps.any() else (0, 1)
        assert (pair["statistic"], pair["p"]) == pytest.approx(expected, rel=1e-9, abs=0)
        signed = np.sign(gaps[gaps != 0]) @ stats.rankdata(abs(gaps[gaps != 0]))
        better = pair["first" if signed < 0 else "second"]
        assert pair["better"] == (better if pair["p_holm"] < 0.05 else None)
    ascending = sorted(pairs, key=lambda pair: pair["p"])
    holm = np.maximum.accumulate([pair["p"] * (len(pairs) - i) for i, pair in enumerate(ascending)])
    assert [pair["p_holm"] for pair in ascending] == pytest.approx(np.minimum(holm, 1))


# SciPy is exact up to 50 seeds, or 13 where there are ties.
@pytest.mark.parametrize(
    ("algorithms", "seeds", "measure"),
    [
        (DISTINCT, 50, "common_objective"),
        (DISTINCT, 51, "common_objective"),
        (TYING, 13, "accuracy"),
        (TYING, 14, "common_objective"),
        (TYING, 40, "accuracy"),
        (TYING, 7, "davies_bouldin"),
    ],
)
def test_the_p_values_are_scipys(sweep, algorithms, seeds, measure):
    result = sweep(algorithms=algorithms, seeds=f"1..{seeds}", rank_by=measure)
    values = sweep.numbers(measure).reshape(4, seeds) * (-1 if measure == "accuracy" else 1)
    names = [line["contender"] for line in result["summary"]]
    check_tests(result["tests"], dict(zip(names, values, strict=True)))
    ranks = stats.rankdata(values.round(9), axis=0).mean(axis=1)
    assert sweep.numbers("mean_rank", "o/summary.csv") == pytest.approx(ranks)


def test_problems_are_the_blocks_of_the_overall_tests(sweep):
    result = sweep(datasets=[{"path": "blobs.csv", "k": [*range(2, 10)]}], algorithms=DISTINCT)
    values = sweep.numbers("common_objective").reshape(8, 4, 2)
    over_best = values.mean(axis=2) / values.min(axis=(1, 2))[:, None]
    names = [line["contender"] for line in result["summary"][:4]]
    overall = [line for line in result["tests"] if line["problem"] is None]
    check_tests(overall, dict(zip(names, over_best.T, strict=True)))


def test_objectives_that_differ_by_rounding_tie(sweep):
    """Both reach the same geometric medians, to within their last digits."""
    data = {"generate": {"rows": 60, "k": 2, "centers": [[0, 0], [30, 0]]}, "k": 2}
    keys = {"algorithms": ["pso", "de"], "fitness": "sum_of_distances", "seeds": "1..8"}
    result = sweep(datasets=[data], budget={"max_evaluations": 3000}, **keys)
    assert len(set(sweep.numbers("common_objective"))) > 1
    assert [line["p"] for line in result["tests"]] == [1, 1]
    assert [line["mean_rank"] for line in result["summary"]] == [1.5, 1.5]


def test_the_summary_is_that_of_the_runs(sweep):
    keys = {"algorithms": TYING, "seeds": "1..9", "success_tolerance": 0.01}
    sweep(**keys)
    values = sweep.numbers("common_objective").reshape(4, 9)
    expected = {
        "best": values.min(axis=1),
        "mean": values.mean(axis=1),
        "median": np.median(values, axis=1),
        "worst": values.max(axis=1),
        "deviation": values.std(axis=1, ddof=1),
        "success_rate": (values <= 1.01 * values.min()).mean(axis=1),
    }
    for column in ("evaluations", "seconds", "nmi"):
        expected[column] = sweep.numbers(column).reshape(4, 9).mean(axis=1)
    for column, numbers in expected.items():
        assert sweep.numbers(column, "o/summary.csv") == pytest.approx(numbers, rel=1e-12)
    assert 0 < expected["success_rate"].mean() < 1
    sweep(datasets=[{"path": "blobs.csv", "k": 5, "best_known": values.min() / 2}], **keys)
    assert not sweep.numbers("success_rate", "o/summary.csv").any()

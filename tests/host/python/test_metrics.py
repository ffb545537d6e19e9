"""Scores beside scikit-learn's and SciPy's, and the choice of k."""

import numpy as np
import pandas as pd
import pytest
import sklearn.metrics
from scipy.optimize import linear_sum_assignment

import covey
from covey import DataError, metrics

DRAWS = np.random.default_rng(0)
LABELLINGS = {
    "random": (DRAWS.integers(0, 7, 3000), DRAWS.integers(-1, 30, 3000)),
    "related": (np.arange(5000) // 700, (np.arange(5000) + DRAWS.integers(0, 300, 5000)) // 500),
    "many": (DRAWS.integers(0, 300, 900), DRAWS.integers(0, 400, 900)),
    "equal": (np.arange(60) % 4, 10**12 * (np.arange(60) % 4)),
    "both one": (np.zeros(9), np.ones(9)),
    "one": (np.zeros(9), np.arange(9) % 2),
    "one and all": (np.zeros(9), np.arange(9)),
    "both all": (np.arange(9), np.arange(9)[::-1]),
    "all": (np.arange(9) % 3, np.arange(9)),
    "one row": ([3], [4]),
    "text": (list("aabbcé"), ["x", "x", "y", "z", "z", "z"]),
}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("case", LABELLINGS)
def test_scores_against_the_truth(case):
    truth, labels = LABELLINGS[case]
    for name in ("adjusted_rand", "normalized_mutual_info", "adjusted_mutual_info"):
        ours, theirs = (getattr(module, f"{name}_score") for module in (metrics, sklearn.metrics))
        assert ours(truth, labels) == pytest.approx(theirs(truth, labels), abs=1e-9), name
    table = sklearn.metrics.cluster.contingency_matrix(truth, labels)
    matched = table[linear_sum_assignment(table, maximize=True)].sum()
    assert metrics.accuracy(truth, labels) == pytest.approx(matched / len(truth))
    assert metrics.purity(truth, labels) == pytest.approx(table.max(axis=0).sum() / len(truth))


def test_missing_labels_are_left_out():
    for missing in (None, np.nan, pd.NA):
        assert metrics.ari(["a", "a", "b", "b", missing], [0, 0, 1, 1, 0]) == 1
    assert metrics.ari([0.0, 0, 1, 1, np.nan], [0, 0, 1, 1, 0]) == 1


CLUSTERINGS = {
    "blobs": (DRAWS.normal(size=(700, 13)) + np.arange(700)[:, None] % 5, np.arange(700) % 5),
    "lone rows": (DRAWS.normal(size=(9, 2)), [0, 1, 2, 3, 3, 3, -1, -1, 9]),
    "on their means": (np.repeat([[0.5, 1], [3, 2]], 4, axis=0), np.arange(8) // 4),
    "equal rows": (np.ones((6, 2)), np.arange(6) % 2),
    "equal means": (np.array([[-1.0], [1], [-2], [2], [7], [9]]), np.arange(6) // 2),
}


@pytest.mark.parametrize("case", CLUSTERINGS)
def test_scores_of_the_rows(case):
    x, labels = CLUSTERINGS[case]
    for name in ("silhouette_score", "calinski_harabasz_score", "davies_bouldin_score"):
        ours, theirs = (getattr(module, name)(x, labels) for module in (metrics, sklearn.metrics))
        assert ours == pytest.approx(theirs, rel=1e-9, abs=1e-9), name


@pytest.mark.parametrize("metric", ["sqeuclidean", "manhattan", "cosine", "correlation", "hamming"])
def test_silhouettes_under_each_metric(metric):
    x, labels = CLUSTERINGS["blobs"]
    x = x.round() if metric == "hamming" else x
    theirs = sklearn.metrics.silhouette_samples(x, labels, metric=metric)
    ours = metrics.silhouette_samples(x, labels, metric=metric)
    np.testing.assert_allclose(ours, theirs, atol=1e-9)
    matrix = sklearn.metrics.pairwise_distances(x, metric=metric)
    assert metrics.silhouette(matrix, labels, metric="precomputed") == pytest.approx(theirs.mean())


def test_where_scikit_learn_refuses_so_do_we():
    x = np.arange(8.0).reshape(4, 2)
    for labels in ([0, 0, 0, 0], [0, 1, 2, 3]):
        assert set(metrics.score(x, labels).values()) == {None}
        with pytest.raises(ValueError, match="undefined"):
            metrics.silhouette_score(x, labels)
    with pytest.raises(DataError, match="3 for 4 rows"):
        metrics.davies_bouldin(x, [0, 1, 1])


def test_the_published_values_of_iris(public_data):
    iris = pd.read_csv(public_data / "numeric/iris.csv")
    x = iris.drop(columns="class")
    found = metrics.score(x, covey.KMeans(3, random_state=0).fit(x), "all", truth=iris["class"])
    want = {"ari": 0.7302, "silhouette": 0.5528, "davies_bouldin": 0.6620, "ray_turi": 0.1628}
    assert {name: round(found[name], 4) for name in want} == want
    assert (round(found["calinski_harabasz"], 2), round(found["mixed_f"], 2)) == (561.63, 166.09)
    fuzzy = covey.FuzzyCMeans(3, tol=1e-12, random_state=0).fit(x)
    assert metrics.xie_beni(x, fuzzy) == pytest.approx(0.1369, abs=5e-5)
    assert metrics.partition_entropy(x, fuzzy) == pytest.approx(0.3955, abs=5e-5)


def test_choose_k_gives_curves_and_centres():
    x = DRAWS.normal(size=(400, 2)) + 9 * np.array([[0, 0], [1, 0], [0, 1], [1, 1]] * 100)
    choice = covey.choose_k(x, range(2, 8))
    assert (choice.best_k, choice.picks["gap"], choice.centers.shape) == (4, 4, (4, 2))
    curves = pd.DataFrame(choice.curves).set_index("k")
    labels = covey.KMeans(4, init=choice.centers, max_iter=0).fit_predict(x)
    assert curves.silhouette[4] == pytest.approx(sklearn.metrics.silhouette_score(x, labels))
    with pytest.raises(covey.ConfigError, match="consecutive"):
        covey.choose_k(x, [2, 4, 8])


def test_an_ensemble_takes_labels_of_any_kind():
    x = np.arange(6.0)[:, None]
    members = [list("aabbcc"), [5, 5, 1, 1, None, 0], [-1, 2, 0, -1, 1, 1]]
    fitted = covey.EnsembleClustering(3, members=members).fit(x)
    assert fitted.labels_.tolist() == [0, 0, 1, 1, 2, 2]


def test_only_the_silhouette_sees_the_metric_and_none_sees_the_weights_scale():
    x, labels = CLUSTERINGS["blobs"]
    plain = metrics.score(x, labels)
    cosine = sklearn.metrics.silhouette_score(x, labels, metric="cosine")
    assert metrics.score(x, labels, metric="cosine") == pytest.approx(
        plain | {"silhouette": cosine}
    )
    for weight in (0.5, 100.5):
        assert metrics.score(x, labels, sample_weight=weight) == pytest.approx(plain)

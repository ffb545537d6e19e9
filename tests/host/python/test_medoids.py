"""KMedoids and GlobalKMeans."""

import numpy as np
import pytest
from sklearn.metrics import pairwise_distances
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from covey import ConfigError, GlobalKMeans, KMeans, KMedoids, load

X = np.random.default_rng(1).normal(size=(120, 5))
REPEATS = {"check_sample_weight_equivalence_on_dense_data": "repeats draw other seeds"}


@pytest.mark.filterwarnings("ignore::covey.ClusteringWarning")
@parametrize_with_checks(
    [KMedoids(), GlobalKMeans(3, algorithm="fast-global-kmeans")],
    expected_failed_checks=lambda _: REPEATS,
)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine", "correlation"])
def test_points_and_their_matrix_agree(metric, tmp_path):
    distances = pairwise_distances(X, metric=metric)
    points = KMedoids(4, metric=metric, random_state=0).fit(X)
    assert np.array_equal(points.cluster_centers_, X[points.medoid_indices_])
    assert points.inertia_ == pytest.approx(distances[:, points.medoid_indices_].min(axis=1).sum())
    for order in "CF":
        given = KMedoids(4, metric="precomputed", random_state=0)
        given.fit(np.asarray(distances, order=order)).save(tmp_path / "m.covey")
        loaded = load(tmp_path / "m.covey")
        assert np.array_equal(loaded.medoid_indices_, points.medoid_indices_)
        assert np.array_equal(loaded.predict(distances[:7]), points.labels_[:7])


def test_a_matrix_is_split_both_ways_for_cross_validation():
    given = KMedoids(3, metric="precomputed", random_state=0)
    scores = cross_val_score(given, pairwise_distances(X), cv=2)
    assert scores == pytest.approx(cross_val_score(KMedoids(3, random_state=0), X, cv=2))


def test_init_takes_rows_or_their_numbers():
    for init in (X[[9, 2]], [9, 2]):
        assert KMedoids(2, init=init, max_iter=0).fit(X).medoid_indices_.tolist() == [9, 2]
    with pytest.raises(ConfigError, match="from 0 to 119"):
        KMedoids(2, init=[9, 120]).fit(X)


def test_global_kmeans_is_the_seeding_of_that_name():
    grown = GlobalKMeans(4).fit(X)
    assert grown.objective_by_k_[0] == pytest.approx(X.var(axis=0).sum() * len(X))
    assert grown.objective_by_k_[-1] == grown.inertia_
    assert KMeans(4, init="global-kmeans", max_iter=0).fit(X).inertia_ == grown.inertia_

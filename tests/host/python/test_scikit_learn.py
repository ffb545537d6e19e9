"""The estimators in the place of scikit-learn's."""

import inspect
import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn.cluster
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import covey
from covey import ConfigError, FuzzyCMeans, KMeans, MiniBatchKMeans, PopulationClustering, load

# docs/python.md lists these.
EXCEPTIONS = {
    f"check_sample_weight_equivalence_on_{kind}_data": "repeated and weighted rows draw other seeds"
    for kind in ("dense", "sparse")
}
WITH_MEMBERSHIPS = EXCEPTIONS | {
    f"check_estimator_sparse_{form}": "it takes whatever has predict_proba for a classifier"
    for form in ("array", "matrix")
}


@pytest.mark.filterwarnings("ignore::covey.ClusteringWarning")
@parametrize_with_checks(
    [
        KMeans(),
        MiniBatchKMeans(),
        FuzzyCMeans(),
        PopulationClustering(max_iter=20),
        covey.RoughKMeans(),
        covey.BalancedKMeans(),
        covey.EnsembleClustering(n_members=5),
    ],
    expected_failed_checks=lambda it: (
        WITH_MEMBERSHIPS if hasattr(it, "predict_proba") else EXCEPTIONS
    ),
)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_kmeans_has_scikit_learns_parameters_and_defaults():
    theirs = inspect.signature(sklearn.cluster.KMeans).parameters
    ours = inspect.signature(KMeans).parameters
    assert [ours[name].kind for name in theirs] == [each.kind for each in theirs.values()]
    assert [name for name in theirs if ours[name].default != theirs[name].default] == ["init"]


def test_partial_fit_keeps_running_means_through_a_model_file(tmp_path):
    first = pd.DataFrame({"a": [0.0, 2, 10], "b": [1.0, 1, 5]})
    km = MiniBatchKMeans(2, init=[[0, 0], [9, 9]]).partial_fit(first)
    assert km.cluster_centers_.tolist() == [[1, 1], [10, 5]]
    km.save(tmp_path / "m.covey")
    second = pd.DataFrame({"b": [4.0, 7], "a": [4.0, 14]})
    for each in (km, load(tmp_path / "m.covey")):
        each.partial_fit(second, sample_weight=[1, 3])
        assert each.cluster_centers_.tolist() == [[2, 2], [13, 6.5]]
        assert (each.labels_.tolist(), each.feature_names_in_.tolist()) == ([0, 1], ["a", "b"])


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("options", [{}, {"tol": 0}, {"max_iter": 2}, {"algorithm": "elkan"}])
def test_from_the_same_start_the_fit_is_scikit_learns(dtype, options):
    draws = np.random.default_rng(1)
    x, weights = draws.normal(size=(500, 3)).astype(dtype), draws.integers(0, 4, 500)
    ours, theirs = (
        kind(5, init=x[:5], n_init=1, **options).fit(x, sample_weight=weights)
        for kind in (KMeans, sklearn.cluster.KMeans)
    )
    assert ours.labels_.tolist() == theirs.labels_.tolist()
    assert (ours.n_iter_, ours.n_features_in_) == (theirs.n_iter_, 3)
    for read in (
        lambda km: km.cluster_centers_,
        lambda km: km.inertia_,
        lambda km: km.predict(-x),
        lambda km: km.transform(-x),
        lambda km: km.score(-x, sample_weight=weights),
    ):
        np.testing.assert_allclose(read(ours), read(theirs), rtol=1e-4, atol=1e-5, strict=True)


@pytest.mark.parametrize("kind", [KMeans, FuzzyCMeans])
def test_from_a_given_start_weights_act_as_repeats(kind, blobs):
    weights = np.arange(300) % 4
    weighted = kind(3, init=blobs[:3]).fit(blobs, sample_weight=weights)
    repeated = kind(3, init=blobs[:3]).fit(blobs.repeat(weights, axis=0))
    np.testing.assert_allclose(weighted.cluster_centers_, repeated.cluster_centers_, rtol=1e-9)


def test_pipelines_searches_and_clones(blobs):
    pipeline = make_pipeline(StandardScaler(), KMeans(random_state=0))
    grid = {"kmeans__n_clusters": np.arange(2, 5)}
    search = GridSearchCV(pipeline, grid, scoring="adjusted_rand_score", cv=3, n_jobs=1)
    assert search.fit(blobs, np.arange(300) % 3).best_params_ == {"kmeans__n_clusters": 3}
    frame = clone(search.best_estimator_).set_output(transform="pandas").fit_transform(blobs)
    assert list(frame.columns) == ["kmeans0", "kmeans1", "kmeans2"]
    assert repr(clone(KMeans(3, scale="robust"))) == "KMeans(n_clusters=3, scale='robust')"


def test_random_state_has_scikit_learns_meanings(blobs):
    def seeds(state):
        km = KMeans(9, init="random", n_init=1, max_iter=0, random_state=state)
        return km.fit(blobs).cluster_centers_.tolist()

    assert seeds(1) == seeds(np.int64(1)) != seeds(2)
    assert seeds(None) != seeds(None)
    np.random.seed(5)
    assert seeds(None) == seeds(np.random.RandomState(5))
    generator = np.random.default_rng(5)
    assert seeds(np.random.default_rng(5)) == seeds(generator) != seeds(generator)


def test_a_function_gives_each_restart_its_centres():
    x = np.array([[0.0], [1], [10], [11], [20], [21]])
    starts = iter([[0, 1, 2], [0, 2, 4], [0, 1, 3]])
    km = KMeans(3, init=lambda rows, k, random_state: rows[next(starts)], n_init=3).fit(x)
    assert (km.inertia_, next(starts, None)) == (1.5, None)


def test_set_params_reaches_the_next_fit(blobs):
    km = KMeans(2).fit(blobs)
    assert km.set_params(n_clusters=3, n_jobs=-2).fit(blobs).cluster_centers_.shape == (3, 4)
    with pytest.raises(ConfigError, match="n_clusters"):
        km.set_params(n_clusters=True).fit(blobs)


def test_scikit_learns_warning_and_error_types(two_groups):
    with pytest.warns(ConvergenceWarning, match="only 2 distinct rows") as caught:
        KMeans(3).fit(two_groups // 10)
    assert caught[0].filename == __file__
    with pytest.raises(NotFittedError):
        KMeans().predict(two_groups)


def test_centres_cannot_drift_from_the_model(two_groups):
    km = KMeans(2).fit(two_groups)
    with pytest.raises(AttributeError, match="max_iter=0"):
        km.cluster_centers_ = km.cluster_centers_[::-1]
    for copy in (km, pickle.loads(pickle.dumps(km, protocol=4))):
        with pytest.raises(ValueError, match="read-only"):
            copy.cluster_centers_[0] = 5
    kept = KMeans(2, init=[[20], [-3]], max_iter=0).fit(two_groups)
    assert kept.cluster_centers_.tolist() == [[20], [-3]]


def test_numpy_is_the_only_dependency(python):
    script = """if True:
        import pickle, sys
        sys.modules.update(dict.fromkeys(["sklearn", "scipy", "pandas", "pyarrow", "polars"]))
        from covey import KMeans
        km = KMeans().set_params(n_clusters=2).fit([[0], [1], [2], [10], [11], [12]])
        print(pickle.loads(pickle.dumps(km)).inertia_, km.get_params()["n_clusters"])"""
    assert python("-c", script) == "4.0 2\n"

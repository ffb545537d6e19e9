"""The methods beside published values and peers, through the command line."""

import csv

import numpy as np
import pytest
import skfuzzy
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

SETS = """a1 a2 birch1 cmc crude-oil ecoli glass iris iris-uci letter s1 s2 s3 seeds shuttle skin
thyroid u1060 unbalance wine yeast""".split()  # noqa: SIM905
NPY = ["--format", "npy", "--out", "o", "--overwrite"]


def features(path):
    with path.open() as file:
        names = next(csv.reader(file))
    used = [i for i, name in enumerate(names) if name != "class"]
    return np.loadtxt(path, delimiter=",", skiprows=1, usecols=used)


@pytest.fixture
def objectives(covey, public_data):
    def run(name, *flags):
        data = public_data / f"numeric/{name}.csv"
        fits = (covey.json("fit", data, *flags, *NPY, "--seed", seed) for seed in range(10))
        return np.array([fit["objective"] for fit in fits])

    return run


@pytest.mark.parametrize("name", SETS)
def test_kmeans_gives_the_labels_of_scikit_learn(covey, public_data, name):
    path = public_data / f"numeric/{name}.csv"
    x = features(path)
    random = np.random.default_rng(0)
    # Off the data's own grid, so that no row starts at a tie.
    start = random.permutation(np.unique(x, axis=0))[:7]
    start += 1e-3 * x.std(axis=0) * random.normal(size=start.shape)
    np.save("start.npy", start)
    np.save("x.npy", x)
    report = covey.json("fit", "x.npy", "--init", "start.npy", "--tol", 0, *NPY)
    peer = KMeans(7, init=start, n_init=1, tol=0, algorithm="lloyd").fit(x)
    np.testing.assert_array_equal(np.load("o/labels.npy"), peer.labels_)
    assert report["objective"] == pytest.approx(peer.inertia_, rel=1e-9)


def test_default_kmeans_and_fcm_reach_the_best_on_iris(objectives):
    assert objectives("iris", "-k", 3)[0] == pytest.approx(78.8514, abs=1e-4)
    assert objectives("iris", "-k", 3, "--algorithm", "fcm") == pytest.approx(60.506, abs=1e-3)


@pytest.mark.parametrize("m", [2, 1.3])
def test_fcm_gives_the_memberships_of_scikit_fuzzy(covey, public_data, m):
    x = features(public_data / "numeric/iris.csv")
    first = np.random.default_rng(1).dirichlet(np.ones(3), len(x)).T
    np.save("start.npy", first**m @ x / (first**m).sum(axis=1, keepdims=True))
    np.save("x.npy", x)
    flags = ["--fuzziness", m, "--init", "start.npy", "--tol", 0, "--max-iter", 11]
    covey("fit", "x.npy", "--algorithm", "fcm", *flags, "--memberships", *NPY)
    centers, memberships, *_ = skfuzzy.cmeans(x.T, 3, m, error=0, maxiter=12, init=first)
    np.testing.assert_allclose(np.load("o/centers.npy"), centers, atol=1e-10)
    np.testing.assert_allclose(np.load("o/memberships.npy"), memberships.T, atol=1e-10)
    covey("predict", "o", "x.npy", "--memberships", "--format", "npy", "--out", "p")
    np.testing.assert_array_equal(np.load("p/memberships.npy"), np.load("o/memberships.npy"))


@pytest.mark.parametrize(
    ("name", "flags", "best"),
    [
        ("iris-uci", [], 96.6555),
        ("iris-uci", ["--no-polish"], 96.6555),
        ("crude-oil", [], 277.2107),
    ],
)
def test_improved_sfla_reaches_the_least_sum_of_distances(objectives, name, flags, best):
    found = objectives(name, "-k", 3, "--algorithm", "improved-sfla", *flags)
    assert np.sum(abs(found - best) < 1e-4) >= 9


def test_inertia_is_what_improves_sfla(objectives):
    found = objectives("iris-uci", "-k", 3, "--algorithm", "sfla", "--no-polish")
    assert np.sum(abs(found - 96.6555) < 1e-4) <= 1


@pytest.mark.parametrize("algorithm", ["pso", "de"])
def test_plain_searches_need_neither_good_seeds_nor_polish(objectives, algorithm):
    flags = ["--fitness", "sum_of_distances", "--max-evaluations", 20000, "--init", "forgy"]
    found = objectives("iris-uci", "-k", 3, "--algorithm", algorithm, "--no-polish", *flags)
    assert np.median(found) == pytest.approx(96.6555, abs=1e-4)


@pytest.mark.parametrize("algorithm", ["adaptive-de", "pso-kmeans"])
@pytest.mark.parametrize(
    ("name", "k", "best"), [("iris", 3, 78.85144), ("wine", 3, 2370689.7), ("glass", 6, 336.06054)]
)
def test_hybrids_reach_the_best_sse_and_beat_single_runs(objectives, algorithm, name, k, best):
    found = objectives(name, "-k", k, "--algorithm", algorithm)
    assert found.min() == pytest.approx(best, rel=1e-7)
    assert found.mean() < objectives(name, "-k", k, "--n-init", 1).mean()


def agreement(covey, x, truth, *flags):
    np.save("x.npy", x)
    report = covey.json("fit", "x.npy", "-k", truth.max() + 1, *flags, *NPY)
    return adjusted_rand_score(truth, np.load("o/labels.npy")), report


def test_efcm_finds_a_small_cluster_where_fcm_splits_the_large_one(covey):
    truth = np.repeat([0, 1], [1000, 50])
    scores = {"fcm": [], "efcm": []}
    for seed in range(10):
        noise = np.random.default_rng(seed).normal(size=(1050, 2))
        x = np.where(truth[:, None], noise / 2 + (4, 0), noise)
        for algorithm, found in scores.items():
            found.append(agreement(covey, x, truth, "--algorithm", algorithm)[0])
    assert np.mean(scores["efcm"]) > 0.9
    assert np.mean(scores["fcm"]) < 0.3


@pytest.mark.parametrize(("rows", "dims"), [(60, 100), (2000, 400)])
def test_default_fcm_does_not_collapse_in_many_dimensions(covey, rows, dims):
    random = np.random.default_rng(0)
    truth = np.repeat(np.arange(10), rows)
    x = random.normal(size=(10, dims))[truth] + random.normal(size=(len(truth), dims))
    score, report = agreement(covey, x, truth, "--algorithm", "fcm", "--n-init", 5)
    assert score == 1
    assert report["fuzziness"] < 1.2
    assert not report["warnings"]
    _, report = agreement(covey, x, truth, "--algorithm", "fcm", "--fuzziness", 2)
    assert "collapse" in report["warnings"][0]


def test_default_efcm_starves_no_cluster_of_balanced_data(covey, public_data):
    flags = [public_data / "numeric/letter.csv", "-k", 26, "--algorithm", "efcm", "--n-init", 1]
    assert min(covey.json("fit", *flags)["sizes"]) > 20
    assert "shrunk" in covey("fit", *flags, "--fuzziness", 1.5).stderr


def test_minibatches_report_their_seedings_and_the_whole_memory_limit(covey, public_data):
    flags = [public_data / "numeric/birch1.csv", "-k", 100, "--algorithm", "minibatch-kmeans"]
    first = covey.json("fit", *flags, "--n-init", 4, "--out", "o")
    assert first["n_init"] == 4
    assert covey.json("run", "o/config.resolved.json")["objective"] == first["objective"]
    assert "is 2.0 MB" in covey.refuses("fit", *flags, "--memory-limit", "2MB", status=4)


def test_schwammle_jensen_follows_its_formula_and_is_repeated(covey, public_data):
    flags = ["--algorithm", "fcm", "--fuzziness", "schwammle-jensen", "--scale", "standard"]
    report = covey.json("fit", public_data / "numeric/wine.csv", "-k", 3, *flags, "--out", "o")
    n, d = 178, 13
    m = 1 + (1418 / n + 22.05) / d**2 + (12.33 / n + 0.243) * d ** (-0.0406 * np.log(n) - 0.1134)
    assert report["fuzziness"] == pytest.approx(m)
    assert covey.json("run", "o/config.resolved.json")["objective"] == report["objective"]


def test_every_shipped_config_runs_and_its_resolved_form_repeats_it(covey, repository):
    configs = sorted(
        set(repository.glob("configs/*.json")) - {repository / "configs/ten-million.json"}
    )
    algorithms = set()
    for config in configs:
        first = covey.json("run", config, "--out", config.stem)
        if config.stem == "sweep":  # it has no one objective, and running it again resumes it
            continue
        again = covey.json("run", f"{config.stem}/config.resolved.json")
        assert again["objective"] == first["objective"]
        algorithms.add(first["algorithm"])
    schema = covey.json("schema")["properties"]["algorithm"]["properties"]["name"]
    assert algorithms == set(schema["anyOf"][0]["enum"])

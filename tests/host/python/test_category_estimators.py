"""KModes and KPrototypes on every kind of table."""

import pickle

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

import covey as package
from covey import ClusteringWarning, ConfigError, DataError, KModes, KPrototypes, load

WORDS = [list(word) for word in ("aaa", "aab", "aba", "ccc", "ccd", "cdc")]
NAMES = ["u", "v", "w"]


def exceptions(estimator):
    drawn = {"check_sample_weight_equivalence_on_dense_data": "repeated rows draw other seeds"}
    unmatched = {"check_clustering": "its rows share no value"}
    return drawn | unmatched if isinstance(estimator, KModes) else drawn


@pytest.fixture
def people():
    return pd.DataFrame(
        {
            "age": [20, 22, 24, 60, 62, 64],
            "town": ["NA", "NA", "rome", None, None, "oslo"],
            "member": [True, True, False, False, False, False],
            "zone": pd.Categorical([7, 7, 7, 8, 8, 9]),
        }
    )


@pytest.mark.filterwarnings("ignore::covey.ClusteringWarning")
@parametrize_with_checks([KModes(), KPrototypes()], expected_failed_checks=exceptions)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "kind",
    [
        list,
        np.array,
        lambda rows: np.array(rows, object),
        lambda rows: pd.DataFrame(rows),
        lambda rows: pd.DataFrame(rows, columns=NAMES, index=range(6, 0, -1)).astype("category"),
        lambda rows: pa.table(dict(zip(NAMES, zip(*rows, strict=True), strict=True))),
    ],
)
def test_modes_are_the_datas_own_values(kind):
    fit = KModes(2, n_init=1).fit(kind(WORDS))
    assert fit.cluster_centers_.tolist() == [list("aaa"), list("ccc")]
    assert (fit.cost_, fit.predict(kind(WORDS)).tolist()) == (4, [0, 0, 0, 1, 1, 1])
    with pytest.warns(ClusteringWarning, match="match nothing"):
        assert fit.transform([list("zcc"), list("zzz")]).tolist() == [[3, 1], [3, 3]]


def test_numbers_keep_their_type_and_every_digit():
    big = 2**60
    rows = np.array([[big, -1], [big, -1], [big + 1, 5], [big + 1, 5]])
    fit = KModes(2, init=rows[[2, 0]]).fit(rows)
    assert (fit.cluster_centers_.dtype, fit.cost_) == (rows.dtype, 0)
    assert fit.cluster_centers_.tolist() == [[big + 1, 5], [big, -1]]
    gaps = KModes(2).fit(np.array([[np.nan, 0.0], [np.nan, -0.0], [1, 2]]))
    assert gaps.cost_ == 0
    assert gaps.transform([[None, 0], [1.0, 2]]).tolist() == [[0, 2], [2, 0]]


def test_prototypes_through_a_model_file_and_a_pickle(people, tmp_path):
    fit = KPrototypes(2, init=people.iloc[[0, 3], ::-1]).fit(people)
    assert fit.gamma_ == pytest.approx(people["age"].var(ddof=0))
    young, old = fit.cluster_centers_.tolist()
    assert young == [22, "NA", True, 7]
    assert (old[0], pd.isna(old[1]), old[2:]) == (62, True, [False, 8])
    fit.save(tmp_path / "m.covey")
    stored = load(tmp_path / "m.covey")
    assert stored.cluster_centers_.tolist() == [[22, "NA", "true", "7"], [62, None, "false", "8"]]
    for each in (stored, pickle.loads(pickle.dumps(fit))):
        assert np.array_equal(each.transform(people.iloc[:, ::-1]), fit.transform(people))
        assert each.score(people) == pytest.approx(-fit.cost_)
    as_array = KPrototypes(2, categorical=[-1], random_state=0).fit(people.to_numpy())
    assert as_array.cost_ == fit.cost_


def test_python_csv_and_parquet_agree(people, tmp_path):
    people["town"] = people["town"].replace("NA", "bern")
    fit = KPrototypes(2, random_state=0).fit(people)
    people.to_csv(tmp_path / "x.csv", index=False)
    people.to_parquet(tmp_path / "x.parquet")
    for name in ("x.csv", "x.parquet"):
        data = {"path": tmp_path / name, "categorical": ["zone"]}
        config = {"version": 1, "data": data, "algorithm": {"name": "kprototypes", "k": 2}}
        out = package.run(config, out=tmp_path / f"{name}-out")["out"]
        assert np.array_equal(load(out).transform(people), fit.transform(people))


def test_fuzzy_memberships_and_the_front():
    fuzzy = KModes(2, algorithm="fuzzy-kmodes", fuzziness=2, n_init=1).fit(WORDS)
    assert fuzzy.predict_proba(WORDS[:2]).tolist() == [[1, 0], [0.75, 0.25]]
    search = KModes(2, algorithm="nsga-fmc", max_iter=5, random_state=0).fit(WORDS)
    (chosen,) = (member for member in search.front_ if member["chosen"])
    assert (chosen["compactness"], chosen["k"]) == (search.objective_, 2)
    assert np.array_equal(chosen["labels"], search.predict(WORDS))
    assert not hasattr(search.set_params(algorithm="kmodes").fit(WORDS), "front_")


def test_wrong_input_is_named(people):
    with pytest.raises(ConfigError, match="X has no column 'twon'"):
        KPrototypes(2, categorical=["twon"]).fit(people)
    with pytest.raises(DataError, match='column "age", row 1: it is NaN'):
        KPrototypes(2).fit(people.assign(age=[1, None, 3, 4, 5, 6]))
    with pytest.raises(DataError, match=r'column "age": it holds numbers, but .*52k'):
        KPrototypes(2).fit(people.assign(age=[1, "52k", 3, 4, 5, 6]))
    with pytest.raises(DataError, match='lacks 1 column that the model needs: "zone"'):
        KPrototypes(2).fit(people).predict(people.drop(columns="zone"))
    with pytest.raises(DataError, match="X has 2 features, but KModes is expecting 3"):
        KModes(2).fit(WORDS).predict([["a", "b"]])

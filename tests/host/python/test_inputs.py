"""Whatever holds the numbers, the fit is that of a plain array."""

import tracemalloc

import ml_dtypes
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse

from covey import ConfigError, DataError, FuzzyCMeans, KMeans, PopulationClustering, fitness


def misaligned(x):
    copy = np.frombuffer(bytearray(x.nbytes + 1), x.dtype, offset=1).reshape(x.shape)
    copy[:] = x
    return copy


def field_of_records(x):
    records = np.zeros(x.shape, [("value", x.dtype), ("flag", "u1")])
    records["value"] = x
    return records["value"]


class OnlyDLPack:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


IN_PLACE = {
    "fortran": np.asfortranarray,
    "strided": lambda x: x.repeat(2, axis=-1)[..., ::2],
    "reversed": lambda x: np.flip(np.flip(x).copy()),
    "read-only": lambda x: np.frombuffer(x.tobytes(), x.dtype).reshape(x.shape),
    "dlpack": OnlyDLPack,
}
COPIED = {
    "big-endian": lambda x: x.astype(">f8"),
    "misaligned": misaligned,
    "records": field_of_records,
    "integers": lambda x: x.astype(np.int64),
    "objects": lambda x: x.astype(object),
    "lists": np.ndarray.tolist,
    "unmasked": np.ma.array,
}


@pytest.mark.parametrize("layout", IN_PLACE | COPIED)
def test_rows_weights_and_starts_of_any_layout(layout):
    change = (IN_PLACE | COPIED)[layout]
    x = np.arange(24.0).reshape(6, 4)[:, ::2].copy()
    given = change(x)
    km = KMeans(2, init=change(x[[0, 5]])).fit(given, sample_weight=change(np.full(6, 2.0)))
    assert (km.cluster_centers_.tolist(), km.inertia_) == ([[4, 6], [16, 18]], 256)
    assert km.predict(given).tolist() == [0, 0, 0, 1, 1, 1]
    assert layout == "dlpack" or np.array_equal(given, x)


def numpy_bytes_of_fit(data):
    """What NumPy allocates meanwhile. The engine's own memory is not traced."""
    tracemalloc.start()
    try:
        KMeans(2, max_iter=1, n_init=1).fit(data)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_what_the_engine_can_read_is_not_copied(tmp_path):
    x = np.random.default_rng(0).integers(0, 200, (20_000, 64)).astype(float)
    np.save(tmp_path / "x.npy", x)
    forms = [change(x) for change in IN_PLACE.values()]
    forms += [x.astype(kind) for kind in ("f4", "f2", "u1", ml_dtypes.bfloat16)]
    forms += [np.load(tmp_path / "x.npy", mmap_mode="r"), pd.DataFrame(x)]
    assert max(map(numpy_bytes_of_fit, forms)) < x.size / 2
    assert numpy_bytes_of_fit(x.astype(int)) > x.nbytes


@pytest.mark.parametrize("kind", ["f2", "u1", "i1", "u2", ml_dtypes.bfloat16])
def test_narrow_types_give_the_fit_of_float32(kind):
    x = np.random.default_rng(0).integers(0, 100, (400, 5))
    narrow, wide = (KMeans(7, random_state=0).fit(x.astype(each)) for each in (kind, "f4"))
    np.testing.assert_array_equal(narrow.cluster_centers_, wide.cluster_centers_, strict=True)
    assert narrow.predict(x.astype(kind)).tolist() == wide.labels_.tolist()
    start = x[:7].astype(kind)
    assert (KMeans(7, init=start, max_iter=0).fit(x).cluster_centers_ == x[:7]).all()


@pytest.mark.parametrize("kind", [float, np.int64, np.int32])
def test_wide_types_are_not_narrowed(kind):
    x = (np.array([[0], [1], [2], [4], [5], [6]]) + 10**9).astype(kind)
    km = KMeans(2, init=x[[0, 5]]).fit(x)
    assert (km.cluster_centers_ - 1e9).tolist() == [[1], [5]]


def test_rows_of_another_precision_than_the_model():
    centers = np.array([[2**24 + 0.75], [2**24 + 3.0]])
    km = KMeans(2, init=centers, max_iter=0).fit(centers)
    assert km.predict(np.array([[2**24], [2**24 + 2]], "f4")).tolist() == [0, 1]
    centers = np.array([[2**24 + 0.5], [2**24 + 3.25]])  # as float32, a tie that goes to the first
    km = KMeans(2, init=centers, max_iter=0).fit(centers)
    assert km.predict(np.array([[2**24 + 2]], "f4")).tolist() == [1]


TABLES = pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame, pa.table])


@TABLES
def test_tables_keep_their_names_and_are_matched_by_them(table, two_groups):
    columns = {"a": two_groups[:, 0], "b": [5, 5, 5, 0, 0, 0], "c": [True] * 6}
    km = KMeans(2, init=[[0, 5, 1], [12, 0, 1]]).fit(table(columns))
    assert km.feature_names_in_.tolist() == ["a", "b", "c"]
    assert km.cluster_centers_.tolist() == [[1, 5, 1], [11, 0, 1]]
    new = {"c": [True, True], "note": ["x", None], "B": [0, 5], "a": [11.0, 1.0]}
    assert km.transform(table(new)).round(6).tolist() == [[11.18034, 0], [0, 11.18034]]
    with pytest.raises(DataError, match='model needs: "b"'):
        km.predict(table({"a": [1.0], "c": [1.0], "d": [1.0]}))
    with pytest.raises(DataError, match='row 1, column "a": the value is missing'):
        km.predict(table(new | {"a": [1.0, None]}))
    assert not hasattr(km.fit(np.eye(3)), "feature_names_in_")


@TABLES
@pytest.mark.parametrize("cells", [["x", "y"], np.array(["2020-01-01"] * 2, "M8[ms]")])
def test_a_column_that_is_not_numeric_is_named(table, cells):
    for columns in ({"a": [1.0, 2.0], "b": cells}, {"b": cells}):
        with pytest.raises(DataError, match='column "b"'):
            KMeans(1).fit(table(columns))


@TABLES
def test_a_table_of_centres_is_matched_by_name(table):
    rows = table({"a": [0.0, 10], "b": [5.0, 6]})
    centers = table({"cluster": [0, 1], "b": [5, 7], "a": [0, 10]})
    km = KMeans(2, init=centers, max_iter=0).fit(rows)
    assert km.cluster_centers_.tolist() == [[0, 5], [10, 7]]
    assert fitness(rows, centers) == 1
    with pytest.raises(DataError, match='init: it lacks the column "b"'):
        KMeans(2, init=table({"a": [0, 10], "c": [5, 7]})).fit(rows)


def test_pandas_nullable_and_unnamed_columns():
    frame = pd.DataFrame({0: [1, 3], 1: [0.5, 1.5]}).convert_dtypes()
    km = KMeans(1).fit(frame, sample_weight=pd.Series([1, 1]))
    assert km.cluster_centers_.tolist() == [[2, 1]]
    assert not hasattr(km, "feature_names_in_")
    frame.iloc[1, 0] = pd.NA
    with pytest.raises(DataError, match="row 1, column 0"):
        km.fit(frame)


@pytest.mark.parametrize("kind", [KMeans, FuzzyCMeans, PopulationClustering])
@pytest.mark.parametrize("rows", [40, 20_000])
def test_a_batch_is_so_many_separate_fits(kind, rows):
    draws = np.random.default_rng(0)
    x = draws.normal(size=(rows, 5, 4)).astype("f4").transpose(1, 0, 2)
    weights = draws.random((5, rows))
    options = {"n_clusters": 3, "max_iter": 4, "n_init": 1, "random_state": 7}
    batch = kind(**options).fit(x, sample_weight=weights)
    labels, distances = batch.predict(x), batch.transform(x[:, :6])
    for i in range(5):
        alone = kind(**options).fit(x[i], sample_weight=weights[i])
        assert (batch.cluster_centers_[i] == alone.cluster_centers_).all()
        assert batch.labels_[i].tolist() == alone.labels_.tolist() == labels[i].tolist()
        assert (batch.objective_[i], batch.n_iter_[i]) == (alone.objective_, alone.n_iter_)
        assert (distances[i] == alone.transform(x[i, :6])).all()


def test_a_batch_takes_starts_for_each_and_names_a_bad_matrix(two_groups):
    x = np.stack([two_groups, -two_groups])
    km = KMeans(2, init=x[:, [0, 5]]).fit(x)
    assert km.cluster_centers_.tolist() == [[[1], [11]], [[-1], [-11]]]
    assert km.score(x).tolist() == [-4, -4]
    with pytest.raises(DataError, match="batch of 2"):
        km.predict(two_groups)
    with pytest.raises(ConfigError, match="2 sets of centres for 1 fit"):
        km.fit(two_groups)
    x[1, 4] = np.inf
    with pytest.raises(DataError, match=r"X\[1\], row 4, column 0"):
        km.fit(x)


@pytest.mark.parametrize(
    ("data", "error", "phrase"),
    [
        (np.zeros(6), DataError, r"X.reshape\(-1, 1\)"),
        (np.zeros((0, 2)), DataError, "0 sample"),
        (np.zeros((0, 2, 2)), DataError, "0 sample"),
        ([[0], [np.nan]], DataError, "row 1, column 0: NaN"),
        (np.ma.masked_equal([[0], [1]], 1), DataError, "masked"),
        (np.zeros((2, 1), "M8[s]"), DataError, "dates"),
        ("data.csv", DataError, "X: could not convert"),
        ([[1], [1, 2]], DataError, "X: "),
        (pd.DataFrame({"a": [1], 0: [2]}), DataError, "only some"),
        (scipy.sparse.eye(2, dtype=complex), DataError, "Complex"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), DataError, 'named "a"'),
    ],
)
def test_unusable_rows_are_refused(data, error, phrase):
    with pytest.raises(error, match=f"(?s)(?=.*to fix: ).*{phrase}"):
        KMeans(1).fit(data)


def test_fitness_scores_each_set(blobs):
    sets = np.random.default_rng(1).normal(size=(7, 3, 4))
    squared = ((blobs[None, :, None] - sets[:, None]) ** 2).sum(axis=-1)
    weights = np.arange(300.0)
    for options, costs in [
        ({}, squared.min(axis=-1)),
        ({"fitness": "sum_of_distances"}, squared.min(axis=-1) ** 0.5),
        ({"fitness": "fcm", "fuzziness": 3}, (squared**-0.5).sum(axis=-1) ** -2),
    ]:
        scores = fitness(blobs, sets, sample_weight=weights, **options)
        np.testing.assert_allclose(scores, costs @ weights, rtol=1e-9)
    assert fitness(blobs, sets[2]) == pytest.approx(squared[2].min(axis=-1).sum(), rel=1e-9)
    with pytest.raises(DataError, match=r"\[sets, k, 4\]"):
        fitness(blobs, sets[..., :2])

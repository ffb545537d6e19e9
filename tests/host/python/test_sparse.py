"""SciPy's sparse matrices, and models of texts."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import covey


@pytest.fixture
def x():
    return scipy.sparse.random(80, 30, 0.2, "csr", random_state=0)


@pytest.mark.parametrize("form", ["csr_array", "csc_matrix", "coo_array", "lil_matrix"])
@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int32])
def test_every_form_gives_the_fit_of_the_dense_matrix(x, form, dtype):
    x = getattr(scipy.sparse, form)((1000 * x).astype(dtype))
    sparse, dense = (covey.KMeans(4, tol=0, random_state=0).fit(rows) for rows in (x, x.toarray()))
    assert np.array_equal(sparse.cluster_centers_, dense.cluster_centers_)
    assert np.array_equal(dense.predict(x), dense.labels_)
    assert sparse.transform(x) == pytest.approx(dense.transform(x.toarray()), rel=1e-6)


def test_unsorted_and_repeated_entries_are_added_in_a_copy():
    x = scipy.sparse.csr_matrix(([1.0, 2, 4], [2, 0, 2], [0, 3]), shape=(1, 3))
    assert covey.KMeans(1, init=x).fit(x).cluster_centers_.tolist() == [[2, 0, 5]]
    assert x.indices.tolist() == [2, 0, 2]


def test_wide_rows_are_never_made_dense():
    x = scipy.sparse.eye(20_000, 100_000, format="csr")
    model = covey.KMeans(2, metric="cosine", memory_limit="40M", random_state=0).fit(x)
    assert np.array_equal(model.predict(x), model.labels_)


def test_what_needs_dense_rows_says_so(x):
    for estimator in (covey.KMedoids(2), covey.KMeans(2, scale="standard")):
        with pytest.raises(covey.ConfigError, match="cannot take sparse rows"):
            estimator.fit(x)


def test_a_model_of_texts_takes_strings(repository, tmp_path):
    report = covey.run(repository / "configs/text.json", out=tmp_path / "o")
    assert report["scores"]["ari"] == 1
    model = covey.load(tmp_path / "o")
    messages = pd.read_csv(repository / "configs/messages.csv")
    labels = pd.read_csv(tmp_path / "o/labels.csv")["cluster"].tolist()
    assert model.predict(messages).tolist() == labels
    assert model.predict(["Where is my PARCEL?", "Refund it"]).tolist() == [labels[0], labels[6]]

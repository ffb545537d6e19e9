"""ARFF, arrays and images."""

import struct
from pathlib import Path

import numpy as np
import pytest

HEAD = """% A comment
@RELATION 'odd one'
@attribute 'body mass' REAL
@attribute size integer
@attribute colour {red, 'dark, blue'}
@attribute note string
@attribute day date "yyyy-MM-dd"
@DATA
"""


def test_dense_and_sparse_arff_agree(covey):
    Path("dense.arff").write_text(
        HEAD + "1.5,0,red,'it\\'s, 2',2020-01-01\n?,1,red,x,?\n0, 7, 'dark, blue', y, 2021-02-03\n"
    )
    Path("sparse.arff").write_text(
        HEAD + "{0 1.5, 3 x, 4 2020-01-01}\n{0 ?, 1 1, 3 y, 4 ?}\n{1 7, 2 'dark, blue', 3 z, 4 ?}\n"
    )
    for name in ("dense.arff", "sparse.arff"):
        rows, report = covey.read(name, "--one-hot", "--ignore", "note")
        assert report["features"] == ["body mass", "size", "colour=dark, blue", "colour=red"]
        assert rows.tolist() == [[1.5, 0, 0, 1], [0, 7, 1, 0]]


def test_arff_instance_weights_count(covey):
    Path("w.arff").write_text("@relation w\n@attribute x numeric\n@data\n0,{3}\n{0 8}, {5}\n4\n")
    covey("fit", "w.arff", "-k", 1, "--out", "o")
    assert float(covey.column("o/centers.csv", "x")[0]) == 44 / 9


@pytest.mark.parametrize(
    "kind", ["f2", "f4", "f8", "g", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "?"]
)
def test_npy_of_any_type_order_and_byte_order(covey, kind):
    values = np.array([[0, 1, 7], [100, 0, 0], [3, 0, 5], [0, 0, 9]]).astype(kind)
    for order, ending in [("C", "<"), ("F", "<"), ("C", ">"), ("F", ">")]:
        np.save("a.npy", values.astype(values.dtype.newbyteorder(ending), order=order))
        assert covey.read("a.npy")[0].tolist() == values.astype(float).tolist()


@pytest.mark.parametrize("kind", ["f2", "f4", "f8"])
def test_an_array_with_gaps_is_not_used_in_place(covey, kind):
    top = float(np.finfo("f2").max)
    np.save("a.npy", np.array([[top], [np.nan], [-top], [1]], kind))
    assert covey.read("a.npy")[0].tolist() == [[top], [-top], [1]]
    np.save("a.npy", np.array([[top], [1], [-np.inf]], kind))
    assert "a.npy, row 2" in covey.refuses("fit", "a.npy", "-k", 1, status=3)


@pytest.mark.parametrize("kind", ["f2", "u1"])
def test_narrow_arrays_need_no_wider_copy(covey, kind):
    values = np.random.default_rng(0).integers(0, 256, (20_000, 256))
    np.save("narrow.npy", values.astype(kind))
    np.save("wide.npy", values.astype("f4"))
    flags = ["-k", 2, "--max-iter", 2, "--n-init", 1]
    assert "memory" in covey.refuses("inspect", "wide.npy", "--memory-limit", "16MB", status=4)
    covey("inspect", "narrow.npy", "--memory-limit", "16MB")
    for name in ("narrow", "wide"):
        covey("fit", f"{name}.npy", *flags, "--out", name)
    for name in ("labels.csv", "centers.csv", "profile.csv"):
        assert covey.table(f"narrow/{name}") == covey.table(f"wide/{name}")


def test_vector_formats(covey):
    values = np.array([[1, 2, 3], [200, 0, 9]])
    for name, kind in [("a.fvecs", "<f4"), ("a.bvecs", "u1")]:
        rows = (struct.pack("<i", 3) + row.astype(kind).tobytes() for row in values)
        Path(name).write_bytes(b"".join(rows))
    Path("a.fbin").write_bytes(struct.pack("<II", 2, 3) + values.astype("<f4").tobytes())
    assert covey.read("a.fvecs", "a.bvecs", "a.fbin")[0].tolist() == 3 * values.tolist()


def test_a_header_that_claims_more_than_the_file_holds(covey):
    Path("a.fbin").write_bytes(struct.pack("<II", 4_000_000_000, 1000) + bytes(64))
    with Path("a.npy").open("wb") as file:
        header = {"descr": "<f8", "fortran_order": False, "shape": (10**15, 1000)}
        np.lib.format.write_array_header_1_0(file, header)
    for name in ("a.fbin", "a.npy"):
        assert "but the file has" in covey.refuses("fit", name, "-k", 1, status=3)


def test_an_array_without_rows_has_no_columns_to_match(covey):
    Path("a.fbin").write_bytes(struct.pack("<II", 0, 1_000_000))
    assert "a.fbin: there are no rows" in covey.refuses("fit", "a.fbin", "-k", 1, status=3)
    np.save("b.npy", np.eye(2))
    assert covey.read("a.fbin", "b.npy", "a.fbin")[0].tolist() == [[1, 0], [0, 1]]


# Rows, columns, numeric columns and missing cells, as the files' publishers give them.
PUBLISHED = {
    "iris.arff": (150, 5, 4, 0),
    "weather.numeric.arff": (14, 5, 2, 0),
    "labor.arff": (57, 17, 8, 326),
    "vote.arff": (435, 17, 0, 392),
    "soybean.arff": (683, 36, 0, 2337),
    "credit-g.arff": (1000, 21, 7, 0),
    "zoo.arff": (101, 18, 1, 0),
    "yeast.arff": (1484, 10, 8, 0),
    "airline.arff": (144, 2, 1, 0),
    "ReutersCorn-test.arff": (604, 2, 0, 0),
    "Corel5k-test-sparse.arff": (500, 873, 0, 0),
    "ecoli.data": (336, 9, 7, 0),
    "shuttle-test.txt": (14500, 10, 10, 0),
    "tsplib1060.txt": (1060, 2, 2, 0),
    "siftsmall_query.fvecs": (100, 128, 128, 0),
    "astronaut.png": (262144, 3, 3, 0),
    "rocket.jpg": (273280, 3, 3, 0),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_public_file_has_its_published_shape(covey, public_data, name):
    report = covey.json("inspect", public_data / "formats" / name)
    columns = report["columns"]
    numeric = sum(column["type"] == "number" for column in columns)
    missing = sum(column["missing"] for column in columns)
    assert (report["rows"], len(columns), numeric, missing) == PUBLISHED[name]


def test_public_files_have_their_published_sums(covey, public_data):
    def means(name):
        flags = ["--dtype", "float64", "--format", "npy", "--out", name]
        covey("fit", public_data / "formats" / name, "-k", 1, *flags)
        return np.load(f"{name}/centers.npy")[0]

    assert 100 * means("siftsmall_query.fvecs").sum() == pytest.approx(335028, abs=1e-6)
    assert (262144 * means("astronaut.png")).tolist() == [37109758, 27724204, 25290362]
    assert means("rocket.jpg") == pytest.approx([52.27, 61.29, 82.27], abs=0.5)
    assert 500 * means("Corel5k-test-sparse.arff").sum() == pytest.approx(6320, abs=1e-6)

"""The package's command reads Parquet by the column rules of every other table."""

import datetime
import decimal
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from covey import DataError, KMeans, run


def fit(path="t.parquet", **options):
    return run({"data": {"path": path}}, out="o", overwrite=True, **{"k": 1} | options)


def test_a_table_reads_as_its_csv_does(covey, python):
    table = {
        "order_id": [2**62 + i for i in range(4)],
        "age": [20, None, 60, 62],
        "price": [decimal.Decimal(text) for text in ("1.10", "2.25", "0.35", "4.00")],
        "member": [True, False, None, True],
        "town": pa.array(["north", "süd", None, "süd"]).dictionary_encode(),
        "day": [datetime.date(2024, 1, day) for day in (1, 2, 3, 4)],
        "label": [0, 0, 1, 1],
    }
    pq.write_table(pa.table(table), "t.parquet", row_group_size=3)
    pa.table(table).to_pandas(types_mapper=pd.ArrowDtype).to_csv("t.csv", index=False)
    flags = ["-k", 2, "--one-hot", "--missing", "median"]
    python("-m", "covey", "fit", "t.parquet", *flags, "--out", "parquet")
    covey("fit", "t.csv", *flags, "--out", "csv")
    for name in ("labels.csv", "centers.csv", "profile.csv"):
        assert covey.table(f"parquet/{name}") == covey.table(f"csv/{name}")
    report = json.loads(python("-m", "covey", "inspect", "t.parquet", "--json"))
    types = ["number", "number", "number", "boolean", "text", "date", "number"]
    assert [column["type"] for column in report["columns"]] == types


@pytest.mark.parametrize("kind", [pa.list_(pa.float32()), pa.list_(pa.float32(), 4)])
def test_a_list_column_is_a_matrix(covey, blobs, kind):
    x = np.tile(blobs.astype("f4"), (20, 1))
    table = {"id": range(len(x)), "year": [2020] * len(x), "v": pa.array(list(x), kind)}
    pq.write_table(pa.table(table), "t.parquet", row_group_size=1000)
    assert fit(k=3, columns="v", format="npy")["features"] == ["v[0]", "v[1]", "v[2]", "v[3]"]
    expected = KMeans(3, random_state=0).fit(x).cluster_centers_
    np.testing.assert_array_equal(np.load("o/centers.npy"), expected, strict=True)


def test_a_null_list_is_a_missing_row_and_a_short_one_an_error(covey):
    pq.write_table(pa.table({"v": [None, [1, 2], [3, 6]], "s": [{"a": 1}] * 3}), "t.parquet")
    assert any('"s"' in note for note in fit()["notes"])
    assert covey.table("o/centers.csv")[1] == ["0", "2", "4"]
    assert covey.column("o/labels.csv", "cluster") == ["", "0", "0"]
    pq.write_table(pa.table({"v": [[1, 2], [3], [4, 5, 6]]}), "t.parquet")
    with pytest.raises(DataError, match='row 1 of the column "v" has 1 values'):
        fit()


def test_a_pandas_index_is_the_id(covey):
    pd.DataFrame({"x": [1.0, 3.0, 8.0]}, index=[70, 5, 900]).to_parquet("t.parquet")
    assert fit()["features"] == ["x"]
    assert covey.column("o/labels.csv", "id") == ["70", "5", "900"]


def test_what_cannot_be_read_says_why(covey, python):
    pq.write_table(pa.table({"x": [1.0]}), "whole")
    assert "Python package" in covey.refuses("fit", "whole", "-k", 1, status=3)
    script = "import sys; sys.modules['pyarrow'] = None; import covey.__main__ as m; exit(m.main())"
    assert "pip install pyarrow" in python("-c", script, "inspect", "whole", status=3)
    Path("t.parquet").write_bytes(Path("whole").read_bytes()[:-9])
    with pytest.raises(DataError, match=r"t\.parquet: it cannot be read as Parquet"):
        fit()

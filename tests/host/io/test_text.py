"""Delimited text as people save it reads as the clean file does, or is refused by name."""

import csv
import gzip
import random
from pathlib import Path

import numpy as np
import pytest

ROWS = [[1.5, -2, 1234.25], [0.125, 40, 7], [3, 5.5, 20000]]
CLEAN = "a,b,c\n1.5,-2,1234.25\n0.125,40,7\n3,5.5,20000\n"
BODY = CLEAN.split("\n", 1)[1]

NAMED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "blanks in tabbed cells": "lot no\ta\tb\tc\n"
    + "".join(f"lot {i},{row}\n" for i, row in enumerate(BODY.split())).replace(",", "\t"),
    "aligned": "  a    b        c\n  1.5  -2   1234.25\n0.125  40         7\n    3 5.5 20000\n",
    "blanks after commas": CLEAN.replace(",", ", "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "german thousands": "a;b;c\n1,5;-2;1.234,25\n0,125;40;7\n3;5,5;20.000\n",
    "english thousands": 'a,b,c\n1.5,-2,"1,234.25"\n0.125,40,7\n3,5.5,"20,000"\n',
    "french thousands": "a;b;c\n1,5;-2;1\u202f234,25\n0,125;40;7\n3;5,5;20\u202f000\n",
    "all quoted": "\n".join(f'"{line}"'.replace(",", '","') for line in CLEAN.split()),
    "excel": "\ufeff" + CLEAN.replace("\n", "\r\n") + ",,\r\n,,\r\n",
    "classic mac": CLEAN.replace("\n", "\r"),
    "sep line": "sep=|\n" + CLEAN.replace(",", "|"),
    "title": "Survey of 2024\n\n" + CLEAN,
    "padded title": "Survey,,\n,,\n" + CLEAN,
    "comments": "# made by hand\n" + CLEAN.replace("0.125", "% checked\n\n0.125"),
    "numpy header": "# a,b,c\n" + BODY,
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "no last line end": CLEAN.strip(),
    "r table": '"a" "b" "c"\n"1" 1.5 -2 1234.25\n"2" 0.125 40 7\n"3" 3 5.5 20000\n',
    "pandas index": ",a,b,c\n0,1.5,-2,1234.25\n1,0.125,40,7\n2,3,5.5,20000\n",
    "units": "a,b,c\n1.5%,-$2,1234.25 €\n0.125%,$40,7 €\n3%,$5.5,20000 €\n",
    "breaks in cells": 'a,note,b,c\n1.5,"x\n1,2",-2,1234.25\n0.125,"""",40,7\n3,y,5.5,20000\n',
    "roles": "CustomerID,a,b,c,day,Class,blank\n"
    + "".join(f"0{i},{row},2024-01-0{i + 1},{i},\n" for i, row in enumerate(BODY.split())),
}
UNNAMED = {
    "no header": BODY,
    "blanks and tabs": "1.5 -2\t1234.25\n0.125 40\t7\n3 5.5\t20000\n",
    "matlab": "".join("".join(f"  {value:14.7e}" for value in row) + "\n" for row in ROWS),
}


@pytest.mark.parametrize("form", NAMED | UNNAMED)
def test_a_form_reads_as_the_clean_file(covey, form):
    Path("t.csv").write_bytes((NAMED | UNNAMED)[form].encode())
    rows, report = covey.read("t.csv")
    assert rows.tolist() == ROWS
    assert report["features"] == (["a", "b", "c"] if form in NAMED else ["x1", "x2", "x3"])


def test_gzip_standard_input_and_other_encodings(covey):
    Path("t.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    assert covey.read("t.csv.gz")[0].tolist() == ROWS
    assert covey.read("-", stdin=CLEAN)[0].tolist() == ROWS
    for encoding in ("utf-16", "cp1252"):
        Path("t.csv").write_text(CLEAN.replace("a", "größe"), encoding)
        assert "--encoding" in covey.refuses("fit", "t.csv", "-k", 1, status=3)
        rows, report = covey.read("t.csv", "--encoding", encoding)
        assert (rows.tolist(), report["features"][0]) == (ROWS, "größe")


def test_repeated_names_and_truth_values(covey):
    rows, report = covey.read("-", stdin="a,a,ok\n1,2,TRUE\n3,4,no\n")
    assert rows.tolist() == [[1, 2, 1], [3, 4, 0]]
    assert len(set(report["features"])) == 3


@pytest.mark.parametrize("spelling", ["NORTH", "north.", "\uff4eorth"])
def test_near_twins_among_categories_are_pointed_out(covey, spelling):
    text = f"x,town\n1,north\n2,south\n3,{spelling}\n"
    (warning,) = covey.json("inspect", "-", "--one-hot", stdin=text)["warnings"]
    assert '"north"' in warning
    assert f'"{spelling}"' in warning


@pytest.mark.parametrize("gap", ["", "NA", "N/A", "#N/A", "nan", "NaN", "?", "NULL", "None", "."])
def test_a_missing_value_follows_the_choice(covey, gap):
    text = f"a,b\n1,0\n2,{gap}\n3,1\n4,8\n"
    assert covey.read("-", stdin=text)[0].tolist() == [[1, 0], [3, 1], [4, 8]]
    assert covey.read("-", "--missing", "mean", stdin=text)[0][1].tolist() == [2, 3]
    assert covey.read("-", "--missing", "median", stdin=text)[0][1].tolist() == [2, 1]
    message = covey.refuses("fit", "-", "-k", 1, "--missing", "error", stdin=text, status=3)
    assert 'line 3, column "b"' in message


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("", ["no rows"]),
        ("a,b\n", ["no row"]),
        ("a;b\n1.234;1\n5.678;2\n", ["line 2", "ambiguous", "--decimal"]),
        ("a,b\n1,2\n3\n5,6\n7,8\n", ["line 3", "1 cell"]),
        ('a,b\n1,2\n3,"4\n5,6\n', ["line 3", "never closed"]),
        ("a,b\n1,2\n3,52k\n5,6\n", ['line 3, column "b"', '"52k"']),
        ("a,b\n1,2\n3,inf\n5,6\n", ["line 3", "finite"]),
        ("a,b\n$1,2\n€3,4\n$5,6\n", ["line 3", "currency"]),
        ("a,b\n1,\n2,\n3,4\n", ['"b"', "--missing"]),
    ],
)
def test_what_cannot_be_read_is_named(covey, text, phrases):
    message = covey.refuses("fit", "-", "-k", 1, stdin=text, status=3)
    assert [phrase for phrase in phrases if phrase not in message] == []


def test_input_past_a_limit_is_refused(covey):
    Path("long.csv").write_text("a,b\n1,2\n3," + "4" * (65 << 20))
    assert "limit of 64" in covey.refuses("fit", "long.csv", "-k", 1, status=3)
    Path("long.csv").write_text("1," * (1 << 20) + "1,1\n")
    assert "columns" in covey.refuses("fit", "long.csv", "-k", 1, status=3)


def test_files_join_by_column_name(covey):
    Path("p1.csv").write_text("a,b\n1,2\n")
    Path("p2.csv").write_text("B;A\n4;3\n")
    assert covey.read("p*.csv")[0].tolist() == [[1, 2], [3, 4]]
    assert covey.read("p2.csv", "p1.csv")[0].tolist() == [[4, 3], [2, 1]]
    Path("p3.csv").write_text("a,c\n5,6\n")
    assert 'p3.csv: it lacks the column "b"' in covey.refuses("fit", "p*.csv", "-k", 1, status=3)


def test_a_headerless_model_takes_the_columns_it_was_fitted_to(covey):
    text = "5,0\n5,1\n0,10\n0,11\n"
    covey("fit", "-", "-k", 2, "--columns", 2, "--out", "m", stdin=text)
    covey("predict", "m", "-", "--out", "p", stdin=text)
    assert covey.table("p/labels.csv") == covey.table("m/labels.csv")


@pytest.mark.parametrize("seed", range(12))
def test_random_tables_survive_the_round_trip(covey, seed):
    """The larger ones span several blocks, with line breaks in cells across their borders."""
    pick = random.Random(seed)
    n, d = pick.choice([7, 300, 6000]), pick.randint(1, 6)
    draws = np.random.default_rng(seed)
    values = draws.normal(size=(n, d)) * 10.0 ** draws.integers(-8, 9, size=d)
    ids = [f"n{i}" + "".join(pick.choices('ab,;\t"\n é1', k=20)) + "z" for i in range(n)]
    delimiter = pick.choice(",;\t")
    mark = "," if delimiter == ";" else "."
    with Path("t.csv").open("w", newline="", encoding=pick.choice(["utf-8", "utf-8-sig"])) as file:
        writer = csv.writer(
            file,
            delimiter=delimiter,
            lineterminator=pick.choice(["\n", "\r\n"]),
            quoting=pick.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        )
        writer.writerow(["id", *(f"f{i}" for i in range(d))])
        for name, row in zip(ids, values.tolist(), strict=True):
            writer.writerow([name, *(repr(value).replace(".", mark) for value in row)])
    assert covey.read("t.csv")[0].tolist() == values.tolist()
    covey("fit", "t.csv", "-k", 1, "--out", "named")
    assert covey.column("named/labels.csv", "id") == ids


def test_none_beside_yes_alone_is_a_category(covey):
    Path("t.csv").write_text("x,phone,car\n0,yes,yes\n1,none,no\n2,yes,none\n3,none,no\n")
    report = covey.json("fit", "t.csv", "-k", 2, "--one-hot", "--out", "o")
    assert (report["features"], report["rows_used"]) == (["x", "phone=none", "phone=yes", "car"], 3)
    assert covey.json("predict", "o", "t.csv", "--out", "p")["sizes"] == report["sizes"]

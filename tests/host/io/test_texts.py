"""Texts, LIBSVM files and sparse ARFF, through the command line."""

import csv
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
from sklearn.datasets import dump_svmlight_file
from sklearn.feature_extraction.text import TfidfVectorizer

EVERY_TERM = ["--min-df", 1, "--max-df", 1, "--stop-words", "none"]


def write_texts(name, texts, **columns):
    with Path(name).open("w", newline="") as file:
        rows = zip(texts, *columns.values(), strict=True)
        csv.writer(file).writerows([["body", *columns], *rows])


def on_three_topics(count=60, length=12):
    draws = np.random.default_rng(0)
    topics = np.arange(count) % 3
    words = [[f"{'abc'[t]}w{i}" for i in draws.integers(0, 15, length)] for t in topics]
    return [" ".join(each) for each in words], topics


def terms_of(covey, text, *flags):
    write_texts("t.csv", [text])
    flags = flags or EVERY_TERM
    return covey.json("fit", "t.csv", "--text-column", "body", "-k", 1, *flags)["features"]


@pytest.mark.parametrize("method", [["kmeans"], ["pso-kmeans", "--max-iter", 5]])
def test_disjoint_vocabularies_are_told_apart(covey, method):
    texts, topics = on_three_topics()
    write_texts("t.csv", texts, label=topics)
    words = ["fit", "t.csv", "--text-column", "body", "-k", 3, "--algorithm", *method]
    report = covey.json(*words, "--out", "o", "--top-terms", 4)
    assert report["scores"]["ari"] == 1
    assert sorted("".join(term[0] for term in terms) for terms in report["top_terms"]) == [
        "aaaa", "bbbb", "cccc"
    ]  # fmt: skip
    assert covey.column("o/terms.csv", "term") == sum(report["top_terms"], [])  # noqa: RUF017
    labels = np.array(covey.column("o/labels.csv", "cluster"), int)
    distances = np.array(covey.column("o/labels.csv", "distance"), float)
    means = [distances[labels == c].mean() for c in range(3)]
    assert report["scores"]["advdc"] == pytest.approx(np.mean(means))
    assert report["objective"] == pytest.approx(distances.sum())
    assert " ".join(report["top_terms"][2]) in covey(*words).stdout


def test_the_weights_are_scikit_learns(covey):
    texts, _ = on_three_topics(9, 30)
    write_texts("t.csv", texts)
    rows, report = covey.read("t.csv", "--text-column", "body", "--dtype", "float64")
    theirs = TfidfVectorizer(min_df=2, max_df=0.95)
    assert rows == pytest.approx(theirs.fit_transform(texts).toarray(), abs=1e-15)
    assert report["features"] == list(theirs.get_feature_names_out())


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("Straße STRASSE; ÉTÉ e\u0301te\u0301, x2", "strasse été x2"),
        ("МОСКВА—Москва ΟΔΟΣ οδος", "москва οδοσ"),  # noqa: RUF001
        ("北京大学。猫 GPU版", "北京 京大 大学 猫 gpu 版"),
        ("ｶﾞｲﾄﾞを", "ガイ イド ドを"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        ("แมวดี", "แม มว วดี"),
        ("co\u00adoperate 서울 날씨", "cooperate 서울 날씨"),
    ],
)
def test_any_script_gives_terms(covey, text, terms):
    assert sorted(terms_of(covey, text)) == sorted(terms.split())


def test_the_options_choose_the_terms(covey):
    write_texts("t.csv", ["the cat cat cat sat all", "the cat sat dog all", "dog bird all", "all"])
    words = ["fit", "t.csv", "--text-column", "body", "-k", 1]
    for flags, terms in [
        ([], "cat dog sat"),
        (["--stop-words", "none"], "cat dog sat the"),
        (["--stop-words", "english,SAT", "--min-df", 1], "bird cat dog"),
        (["--max-features", 2], "cat dog"),
    ]:
        assert covey.json(*words, *flags)["features"] == terms.split()
    assert "--min-df 1" in covey.refuses(*words, "--min-df", 9, status=3)


def test_results_do_not_depend_on_threads_and_predict_repeats_them(covey):
    texts, _ = on_three_topics(3000, 20)
    write_texts("t.csv", texts)
    for threads in (1, 4):
        flags = ["--threads", threads, "--out", threads]
        covey("fit", "t.csv", "--text-column", "body", "-k", 7, *flags)
    assert Path("1/model.covey").read_bytes() == Path("4/model.covey").read_bytes()
    write_texts("new.csv", [*texts[:5], "unheard of"], id=range(6))
    report = covey.json("predict", 1, "new.csv", "--out", "p")
    assert "no term of the vocabulary is in 1 text" in report["warnings"][0]
    for column in ("cluster", "distance"):
        assert covey.column("p/labels.csv", column)[:5] == covey.column("1/labels.csv", column)[:5]


def test_a_folder_gives_ids_and_classes(covey):
    texts, topics = on_three_topics(9)
    for i, text in enumerate(texts):
        Path(f"docs/{topics[i]}").mkdir(parents=True, exist_ok=True)
        Path(f"docs/{topics[i]}/{i}.txt").write_bytes(text.encode() + b"\n\xe9" * (i == 0))
    Path("docs/.hidden").write_text("aw1")
    Path("docs/0/logo.png").write_bytes(b"\x89PNG\0\0")
    report = covey.json("fit", "docs", "-k", 3, "--out", "o")
    assert (report["rows"], report["scores"]["ari"]) == (9, 1)
    assert "logo.png" in report["warnings"][0]
    assert "not UTF-8" in report["warnings"][1]
    assert covey.column("o/labels.csv", "file")[:2] == ["0/0.txt", "0/3.txt"]
    assert covey.json("run", "o/config.resolved.json")["objective"] == report["objective"]
    assert covey.json("predict", "o", "docs")["sizes"] == report["sizes"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--algorithm", "pam"], "cannot take sparse rows"),
        (["--scale", "standard"], "--scale unit"),
        (["--metric", "manhattan"], "--metric cosine"),
        (["--scores", "silhouette"], "cannot take sparse rows"),
    ],
)
def test_what_needs_dense_rows_is_refused_before_reading(covey, flags, message):
    words = ["fit", "absent.csv", "--text-column", "body", "-k", 2, *flags]
    assert message in covey.refuses(*words, status=2)


@pytest.mark.parametrize("zero_based", [False, True])
def test_libsvm_files_are_read(covey, zero_based):
    x = scipy.sparse.random(12, 9, 0.4, "csr", random_state=1).ceil() * 1.5
    dump_svmlight_file(x, np.arange(12) % 2, "x.txt", zero_based=zero_based, comment="made up")
    rows, report = covey.read("x.txt")
    assert rows.tolist() == x.toarray().tolist()
    assert "ari" in report["scores"]
    first = 0 if zero_based else 1
    Path("new.svm").write_text(f"+1 qid:3 {first + 1}:2 40:1 # a comment\n")
    assert (
        "others are left out"
        in covey.json("predict", "read", "new.svm", "--out", "p")["warnings"][0]
    )
    nearest = np.linalg.norm(rows - 2 * np.eye(9)[1], axis=1).min()
    assert float(covey.column("p/labels.csv", "distance")[0]) == pytest.approx(nearest)


def test_libsvm_faults_name_their_line_and_times_are_no_pairs(covey):
    for line, message in [("1 3:1 2:1", "out of place"), ("1 3:x", '"3:x"'), ("1 3", '"3"')]:
        Path("x.svm").write_text(f"1 1:1\n{line}\n")
        refusal = covey.refuses("fit", "x.svm", "-k", 1, status=3)
        assert "line 2" in refusal
        assert message in refusal
    Path("times.txt").write_text("1 12:30\n2 13:45\n")
    assert covey.json("fit", "times.txt", "-k", 1)["objective"] == 0.5


def write_wide_arff(name, width, rows):
    attributes = "".join(f"@attribute w{i} numeric\n" for i in range(width))
    header = f"@relation r\n@attribute id numeric\n{attributes}@attribute class {{a,b}}\n@data\n"
    Path(name).write_text(header + "\n".join(rows) + "\n")


def test_sparse_arff_stays_sparse_where_it_can(covey):
    rows = [f"{{0 {i}, {1 + i % 2} 3, {3 + i} 1{', 5001 b' * (i % 2)}}}" for i in range(2000)]
    write_wide_arff("x.arff", 5000, rows)
    flags = ["fit", "x.arff", "-k", 2, "--memory-limit", "20M"]
    report = covey.json(*flags, "--out", "o")
    assert (report["scores"]["ari"], len(report["features"])) == (1, 5000)
    assert covey.column("o/labels.csv", "id")[:2] == ["0", "1"]
    again = covey.json("predict", "o", "x.arff", "--memory-limit", "20M")
    assert again["sizes"] == report["sizes"]
    covey.refuses(*flags, "--scale", "standard", status=4)


@pytest.mark.parametrize(
    "flags", [["--algorithm", "pam"], ["--scale", "standard"], ["--ignore", 2], ["--ignore", "w1"]]
)
def test_sparse_arff_takes_all_that_a_dense_file_does(covey, flags):
    write_wide_arff("sparse.arff", 2, ["{1 1}", "{0 1, 1 2, 2 1}", "{0 2, 2 9, 3 b}, {3}"])
    write_wide_arff("dense.arff", 2, ["0,1,0,a", "1,2,1,a", "2,0,9,b,{3}"])
    sparse, dense = (covey.json("fit", f"{n}.arff", "-k", 2, *flags) for n in ("sparse", "dense"))
    for key in ("features", "sizes", "scores", "objective"):
        assert sparse[key] == dense[key]


def test_reuters_topics_are_found(covey, public_data):
    words = ["fit", public_data / "text/reuters-r8-test.csv", "--text-column", "text", "-k", 8]
    assert np.mean([covey.json(*words, "--seed", s)["scores"]["nmi"] for s in range(5)]) > 0.5

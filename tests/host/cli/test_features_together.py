"""Texts, images, categories and detectors, through sweeps, reports and predict."""

import json
import struct
import zlib
from pathlib import Path

import pytest

TEXTS = ["# red apple pie", "apple pie red", "% blue ocean wave", "ocean wave blue"] * 3


def test_a_text_may_start_like_a_comment_or_be_the_word_total(covey):
    Path("t.csv").write_text("body,n\n" + "".join(f"{text},1\n" for text in [*TEXTS, "Total"]))
    assert covey.json("fit", "t.csv", "--text-column", "body", "-k", 2)["rows"] == 13


def test_stray_quotes_never_join_the_rows_of_a_tsv(covey):
    texts = ['"apple pie', *TEXTS, 'ocean wave"']
    Path("t.tsv").write_text("n\tbody\n" + "".join(f"1\t{text}\n" for text in texts))
    assert "quote" in covey.refuses("fit", "t.tsv", "--text-column", "body", "-k", 2, status=3)


def test_a_sweep_of_texts_ranks_by_cosine(covey, repository):
    covey("run", repository / "configs/text.json", "--seeds", "1,2", "--out", "s")
    own, common = (covey.column("s/runs.csv", name) for name in ("objective", "common_objective"))
    assert list(map(float, common)) == pytest.approx(list(map(float, own)), rel=1e-5)
    detect = repository / "configs/detect.json"
    assert "does not detect" in covey.refuses("run", detect, "--seeds", "1,2", status=2)


def test_a_detector_remembers_the_normal_class(covey):
    rows = [f"{i % 10},{i % 7},benign" for i in range(200)] + ["90,90,normal", "-80,70,normal"]
    Path("d.csv").write_text("\n".join(["a,b,class", *rows]))
    first = covey.json("detect", "d.csv", "-k", 2, "--normal", "benign", "--out", "o")
    again = covey.json("predict", "o", "d.csv", "--out", "p")
    for name in ("detection_rate", "false_alarm_rate"):
        assert again[name] == first[name]


def test_a_report_notices_that_rows_of_categories_have_moved(covey):
    rows = ["x,p", "x,q", "x,p", "y,r", "y,r", "y,s"]
    Path("c.csv").write_text("\n".join(["a,b", *rows]))
    covey("fit", "c.csv", "-k", 2, "--algorithm", "kmodes", "--out", "o")
    assert "changed" not in covey("report", "o").stderr
    Path("c.csv").write_text("\n".join(["a,b", *reversed(rows)]))
    assert "changed" in covey("report", "o").stderr


def write_grey(name, pixels):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    lines = b"".join(b"\0" + pixels[at : at + 16] for at in range(0, 256, 16))
    header = struct.pack(">IIB4x", 16, 16, 8)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(lines), b"IEND")
    Path(name).write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks)))


def test_a_report_draws_what_a_small_mask_keeps(covey):
    write_grey("a.png", bytes(range(256)))
    write_grey("m.png", bytes([255] * 64 + [0] * 192))
    covey("fit", "a.png", "-k", 3, "--mask", "m.png", "--out", "o")
    assert json.loads(covey("report", "o", "--json").stdout)["warnings"] == []

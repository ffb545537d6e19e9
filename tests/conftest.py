"""Runs the program that COVEY_BIN names, in a folder of the test's own."""

import csv
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[1]


class Covey:
    def __init__(self, folder):
        self.folder = folder
        self.program = str(Path(os.environ.get("COVEY_BIN", ROOT / "build/covey")).resolve())

    def start(self, *words, **options):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        return subprocess.Popen([self.program, *map(str, words)], text=True, **pipes | options)

    def __call__(self, *words, status=0, stdin="", **options):
        process = self.start(*words, **options)
        try:
            out, err = process.communicate(stdin, timeout=60)
        finally:
            process.kill()
        assert process.returncode == status, err
        return subprocess.CompletedProcess(words, status, out, err)

    def json(self, *words, **options):
        return json.loads(self(*words, "--json", **options).stdout)

    def snapshot(self):
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}

    def refuses(self, *words, status, **options):
        """The message of a command that must fail and change no file."""
        before = self.snapshot()
        done = self(*words, status=status, **options)
        assert self.snapshot() == before
        assert not done.stdout
        assert done.stderr.startswith("error: ")
        assert "to fix: " in done.stderr
        return done.stderr

    def read(self, *words, **options):
        """The rows that a fit uses, and its report. With a centre on each row, those are exact."""
        flags = ["--max-iter", 0, "--format", "npy", "--out", "read", "--overwrite"]
        used = self.json("fit", *words, "-k", 1, *flags, **options)["rows_used"]
        report = self.json("fit", *words, "-k", used, "--init", "forgy", *flags, **options)
        labels = np.load(self.folder / "read/labels.npy")
        return np.load(self.folder / "read/centers.npy")[labels[labels >= 0]], report

    def table(self, name):
        with (self.folder / name).open(newline="") as file:
            return list(csv.reader(file))

    def column(self, name, column):
        header, *rows = self.table(name)
        return [row[header.index(column)] for row in rows]


@pytest.fixture
def covey(tmp_path, monkeypatch):
    """The program, beside b.csv: two groups of three rows, with a sum of squares of 4."""
    monkeypatch.chdir(tmp_path)
    Path("b.csv").write_text("x\n0\n1\n2\n10\n11\n12\n")
    return Covey(tmp_path)


@pytest.fixture
def repository():
    return ROOT


@pytest.fixture
def public_data():
    if "COVEY_DATA" not in os.environ:
        pytest.skip("COVEY_DATA is not set")
    return Path(os.environ["COVEY_DATA"]).resolve()

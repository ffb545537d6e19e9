import csv
import json
from pathlib import Path

import numpy as np
import pytest


class Sweeper:
    """Runs sweeps of the data in blobs.csv, which has five clusters that overlap."""

    def __init__(self, covey):
        self.covey = covey

    def write(self, **keys):
        datasets = [{"path": "blobs.csv", "k": 5}]
        config = {"datasets": datasets, "seeds": [1, 2], "output": {"out": "o"}} | keys
        Path("sweep.json").write_text(json.dumps(config))
        return "sweep.json"

    def __call__(self, *flags, status=0, **keys):
        return self.covey.json("run", self.write(**keys), *flags, status=status)

    def refuses(self, *flags, status=2, **keys):
        return self.covey.refuses("run", self.write(**keys), *flags, status=status)

    def lines(self, name="o/runs.csv"):
        """Without the times."""
        with Path(name).open(newline="") as file:
            return [line | {"seconds": ""} for line in csv.DictReader(file)]

    def numbers(self, column, name="o/runs.csv"):
        return np.array([float(cell or "nan") for cell in self.covey.column(name, column)])


@pytest.fixture
def sweep(covey):
    covey("generate", "--rows", 120, "-k", 5, "--spreads", 2.5, "--seed", 3, "--out", "blobs.csv")
    return Sweeper(covey)

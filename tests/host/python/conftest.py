import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import covey as package


class Python:
    """Runs Python in a process of its own, with the package that the tests import."""

    def __init__(self):
        self.environment = os.environ | {"PYTHONPATH": str(Path(package.__file__).parents[1])}

    def start(self, *words, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [sys.executable, *map(str, words)]
        return subprocess.Popen(command, text=True, env=self.environment, **pipes | options)

    def __call__(self, *words, status=0):
        process = self.start(*words)
        try:
            out, err = process.communicate(timeout=120)
        finally:
            process.kill()
        assert process.returncode == status, err
        return out if status == 0 else err


@pytest.fixture
def python():
    return Python()


@pytest.fixture
def blobs():
    """300 rows of 4 columns around three centres."""
    draws = np.random.default_rng(0)
    return draws.normal(size=(300, 4)) + 6 * draws.normal(size=(3, 4))[np.arange(300) % 3]


@pytest.fixture
def two_groups():
    """With k = 2, the centres are 1 and 11, and the sum of squares is 4."""
    return np.array([[0.0], [1], [2], [10], [11], [12]])

"""Threads, forks, signals and progress."""

import io
import re
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from covey import FuzzyCMeans, KMeans, PopulationClustering

ENDLESS = {"n_clusters": 3, "max_iter": 2_000_000_000, "max_seconds": 600}


def test_fits_from_several_threads_are_those_from_one():
    x = np.random.default_rng(0).normal(size=(30_000, 8))

    def centers(seed):
        kind = (KMeans, FuzzyCMeans)[seed % 2]
        fitted = kind(6, n_init=1, max_iter=10, random_state=seed).fit(x)
        return fitted.cluster_centers_.tobytes(), fitted.predict(x).tobytes()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(centers, range(12))) == list(map(centers, range(12)))


def test_other_threads_run_during_a_fit_and_a_signal_ends_it(blobs):
    """With the GIL held, the other thread could not send the signal before the fit had ended."""
    search = PopulationClustering(**ENDLESS | {"max_seconds": 60})
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        search.fit(blobs)
    assert not hasattr(search, "labels_")
    assert search.set_params(max_iter=2).fit(blobs).n_iter_ == 2


@pytest.mark.parametrize(
    "call",
    [
        f"PopulationClustering(**{ENDLESS}, verbose=1).fit(x)",
        f"PopulationClustering(**{ENDLESS}, verbose=1).fit(x.reshape(4, -1, 2))",
        "run({'data': {'generate': {'rows': 400}}}, k=3, algorithm='pso', max_iter=2e9, verbose=1)",
    ],
)
def test_ctrl_c_interrupts(covey, python, call):
    head = "import numpy; from covey import *; x = numpy.random.rand(400, 2); "
    process = python.start("-c", head + call)
    try:
        assert re.match(r"[\w +-]+ \d+/\d+", process.stderr.readline())  # a line of progress
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=30)[1].endswith("KeyboardInterrupt\n")
    finally:
        process.kill()


def test_a_forked_child_fits_after_its_parent(python):
    script = """if True:
        import multiprocessing, numpy
        from covey import KMeans
        x = numpy.tile([0.0, 1, 2, 10, 11, 12], 100_000)[:, None]
        def centers(_):
            return sorted(KMeans(2, n_jobs=2, device="cpu").fit(x).cluster_centers_.flat)
        centers(0)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map_async(centers, range(2)).get(60) == [[1, 11]] * 2)"""
    assert python("-c", script) == "True\n"


def test_python_exits_cleanly_while_a_daemon_thread_fits(python):
    script = f"""if True:
        import threading, time, numpy
        from covey import PopulationClustering
        search, x = PopulationClustering(**{ENDLESS}), numpy.random.rand(50_000, 4)
        threading.Thread(target=search.fit, args=[x], daemon=True).start()
        time.sleep(0.5)
        print("done")"""
    assert python("-c", script) == "done\n"


def test_importing_starts_no_thread_and_loads_no_driver(python):
    script = """if True:
        import os, sys, covey
        driver = "libcuda.so" in open("/proc/self/maps").read()
        print(len(os.listdir("/proc/self/task")), driver, "numpy" in sys.modules)"""
    assert python("-c", script) == "1 False False\n"


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Notebook(io.StringIO):
    parent_header = None


@pytest.mark.parametrize("stream", [Terminal, Notebook])
def test_the_bar_is_redrawn_in_place_and_erased(monkeypatch, blobs, stream):
    monkeypatch.setattr(sys, "stderr", stream())
    KMeans(3).fit(blobs)
    assert sys.stderr.getvalue() == ""
    PopulationClustering(**ENDLESS | {"max_seconds": 1}, verbose=1).fit(blobs)
    first, *bars, blank, last = sys.stderr.getvalue().split("\r")
    assert first == last == ""
    assert all(" [" in bar and "\n" not in bar for bar in bars)
    assert blank == " " * max(map(len, bars))

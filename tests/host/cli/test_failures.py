"""Errors, interrupts and the safety of the user's files."""

import json
import os
import pty
import resource
import select
import signal
import time
from pathlib import Path

import numpy as np
import pytest


@pytest.mark.parametrize(
    ("command", "status", "phrases"),
    [
        ("fti b.csv", 2, ["did you mean fit?"]),
        ("fit b.csv", 2, ["k is not set"]),
        ("fit b.csv -k", 2, ["--k"]),
        ("fit b.csv -k 2 --max-itr 5", 2, ["did you mean --max-iter?"]),
        ("fit b.csv -k two", 2, ["-k", '"two"', "whole number"]),
        ("fit b.csv -k 2 --scale standrd", 2, ["--scale", "did you mean standard?"]),
        ("fit b.csv -k 7", 2, ["k is 7", "6 rows"]),
        ("fit b.csv -k 2 --out b.csv", 2, ["b.csv", "folder"]),
        ("fit absent.csv -k 2", 3, ["absent.csv"]),
        ("fit b.csv -k 2 --device cuda:99", 4, ["cuda:99", "GPU"]),
        ("fit b.csv -k 2 --out b.csv/o", 4, ["b.csv/o", "cannot write"]),
        ("run", 2, ["CONFIG"]),
        ("run absent.json", 2, ["absent.json"]),
        ("run b.csv", 2, ["b.csv", "covey fit"]),
        ("predict b.csv b.csv", 3, ["not a covey model"]),
        ("generate --out x.xlsx", 2, [".csv or .npy"]),
        ("devices extra", 2, ['"extra"']),
    ],
)
def test_a_wrong_command(covey, command, status, phrases):
    message = covey.refuses(*command.split(), status=status)
    assert [phrase for phrase in phrases if phrase not in message] == [], message


def test_a_bad_config(covey):
    Path("c.json").write_text('{"data": {"path": "b.csv"}, "algorithm": {"k": 2, "n_inti": 3}}')
    message = covey.refuses("run", "c.json", status=2)
    assert "c.json, /algorithm/n_inti" in message
    assert "did you mean n_init?" in message


def test_a_bad_cell(covey):
    Path("x.csv").write_text("age,income\n" + "1,2\n" * 50 + "3,52k\n")
    message = covey.refuses("fit", "x.csv", "-k", 2, "--out", "new/o", status=3)
    assert 'x.csv, line 52, column "income"' in message


def test_cuda_without_a_gpu_is_no_cpu_run(covey):
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    message = covey.refuses("fit", "b.csv", "-k", 2, "--device", "cuda", status=4, env=hidden)
    assert "no GPU is usable" in message


def test_too_little_memory(covey, repository):
    np.save("x.npy", np.arange(400_000.0).reshape(-1, 2))
    for job in [["fit", "x.npy", "-k", 2], ["run", repository / "configs/ten-million.json"]]:
        assert "--memory-limit" in covey.refuses(*job, "--memory-limit", "1MB", status=4)


def test_a_full_disk_keeps_the_earlier_run(covey):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    np.save("x.npy", np.arange(4000.0).reshape(-1, 2))
    covey("fit", "b.csv", "-k", 2, "--out", "o")
    for job in [["fit", "x.npy", "-k", 2, "--out", "o"], ["generate", "--out", "b.csv"]]:
        assert "disk space" in covey.refuses(*job, "--overwrite", status=4, preexec_fn=limit_files)


def test_a_full_standard_output(covey):
    with Path("/dev/full").open("w") as full:
        assert "standard output" in covey.refuses("schema", status=4, stdout=full)


def test_only_overwrite_replaces_a_run_and_only_its_files(covey):
    fit = ["fit", "b.csv", "-k", 2, "--out", "o"]
    covey(*fit, "--distances")
    Path("o/notes.txt").write_text("mine")
    assert "--overwrite" in covey.refuses(*fit, "--format", "npy", status=2)
    covey.refuses("predict", "o", "b.csv", "--out", "o", "--overwrite", status=2)
    files = covey.json(*fit, "--format", "npy", "--overwrite")["files"]
    assert {path.name for path in Path("o").iterdir()} == {*files, "notes.txt"}


def test_the_users_file_of_an_outputs_name_is_safe(covey):
    Path("labels.csv").write_text("x\n1\n2\n")
    covey.refuses("fit", "b.csv", "-k", 2, "--out", ".", status=2)
    covey.refuses("fit", "labels.csv", "-k", 2, "--out", ".", "--overwrite", status=2)


def test_runs_that_start_together_get_their_own_folders(covey):
    runs = [covey.start("fit", "b.csv", "-k", 2, "--json") for _ in range(6)]
    assert len({json.loads(run.communicate()[0])["out"] for run in runs}) == 6


@pytest.fixture
def endless_fit(covey):
    """A fit on a terminal, once its bar has shown the time left."""
    np.save("x.npy", np.random.default_rng(3).random((100_000, 8)))
    screen, terminal = pty.openpty()
    fit = ["fit", "x.npy", "-k", 100, "--n-init", 100_000, "--tol", 0, "--out", "o"]
    process = covey.start(*fit, stderr=terminal)
    try:
        shown = b""
        while b" left" not in shown:
            assert select.select([screen], [], [], 60)[0], shown
            shown += os.read(screen, 4096)
        yield process
    finally:
        process.kill()
        os.close(screen)
        os.close(terminal)


def test_ctrl_c_keeps_the_best_result_so_far(covey, endless_fit):
    endless_fit.send_signal(signal.SIGINT)
    assert "interrupted" in endless_fit.communicate(timeout=60)[0]
    assert endless_fit.returncode == 130
    assert json.loads(Path("o/result.json").read_text())["interrupted"]
    covey("predict", "o", "x.npy", "--out", "p")
    assert covey.table("p/labels.csv") == covey.table("o/labels.csv")


def test_termination_leaves_nothing(endless_fit):
    endless_fit.terminate()
    assert endless_fit.wait(60) == -signal.SIGTERM
    assert not Path("o").exists()


def test_a_killed_run_does_not_block_its_folder(covey, endless_fit):
    endless_fit.kill()
    endless_fit.wait()
    files = covey.json("fit", "b.csv", "-k", 2, "--out", "o")["files"]
    assert {path.name for path in Path("o").iterdir()} == set(files)


def test_ctrl_c_while_reading_leaves_nothing(covey):
    with covey.start("fit", "-", "-k", 2, "--out", "o") as process:
        while process.poll() is None and not Path("o").exists():
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert not Path("o").exists()

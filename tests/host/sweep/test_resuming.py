"""A sweep survives kills, full disks and other processes, and never serves what is stale."""

import random
import resource
import signal
import time
from pathlib import Path

import pytest

JOURNAL = Path("o/sweep.journal")
LONG = {
    "algorithms": ["kmeans", {"name": "de", "grid": {"population": [10, 20]}}],
    "budget": {"max_evaluations": 3000},
    "seeds": "1..100",
}


def stored():
    return JOURNAL.stat().st_size if JOURNAL.exists() else 0


def wait_until(condition, process):
    while not condition() and process.poll() is None:
        time.sleep(0.0002)


def test_twenty_kills_leave_the_runs_of_a_sweep_left_alone(sweep, covey):
    sweep("--out", "alone", **LONG)
    whole = Path("alone", JOURNAL.name).stat().st_size
    chance = random.Random(9)
    # Moments are set by progress, not by the clock. The last kills fall among the tables.
    marks = sorted(chance.randrange(whole * 9 // 10) for _ in range(16))
    statuses = []
    for mark in [*marks, "runs.csv", "history.csv", "summary.csv", "report.html"]:
        with covey.start("run", "sweep.json") as process:
            if isinstance(mark, int):
                wait_until(lambda mark=mark: stored() >= mark, process)
                time.sleep(chance.uniform(0, 0.004))
            else:
                wait_until(Path("o/.covey-partial", mark).exists, process)
            process.kill()
        statuses.append(process.returncode)
    assert set(statuses) <= {0, -signal.SIGKILL}
    assert statuses[0] == -signal.SIGKILL
    assert sweep(**LONG)["ran"] == 0
    for name in ("runs.csv", "history.csv", "summary.csv", "tests.csv"):
        assert sweep.lines(f"o/{name}") == sweep.lines(f"alone/{name}")
    assert not Path("o/.covey-partial").exists()


@pytest.mark.parametrize(("limit", "kept"), [(9, [0]), (5001, range(1, 40)), (1_000_000, [40])])
def test_a_full_disk_loses_no_finished_run(sweep, covey, limit, kept):
    sweep("--out", "alone", seeds="1..40")

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    failed = covey("run", "sweep.json", status=4, preexec_fn=fill_the_disk)
    assert "free some disk space" in failed.stderr
    assert [path.name for path in Path("o").iterdir()] == [JOURNAL.name]
    begun = JOURNAL.read_bytes().count(b"RECORD")
    reused = sweep(seeds="1..40")["reused"]
    assert reused in kept
    assert reused >= begun - 1
    assert sweep.lines() == sweep.lines("alone/runs.csv")
    assert sweep(seeds="1..40")["ran"] == 0


def test_damage_costs_only_the_runs_that_it_touches(sweep):
    sweep(seeds="1..9")
    before = sweep.lines()
    damaged = bytearray(JOURNAL.read_bytes()[:-3])
    damaged[len(damaged) // 2] ^= 1
    JOURNAL.write_bytes(damaged)
    assert [sweep(seeds="1..9")["ran"] for _ in range(2)] == [2, 0]
    assert sweep.lines() == before


def test_only_what_is_new_or_changed_runs(sweep):
    def ran(*flags, path="blobs.csv", **keys):
        datasets = [{"path": path, "k": 2}, {"path": "b.csv", "k": 2}]
        return sweep(*flags, datasets=datasets, **keys)["ran"]

    assert ran() == 4
    assert ran("--threads", 1, algorithms=[{"label": "renamed", "max_iter": 300}]) == 0
    assert ran(seeds=[2, 3, 1]) == 2
    assert ran(algorithms=["fcm", "kmeans"]) == 4
    assert ran("--tol", 0) == ran("--scale", "standard") == ran(fitness="sum_of_distances") == 4
    Path("blobs.csv").rename("moved.csv")
    assert ran(path="moved.csv") == 0
    Path("b.csv").write_text("x\n0\n1\n2\n10\n11\n15\n")
    assert ran(path="moved.csv") == 2
    assert sweep.numbers("objective")[2:].tolist() == [16, 16]
    assert ran("--overwrite", "--memory-limit", "1GB", path="moved.csv") == 4


def test_changed_truth_weights_or_starting_centres_are_not_served_stale(sweep):
    def ran(last_line, start):
        Path("t.csv").write_text(f"x,w,class\n0,1,a\n1,1,a\n9,1,b\n{last_line}\n")
        Path("start.csv").write_text(f"x\n0\n{start}\n")
        data = {"path": "t.csv", "weight_column": "w"}
        return sweep(datasets=[data], algorithms=[{"init": "start.csv"}], seeds=[1])["ran"]

    edits = [("8,1,b", 5), ("8,1,b", 5), ("8,1,a", 5), ("8,2,b", 5), ("8,1,b", 6)]
    assert [ran(*edit) for edit in edits] == [1, 0, 1, 1, 1]


def test_a_second_process_is_turned_away_and_ctrl_c_keeps_what_is_done(sweep, covey):
    endless = {"name": "pso", "max_seconds": 600}
    with covey.start("run", sweep.write(algorithms=["kmeans", endless]), "--threads", 1) as first:
        try:
            wait_until(lambda: stored() and JOURNAL.read_bytes().count(b"RECORD") == 2, first)
            for words in (["run", "sweep.json"], ["fit", "b.csv", "-k", 2, "--out", "o"]):
                assert "another run is writing" in covey(*words, "--overwrite", status=2).stderr
            first.send_signal(signal.SIGINT)
            assert first.wait(30) == 130
        finally:
            first.kill()
    assert [line["status"] for line in sweep.lines()] == ["ok", "ok", "pending", "pending"]


def test_a_sweep_and_other_results_do_not_replace_each_other(sweep, covey):
    fit = ["fit", "b.csv", "-k", 2, "--out", "o"]
    covey(*fit)
    assert "--overwrite" in sweep.refuses()
    sweep("--overwrite")
    assert not Path("o/labels.csv").exists()
    Path("o/result.json").unlink()
    assert "--overwrite" in covey.refuses(*fit, status=2)
    assert "has not ended" in covey.refuses("report", "o", status=3)
    sweep()
    covey(*fit, "--overwrite")
    assert not any(Path("o", name).exists() for name in (JOURNAL.name, "runs.csv", "report.html"))


def test_a_journal_of_a_later_format_is_refused(sweep):
    sweep()
    stored_bytes = JOURNAL.read_bytes()
    assert stored_bytes.startswith(b"\x89SWEEP\r\n\1\0\0\0\0\0\0\0\x89RECORD\n")
    JOURNAL.write_bytes(stored_bytes[:8] + b"\2" + stored_bytes[9:])
    assert "upgrade covey" in sweep.refuses()

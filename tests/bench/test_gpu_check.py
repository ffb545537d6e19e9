"""gpu_check.py on a pack of stand-in programs: it must never pass what it has not shown."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CPU = {"device": "cpu", "path": "AVX2", "passed": True, "detail": ""}
GPU = {"device": "cuda:0", "path": "tensor", "passed": True, "detail": ""}


def devices(*checks, **more):
    return f"echo '{json.dumps({'checks': checks, **more})}'"


def gtest(*skips):
    cases = "".join(f'<testcase><skipped message="{reason}"/></testcase>' for reason in skips)
    return f"echo '<testsuites><testcase/>{cases}</testsuites>' > tests.xml"


WORKING = {
    "covey": devices(CPU, GPU),
    "covey_gpu_tests": gtest("COVEY_DATA is unset"),
    "covey_probe": 'echo 90 card > "$1"',
    "covey_probe_replay": 'cat "$1"',
    "compute-sanitizer": 'case "$*" in *wrong) exit 86;; esac',
}


@pytest.fixture
def check(tmp_path):
    def run(steps, *options, **programs):
        pack = tmp_path / "pack"
        (pack / "bin").mkdir(parents=True)
        (pack / "commit").write_text("abc123\n")
        for name in ("gpu_check.py", "gpu_steps.py"):
            shutil.copy(ROOT / "bench" / name, pack)
        for name, body in (WORKING | programs).items():
            (pack / "bin" / name).write_text(f"#!/bin/sh\n{body}\n")
        command = [sys.executable, pack / "gpu_check.py", "--only", *steps.split(), *options]
        environment = os.environ | {"PATH": f"{pack / 'bin'}:{os.environ['PATH']}"}
        done = subprocess.run(command, cwd=tmp_path, env=environment, timeout=30)
        return done.returncode, (tmp_path / "runs/gpu-check/summary.md").read_text()

    return run


def test_a_working_card_passes(check):
    status, summary = check("probe devices tests sanitizer")
    assert status == 0
    assert summary.startswith("covey abc123")
    assert summary.count("| passed |") == 4
    assert "1 passed, 1 skipped" in summary


@pytest.mark.parametrize(
    ("step", "program", "body", "row"),
    [
        ("probe", "covey_probe", "echo no driver >&2; exit 1", "FAILED.*no driver"),
        ("probe", "covey_probe_replay", "echo 2 cases differ; exit 1", "FAILED.*2 cases differ"),
        ("devices", "covey", devices(CPU, why_no_gpu="no card"), "FAILED.*no card"),
        ("devices", "covey", devices(GPU | {"passed": False}), "FAILED.*tensor"),
        ("devices", "covey", "true", "FAILED.*no output"),
        ("tests", "covey_gpu_tests", gtest("no card"), "not shown.*no card"),
        ("tests", "covey_gpu_tests", "echo '[  FAILED  ] A.B'; exit 1", "FAILED.*A.B"),
        ("timings", "covey", "true", "FAILED.*another Python"),
        ("sanitizer", "compute-sanitizer", "exit 0", "not shown.*memcheck does not tell"),
        ("sanitizer", "compute-sanitizer", "exit 86", "not shown.*memcheck does not tell"),
        (
            "sanitizer",
            "compute-sanitizer",
            'case "$*" in *wrong | *racecheck*devices*) exit 86;; esac',
            "FAILED.*racecheck on covey ",
        ),
    ],
)
def test_a_fault_or_a_gap_does_not_pass(check, step, program, body, row):
    status, summary = check(step, **{program: body})
    assert status == 1
    assert re.search(rf"\| {step} \| {row}", summary)


def test_a_program_that_hangs_leaves_time_for_the_next(check):
    status, summary = check("probe tests", "--seconds", "4", covey_probe="sleep 600")
    assert status == 1
    assert re.search(r"probe \| FAILED.*ran out of time.*\n\| tests \| passed", summary)


def test_the_sanitizer_is_shown_bugs_that_exist():
    steps = (ROOT / "bench/gpu_steps.py").read_text()
    names = re.findall(r'check": ("\w+")', steps)
    planted = (ROOT / "tests/simt/kernels/planted.cu").read_text()
    assert len(names) == 4
    assert [name for name in names if name not in planted] == []

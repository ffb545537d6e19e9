"""The steps of gpu_check.py. Each runs the packed programs, and says what they showed."""

import json
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal
from xml.etree import ElementTree

# For each tool of compute-sanitizer, the bug in tests/simt/kernels/planted.cu that it must catch.
PLANTED = {
    "memcheck": "write_past_end",
    "racecheck": "missing_barrier",
    "synccheck": "caller_outside_mask",
    "initcheck": "unwritten_global",
}
# The small cases that those tools then watch.
SANITIZED = [
    *((tool, ["covey", "devices", "--check"]) for tool in PLANTED),
    ("memcheck", ["covey_gpu_tests", "--gtest_filter=Backends/*/cuda"]),
]
SANITIZER_FOUND_ERRORS = 86
LOGGED_CHARACTERS = 200_000


@dataclass(frozen=True)
class Verdict:
    status: Literal["passed", "FAILED", "not shown"]
    detail: str


@dataclass(frozen=True)
class Run:
    """`code` is None if the program ran out of time."""

    code: int | None
    output: str
    errors: str

    @property
    def last_line(self) -> str:
        return (self.output.strip() or self.errors.strip() or "no output").splitlines()[-1]

    def verdict(self) -> Verdict:
        if self.code is None:
            return Verdict("FAILED", "ran out of time")
        if self.code == 0:
            return Verdict("passed", self.last_line)
        return Verdict("FAILED", f"exit status {self.code}: {self.last_line}")


@dataclass(frozen=True)
class Context:
    pack: Path
    out: Path
    scratch: Path
    environment: dict[str, str]
    deadline: float
    rehearse: bool

    def program(self, name: str) -> Path:
        return self.pack / "bin" / name

    def seconds_left(self) -> float:
        return max(self.deadline - time.monotonic(), 0)

    def run(self, *command: str | Path) -> Run:
        """Adds to the log. At the deadline it ends the program and whatever that started."""
        capture = partial(tempfile.TemporaryFile, "w+", errors="replace")
        with capture() as output, capture() as errors:
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
                cwd=self.scratch,
                env=self.environment,
                start_new_session=True,
            )
            try:
                code = process.wait(self.seconds_left())
            except subprocess.TimeoutExpired:
                code = None
            finally:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)
            output.seek(0)
            errors.seek(0)
            run = Run(code, output.read(), errors.read())
        with (self.out / "log.txt").open("a") as log:
            text = run.output[-LOGGED_CHARACTERS:] + run.errors[-LOGGED_CHARACTERS:]
            log.write(f"$ {' '.join(map(str, command))}\n{text}[exit status {code}]\n\n")
        return run


def probe(context: Context) -> Verdict:
    name = "covey_probe_emulated" if context.rehearse else "covey_probe"
    record = context.out / "probe.txt"
    reading = context.run(context.program(name), record)
    if reading.code != 0:
        return reading.verdict()
    return context.run(context.program("covey_probe_replay"), record).verdict()


def known_answers(context: Context) -> Verdict:
    run = context.run(context.program("covey"), "devices", "--check", "--json")
    if run.code is None or '"checks"' not in run.output:
        return Verdict("FAILED", run.verdict().detail)
    report = json.loads(run.output)
    if failed := [check for check in report["checks"] if not check["passed"]]:
        return Verdict("FAILED", "; ".join("{path}: {detail}".format(**check) for check in failed))
    # With no usable GPU the command checks the CPU alone, and succeeds.
    paths = [c["path"] for c in report["checks"] if context.rehearse or c["device"] != "cpu"]
    if not paths:
        return Verdict("FAILED", report.get("why_no_gpu", "no path of the GPU was checked"))
    return Verdict("passed", ", ".join(paths))


def tests(context: Context) -> Verdict:
    others = "*/reference:*/cuda" if context.rehearse else "*/reference:*/cpu*"
    report = context.scratch / "tests.xml"
    # Twice, in different orders: a result that moves suggests a race.
    flags = ["--gtest_repeat=2", "--gtest_shuffle", "--gtest_brief=1", f"--gtest_filter=-{others}"]
    run = context.run(context.program("covey_gpu_tests"), *flags, f"--gtest_output=xml:{report}")
    if run.code != 0:
        failed = [line for line in run.output.splitlines() if line.startswith("[  FAILED  ]")]
        return Verdict("FAILED", failed[0]) if failed else run.verdict()
    cases = ElementTree.parse(report).findall(".//testcase")
    skips = [skip.get("message", "") for case in cases for skip in case.iter("skipped")]
    # The public data sets are not packed.
    unexpected = [reason for reason in skips if "COVEY_DATA" not in reason]
    counts = f"{len(cases) - len(skips)} passed, {len(skips)} skipped"
    if unexpected:
        return Verdict("not shown", f"{counts}: {unexpected[0].splitlines()[-1]}")
    return Verdict("passed" if len(cases) > len(skips) else "not shown", counts)


def sanitizer(context: Context) -> Verdict:
    checker = shutil.which("compute-sanitizer", path=context.environment["PATH"])
    if checker is None:
        return Verdict("not shown", "compute-sanitizer is not on the path")

    def watch(tool: str, command: list[str]) -> Run:
        # Tests provoke API errors on purpose, such as running out of memory.
        flags = ["--report-api-errors", "no", "--error-exitcode", str(SANITIZER_FOUND_ERRORS)]
        return context.run(
            checker, "--tool", tool, *flags, context.program(command[0]), *command[1:]
        )

    def works(tool: str) -> bool:
        # Where it refuses the device it reports errors in right programs too.
        right, wrong = (
            watch(tool, ["covey_planted", PLANTED[tool], v]) for v in ("right", "wrong")
        )
        return right.code == 0 and wrong.code == SANITIZER_FOUND_ERRORS

    with ThreadPoolExecutor(len(SANITIZED)) as pool:
        blind = [tool for tool, ok in zip(PLANTED, pool.map(works, PLANTED), strict=True) if not ok]
        jobs = {
            f"{tool} on {command[0]}": pool.submit(watch, tool, command)
            for tool, command in SANITIZED
            if tool not in blind
        }
    codes = {name: job.result().code for name, job in jobs.items()}
    if failed := [name for name, code in codes.items() if code not in (0, None)]:
        return Verdict("FAILED", ", ".join(failed))
    gaps = [f"{tool} does not tell a planted bug from right code" for tool in blind]
    gaps += [f"{name} ran out of time" for name, code in codes.items() if code is None]
    if gaps:
        return Verdict("not shown", "; ".join(gaps))
    return Verdict("passed", f"{len(PLANTED)} planted bugs caught, {len(jobs)} runs clean")


def timings(context: Context) -> Verdict:
    if not (context.pack / f"python/covey/_core{sysconfig.get_config_var('EXT_SUFFIX')}").is_file():
        version = sysconfig.get_python_version()
        return Verdict(
            "FAILED", f"the pack is for another Python; pack with --python python{version}"
        )
    wheels = sorted((context.pack / "wheels").glob("*.whl"))
    flags = ["--quiet", "--no-index", "--no-deps", "--no-compile", "--no-cache-dir"]
    target = context.scratch / "site"
    install = context.run(sys.executable, "-m", "pip", "install", *flags, "-t", target, *wheels)
    if install.code != 0:
        return install.verdict()
    # It stops by itself a little sooner, unless one call hangs.
    options = [f"--seconds={0.95 * context.seconds_left():.0f}", f"--out={context.out}/timings.md"]
    options += ["--rehearse"] if context.rehearse else []
    return context.run(sys.executable, context.pack / "gpu_timings.py", *options).verdict()


# In the order in which they run, with the share of the time that each may take at most. Time that
# one leaves goes to those after it.
STEPS: dict[str, tuple[Callable[[Context], Verdict], float]] = {
    "probe": (probe, 0.05),
    "devices": (known_answers, 0.05),
    "tests": (tests, 0.2),
    "sanitizer": (sanitizer, 0.2),
    "timings": (timings, 0.5),
}

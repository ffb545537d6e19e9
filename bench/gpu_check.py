#!/usr/bin/env python3
"""Tests and times covey on this machine's GPU, from the folder that gpu_pack.py made.

Leaves summary.md, log.txt, probe.txt and timings.md. Succeeds only if every step passed.
"""

import argparse
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

from gpu_steps import STEPS, Context

PACK = Path(__file__).resolve().parent


def environment(scratch: Path) -> dict[str, str]:
    def extended(name: str, before: list[Path], after: list[Path]) -> str:
        return ":".join(str(part) for part in [*before, os.environ.get(name), *after] if part)

    # cuBLAS is loaded on first use: from the toolkit, or else from the wheel that PyTorch brought.
    cuda = Path(os.environ.get("CUDA_PATH", "/usr/local/cuda"))
    cublas = [cuda / "lib64", Path(sysconfig.get_path("purelib")) / "nvidia/cu13/lib"]
    return os.environ | {
        "PATH": extended("PATH", [], [cuda / "bin"]),
        "LD_LIBRARY_PATH": extended("LD_LIBRARY_PATH", [PACK / "lib"], cublas),
        "PYTHONPATH": f"{scratch / 'site'}:{PACK / 'python'}",
        "PYTHONUNBUFFERED": "1",
    }


def describe_card() -> str:
    if shutil.which("nvidia-smi") is None:
        return "no NVIDIA driver"
    query = ["nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader"]
    answer = subprocess.run(query, capture_output=True, text=True, timeout=20).stdout
    return answer.partition("\n")[0].replace(", ", ", driver ")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="gpu-check", description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("runs/gpu-check"), help="%(default)s")
    parser.add_argument("--only", nargs="+", choices=STEPS, default=STEPS, help="steps to run")
    parser.add_argument("--seconds", type=float, default=560, help="for all of them; %(default)s")
    parser.add_argument(
        "--rehearse", action="store_true", help="run the same steps on the CPU, with tiny shapes"
    )
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    end = time.monotonic() + options.seconds
    if not (PACK / "commit").is_file():
        sys.exit(
            "error: this is not a packed copy; run scripts/gpu-check --pack, then scripts/gpu-check"
        )
    for program in (PACK / "bin").iterdir():
        if not os.access(program, os.X_OK):  # not every way of copying keeps the mode
            program.chmod(0o755)
    out = options.out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    for name in ("log.txt", "probe.txt", "timings.md"):
        (out / name).unlink(missing_ok=True)

    lines: list[str] = []

    def report(text: str) -> None:
        print(text, flush=True)
        lines.append(text)
        (out / "summary.md").write_text("\n".join(lines) + "\n")

    machine = "a rehearsal on the CPU" if options.rehearse else describe_card()
    report(f"covey {(PACK / 'commit').read_text().strip()}; {machine}\n")
    report("| step | result | seconds | detail |\n|---|---|---|---|")
    steps = {name: step for name, step in STEPS.items() if name in options.only}
    shares_left = sum(share for _, share in steps.values())
    all_passed = True
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for name, (step, share) in steps.items():
            start = time.monotonic()
            deadline = start + (end - start) * share / shares_left
            shares_left -= share
            verdict = step(
                Context(PACK, out, scratch, environment(scratch), deadline, options.rehearse)
            )
            all_passed &= verdict.status == "passed"
            detail = verdict.detail.replace("|", "\\|")[:300]
            report(f"| {name} | {verdict.status} | {time.monotonic() - start:.0f} | {detail} |")
    if (out / "timings.md").is_file():
        report("\n" + (out / "timings.md").read_text().rstrip())
    return 0 if all_passed else 1


if __name__ == "__main__":
    sys.exit(main())

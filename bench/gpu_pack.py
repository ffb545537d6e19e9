"""Gathers in gpu-pack/ all that gpu_check.py needs on a machine with a GPU and no network."""

import argparse
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACK = ROOT / "gpu-pack"
LIMIT_MIB = 60

# CMake targets, and the files that they make.
PROGRAMS = {
    "covey_cli": "covey",
    "covey_gpu_tests": "covey_gpu_tests",
    "covey_probe": "covey_probe",
    "covey_probe_emulated": "covey_probe_emulated",
    "covey_probe_replay": "covey_probe_replay",
    "covey_planted": "covey_planted",
    "covey_bench": "libcovey_bench.so",
}
SCRIPTS = [*sorted((ROOT / "bench").glob("gpu_*.py")), ROOT / "bench" / "covey_shim.py"]
# These must be the other machine's own: its driver and its PyTorch are built against them.
SYSTEM_LIBRARY = re.compile(r"lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|cuda)\.so")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def libraries_of(program: Path) -> list[Path]:
    found = map(Path, re.findall(r"=> (/.+) \(0x", output_of("ldd", program)))
    return [library for library in found if not SYSTEM_LIBRARY.match(library.name)]


def copy_programs(build: Path) -> None:
    for folder in ("bin", "lib"):
        (PACK / folder).mkdir()
    for name in PROGRAMS.values():
        # The names of functions stay, for the sanitizer's reports.
        output_of("strip", "--strip-debug", "-o", PACK / "bin" / name, build / name)
        for library in libraries_of(build / name):
            shutil.copyfile(library, PACK / "lib" / library.name)


def download_wheels(python: str) -> None:
    wanted = ["--no-deps", "--only-binary=:all:", f"--python-version={python}"]
    wanted += [f"--platform=manylinux_2_{glibc}_x86_64" for glibc in (17, 28)]
    wanted += [f"--requirement={ROOT / 'bench' / 'gpu_requirements.txt'}"]
    output_of(sys.executable, "-m", "pip", "download", "--quiet", "-d", PACK / "wheels", *wanted)


def main() -> None:
    parser = argparse.ArgumentParser(prog="gpu-check --pack", description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="a configured build")
    parser.add_argument("--python", default="3.12", help="the other machine's version of Python")
    options = parser.parse_args()
    if not (options.build / "tests/simt/probe/CMakeFiles/covey_probe.dir").is_dir():
        sys.exit(
            f"error: {options.build} is no build with CUDA and tests; put nvcc on the path, "
            "and run cmake --preset default"
        )
    subprocess.run(["cmake", "--build", options.build, "--target", *PROGRAMS], check=True)

    if PACK.exists():
        shutil.rmtree(PACK)
    PACK.mkdir()
    copy_programs(options.build)
    download_wheels(options.python)
    (PACK / "commit").write_text(output_of("git", "-C", ROOT, "describe", "--always", "--dirty"))
    # Last, so that a pack that failed half way cannot be run.
    for script in SCRIPTS:
        shutil.copy(script, PACK)

    size = sum(path.stat().st_size for path in PACK.rglob("*") if path.is_file()) / 2**20
    if size > LIMIT_MIB:
        sys.exit(f"error: {PACK} holds {size:.0f} MiB, over {LIMIT_MIB}; build fewer architectures")
    print(f"{PACK} holds {size:.1f} MiB. Copy it to the GPU machine, and run its gpu_check.py.")


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"error: {error}")

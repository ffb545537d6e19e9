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
}
SCRIPTS = sorted((ROOT / "bench").glob("gpu_*.py"))
# These must be the other machine's own: its driver and its PyTorch are built against them.
SYSTEM_LIBRARY = re.compile(r"lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|cuda)\.so")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def libraries_of(program: Path) -> list[Path]:
    found = map(Path, re.findall(r"=> (/.+) \(0x", output_of("ldd", program)))
    return [library for library in found if not SYSTEM_LIBRARY.match(library.name)]


def copy_binary(source: Path, folder: Path) -> None:
    for needed in (folder, PACK / "lib"):
        needed.mkdir(parents=True, exist_ok=True)
    # The names of functions stay, for the sanitizer's reports.
    output_of("strip", "--strip-debug", "-o", folder / source.name, source)
    for library in libraries_of(source):
        shutil.copyfile(library, PACK / "lib" / library.name)


def configure_for(python: str, like: Path) -> Path:
    """A second build for the same cards, with an environment of that interpreter in it."""
    build = ROOT / "build-pack"
    output_of(python, "-m", "venv", "--clear", build / "venv")
    interpreter = build / "venv/bin/python"
    nanobind = re.findall(r'"(nanobind[^"]*)"', (ROOT / "pyproject.toml").read_text())[0]
    output_of(interpreter, "-m", "pip", "install", nanobind)
    cards = re.findall(
        r"^(?:CMAKE_CUDA|COVEY_ALL)_ARCHITECTURES:.*", (like / "CMakeCache.txt").read_text(), re.M
    )
    settings = [f"-D{setting}" for setting in (*cards, f"Python_EXECUTABLE={interpreter}")]
    output_of("cmake", "--fresh", "--preset=default", "-S", ROOT, "-B", build, *settings)
    return build


def copy_package(build: Path) -> str:
    """Returns the version of Python that it is for."""
    subprocess.run(["cmake", "--build", build, "--target", "covey_python"], check=True)
    extension = max((build / "python/covey").glob("_core.*.so"), key=lambda f: f.stat().st_mtime)
    shutil.copytree(
        ROOT / "host/python/covey",
        PACK / "python/covey",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    copy_binary(extension, PACK / "python/covey")
    return re.sub(r".*cpython-3(\d+).*", r"3.\1", extension.name)


def download_wheels(python: str) -> None:
    wanted = ["--no-deps", "--only-binary=:all:", f"--python-version={python}"]
    wanted += [f"--platform=manylinux_2_{glibc}_x86_64" for glibc in (17, 28)]
    wanted += [f"--requirement={ROOT / 'bench' / 'gpu_requirements.txt'}"]
    output_of(sys.executable, "-m", "pip", "download", "--quiet", "-d", PACK / "wheels", *wanted)


def main() -> None:
    parser = argparse.ArgumentParser(prog="gpu-check --pack", description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="a configured build")
    parser.add_argument(
        "--python", help="an interpreter of the other machine's version, if the build's is not"
    )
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
    for name in PROGRAMS.values():
        copy_binary(options.build / name, PACK / "bin")
    build = configure_for(options.python, options.build) if options.python else options.build
    download_wheels(copy_package(build))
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

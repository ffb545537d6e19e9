import os
import subprocess
from pathlib import Path


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_an_outside_project_links_the_installed_library(tmp_path):
    prefix = tmp_path / "prefix"
    run("cmake", "--install", Path(os.environ["COVEY_BIN"]).parent, "--prefix", prefix)
    source = Path(__file__).parent / "outside"
    build = tmp_path / "build"
    run("cmake", "-G", "Ninja", "-S", source, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", build)
    assert run(build / "outside").splitlines() == ["4", "k is 7, but there are only 6 rows"]
    assert "cpu" in run(prefix / "bin" / "covey", "devices").lower()

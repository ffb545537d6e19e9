"""Includes point downward only, and methods name no device."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]

# A file may include from its own folder and from those on earlier lines.
LAYERS = [
    ["include/covey"],
    ["kernels/steps"],
    ["kernels"],
    ["kernels/reference"],
    ["kernels/cpu", "kernels/cuda"],
    ["host/engine"],
    ["host/methods"],
    ["host/api", "host/io"],
    ["host/output"],
    ["host/options"],
    ["host/run"],
    ["host/report"],
    ["host/sweep"],
    ["host/cli"],
    ["host/python"],
]
HEIGHT = {folder: height for height, folders in enumerate(LAYERS) for folder in folders}
BACK_ENDS = {"kernels/reference", "kernels/cpu", "kernels/cuda"}


def folder_of(path):
    path = re.sub("^covey/", "include/covey/", path)
    return max((folder for folder in HEIGHT if path.startswith(folder + "/")), key=len)


def is_allowed(source, included):
    own, other = folder_of(source), folder_of(included)
    if own == "host/methods" and other in BACK_ENDS:
        return False
    return own == other or HEIGHT[other] < HEIGHT[own]


def includes():
    for top in ("include", "kernels", "host"):
        for path in (ROOT / top).rglob("*.[ch]*"):
            if path.suffix in {".cpp", ".hpp", ".h", ".cu", ".cuh"}:
                for name in re.findall(r'#include "(.+/.+)"', path.read_text()):
                    yield str(path.relative_to(ROOT)), name


def test_includes_point_downward():
    found = list(includes())
    assert len(found) > 100
    assert [pair for pair in found if not is_allowed(*pair)] == []


def test_the_rule_rejects_what_it_should():
    assert not is_allowed("kernels/cpu/screen.cpp", "host/engine/engine.hpp")
    assert not is_allowed("kernels/cpu/screen.cpp", "kernels/cuda/device.hpp")
    assert not is_allowed("host/methods/kmeans.cpp", "kernels/cpu/cpu_backend.hpp")

"""What the harness cannot follow stands only in the three files that it replaces or models."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

SEAMS = {
    r"<<<|\bcudaLaunch\w*Kernel\w*": "kernels/cuda/launch.cuh",
    r"\b__shared__\b": "kernels/cuda/shared_memory.cuh",
    r"\b(?:__)?asm(?:__)?\b": "kernels/cuda/ptx.cuh",
}


def strays(name, text):
    code = re.sub(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"', " ", text, flags=re.DOTALL)
    return [word for rule, seam in SEAMS.items() if name != seam for word in re.findall(rule, code)]


def device_sources():
    """All that nvcc compiles, without the harness's stand-ins."""
    for top in ("bench", "host", "kernels", "tests"):
        for path in (ROOT / top).rglob("*"):
            name = path.relative_to(ROOT).as_posix()
            is_shared = name.startswith(("kernels/cuda/", "kernels/steps/"))
            if path.suffix in {".cu", ".cuh"} or (is_shared and path.suffix in {".cpp", ".hpp"}):
                yield name, path.read_text()


def test_nothing_goes_round_the_seams():
    sources = dict(device_sources())
    assert set(SEAMS.values()) < sources.keys()
    found = {name: words for name, text in sources.items() if (words := strays(name, text))}
    assert found == {}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("kernel<<<1, 32>>>(x);", ["<<<"]),
        ("cudaLaunchKernelEx(&config, kernel);", ["cudaLaunchKernelEx"]),
        ('puts("//"); __shared__ float tile[32];', ["__shared__"]),
        ('asm volatile("trap;");\n__asm__("exit;");', ["asm", "__asm__"]),
        ("// asm\n/* <<<\n __shared__ */ int plasma;", []),
    ],
)
def test_the_rule_rejects_what_it_should(text, words):
    assert strays("kernels/cuda/new.cu", text) == words


def test_every_ptx_wrapper_is_probed():
    wrappers = re.findall(r"\bvoid (\w+)\(", (ROOT / "kernels/cuda/ptx.cuh").read_text())
    probe = "".join(path.read_text() for path in (ROOT / "tests/simt/probe").glob("*readings.cu"))
    assert "mma_m16n8k16" in wrappers
    assert [name for name in wrappers if not re.search(rf"\b{name}[(<]", probe)] == []

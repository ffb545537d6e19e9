"""What nvcc made of the kernels, read from the program with cuobjdump."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
sys.path.insert(0, str(ROOT / "bench"))

from gpu_sass import Kernel, kernels_of  # noqa: E402

REGISTERS_A_MULTIPROCESSOR = 65536


@pytest.fixture(scope="module")
def kernels() -> list[Kernel]:
    found = kernels_of(Path(os.environ.get("COVEY_BIN", ROOT / "build/covey")))
    if not found and shutil.which("nvcc") is None:
        pytest.skip("this build has no CUDA kernels")
    assert len(found) > 30
    return found


def named(kernels: list[Kernel], name: str, oldest: int = 0) -> list[Kernel]:
    found = [kernel for kernel in kernels if name in kernel.name]
    assert found
    return [kernel for kernel in found if kernel.architecture >= oldest]


def test_no_kernel_spills_or_uses_local_memory(kernels: list[Kernel]) -> None:
    assert [k.name for k in kernels if k.local_bytes or k.count("LDL") or k.count("STL")] == []


@pytest.mark.parametrize("name", ["half_screen_kernel", "half_refine_kernel"])
def test_the_tensor_screen_uses_tensor_cores_and_asynchronous_copies(
    kernels: list[Kernel], name: str
) -> None:
    for kernel in named(kernels, name, oldest=80):
        assert kernel.count("LDGSTS") > 0, kernel.name
        if "Warpgroup" in kernel.name:
            continue
        # Each ldmatrix feeds four products.
        assert kernel.count("HMMA.16816.F32") == 4 * kernel.count("LDSM") > 0, kernel.name


def test_wgmma_runs_unserialised_and_nothing_touches_its_registers(kernels: list[Kernel]) -> None:
    """ptxas gives only a note when it serialises, and none when it reuses an operand early."""
    found = named(kernels, "Warpgroup")
    assert len(found) == 3
    for kernel in found:
        assert kernel.count("WARPGROUP.ARRIVE") == kernel.count("WARPGROUP.DEPBAR") == 1
        in_flight = kernel.code.split("WARPGROUP.ARRIVE")[1].split("WARPGROUP.DEPBAR")[0]
        products = re.findall(r"HGMMA.64x64x16.F32 R(\d+), R(\d+),", in_flight)
        assert len(products) == kernel.count("HGMMA") >= 8
        busy = {int(sums) + i for sums, _ in products for i in range(32)}
        busy |= {int(rows) + i for _, rows in products for i in range(4)}
        others = re.findall(r"\bR(\d+)", re.sub(r"HGMMA.*", "", in_flight))
        assert busy.isdisjoint(map(int, others)), kernel.name


def test_the_tensor_screen_has_no_float64(kernels: list[Kernel]) -> None:
    for kernel in named(kernels, "half_screen_kernel"):
        assert sum(map(kernel.count, ["DADD", "DMUL", "DFMA"])) == 0, kernel.name


def test_the_float32_screen_loads_16_bytes_and_keeps_two_blocks_resident(
    kernels: list[Kernel],
) -> None:
    for kernel in named(kernels, "fused_assign_kernel"):
        assert kernel.count("LDG.E.128") > 0, kernel.name
        assert 2 * 256 * kernel.registers <= REGISTERS_A_MULTIPROCESSOR, kernel.name


def test_no_atomic_on_shared_memory_is_a_spin_loop(kernels: list[Kernel]) -> None:
    # Steps have generic pointers, whose atomics hold a branch for shared memory that never runs.
    spinning = [k.name for k in kernels if k.count("ATOMS.CAS") and "steps_kernel" not in k.name]
    assert spinning == []

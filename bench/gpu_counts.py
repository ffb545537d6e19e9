"""Prints the counted costs of docs/gpu.md. It needs nvcc, and no GPU."""

import argparse
import re
import subprocess
from pathlib import Path

from gpu_sass import Kernel, kernels_of

ROOT = Path(__file__).resolve().parent.parent
# The kernels that iterations spend their time in, and the threads of a block.
THREADS = {"fused_assign_kernel": 256, "half_screen_kernel": 256, "soft_kernel": 32}
INSTRUCTIONS = ("HMMA", "HGMMA", "LDSM", "LDGSTS", "FFMA")


def short_name(kernel: Kernel) -> str:
    name = subprocess.run(["c++filt", kernel.name], capture_output=True, text=True).stdout
    name = re.sub(r"void |covey::cuda::|\(anonymous namespace\)::", "", name)
    return name[: name.rindex("(")].replace(" >", ">")


def warps_that_fit(kernel: Kernel, threads: int) -> int:
    """In a multiprocessor's 65,536 registers, which go to a thread eight at a time."""
    registers = -(-kernel.registers // 8) * 8
    return min(65536 // (registers * threads) * threads // 32, 64)


def print_machine_code(program: Path) -> None:
    heads = ("kernel", "sm", "registers", "local bytes", "warps by registers", *INSTRUCTIONS)
    print(f"\n| {' | '.join(heads)} |\n{'|---' * len(heads)}|")
    kernels = sorted(kernels_of(program), key=lambda k: (k.count("HGMMA"), k.count("HMMA")))
    for family, threads in THREADS.items():
        for kernel in (kernel for kernel in kernels if family in kernel.name):
            cells = [kernel.architecture, kernel.registers, kernel.local_bytes]
            cells += [warps_that_fit(kernel, threads), *map(kernel.count, INSTRUCTIONS)]
            print(f"| `{short_name(kernel)}` | {' | '.join(map(str, cells))} |")


def main() -> None:
    parser = argparse.ArgumentParser(prog="gpu-check --counts", description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="a configured build")
    build = parser.parse_args().build
    targets = ["covey_gpu_counts", "covey_cli"]
    subprocess.run(["cmake", "--build", build, "--target", *targets], check=True, stdout=2)
    print("Counts on the emulated GPU and in the machine code. None is a timing.\n", flush=True)
    subprocess.run([build / "covey_gpu_counts"], check=True)
    print_machine_code(build / "covey")


if __name__ == "__main__":
    main()

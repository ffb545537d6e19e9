"""Reads the kernels' machine code from a built program, with cuobjdump."""

import os
import re
import subprocess
import sysconfig
from collections import Counter
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Kernel:
    name: str
    architecture: int
    registers: int
    local_bytes: int
    instructions: Counter[str]
    code: str

    def count(self, prefix: str) -> int:
        return sum(n for name, n in self.instructions.items() if name.startswith(prefix))


def cuobjdump(flag: str, program: Path) -> list[tuple[int, str]]:
    """Each architecture's part of the output."""
    wheels = Path(sysconfig.get_path("purelib")) / "nvidia/cu13/bin"
    environment = os.environ | {"PATH": f"{wheels}:{os.environ['PATH']}"}
    command = ["cuobjdump", flag, str(program)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if "does not contain device code" in done.stderr:
        return []
    done.check_returncode()
    parts = re.split(r"^arch = sm_(\d+)\w*$", done.stdout, flags=re.MULTILINE)
    return list(zip(map(int, parts[1::2]), parts[2::2], strict=True))


def kernels_of(program: Path) -> list[Kernel]:
    usage = {
        (architecture, name): (int(registers), int(stack) + int(local))
        for architecture, text in cuobjdump("-res-usage", program)
        for name, registers, stack, local in re.findall(
            r"Function (\S+):\s+REG:(\d+) STACK:(\d+) SHARED:\d+ LOCAL:(\d+)", text
        )
    }
    kernels = []
    for architecture, text in cuobjdump("-sass", program):
        for function in text.split("Function : ")[1:]:
            name = function.split()[0]
            opcodes = re.findall(r"/\*[0-9a-f]{4,}\*/\s+(?:@!?\w+ +)?([A-Z][\w.]*)", function)
            registers, local = usage[architecture, name]
            kernels.append(Kernel(name, architecture, registers, local, Counter(opcodes), function))
    return kernels

"""Times covey beside its peers on a GPU, the most wanted figures first, until the time is up.

A method adds a module like gpu_kmeans.py, and its rounds to ROUNDS.
"""

import argparse
import signal
import sys
import traceback
from pathlib import Path

import gpu_kmeans
import gpu_soft
from gpu_race import COLUMNS, Machine, Row

# Each is a list of races. A later race of the same name replaces the earlier one's row.
ROUNDS = [
    gpu_kmeans.round_of("mixture"),
    gpu_soft.ROUND,
    gpu_kmeans.round_of("mixture", narrow=True),
    gpu_kmeans.round_of("uniform"),
    # FlashLib's autotuner compiles some fifty kernels for each shape and type.
    gpu_kmeans.round_of("mixture", tuned=True),
    gpu_kmeans.round_of("uniform", tuned=True),
]


class OutOfTime(BaseException):
    """Not an Exception, which a race or a peer might catch."""


def stop(*_: object) -> None:
    raise OutOfTime


def table(machine: Machine, rows: dict[str, Row]) -> str:
    cells = [("work", *COLUMNS), ("---",) * (1 + len(COLUMNS))]
    cells += [(name, *row) for name, row in rows.items()]
    return f"{machine}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in cells)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="the table, kept up to date")
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--rehearse", action="store_true", help="on the CPU, with tiny shapes")
    options = parser.parse_args()
    signal.signal(signal.SIGALRM, stop)
    signal.alarm(max(options.seconds, 1))

    races = [race for round_ in ROUNDS for race in round_]
    rows: dict[str, Row] = {}
    finished = 0
    failures = []
    try:
        machine = Machine(options.rehearse)
        for race in races:
            try:
                rows[race.name] = race.run(machine)
                finished += 1
                options.out.write_text(table(machine, rows))
            except Exception as error:
                traceback.print_exc()
                failures.append(f"{race.name}: {' '.join(str(error).split())}")
    except OutOfTime:
        pass
    signal.alarm(0)
    first_failure = f"; {len(failures)} failed, first {failures[0]}" if failures else ""
    print(f"{finished} of {len(races)} races finished{first_failure}")
    return 1 if failures or finished < len(ROUNDS[0]) else 0


if __name__ == "__main__":
    sys.exit(main())

"""The `covey` command. Here it also reads Parquet."""

import os
import sys

from covey import _core


def main() -> int:
    return _core.run_program([os.fsencode(word) for word in sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())

"""Writes the C++ file that holds Plotly's JavaScript, or with --where prints where that is."""

import base64
import gzip
import importlib.util
import sys
from pathlib import Path


def find_script() -> Path:
    # Not imported, so that the package needs none of its own dependencies.
    package = importlib.util.find_spec("plotly")
    if package is None or package.origin is None:
        sys.exit("the Python package plotly is not installed")
    return (Path(package.origin).parent / "package_data/plotly.min.js").resolve(strict=True)


def write_source(target: Path) -> None:
    text = base64.b64encode(gzip.compress(find_script().read_bytes(), mtime=0)).decode()
    target.write_text(
        '#include "host/report/assets.hpp"\n'
        f'const std::string_view covey::packed_plotly{{"{text}", {len(text)}}};\n'
    )


if sys.argv[1] == "--where":
    print(find_script())
else:
    write_source(Path(sys.argv[1]))

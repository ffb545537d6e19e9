"""What needs no estimator."""

import functools
import json
import os
from collections.abc import Mapping
from typing import Any

from covey import _core, _tables
from covey._arrays import like, require_one_matrix, to_float64, to_rows, to_weights
from covey._errors import DataError, problem
from covey._options import as_text, flags_of
from covey._sklearn import warn


@functools.lru_cache(typed=True)
def _scorer(**options: object) -> _core.Scorer:
    # A search takes all these options, so they are checked as one's are.
    return _core.Scorer(flags_of({"algorithm": "pso", "k": 1, **options}.items()))


def fitness(
    X: Any,
    centers: Any,
    *,
    fitness: str = "sse",
    metric: str = "sqeuclidean",
    fuzziness: float = 2,
    sample_weight: Any = None,
    scale: str = "none",
    device: str = "auto",
    n_jobs: int | None = None,
    memory_limit: int | str | None = None,
) -> Any:
    """Scores a population `[sets, k, d]` in one pass over X; lower is better.

    `centers` are in the data's own units. One set `[k, d]` gives one float. The keywords are those
    of PopulationClustering.
    """
    rows = to_rows(X)
    sets = to_float64(_tables.matched(centers, _tables.names_of(X), "centers"), "centers")
    require_one_matrix(rows)
    if sets.ndim not in (2, 3) or sets.shape[-1] != rows.d or sets.size == 0:
        remedy = f"give an array [sets, k, {rows.d}]"
        raise DataError(problem("centers", f"its shape is {sets.shape}", remedy))
    scorer = _scorer(
        fitness=fitness,
        metric=metric,
        fuzziness=fuzziness,
        scale=scale,
        device=device,
        n_jobs=n_jobs,
        memory_limit=memory_limit,
    )
    stacked = to_rows(sets.reshape(-1, rows.d), "centers")
    values = scorer.score(rows, to_weights(sample_weight, rows), stacked, sets.shape[-2])
    return like(X, values) if sets.ndim == 3 else float(values[0])


def _as_json(value: Any) -> object:
    if isinstance(value, range):
        return list(value)
    return value.tolist() if hasattr(value, "tolist") else os.fspath(value)


def run(
    config: str | os.PathLike[str] | Mapping[str, Any],
    *,
    dry_run: bool = False,
    verbose: bool = False,
    **options: Any,
) -> dict[str, Any]:
    """Does what `covey run` does, and returns what it writes to result.json.

    `config` is the path of a JSON config, or its content. Keywords override it, as flags do:
    `run("customers.json", k=5, out="runs/five")`. A sweep's "summary" and "tests" are lists that
    `pandas.DataFrame` takes; runs that fail raise nothing, but warn and are counted in "failed".
    """
    plain = json.loads(json.dumps(options, default=_as_json))
    flags = [
        (name, as_text(item), name)
        for name, value in plain.items()
        for item in (value if isinstance(value, list) else [value])
        if item is not None
    ]
    if isinstance(config, Mapping):
        content = json.dumps(dict(config), default=_as_json)
        text = _core.run_json(content, flags, bool(dry_run), bool(verbose))
    else:
        text = _core.run_file(config, flags, bool(dry_run), bool(verbose))
    report: dict[str, Any] = json.loads(text)
    warn(report["warnings"], stacklevel=2)
    return report

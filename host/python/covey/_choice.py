"""Choosing the number of clusters."""

import dataclasses
import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from covey import _core
from covey._arrays import like, require_one_matrix, to_rows, to_weights
from covey._errors import ConfigError, problem
from covey._options import flags_of, seed_of
from covey._sklearn import warn


@dataclasses.dataclass(frozen=True, eq=False)
class KChoice:
    """What `choose_k` found. `curves` suits `pandas.DataFrame`, and NaN in it is undefined."""

    best_k: int
    reason: str
    has_clusters: bool
    picks: dict[str, int | None]
    curves: dict[str, NDArray[Any]] = dataclasses.field(repr=False)
    centers: Any = dataclasses.field(repr=False)
    score_sample: int = dataclasses.field(repr=False)


def _as_range(k: Any) -> str | None:
    if k is None or isinstance(k, str | int | np.integer):
        return None if k is None else str(k)
    values = list(k)
    is_pair = len(values) == 2 and not isinstance(k, range)
    if not is_pair and (not values or values != list(range(values[0], values[-1] + 1))):
        remedy = "give consecutive numbers, such as range(2, 21), or the two ends"
        raise ConfigError(problem("k", f"it cannot be {k!r}", remedy))
    return f"{values[0]}..{values[-1]}"


def choose_k(
    X: Any,
    k: Any = None,
    *,
    sample_weight: Any = None,
    metric: str = "sqeuclidean",
    n_init: int | str = "auto",
    score_sample: int | str | None = None,
    n_references: int | None = None,
    max_seconds: float | None = None,
    scale: str = "none",
    random_state: Any = 0,
    device: str = "auto",
    n_jobs: int | None = None,
    memory_limit: int | str | None = None,
    verbose: bool = False,
) -> KChoice:
    """Fits k-means at each k, and recommends one. `best_k` is 1 if there are no clusters.

    `k` is a range, its two ends, or the largest. By default it is 2 to 20, and widens by itself.
    """
    rows = to_rows(X)
    require_one_matrix(rows)
    options = {
        "k_range": _as_range(k),
        "metric": metric,
        "n_init": n_init,
        "score_sample": score_sample,
        "n_references": n_references,
        "max_seconds": max_seconds,
        "scale": scale,
        "random_state": seed_of(random_state),
        "device": device,
        "n_jobs": n_jobs,
        "memory_limit": memory_limit,
    }
    weights = to_weights(sample_weight, rows)
    text, centers = _core.choose_k(flags_of(options.items()), rows, weights, bool(verbose))
    found = json.loads(text)
    warn(found["warnings"], stacklevel=2)
    criteria = found["criteria"]
    curves = {name: np.array(found[name]) for name in ("k", "objective")}
    curves |= {name: np.array(c["values"], float) for name, c in criteria.items() if "values" in c}
    return KChoice(
        found["best_k"],
        found["reason"],
        found["has_clusters"],
        {name: criterion["best_k"] for name, criterion in criteria.items()},
        curves,
        like(X, centers),
        found["score_sample"],
    )

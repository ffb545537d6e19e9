"""Estimators' parameters and their documentation, from the engine's option table.

`python -m covey._options` prints _parameters.pyi.
"""

from __future__ import annotations

import dataclasses
import os
import textwrap
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from covey import _core
from covey._errors import ConfigError, problem

METHODS = _core.methods()
# The estimator of each method. The first of a family is its default.
FAMILIES = {
    "KMeans": ["kmeans"],
    "MiniBatchKMeans": ["minibatch-kmeans"],
    "RoughKMeans": ["rough-kmeans"],
    "BalancedKMeans": ["balanced-kmeans"],
    "RivalLearning": ["rpcl"],
    "EnsembleClustering": ["cspa", "dsce", "mdsce"],
    "FuzzyCMeans": ["fcm", "efcm", "gfcm"],
    "KMedoids": ["pam", "clara", "park-jun"],
    "GlobalKMeans": ["global-kmeans", "fast-global-kmeans"],
    "KModes": ["kmodes", "fuzzy-kmodes", "nsga-fmc"],
    "KPrototypes": ["kprototypes"],
    "PopulationClustering": [
        "pso",
        "pso-kmeans",
        "de",
        "adaptive-de",
        "sfla",
        "improved-sfla",
        "ga",
        "aco",
        "annealing",
        "immune",
        "complex-pso",
        "harmony",
        "abc",
        "afsa",
        "memetic",
        "breathing-kmeans",
    ],
}
# Where scikit-learn has its own word.
_PARAMETER_NAMES = {"k": "n_clusters", "seed": "random_state", "threads": "n_jobs"}
_OPTION_NAMES = {parameter: option for option, parameter in _PARAMETER_NAMES.items()}
_SEEDINGS = {"k-means++": "kmeans++", "k-medoids++": "kmeans++", "random": "forgy"}


class Parameter(NamedTuple):
    name: str
    type: str
    default: object
    help: str


# Parameters that take more than the table's options do, or that it lacks.
_OWN = [
    Parameter(
        "init",
        "Any",
        "auto",
        'How to start: "k-means++", "kmeans-parallel", "random" rows, an array of centres in the '
        'data\'s own units, or a function (X, n_clusters, random_state) that returns one. "auto" '
        'is "k-means++", or "kmeans-parallel" for many rows and clusters.',
    ),
    Parameter(
        "random_state",
        "Any",
        None,
        "The seed of every random choice, or a NumPy generator to draw it from. None draws it "
        "from numpy.random.",
    ),
    Parameter(
        "n_jobs",
        "int | None",
        None,
        "CPU threads. None and -1 take every core, and -2 all but one.",
    ),
    Parameter("verbose", "int", 0, "Show progress on sys.stderr."),
]
# Where a family's starts are not those above.
_INIT_HELP = {
    "KMedoids": 'How to start: "k-means++", "build", "park-jun", "random" rows, or some rows of X '
    'or their numbers. "auto" is "park-jun" for that method, "build" for the classic variant, and '
    'otherwise "k-means++".',
    **{
        family: 'How to start: "cao", "k-means++", "random" rows, centres in the data\'s own '
        "values, or a function (X, n_clusters, random_state) that returns some. "
        f'"auto" is "{usual}".'
        for family, usual in (("KModes", "cao"), ("KPrototypes", "k-means++"))
    },
}
_CATEGORICAL = Parameter(
    "categorical",
    "Any",
    None,
    "Columns, by name or by position from 0, that hold categories although they look like numbers. "
    "Text, truth values and columns of a categorical type always do.",
)
_KMEANS_ONLY = [
    Parameter("algorithm", "str", "lloyd", '"lloyd" or "elkan", which give the same result.'),
    Parameter("copy_x", "bool", True, "Has no effect, since X is never changed."),
]
_ENSEMBLE_ONLY = [
    Parameter("n_clusters", "int | None", 8, "The number of clusters. dsce and mdsce take None."),
    Parameter(
        "members",
        "Any",
        None,
        "A list of labellings of X to combine. None makes the ensemble fit its own.",
    ),
]


def _from_table(settings: Mapping[str, _core.Setting], methods: list[str]) -> Parameter:
    """`settings` holds one option, as each method that takes it does."""
    first = next(iter(settings.values()))
    by_default: dict[object, list[str]] = {}
    for method, setting in settings.items():
        by_default.setdefault(setting.default, []).append(method)
    shared = list(by_default.values()) == [methods]
    default = first.default if shared and first.default != first.zero else None
    if shared and first.zero == "auto":
        default = first.default
    if first.name == "max_iter" and any(
        s.name == "max_evaluations" for s in METHODS[methods[0]][1]
    ):
        default = None  # a budget lifts it only if it is not given

    text = first.help
    if first.choices:
        text += " One of " + ", ".join(f'"{choice}"' for choice in first.choices) + "."
    if first.word:
        text += f' "{first.word}" is another rule.'
    defaults = [
        f"{value!r}" if takers == methods else f"{value!r} for {', '.join(takers)}"
        for value, takers in by_default.items()
        if value not in (None, first.zero)
    ]
    if default is None and defaults:
        text += f" None takes {'; '.join(defaults)}."
    if len(settings) < len(methods):
        text += f" Only for {', '.join(settings)}."
    kind = first.type + (" | str" if first.zero == "auto" and "str" not in first.type else "")
    name = _PARAMETER_NAMES.get(first.name, first.name)
    return Parameter(name, kind + (" | None" if default is None else ""), default, text)


def parameters_of(family: str) -> list[Parameter]:
    methods = FAMILIES[family]
    options: dict[str, dict[str, _core.Setting]] = {"k": {}}
    for method in methods:
        for setting in METHODS[method][1]:
            if setting.name != "members":  # here they are labels, not files
                options.setdefault(setting.name, {})[method] = setting
    listed = " ".join(f'"{method}": {METHODS[method][0]}' for method in methods)
    own = [Parameter("algorithm", "str", methods[0], listed)] if len(methods) > 1 else []
    if family == "KMeans":
        own = _KMEANS_ONLY
    elif family == "EnsembleClustering":
        own += _ENSEMBLE_ONLY
    elif family == "KPrototypes":
        own = [_CATEGORICAL]
    table = [_from_table(settings, methods) for settings in options.values()]
    found = {parameter.name: parameter for parameter in [*table, *own, *_OWN]}
    if "init" not in options:
        del found["init"]
    elif family in _INIT_HELP:
        found["init"] = found["init"]._replace(help=_INIT_HELP[family])
    return list(found.values())


def parameter_class(family: str) -> type:
    """Its constructor stores the parameters. Only n_clusters may be given by position."""
    parameters = parameters_of(family)
    fields = [
        (name, kind, dataclasses.field(default=default, kw_only=name != "n_clusters"))
        for name, kind, default, _ in parameters
    ]
    entries = [
        f"{name} : {kind}, default={default!r}\n{textwrap.indent(textwrap.fill(text, 84), '    ')}"
        for name, kind, default, text in parameters
    ]
    made = dataclasses.make_dataclass(f"{family}Parameters", fields, eq=False, repr=False)
    made.__doc__ = "\n".join(["Parameters", "----------", *entries])
    return made


def as_text(value: object) -> str:
    """As it would follow a flag."""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    return ",".join(map(as_text, value)) if isinstance(value, list | tuple) else str(value)


def flags_of(parameters: Iterable[tuple[str, Any]]) -> list[_core.Flag]:
    flags = []
    for name, value in parameters:
        if name == "init":
            value = _SEEDINGS.get(value, value)
        elif name == "n_jobs" and isinstance(value, int | np.integer) and value < 0:
            value = max(len(os.sched_getaffinity(0)) + 1 + int(value), 1)
        if value is not None:
            flags.append((_OPTION_NAMES.get(name, name), as_text(value), name))
    return flags


def require_choice(name: str, value: object, choices: list[str]) -> None:
    if value not in choices:
        raise ConfigError(problem(name, f"it cannot be {value!r}", f"give one of {choices}"))


def seed_of(random_state: Any) -> int:
    if isinstance(random_state, int | np.integer) and 0 <= random_state < 2**63:
        return int(random_state)
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**31))
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return int((random_state or np.random).randint(2**31))
    remedy = "give a whole number of at least 0, a NumPy generator, or None"
    raise ConfigError(problem("random_state", f"it cannot be {random_state!r}", remedy))


def stub() -> str:
    lines = [
        "# Written by `python -m covey._options`, from the option table.",
        "from dataclasses import KW_ONLY, dataclass",
        "from typing import Any",
    ]
    for family in FAMILIES:
        first, *others = (
            f"    {name}: {kind} = {default!r}".replace("'", '"')
            for name, kind, default, _ in parameters_of(family)
        )
        head = ["", "@dataclass(eq=False, repr=False)", f"class {family}Parameters:"]
        lines += [*head, first, "    _: KW_ONLY", *others]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(stub(), end="")

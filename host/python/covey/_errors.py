"""The engine's errors as exceptions, and its messages in Python's terms."""

import re


class ConfigError(ValueError):
    """A wrong parameter."""


class DataError(ValueError):
    """Data or a model that cannot be used."""


class ResourceError(RuntimeError):
    """A missing or failing device, or too little memory or disk."""


class OutOfMemoryError(ResourceError, MemoryError):
    """Too little host or GPU memory, or too low a `memory_limit`."""


_KINDS = {
    "config": ConfigError,
    "data": DataError,
    "resource": ResourceError,
    "memory": OutOfMemoryError,
}
# Flags whose value follows them in messages. After the others comes the rest of the sentence.
_FLAG = re.compile(
    r"(?<![\w\"-])--(?P<name>[a-z][a-z-]+)"
    r"(?: (?P<value>standard|sqeuclidean|cpu|float32|float64|median|[\d.]*\d)\b)?"
)


def _as_keyword(flag: re.Match[str]) -> str:
    name, value = flag["name"].replace("-", "_"), flag["value"]
    if value is None:
        return name
    return f"{name}={value}" if value[0].isdigit() else f'{name}="{value}"'


def in_python_terms(message: str) -> str:
    return _FLAG.sub(_as_keyword, message.replace(": nan is", ": NaN is"))


def exception_for(kind: str, message: bytes) -> Exception:
    return _KINDS[kind](in_python_terms(message.decode(errors="replace")))


def problem(place: str, cause: str, remedy: str) -> str:
    return f"{place}: {cause}\n  to fix: {remedy}"

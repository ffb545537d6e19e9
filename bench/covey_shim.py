"""Calls covey::fit in this process, through libcovey_bench.so."""

import ctypes
import functools
import os
from ctypes import c_char_p, c_double, c_int64, c_uint64, c_void_p
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]


class _Job(ctypes.Structure):
    _fields_ = (
        ("rows", c_void_p),
        ("is_float64", c_int64),
        ("n", c_int64),
        ("d", c_int64),
        ("k", c_int64),
        ("centers", c_void_p),
        ("weights", c_void_p),
        ("max_iter", c_int64),
        ("tol", c_double),
        ("n_init", c_int64),
        ("seed", c_uint64),
        ("device", c_char_p),
        ("threads", c_int64),
    )


class _Outcome(ctypes.Structure):
    _fields_ = (
        ("objective", c_double),
        ("iterations", c_int64),
        ("seconds", c_double),
        ("upload_seconds", c_double),
        ("centers", c_void_p),
        ("labels", c_void_p),
    )


@dataclass
class Fit:
    objective: float
    iterations: int
    seconds: float
    upload_seconds: float
    centers: Floats
    labels: NDArray[np.int32] | None


@functools.cache
def library() -> ctypes.CDLL:
    """The library that COVEY_BENCH_LIBRARY names, or else the one in build/."""
    default = Path(__file__).resolve().parent.parent / "build" / "libcovey_bench.so"
    loaded = ctypes.CDLL(os.environ.get("COVEY_BENCH_LIBRARY", str(default)))
    loaded.covey_bench_fit.restype = c_char_p
    return loaded


def _address(array: NDArray[Any] | None) -> int | None:
    return None if array is None else array.ctypes.data


def fit(
    rows: Floats,
    k: int,
    *,
    centers: Floats | None = None,
    weights: Floats | None = None,
    max_iter: int = 300,
    tol: float = 1e-4,
    n_init: int = 1,
    seed: int = 0,
    device: str = "cpu",
    threads: int = 0,
    with_labels: bool = False,
) -> Fit:
    """One whole k-means fit. Labels are always computed, but copied out only if asked for."""
    if rows.dtype not in (np.float32, np.float64):
        raise TypeError(f"rows must be float32 or float64, not {rows.dtype}")
    rows = np.ascontiguousarray(rows)
    n, d = rows.shape
    starts = None if centers is None else np.ascontiguousarray(centers, rows.dtype).reshape(k, d)
    masses = None if weights is None else np.ascontiguousarray(weights, np.float64).reshape(n)
    found = np.empty((k, d))
    labels = np.empty(n, np.int32) if with_labels else None
    job = _Job(
        rows=_address(rows),
        is_float64=rows.dtype == np.float64,
        n=n,
        d=d,
        k=k,
        centers=_address(starts),
        weights=_address(masses),
        max_iter=max_iter,
        tol=tol,
        n_init=n_init,
        seed=seed,
        device=device.encode(),
        threads=threads,
    )
    outcome = _Outcome(centers=_address(found), labels=_address(labels))
    error = library().covey_bench_fit(ctypes.byref(job), ctypes.byref(outcome))
    if error:
        raise RuntimeError(error.decode())
    return Fit(
        outcome.objective,
        outcome.iterations,
        outcome.seconds,
        outcome.upload_seconds,
        found,
        labels,
    )

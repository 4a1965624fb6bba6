"""Frictional contact problems, as in solver.hpp."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._values import Doubles, doubles, indices, number, whole

__all__ = ["Solution", "solve"]


@dataclass(frozen=True, eq=False)
class Solution:
    """The best impulses `r` that were found, and their velocities `u`."""

    r: Doubles
    u: Doubles
    residual: float
    iterations: int
    stop: Literal["converged", "iterations", "time", "stalled", "relaxed"]

    @property
    def converged(self) -> bool:
        return self.stop == "converged"


def _flat(name: str, value: ArrayLike) -> Doubles:
    array = np.ascontiguousarray(doubles(name, value))
    if array.ndim != 1:
        raise _core.Error(f"{name} should have one axis, not the shape {array.shape}")
    return array


def _entries(matrix: Any, size: int) -> tuple[Any, Any, Any]:
    matrix = matrix.tocoo() if hasattr(matrix, "tocoo") else doubles("W", matrix)
    if matrix.shape != (size, size):
        raise _core.Error(f"W should have the shape {size, size}, not {matrix.shape}")
    if not isinstance(matrix, np.ndarray):
        return matrix.row, matrix.col, matrix.data
    rows, columns = np.nonzero(matrix)
    return rows, columns, matrix[rows, columns]


def solve(
    W: Any,
    q: ArrayLike,
    mu: ArrayLike = (),
    *,
    dimension: int = 3,
    unilateral: int = 0,
    bilateral: int = 0,
    method: str = "auto",
    tolerance: float = 1e-8,
    max_iterations: int = 0,
    max_seconds: float = math.inf,
    relaxation: float = 1,
    least_norm: bool = False,
    guess: ArrayLike = (),
) -> Solution:
    """Finds impulses r, with velocities u = W r + q, that obey each row's law.

    W is dense, or one of SciPy's sparse matrices. Its rows are `dimension` for each friction in `mu`, the
    normal first; then the `unilateral` rows; then the `bilateral` ones. The methods are those of `osculate
    solve`.
    """
    free = _flat("q", q)
    rows, columns, values = _entries(W, len(free))
    counts = (
        whole("dimension", dimension, 2, 3),
        whole("unilateral", unilateral),
        whole("bilateral", bilateral),
    )
    limits = (
        number("tolerance", tolerance),
        whole("max_iterations", max_iterations),
        number("max_seconds", max_seconds),
    )
    r, u, *rest = _core.solve(
        indices("W", rows),
        indices("W", columns),
        _flat("W", values),
        free,
        _flat("mu", mu),
        _flat("guess", guess),
        counts,
        (method, *limits, number("relaxation", relaxation), bool(least_norm)),
    )
    return Solution(np.array(r), np.array(u), *rest)

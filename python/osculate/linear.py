"""Exact queries for vertices that each move on a straight line, from `start` at t = 0 to `end` at t = 1."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._columns import Columns
from ._results import Status
from ._values import Backend, Doubles, Method, Pair, choice, doubles, indices, number, options, short_repr

__all__ = [
    "Impact",
    "Impacts",
    "Kind",
    "MeshStep",
    "largest_safe_step",
    "positions_at",
    "time_of_impact",
    "time_of_impact_batch",
]

Kind = Literal["vertex-face", "edge-edge", "point-segment"]


@dataclass(frozen=True)
class Impact:
    """The answer for one pair of primitives, as in linear.hpp.

    `weights` are of the vertices in the nearest points. Only a hit has more than `t_safe`.
    """

    status: Status
    t_safe: float
    t: Pair | None = None
    weights: tuple[float, ...] | None = None
    point: tuple[float, ...] | None = None
    normal: tuple[float, ...] | None = None

    __repr__ = short_repr


@dataclass(frozen=True, repr=False)
class MeshStep(Impact):
    """The first touch in a mesh, with the kind and the four vertices of its pair."""

    kind: Kind | None = None
    vertices: tuple[int, ...] | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Impacts(Columns):
    """Arrays with a row for each query, and NaN where a miss has nothing. Refusals are in `errors[row]`."""

    weights: Doubles


def _places(kind: Kind, start: ArrayLike, end: ArrayLike, axes: int) -> tuple[Doubles, Doubles]:
    choice("kind", kind, Kind)
    one = (3, 2) if kind == "point-segment" else (4, 3)
    first, last = doubles("start", start), doubles("end", end)
    if first.ndim != axes or first.shape[-2:] != one or first.shape != last.shape:
        wanted = f"({'n, ' * (axes - 2)}{one[0]}, {one[1]})"
        raise _core.Error(f"start and end should have the shape {wanted}, not {first.shape} and {last.shape}")
    return first, last


def time_of_impact_batch(
    kind: Kind,
    start: ArrayLike,
    end: ArrayLike,
    *,
    separation: float = 0,
    tolerance: float = 1e-9,
    method: Method = "auto",
    backend: Backend = "auto",
    threads: int = 0,
) -> Impacts:
    """Answers many queries. The arrays have the shape (n, 4, 3), or (n, 3, 2) for "point-segment"."""
    first, last = _places(kind, start, end, 3)
    count, vertices, axes = first.shape
    widths = {"t": 2, "weights": vertices, "point": axes, "normal": axes}
    arrays: dict[str, NDArray[Any]] = {name: np.empty((count, width)) for name, width in widths.items()}
    arrays.update(status=np.empty(count, np.int8), t_safe=np.empty(count))
    settings = number("separation", separation), number("tolerance", tolerance)
    refusals = _core.linear_impacts(
        kind == "vertex-face", first, last, settings, options(method, backend, threads), arrays
    )
    return Impacts(errors=dict(refusals), **arrays)


def time_of_impact(
    kind: Kind, start: ArrayLike, end: ArrayLike, *, separation: float = 0, tolerance: float = 1e-9
) -> Impact:
    """The rows of `start` and `end` are the vertices of the first primitive, and then those of the second."""
    first, last = _places(kind, start, end, 2)
    one = time_of_impact_batch(kind, first[None], last[None], separation=separation, tolerance=tolerance)
    if one.errors:
        raise _core.Error(one.errors[0])
    if one.status[0] == Status.MISS:
        return Impact(Status.MISS, 1.0)
    rows = (tuple(array[0].tolist()) for array in (one.t, one.weights, one.point, one.normal))
    return Impact(Status.HIT, float(one.t_safe[0]), *rows)


def _rows(name: str, array: NDArray[Any], width: int) -> NDArray[Any]:
    if array.size and array.shape[1:] != (width,):
        raise _core.Error(f"{name} should have the shape (n, {width}), not {array.shape}")
    return np.ascontiguousarray(array.reshape(-1, width))


def largest_safe_step(
    start: ArrayLike,
    end: ArrayLike,
    *,
    edges: ArrayLike = (),
    faces: ArrayLike = (),
    separation: float = 0,
    tolerance: float = 1e-9,
    backend: Backend = "auto",
    threads: int = 0,
) -> MeshStep:
    """How far a mesh can move, as in mesh.hpp. Go on from `positions_at(start, end, step.t_safe)`."""
    status, t_safe, t, weights, point, normal, kind, vertices = _core.largest_safe_step(
        _rows("start", doubles("start", start), 3),
        _rows("end", doubles("end", end), 3),
        _rows("edges", indices("edges", edges), 2),
        _rows("faces", indices("faces", faces), 3),
        (number("separation", separation), number("tolerance", tolerance)),
        options("auto", backend, threads),
    )
    if status == Status.MISS:
        return MeshStep(Status.MISS, t_safe)
    return MeshStep(
        Status.HIT, t_safe, t, tuple(weights), point, normal, get_args(Kind)[kind], tuple(vertices)
    )


def positions_at(start: ArrayLike, end: ArrayLike, t: float) -> Doubles:
    """The vertices at the time t, with exactly the roundings that `t_safe` is proved for."""
    first, last = doubles("start", start), doubles("end", end)
    return last.copy() if t == 1 else first + t * (last - first)

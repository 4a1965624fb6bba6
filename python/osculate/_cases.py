import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from . import _core
from ._queries import Body, Query
from ._results import State, Status, Transition
from ._shapes import Part, Shape
from ._values import choice, number, whole

SpatialKind = Literal["vertex-face", "edge-edge"]
Chooser = Callable[[int], int] | None


@dataclass(frozen=True)
class ExpectedTouch:
    """`t` is the double nearest to the true time, so every valid bracket contains it."""

    t: float
    before: State
    after: State
    transition: Transition
    order: int
    sign: int


@dataclass(frozen=True)
class ExpectedImpact:
    status: Status
    touch: ExpectedTouch | None


@dataclass(frozen=True)
class Case:
    """A query with its right answers, as in generate.hpp. `events` is None where only the first is known."""

    query: Query
    contact: ExpectedImpact
    penetration: ExpectedImpact
    events: tuple[ExpectedTouch, ...] | None
    family: str
    order: int
    distance: float


@dataclass(frozen=True)
class LinearCase:
    """The arguments of `linear.time_of_impact`, and the double nearest to the first touch, if any."""

    kind: SpatialKind
    start: tuple[tuple[float, float, float], ...]
    end: tuple[tuple[float, float, float], ...]
    separation: float
    t: float | None
    family: str


def _body(record: dict[str, Any]) -> Body:
    own = {key: record.pop(key) for key in ("vertices", "radius", "half_plane") if key in record}
    return Body(Shape(Part(**part) for part in record.pop("parts", [own])), **record)


def _touch(record: dict[str, Any]) -> ExpectedTouch:
    before, after, transition = (
        record[key].upper().replace("-", "_") for key in ("before", "after", "transition")
    )
    labels = State[before], State[after], Transition[transition]
    return ExpectedTouch(float(record["t"]), *labels, record["order"], record["sign"])


def _impact(record: dict[str, Any]) -> ExpectedImpact:
    return ExpectedImpact(Status[record["status"].upper()], _touch(record) if "t" in record else None)


def read_case(line: str) -> Case:
    """Parses a line of JSON that the generator wrote."""
    record = json.loads(line)
    expect = record["expect"]
    settings = {key: record[key] for key in Query.__dataclass_fields__.keys() & record.keys() - {"a", "b"}}
    return Case(
        Query(_body(record["a"]), _body(record["b"]), **settings),
        _impact(expect["contact"]),
        _impact(expect["penetration"]),
        tuple(map(_touch, expect["events"])) if "events" in expect else None,
        record["_family"],
        record.get("_order", 0),
        float(record["_distance"]),
    )


def _place(seed: int, index: int) -> tuple[int, int]:
    return whole("seed", seed, 0, 2**64 - 1), whole("index", index, 0, 2**64 - 1)


def rigid_case(
    seed: int, index: int, chooser: Chooser, family: str | None, order: int | None, distance: float | None
) -> Case:
    order = None if order is None else whole("order", order, 1, 8)
    distance = None if distance is None else number("distance", distance)
    return read_case(_core.rigid_case(*_place(seed, index), chooser, family, order, distance))


def linear_case(
    seed: int, index: int, chooser: Chooser, kind: SpatialKind, family: str | None, separated: bool
) -> LinearCase:
    is_face = choice("kind", kind, SpatialKind) == 0
    start, end, *rest = _core.linear_case(*_place(seed, index), chooser, family, is_face, bool(separated))
    return LinearCase(kind, tuple(start), tuple(end), *rest)

"""The results of single queries. Their meanings are those of contact.hpp, toi.hpp and events.hpp."""

import enum
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ._values import Pair, short_repr


class _Label(enum.IntEnum):
    def __eq__(self, other: object) -> Any:
        if isinstance(other, str):
            raise TypeError(f"compare with a member of {type(self).__name__}, and not with text")
        return int.__eq__(self, other)

    def __ne__(self, other: object) -> Any:
        equal = self.__eq__(other)
        return equal if equal is NotImplemented else not equal

    __hash__ = int.__hash__

    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self.name}"

    def __str__(self) -> str:
        """The name as the file formats spell it."""
        return self.name.lower().replace("_", "-")


class Status(_Label):
    MISS = 0
    HIT = 1
    OVERLAP = 2
    ERROR = 3


class State(_Label):
    APART = 0
    TOUCHING = 1
    PENETRATING = 2


class Features(_Label):
    VERTEX_VERTEX = 0
    VERTEX_EDGE = 1
    EDGE_EDGE = 2


class Transition(_Label):
    RESTING = 0
    GLANCING_OUTSIDE = 1
    GLANCING_INSIDE = 2
    ENTERING = 3
    EXITING = 4


class Feature(NamedTuple):
    """A vertex or an edge, numbered as in `Shape.parts`. Edge i runs from vertex i to the next."""

    part: int
    kind: Literal["vertex", "edge"]
    number: int


@dataclass(frozen=True)
class Contact:
    point: Pair
    normal: Pair
    a: Feature
    b: Feature


@dataclass(frozen=True)
class Touch:
    """The true time is in `t`, and the normal points from `a` to `b`.

    Just after it, the gap is `sign * c * h**order` with c > 0. `depth_bound` is set only for a touch that
    could not be told from a near miss.
    """

    t: Pair
    point: Pair
    normal: Pair
    features: Features
    before: State
    after: State
    transition: Transition
    order: int
    sign: int
    depth_bound: float | None
    contacts: tuple[Contact, ...] = field(repr=False)


@dataclass(frozen=True)
class Impact:
    """The answer to a query. `t_safe` is the time to move the bodies to.

    A hit has a `touch`. On an overlap, `depth` along `normal` is the shortest move of `b` that frees the
    whole bodies.
    """

    status: Status
    t_safe: float
    touch: Touch | None = None
    depth: float | None = None
    normal: Pair | None = None
    depth_bound: float | None = None

    __repr__ = short_repr


@dataclass(frozen=True)
class Event(Touch):
    """A touch on a timeline. For a resting contact, `until` is the time at which it ends."""

    until: float | None


@dataclass(frozen=True)
class Timeline:
    initial: State
    events: tuple[Event, ...]


def touch_fields(plain: tuple[Any, ...]) -> tuple[Any, ...]:
    t, point, normal, features, before, after, transition, order, sign, bound, contacts = plain
    labels = Features(features), State(before), State(after), Transition(transition)
    contacts = tuple(Contact(at, way, Feature(*a), Feature(*b)) for at, way, a, b in contacts)
    return t, point, normal, *labels, order, sign, bound, contacts

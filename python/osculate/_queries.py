from dataclasses import dataclass
from typing import Any, Literal

from . import _core
from ._results import Event, Impact, State, Status, Timeline, Touch, touch_fields
from ._shapes import Shape, checked_shape
from ._values import Method, Pair, PairLike, choice, coerce, instance, number, pair, short_repr, whole

First = Literal["contact", "penetration"]


@dataclass(frozen=True)
class Body:
    """A shape in motion. At time t, its point r is at

    position + velocity t + acceleration t²/2 + R(angle + angular_velocity t) (r - centre).
    """

    shape: Shape
    position: PairLike = (0.0, 0.0)
    velocity: PairLike = (0.0, 0.0)
    acceleration: PairLike = (0.0, 0.0)
    angle: float = 0.0
    angular_velocity: float = 0.0
    centre: PairLike = (0.0, 0.0)

    def __post_init__(self) -> None:
        coerce(self, checked_shape, "shape")
        coerce(self, pair, "position", "velocity", "acceleration", "centre")
        coerce(self, number, "angle", "angular_velocity")

    def pose_at(self, t: float) -> tuple[Pair, float]:
        """The centre's position and the angle, with the very roundings that `t_safe` is proved for."""
        return _core.pose_at(self._plain()[1], number("t", t))

    def _plain(self) -> tuple[Any, ...]:
        turning = (self.angle, self.angular_velocity, *self.centre)
        return self.shape._native, (*self.position, *self.velocity, *self.acceleration, *turning)

    __repr__ = short_repr


@dataclass(frozen=True, kw_only=True, eq=False)
class Settings:
    """What is asked, as in query.hpp."""

    window: PairLike = (0.0, 1.0)
    first: First = "contact"
    separation: float = 0.0
    slop: float = 0.0
    tolerance: float | None = None
    max_precision: int = 32768

    def __post_init__(self) -> None:
        choice("first", self.first, First)
        coerce(self, pair, "window")
        coerce(self, number, "separation", "slop", *([] if self.tolerance is None else ["tolerance"]))
        coerce(self, lambda name, bits: whole(name, bits, 53, 32768), "max_precision")

    def _settings(self) -> tuple[Any, ...]:
        penetration = self.first == "penetration"
        return *self.window, penetration, self.separation, self.slop, self.tolerance, self.max_precision


@dataclass(frozen=True)
class Query(Settings):
    """Two bodies, and as keywords: `window`, `first`, `separation`, `slop`, `tolerance`, `max_precision`."""

    a: Body
    b: Body

    def __post_init__(self) -> None:
        super().__post_init__()
        instance("a", self.a, Body)
        instance("b", self.b, Body)

    def to_json(self) -> str:
        """One line for `osculate toi`."""
        return _core.query_json(self._plain())

    def _plain(self) -> tuple[Any, ...]:
        return self.a._plain(), self.b._plain(), self._settings()

    __repr__ = short_repr


def time_of_impact(query: Query, *, method: Method = "auto") -> Impact:
    """When two bodies first touch or first penetrate. A query that is refused raises `Error`."""
    status, t_safe, depth, plain = _core.time_of_impact(
        instance("query", query, Query)._plain(), choice("method", method, Method)
    )
    touch = Touch(*touch_fields(plain))
    if status == Status.HIT:
        return Impact(Status.HIT, t_safe, touch, normal=touch.normal, depth_bound=touch.depth_bound)
    if status == Status.OVERLAP:
        return Impact(Status.OVERLAP, t_safe, depth=depth, normal=touch.normal)
    return Impact(Status.MISS, t_safe, depth_bound=touch.depth_bound)


def find_events(query: Query, *, method: Method = "auto") -> Timeline:
    """Every touch in the window, as if the bodies passed through each other."""
    initial, events = _core.find_events(
        instance("query", query, Query)._plain(), choice("method", method, Method)
    )
    fields = ((*touch_fields(touch), until) for touch, until in events)
    return Timeline(State(initial), tuple(Event(*event) for event in fields))

"""Rigid bodies in the plane that go from one certified impact to the next, as in world.hpp."""

import contextlib
import dataclasses
import html
import json
import math
import os
import pathlib
import threading
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

import numpy as np

from . import _core
from ._results import Transition
from ._shapes import Shape, checked_shape
from ._values import Doubles, Pair, PairLike, choice, instance, number, pair, settle, short_repr, whole

__all__ = ["Body", "ContactEvent", "Joint", "Replay", "Scene", "States", "World", "replay"]

_JointKind = Literal["revolute", "weld", "prismatic"]


@dataclass(frozen=True)
class Body:
    """A fixed one keeps its velocities.

    `mass` and `inertia` go together, and put the centre at the frame's origin.
    """

    shape: Shape
    _: KW_ONLY
    position: PairLike = (0.0, 0.0)
    angle: float = 0.0
    velocity: PairLike = (0.0, 0.0)
    angular_velocity: float = 0.0
    fixed: bool = False
    density: float = 1.0
    mass: float | None = None
    inertia: float | None = None
    friction: float = 0.0
    restitution: float = 0.0

    def __post_init__(self) -> None:
        settle(self, checked_shape, "shape")
        settle(self, pair, "position", "velocity")
        settle(self, number, "angle", "angular_velocity", "density", "friction", "restitution")
        settle(self, lambda _, flag: bool(flag), "fixed")
        if self.mass is not None or self.inertia is not None:
            settle(self, number, "mass", "inertia")

    def _plain(self) -> tuple[Any, ...]:
        state = (*self.position, self.angle, *self.velocity, self.angular_velocity)
        mass = None if self.mass is None else (self.mass, self.inertia)
        return self.shape._native, state, self.fixed, self.density, mass, self.friction, self.restitution

    def _record(self) -> dict[str, Any]:
        left_out = ("shape", "mass", "inertia") if self.mass is None else ("shape", "density")
        record = {key: value for key, value in vars(self).items() if key not in left_out}
        return {"parts": [dataclasses.asdict(part) for part in self.shape.parts], **record}

    __repr__ = short_repr


@dataclass(frozen=True)
class Joint:
    """The anchor and the axis are in the world, at t = 0.

    The limits are on the angle or the travel from there.
    """

    kind: _JointKind
    bodies: tuple[int, int]
    anchor: PairLike
    _: KW_ONLY
    axis: PairLike = (1.0, 0.0)
    lower: float = -math.inf
    upper: float = math.inf

    def __post_init__(self) -> None:
        choice("kind", self.kind, _JointKind)
        pair("bodies", self.bodies)
        settle(self, lambda name, bodies: tuple(whole(name, body) for body in bodies), "bodies")
        settle(self, pair, "anchor", "axis")
        settle(self, number, "lower", "upper")

    def _plain(self) -> tuple[Any, ...]:
        return (
            choice("kind", self.kind, _JointKind),
            self.bodies,
            self.anchor,
            self.axis,
            (self.lower, self.upper),
        )

    def _record(self) -> dict[str, Any]:
        record: dict[str, Any] = {"type": self.kind, "bodies": self.bodies, "anchor": self.anchor}
        record.update(
            (key, getattr(self, key)) for key in ("lower", "upper") if math.isfinite(getattr(self, key))
        )
        return record | ({"axis": self.axis} if self.kind == "prismatic" else {})

    __repr__ = short_repr


@dataclass(frozen=True)
class Scene:
    bodies: Sequence[Body]
    joints: Sequence[Joint] = ()
    _: KW_ONLY
    gravity: PairLike = (0.0, 0.0)
    max_penetration: float = 1e-6
    max_step: float = 1 / 60

    def __post_init__(self) -> None:
        settle(self, lambda _, items: tuple(items), "bodies", "joints")
        for body in self.bodies:
            instance("each of the bodies", body, Body)
        for joint in self.joints:
            instance("each of the joints", joint, Joint)
        settle(self, pair, "gravity")
        settle(self, number, "max_penetration", "max_step")

    def to_json(self, duration: float) -> str:
        """For `osculate simulate`."""
        lists = {"bodies": [b._record() for b in self.bodies], "joints": [j._record() for j in self.joints]}
        return json.dumps(vars(self) | lists | {"duration": number("duration", duration)})

    def __repr__(self) -> str:
        return f"<Scene of {len(self.bodies)} bodies and {len(self.joints)} joints>"


@dataclass(frozen=True)
class ContactEvent:
    """An impact, or the start of a lasting contact.

    The normal points from `a` to `b`, and the impulse is on `b`.
    """

    time: float
    a: int
    b: int
    point: Pair
    normal: Pair
    impulse: Pair
    transition: Transition
    order: int


@dataclass(frozen=True, eq=False)
class States:
    """Of the bodies' frames, with a row for each."""

    position: Doubles
    angle: Doubles
    velocity: Doubles
    angular_velocity: Doubles


class World:
    """A pickle holds the scene and the time.

    Loading it runs the scene again, to the same bits on one machine.
    """

    def __init__(self, scene: Scene) -> None:
        self._scene = instance("the scene", scene, Scene)
        self._lock = threading.RLock()
        self._busy = False
        bodies, joints = [b._plain() for b in scene.bodies], [j._plain() for j in scene.joints]
        bounds = scene.max_penetration, scene.max_step
        self._native = _core.Simulation(bodies, joints, tuple(scene.gravity), bounds)

    @contextlib.contextmanager
    def _turn(self) -> Iterator[_core.Simulation]:
        """Other threads wait.

        This one can only be back from a signal's handler, while the world is moving.
        """
        with self._lock:
            if self._busy:
                raise _core.Error("the world cannot be used while it advances")
            try:
                self._busy = True
                yield self._native
            finally:
                self._busy = False

    def advance_to(self, time: float) -> list[ContactEvent]:
        """Returns the events on the way. After Ctrl-C the world can go on, and the next call has them."""
        with self._turn() as native:
            events = [
                ContactEvent(t, a, b, at, way, impulse, Transition(how), order)
                for t, a, b, at, way, impulse, how, order in native.advance_to(number("time", time))
            ]
            native.forget_events()
            return events

    @property
    def scene(self) -> Scene:
        return self._scene

    @property
    def time(self) -> float:
        with self._turn() as native:
            return native.time()

    def energy(self) -> float:
        """Kinetic and potential, of the bodies that are not fixed."""
        with self._turn() as native:
            return native.energy()

    def states(self) -> States:
        with self._turn() as native:
            rows = np.array(native.states()).reshape(-1, 6)
        return States(rows[:, :2], rows[:, 2], rows[:, 3:5], rows[:, 5])

    def __reduce__(self) -> tuple[Any, ...]:
        return World, (self._scene,), {"time": self.time}

    def __setstate__(self, state: dict[str, float]) -> None:
        self.advance_to(state["time"])

    def __repr__(self) -> str:
        when = "advancing" if self._busy else f"at t = {self.time}"
        return f"<World of {len(self._scene.bodies)} bodies {when}>"


@dataclass(frozen=True)
class Replay:
    """A page that a browser or a notebook plays."""

    html: str

    def save(self, path: str | os.PathLike[str]) -> None:
        pathlib.Path(path).write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        page = html.escape(self.html)
        return f'<iframe sandbox="allow-scripts" width="100%" height="640" srcdoc="{page}"></iframe>'

    def __repr__(self) -> str:
        return f"<Replay of {len(self.html)} characters>"


def replay(scene: Scene, duration: float) -> Replay:
    """Runs the scene. If the bodies cannot go on, the page ends there and says why."""
    return Replay(_core.replay(scene.to_json(duration)))

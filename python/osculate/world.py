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
from ._values import Doubles, Pair, PairLike, choice, coerce, instance, number, pair, short_repr, whole

__all__ = ["Body", "ContactEvent", "Joint", "Replay", "Scene", "States", "World", "replay"]

_JointKind = Literal["revolute", "weld", "prismatic"]


@dataclass(frozen=True)
class Body:
    """A rigid body of a scene. A fixed body keeps its velocities, whatever hits it.

    `mass` and `inertia` must be given together, and put the centre of mass at the frame's origin.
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
        coerce(self, checked_shape, "shape")
        coerce(self, pair, "position", "velocity")
        coerce(self, number, "angle", "angular_velocity", "density", "friction", "restitution")
        coerce(self, lambda _, flag: bool(flag), "fixed")
        if self.mass is not None or self.inertia is not None:
            coerce(self, number, "mass", "inertia")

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

    The limits are on the angle or the travel since then.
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
        coerce(self, lambda name, bodies: tuple(whole(name, body) for body in bodies), "bodies")
        coerce(self, pair, "anchor", "axis")
        coerce(self, number, "lower", "upper")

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
        coerce(self, lambda _, items: tuple(items), "bodies", "joints")
        for body in self.bodies:
            instance("each of the bodies", body, Body)
        for joint in self.joints:
            instance("each of the joints", joint, Joint)
        coerce(self, pair, "gravity")
        coerce(self, number, "max_penetration", "max_step")

    def to_json(self, duration: float) -> str:
        """The scene as input for `osculate simulate`."""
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
    """The poses and velocities of the bodies' frames, with a row for each body."""

    position: Doubles
    angle: Doubles
    velocity: Doubles
    angular_velocity: Doubles


class World:
    """A running simulation of a scene.

    A pickle holds the scene and the time. Loading it runs the scene again, to the same bits on one machine.
    """

    def __init__(self, scene: Scene) -> None:
        self._scene = instance("the scene", scene, Scene)
        self._lock = threading.RLock()
        self._busy = False
        bodies, joints = [b._plain() for b in scene.bodies], [j._plain() for j in scene.joints]
        bounds = scene.max_penetration, scene.max_step
        self._native = _core.Simulation(bodies, joints, tuple(scene.gravity), bounds)

    @contextlib.contextmanager
    def _exclusive(self) -> Iterator[_core.Simulation]:
        """Gives one caller the native world, while other threads wait.

        The same thread can come in again only from a signal handler during `advance_to`, which is refused.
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
        with self._exclusive() as native:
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
        with self._exclusive() as native:
            return native.time()

    def energy(self) -> float:
        """The kinetic and potential energy of the bodies that are not fixed."""
        with self._exclusive() as native:
            return native.energy()

    def states(self) -> States:
        with self._exclusive() as native:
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

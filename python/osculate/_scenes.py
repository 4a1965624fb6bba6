"""Collision scenes: bodies that are indexed once, and queried many times."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._batch import AnyBodies, Bodies, Column, batch_size, impact_arrays, spread
from ._queries import AnyBody, Body, First, plain_settings
from ._results import impact_fields
from ._scene_results import (
    CastResult,
    CastResults,
    CollisionBody,
    MoveResult,
    NearestBody,
    PairImpact,
    move_result,
)
from ._values import (
    Pair,
    PairLike,
    VectorLike,
    bits,
    doubles,
    finite,
    finite_vector,
    flag,
    instance,
    instances,
    items,
    number,
    pair,
    predicate,
    thread_count,
    whole,
)

BodyTest = Callable[[int], object]
PairTest = Callable[[int, int], object]

_Scene = TypeVar("_Scene", bound="SceneView")
_EVERY_CATEGORY = -1


def _filter(mask: int, ignore: int | Iterable[int], accepts: BodyTest | None) -> tuple[Any, ...]:
    listed = [ignore] if isinstance(ignore, int | np.integer) else items("ignore", ignore)
    if any(isinstance(one, bool) for one in listed):
        raise _core.Error("ignore should hold handles, not booleans")
    return bits("mask", mask), sorted(whole("ignore", one) for one in listed), predicate("accepts", accepts)


def _cast_result(plain: tuple[Any, ...]) -> CastResult:
    impact, body, face_normals = plain
    return CastResult(**impact_fields(impact), body=body, face_normals=tuple(face_normals))


class SceneView:
    """The queries of a `CollisionScene`, without the calls that change it. A world gives one of its bodies.

    Bodies that stand still count as their union, so nothing catches on the seam between two tiles, or slips
    through it. A cast takes the settings of `Query`.

    A query sees a body only if its category shares a bit with `mask`, it is not in `ignore`, and `accepts` is
    None or returns true for its handle. `accepts` runs on your own thread, and is slow.

    >>> ground = world.Body(osc.Shape.half_plane((1, 0), (0, 0)), fixed=True)
    >>> world.World(world.Scene([ground])).collision_scene().cast_ray((0, 1), (0, -1)).body
    0
    """

    _body: ClassVar[type[AnyBody]] = Body
    _bodies: ClassVar[type[AnyBodies]] = Bodies
    _native: _core.Scene

    @classmethod
    def _of(cls: type[_Scene], native: _core.Scene) -> _Scene:
        scene = cls.__new__(cls)
        scene._native = native
        return scene

    def __init__(self) -> None:
        raise TypeError("a SceneView comes from World.collision_scene; make a CollisionScene instead")

    @property
    def step(self) -> Pair:
        """The span of time for which the paths of moving bodies are indexed, such as one frame.

        >>> osc.CollisionScene(step=(0, 0.5)).step
        (0.0, 0.5)
        """
        return self._native.step()

    def _plain(self, body: AnyBody) -> tuple[Any, ...]:
        return instance("body", body, self._body).shape._native, body._finite_motion()

    def _arrays(self, count: int) -> dict[str, NDArray[Any]]:
        numbers = {"cast": np.arange(count, dtype=np.int64), "body": np.empty(count, np.int64)}
        return impact_arrays(count, self._body._in.axes) | numbers

    def cast(
        self,
        body: AnyBody,
        *,
        any_hit: bool = False,
        window: PairLike = (0, 1),
        first: First = "contact",
        separation: float = 0,
        slop: float = 0,
        tolerance: float | None = None,
        mask: int = _EVERY_CATEGORY,
        ignore: int | Iterable[int] = (),
        accepts: BodyTest | None = None,
    ) -> CastResult:
        """The first impact of a moving, spinning body with the scene.

        With `any_hit` it is some impact, which is cheaper, and enough for a line of sight. An earlier one is
        then not ruled out, so `t_safe` is the window's start.

        >>> scene = osc.CollisionScene([osc.Body(osc.Shape.box(1, 1), position=(x, 0)) for x in (8, 4)])
        >>> ball = osc.Body(osc.Shape.circle((0, 0), 1), velocity=(10, 0))
        >>> scene.cast(ball).body, scene.cast(ball, ignore=1).body
        (1, 0)
        """
        settings = plain_settings(window, first, separation, slop, tolerance)
        seen = _filter(mask, ignore, accepts)
        return _cast_result(self._native.cast(self._plain(body), settings, seen, flag("any_hit", any_hit)))

    def cast_all(
        self,
        body: AnyBody,
        *,
        window: PairLike = (0, 1),
        first: First = "contact",
        separation: float = 0,
        slop: float = 0,
        tolerance: float | None = None,
        mask: int = _EVERY_CATEGORY,
        ignore: int | Iterable[int] = (),
        accepts: BodyTest | None = None,
    ) -> list[CastResult]:
        """The first impact with each body, as if the others were not in the way: overlaps, then hits in
        order.

        >>> scene = osc.CollisionScene([osc.Body(osc.Shape.box(1, 1), position=(x, 0)) for x in (8, 4)])
        >>> [hit.body for hit in scene.cast_all(osc.Body(osc.Shape.point(), velocity=(10, 0)))]
        [1, 0]
        """
        settings = plain_settings(window, first, separation, slop, tolerance)
        found = self._native.cast_all(self._plain(body), settings, _filter(mask, ignore, accepts))
        return list(map(_cast_result, found))

    def cast_ray(
        self,
        start: VectorLike,
        end: VectorLike,
        *,
        time: float = 0,
        mask: int = _EVERY_CATEGORY,
        ignore: int | Iterable[int] = (),
        accepts: BodyTest | None = None,
    ) -> CastResult:
        """The first contact of a ray, with every body where it is at `time`. Its `t` is the fraction of the
        way.

        >>> scene = space.CollisionScene([space.Body(space.Shape.sphere((5, 0, 0), 1))])
        >>> round(scene.cast_ray((0, 0, 0), (10, 0, 0)).touch.t[0], 6)
        0.4
        """
        axes = self._body._in.axes
        ends = finite_vector("start", start, axes), finite_vector("end", end, axes)
        return _cast_result(
            self._native.cast_ray(*ends, finite("time", time), _filter(mask, ignore, accepts))
        )

    def cast_batch(
        self,
        bodies: AnyBodies,
        *,
        any_hit: bool = False,
        window: PairLike = (0, 1),
        first: First = "contact",
        separation: float = 0,
        slop: float = 0,
        tolerance: float | None = None,
        mask: int = _EVERY_CATEGORY,
        ignore: int | Iterable[int] = (),
        accepts: BodyTest | None = None,
        threads: int = 0,
    ) -> CastResults:
        """Like `cast` for each of the bodies, on at most `threads` threads, or with 0 on one for each core.

        >>> scene = osc.CollisionScene([osc.Body(osc.Shape.box(1, 1), position=(4, 0))])
        >>> scene.cast_batch(osc.Bodies(osc.Shape.circle((0, 0), 1), velocity=[(4, 0), (0, 4)]))
        <CastResults: 1 miss, 1 hit>
        """
        count = len(instance("bodies", bodies, self._bodies))
        settings = plain_settings(window, first, separation, slop, tolerance)
        arrays, seen = self._arrays(count), _filter(mask, ignore, accepts)
        errors = self._native.cast_batch(
            bodies._plain(count), settings, seen, flag("any_hit", any_hit), thread_count(threads), arrays
        )
        return CastResults(errors=dict(errors), **arrays)

    def cast_all_batch(
        self,
        bodies: AnyBodies,
        *,
        window: PairLike = (0, 1),
        first: First = "contact",
        separation: float = 0,
        slop: float = 0,
        tolerance: float | None = None,
        mask: int = _EVERY_CATEGORY,
        ignore: int | Iterable[int] = (),
        accepts: BodyTest | None = None,
        threads: int = 0,
    ) -> CastResults:
        """Like `cast_all` for each of the bodies. The results have a row for each impact, and none for a
        miss.

        >>> scene = osc.CollisionScene([osc.Body(osc.Shape.box(1, 1), position=(x, 0)) for x in (8, 4)])
        >>> found = scene.cast_all_batch(osc.Bodies(osc.Shape.point(), velocity=[(1, 0), (5, 0), (9, 0)]))
        >>> found.cast, found.body
        (array([1, 2, 2]), array([1, 1, 0]))
        """
        plain = instance("bodies", bodies, self._bodies)._plain(len(bodies))
        settings = plain_settings(window, first, separation, slop, tolerance)
        seen = _filter(mask, ignore, accepts)
        arrays, errors = self._native.cast_all_batch(
            plain, settings, seen, thread_count(threads), self._arrays
        )
        return CastResults(errors=dict(errors), **arrays)

    def cast_ray_batch(
        self,
        starts: ArrayLike,
        ends: ArrayLike,
        *,
        time: float = 0,
        mask: int = _EVERY_CATEGORY,
        ignore: int | Iterable[int] = (),
        accepts: BodyTest | None = None,
        threads: int = 0,
    ) -> CastResults:
        """Like `cast_ray` for many rays. `starts` and `ends` are each one point for all, or a row for each.

        >>> walls = osc.Shape.chain([(-2, -1), (3, -1), (3, 4), (-2, 4)], closed=True)
        >>> room = osc.CollisionScene([osc.Body(walls)])
        >>> lidar = room.cast_ray_batch((0, 0), [(10, 0), (0, 10), (-10, 0)])
        >>> (10 * lidar.t[:, 0]).round(6)
        array([3., 4., 2.])
        """
        one = (self._body._in.axes,)
        columns: list[Column] = [
            ("starts", doubles("starts", starts), one),
            ("ends", doubles("ends", ends), one),
        ]
        near, far = spread(columns, batch_size(columns))
        arrays, seen = self._arrays(len(near)), _filter(mask, ignore, accepts)
        errors = dict(
            self._native.cast_ray_batch(near, far, finite("time", time), seen, thread_count(threads), arrays)
        )
        # The library speaks of a ray's position and velocity.
        for name, array in (("ends", far), ("starts", near)) if errors else ():
            bad = np.flatnonzero(~np.isfinite(array).all(axis=1)).tolist()
            errors.update((row, f"{name}[{row}] is not finite") for row in bad)
        return CastResults(errors=errors, **arrays)

    def overlapping(
        self,
        body: AnyBody,
        *,
        time: float = 0,
        mask: int = _EVERY_CATEGORY,
        ignore: int | Iterable[int] = (),
        accepts: BodyTest | None = None,
    ) -> list[int]:
        """The handles of the bodies that touch or penetrate `body` at one time, in rising order.

        >>> scene = osc.CollisionScene([osc.Body(osc.Shape.box(1, 1), position=(x, 0)) for x in (0, 3, 9)])
        >>> scene.overlapping(osc.Body(osc.Shape.circle((0, 0), 2)))
        [0, 1]
        """
        seen = _filter(mask, ignore, accepts)
        return sorted(self._native.overlapping(self._plain(body), finite("time", time), seen))

    def nearest(
        self,
        body: AnyBody,
        *,
        max_distance: float = math.inf,
        time: float = 0,
        mask: int = _EVERY_CATEGORY,
        ignore: int | Iterable[int] = (),
        accepts: BodyTest | None = None,
    ) -> NearestBody | None:
        """The body that is nearest to `body` at one time, or None if there is none within `max_distance`.

        >>> scene = osc.CollisionScene([osc.Body(osc.Shape.box(1, 1), position=(x, 0)) for x in (0, 9)])
        >>> scene.nearest(osc.Body(osc.Shape.point((6, 0)))).body
        1
        """
        reach = min(number("max_distance", max_distance), _core.magnitude)
        if not reach >= 0:
            raise _core.Error(f"max_distance should be 0 or more, not {reach}")
        found = self._native.nearest(
            self._plain(body), reach, finite("time", time), _filter(mask, ignore, accepts)
        )
        return None if found is None else NearestBody(*found)

    def touching_pairs(
        self,
        *,
        window: PairLike | None = None,
        first: First = "contact",
        separation: float = 0,
        slop: float = 0,
        tolerance: float | None = None,
        accepts: PairTest | None = None,
        threads: int = 0,
    ) -> list[PairImpact]:
        """The first impact of each two bodies that meet in the window, of which at least one moves.

        The window is by default the scene's `step`.
        If `accepts` is given, only the pairs for whose two handles it returns true are solved.

        >>> ball = osc.Shape.circle((0, 0), 1)
        >>> scene = osc.CollisionScene([osc.Body(ball), osc.Body(ball, position=(4, 0), velocity=(-4, 0))])
        >>> len(scene.touching_pairs()), len(scene.touching_pairs(window=(0, 0.25)))
        (1, 0)
        """
        settings = plain_settings(self.step if window is None else window, first, separation, slop, tolerance)
        found = self._native.touching_pairs(settings, predicate("accepts", accepts), thread_count(threads))
        return [PairImpact(**impact_fields(impact), a=a, b=b) for impact, a, b in found]

    def move_and_slide(
        self,
        body: AnyBody,
        *,
        window: PairLike | None = None,
        slop: float = 0,
        separation: float = 0,
        up: VectorLike | None = None,
        max_slope: float = math.pi / 4,
        step_height: float = 0,
        snap_distance: float = 0,
        mask: int = _EVERY_CATEGORY,
        ignore: int | Iterable[int] = (),
        accepts: BodyTest | None = None,
    ) -> MoveResult:
        """Moves a body through the window, and slides it along what it meets. It never passes through a wall.

        The window is by default the scene's `step`. A lip that is lower than `slop` does not stop it; 1e-4 of
        its size suits most games. With `up`, the direction against gravity, it stands on slopes up to
        `max_slope` in radians, climbs steps up to `step_height`, and is put down on a floor that is at most
        `snap_distance` below the one that it leaves. If the body is in the scene itself, `ignore` its handle.

        >>> level = osc.CollisionScene([osc.Body(osc.Shape.tile_grid([[1] * 9]))], step=(0, 1 / 60))
        >>> hero = osc.Body(osc.Shape.circle((0, 0.5), 0.5), position=(1, 1), velocity=(6, -1))
        >>> moved = level.move_and_slide(hero, slop=1e-4, up=(0, 1))
        >>> np.round(moved.position, 6), moved.floor.body
        (array([1.1, 1. ]), 0)
        """
        if not 0 <= number("max_slope", max_slope) <= 1.5:
            raise _core.Error(f"max_slope should be from 0 to 1.5 radians, not {max_slope}")
        axes = self._body._in.axes
        limits = [
            number("slop", slop),
            number("separation", separation),
            float(max_slope),
            finite("step_height", step_height),
            finite("snap_distance", snap_distance),
        ]
        span = self.step if window is None else pair("window", window)
        above = (0.0,) * axes if up is None else finite_vector("up", up, axes)
        seen = _filter(mask, ignore, accepts)
        return move_result(self._native.move_and_slide(self._plain(body), span, above, limits, seen))

    def __len__(self) -> int:
        return self._native.size()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self)} bodies>"


class AnyCollisionScene(SceneView):
    def __init__(self, bodies: Iterable[AnyBody] = (), *, step: PairLike = (0, 1)) -> None:
        self._native = self._body._in.native.Scene(finite_vector("step", step, 2))
        self._entries: dict[int, CollisionBody] = {}
        for place, body in enumerate(instances("bodies", bodies, self._body)):
            try:
                self.add(body)
            except _core.Error as error:
                raise _core.Error(f"bodies[{place}]: {error}") from None
        self.rebuild_index()

    def add(self, body: AnyBody, *, category: int = 1, one_way: VectorLike | None = None) -> int:
        """Adds a body, and returns its handle. Handles count up from 0, and none is used twice.

        `category` is a set of 64 bits, which a query's `mask` selects from. With `one_way`, a direction in
        its own frame, the body stops only what meets it on that side.

        >>> scene = osc.CollisionScene()
        >>> ledge = scene.add(osc.Body(osc.Shape.box(2, 0.1)), one_way=(0, 1))
        >>> scene.cast_ray((0, 1), (0, -1)).status, scene.cast_ray((0, -1), (0, 1)).status
        (Status.HIT, Status.MISS)
        """
        axes = self._body._in.axes
        side = None if one_way is None else finite_vector("one_way", one_way, axes)
        entry = CollisionBody(body, bits("category", category), side)
        handle = self._native.add(self._plain(body), entry.category, side or (0.0,) * axes)
        self._entries[handle] = entry
        return handle

    def _known(self, handle: int) -> int:
        if whole("handle", handle) not in self._entries:
            raise _core.Error(f"the handle {handle} names no body of this scene")
        return int(handle)

    def body(self, handle: int) -> CollisionBody:
        """The body with this handle, as it is now.

        >>> osc.CollisionScene([osc.Body(osc.Shape.point(), position=(1, 2))]).body(0).body.position
        (1.0, 2.0)
        """
        return self._entries[self._known(handle)]

    def remove(self, handle: int) -> None:
        """Takes a body out of the scene.

        >>> scene = osc.CollisionScene([osc.Body(osc.Shape.point())] * 3)
        >>> scene.remove(1)
        >>> list(scene), 1 in scene
        ([0, 2], False)
        """
        self._native.remove(self._known(handle))
        del self._entries[handle]

    def set_motion(self, handle: int, **motion: Any) -> None:
        """Changes a body's motion. The keywords are those of `Body`, and the others keep their values.

        The scene has no clock, so give a moving body its new position at the start of each frame.

        >>> scene = osc.CollisionScene([osc.Body(osc.Shape.box(1, 0.1), velocity=(0, 2))], step=(0, 0.5))
        >>> position, angle = scene.body(0).body.pose_at(0.5)
        >>> scene.set_motion(0, position=position)
        """
        entry = self.body(handle)
        if unknown := motion.keys() - self._body._in.motion.keys():
            raise _core.Error(f"a motion has no {min(unknown)}; it has {', '.join(self._body._in.motion)}")
        old: Any = entry.body
        moved = dataclasses.replace(old, **motion)
        self._native.set_motion(self._known(handle), moved._motion())
        self._entries[handle] = CollisionBody(moved, entry.category, entry.one_way)

    def set_category(self, handle: int, category: int) -> None:
        """Changes the bits by which queries select a body.

        >>> scene = osc.CollisionScene([osc.Body(osc.Shape.box(1, 1))])
        >>> scene.set_category(0, 2)
        >>> scene.cast_ray((-3, 0), (3, 0), mask=~2).status
        Status.MISS
        """
        entry = dataclasses.replace(self.body(handle), category=bits("category", category))
        self._native.set_category(self._known(handle), entry.category)
        self._entries[handle] = entry

    def set_step(self, step: PairLike) -> None:
        """Indexes the moving bodies for another span of time. A query outside it looks at all that move.

        >>> osc.CollisionScene().set_step((0, 1 / 60))
        """
        self._native.set_step(finite_vector("step", step, 2))

    def rebuild_index(self) -> None:
        """Packs the index. Queries are right without it, but quicker if it follows the adding of a large
        level.

        >>> osc.CollisionScene().rebuild_index()
        """
        self._native.rebuild_index()

    def __contains__(self, handle: object) -> bool:
        return handle in self._entries

    def __iter__(self) -> Iterator[int]:
        return iter(list(self._entries))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (), (self.step, dict(self._entries), self._native.next_handle)

    def __setstate__(self, state: tuple[Pair, dict[int, CollisionBody], int]) -> None:
        step, entries, next_handle = state
        self.set_step(step)
        for handle, entry in entries.items():
            self._native.next_handle = handle
            self.add(entry.body, category=entry.category, one_way=entry.one_way)
        self._native.next_handle = next_handle
        self.rebuild_index()


class CollisionScene(AnyCollisionScene):
    """A level in the plane: bodies with an index, or broad phase, that finds the few that are near a query.

    `step` is the span of time for which the paths of moving bodies are indexed, such as one frame. Give casts
    that `window`, since theirs is from 0 to 1 by default. `SceneView` says what they share. Threads may query
    a scene at once. A query that is running does not see a change, which then costs a copy.

    >>> scene = osc.CollisionScene(step=(0, 1 / 60))
    >>> wall = scene.add(osc.Body(osc.Shape.box(0.01, 2), position=(5, 0)))
    >>> scene.cast(osc.Body(osc.Shape.circle((0, 0), 0.01), velocity=(900, 0)), window=scene.step).body
    0
    """

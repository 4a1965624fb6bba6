from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from . import _core
from ._values import PairLike, coerce, instance, number, pair, short_repr


@dataclass(frozen=True)
class Part:
    """One vertex is a point, two are a segment, and more are a simple polygon. The radius rounds it."""

    vertices: Iterable[PairLike]
    radius: float = 0.0
    half_plane: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.vertices, Iterable):
            raise _core.Error(f"vertices should be a list of pairs, not {self.vertices!r:.60}")
        coerce(self, lambda _, vertices: tuple(pair("a vertex", v) for v in vertices), "vertices")
        coerce(self, number, "radius")
        coerce(self, lambda _, flag: bool(flag), "half_plane")

    __repr__ = short_repr


class Shape:
    """An immutable union of parts. Build it once, and share it. An invalid part raises `Error`."""

    __slots__ = ("_native", "_parts")

    def __init__(self, parts: Iterable[Part]) -> None:
        self._parts = tuple(parts)
        if not all(isinstance(part, Part) for part in self._parts):
            raise _core.Error("a Shape is made of Parts; for vertices, use Shape.polygon")
        self._native = _core.make_shape([(p.vertices, p.radius, p.half_plane) for p in self._parts])

    @property
    def parts(self) -> tuple[Part, ...]:
        return self._parts

    @staticmethod
    def point(at: PairLike = (0, 0)) -> "Shape":
        return Shape([Part([at])])

    @staticmethod
    def circle(centre: PairLike, radius: float) -> "Shape":
        return Shape([Part([centre], radius)])

    @staticmethod
    def segment(start: PairLike, end: PairLike, radius: float = 0) -> "Shape":
        """With a radius, a capsule."""
        return Shape([Part([start, end], radius)])

    @staticmethod
    def polygon(vertices: Iterable[PairLike], radius: float = 0) -> "Shape":
        return Shape([Part(vertices, radius)])

    @staticmethod
    def box(half_width: float, half_height: float) -> "Shape":
        """Centred on the origin. Its vertices run anticlockwise from the lower left."""
        x, y = number("half_width", half_width), number("half_height", half_height)
        return Shape.polygon([(-x, -y), (x, -y), (x, y), (-x, y)])

    @staticmethod
    def half_plane(start: PairLike, end: PairLike) -> "Shape":
        """Everything left of the line from `start` to `end`."""
        return Shape([Part([start, end], half_plane=True)])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Shape) and self._parts == other._parts

    def __hash__(self) -> int:
        return hash(self._parts)

    def __reduce__(self) -> tuple[Any, ...]:
        return Shape, (self._parts,)

    def __repr__(self) -> str:
        count = sum(len(tuple(part.vertices)) for part in self._parts)
        return f"Shape({list(self._parts)})" if count <= 32 else f"<Shape of {count} vertices>"


def checked_shape(name: str, value: Any) -> Shape:
    return instance(name, value, Shape)

import dataclasses
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._columns import Columns
from ._queries import Body, Query, Settings
from ._shapes import Shape, checked_shape
from ._values import Backend, Doubles, Method, coerce, doubles, instance, integers, options

# The members of `Motion` in their C++ order, each with the shape of one body's value.
_MOTION = {
    "position": (2,),
    "velocity": (2,),
    "acceleration": (2,),
    "angle": (),
    "angular_velocity": (),
    "centre": (2,),
}


class Shapes(Sequence[Shape]):
    """An immutable list that batches take at no cost. Keep one from frame to frame."""

    def __init__(self, shapes: Iterable[Shape]) -> None:
        self._shapes = tuple(checked_shape("each of the shapes", shape) for shape in shapes)
        self._native = _core.ShapeTable([shape._native for shape in self._shapes])
        self._numbers = np.arange(len(self._shapes), dtype=np.int64)

    def __getitem__(self, which: Any) -> Any:
        return self._shapes[which]

    def __len__(self) -> int:
        return len(self._shapes)

    def __reduce__(self) -> tuple[Any, ...]:
        return Shapes, (self._shapes,)

    def __repr__(self) -> str:
        return f"<{len(self)} Shapes>"


@dataclass(frozen=True, eq=False)
class Bodies:
    """One body of each query. Each field is as in `Body`: one value for all, or an array with a row for each.

    `shapes` is one for all, or one for each; or with `index`, a table in which query i has
    `shapes[index[i]]`. Arrays of doubles are not copied.
    """

    shapes: Shape | Sequence[Shape]
    _: KW_ONLY
    index: ArrayLike | None = None
    position: ArrayLike = (0.0, 0.0)
    velocity: ArrayLike = (0.0, 0.0)
    acceleration: ArrayLike = (0.0, 0.0)
    angle: ArrayLike = 0.0
    angular_velocity: ArrayLike = 0.0
    centre: ArrayLike = (0.0, 0.0)

    def __post_init__(self) -> None:
        if not isinstance(self.shapes, Shape | Shapes):
            coerce(self, lambda _, shapes: Shapes(shapes), "shapes")
        coerce(self, doubles, *_MOTION)
        if self.index is not None:
            coerce(self, integers, "index")
        self._count()

    @property
    def _table(self) -> Shapes:
        return (
            self.shapes
            if isinstance(self.shapes, Shapes)
            else Shapes([instance("shapes", self.shapes, Shape)])
        )

    def _columns(self) -> list[tuple[str, NDArray[Any], tuple[int, ...]]]:
        numbers = np.zeros((), np.int64) if isinstance(self.shapes, Shape) else self._table._numbers
        index = ("shapes", numbers, ()) if self.index is None else ("index", np.asarray(self.index), ())
        return [index, *((name, getattr(self, name), one) for name, one in _MOTION.items())]

    def _count(self, count: int | None = None) -> int | None:
        """The number of rows, after checking that the fields agree. It is `count` if no field has rows."""
        for name, array, one in self._columns():
            if array.shape == one:
                continue
            if not array.ndim or array.shape[1:] != one or count not in (None, len(array)):
                rows = "n" if count is None else count
                wanted = f"(2,) or ({rows}, 2)" if one else f"() or ({rows},)"
                raise _core.Error(f"{name} should have the shape {wanted}, not {array.shape}")
            count = len(array)
        return count

    def _rows(self, count: int) -> list[NDArray[Any]]:
        return [np.broadcast_to(array, (count, *one)) for _, array, one in self._columns()]

    def _shape(self, number: int) -> Shape:
        if not 0 <= number < len(self._table):
            raise _core.Error(f"there is no shape {number}")
        return self._table._shapes[number]

    def _one(self, count: int, row: int) -> Body:
        number, *motion = (array[row] for array in self._rows(count))
        return Body(self._shape(number), *motion)

    def _some(self, count: int, rows: slice | NDArray[Any]) -> "Bodies":
        """These rows, with only the shapes that they use."""
        used, index = np.unique(self._rows(count)[0][rows], return_inverse=True)
        motion = {name: a if a.shape == one else a[rows] for name, a, one in self._columns()[1:]}
        return Bodies([self._shape(number) for number in used], index=index, **motion)

    def __repr__(self) -> str:
        return f"<{self._count() or 'any number of'} Bodies of {len(self._table)} shapes>"


@dataclass(frozen=True, eq=False)
class Queries(Settings):
    """Many queries with the same settings, which are as in `Query`.

    Indexing gives a `Query`, or with a slice or a mask, some of these.
    """

    a: Bodies
    b: Bodies

    def __post_init__(self) -> None:
        super().__post_init__()
        instance("a", self.a, Bodies)
        instance("b", self.b, Bodies)
        len(self)

    def __len__(self) -> int:
        count = self.b._count(self.a._count())
        return 1 if count is None else count

    @overload
    def __getitem__(self, which: int) -> Query: ...
    @overload
    def __getitem__(self, which: slice | NDArray[Any]) -> "Queries": ...
    def __getitem__(self, which: int | slice | NDArray[Any]) -> "Query | Queries":
        count = len(self)
        settings = {field.name: getattr(self, field.name) for field in dataclasses.fields(Settings)}
        if isinstance(which, int | np.integer):
            return Query(self.a._one(count, which), self.b._one(count, which), **settings)
        return Queries(self.a._some(count, which), self.b._some(count, which), **settings)

    def __repr__(self) -> str:
        return f"<{len(self)} Queries for the first {self.first} in {self.window}>"


@dataclass(frozen=True, eq=False, repr=False)
class Impacts(Columns):
    """Arrays with a row for each query, as in `Impact` and `Touch`. What a status does not set is NaN, or -1.

    A query that is refused has `Status.ERROR`, and its cause in `errors[row]`.
    """

    depth: Doubles
    transition: NDArray[np.int8]
    order: NDArray[np.int8]


def time_of_impact_batch(
    queries: Queries, *, method: Method = "auto", backend: Backend = "auto", threads: int = 0
) -> Impacts:
    """Answers many queries on at most `threads` threads, or with 0 on one a core. Only "cuda" uses a GPU."""
    count = len(instance("queries", queries, Queries))
    arrays: dict[str, NDArray[Any]] = {
        name: np.empty(count, np.int8) for name in ("status", "transition", "order")
    }
    arrays.update((name, np.empty(count)) for name in ("t_safe", "depth"))
    arrays.update((name, np.empty((count, 2))) for name in ("t", "point", "normal"))
    a, b = ((bodies._table._native, *bodies._rows(count)) for bodies in (queries.a, queries.b))
    errors = _core.time_of_impact_batch(
        count, a, b, queries._settings(), options(method, backend, threads), arrays
    )
    return Impacts(errors=dict(errors), **arrays)

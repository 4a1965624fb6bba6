import decimal
import math
import numbers
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from . import _core
from ._values import Pair, PairLike, number, pair, whole

_OPERATIONS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "power": "^"}


def _formula(value: Any) -> _core.Formula:
    if isinstance(value, Expression):
        return value._native
    if isinstance(value, numbers.Rational | decimal.Decimal | np.longdouble) and math.isfinite(
        number("a term", value)
    ):
        above, below = (
            value.as_integer_ratio()
            if hasattr(value, "as_integer_ratio")
            else (int(value.numerator), int(value.denominator))
        )
        if below != 1:
            return (Expression(above) / below)._native
        if abs(above) > 2**53:
            high, low = divmod(above, 2**32)
            return (Expression(high) * 2**32 + low)._native
    return _core.Formula(number("a term", value))


def _combined(operation: str, a: Any, b: Any) -> "Expression":
    return Expression._of(_core.combined(operation, _formula(a), _formula(b)))


class Expression:
    """A formula in x, from text such as "pi", or from a number. Nothing in it rounds.

    It takes arithmetic, and NumPy's `sqrt`, `abs`, `exp`, `log`, and circular and hyperbolic functions.
    """

    def __init__(self, value: str | float = "x") -> None:
        self._native: _core.Formula = _core.parse(value) if isinstance(value, str) else _formula(value)

    @staticmethod
    def _of(native: _core.Formula) -> "Expression":
        expression = Expression.__new__(Expression)
        expression._native = native
        return expression

    def __array_ufunc__(self, function: np.ufunc, method: str, *arguments: Any, **keywords: Any) -> Any:
        if method != "__call__" or keywords:
            return NotImplemented
        if function in (np.square, np.negative):
            return self**2 if function is np.square else -self
        if function.__name__ in _OPERATIONS:
            return _combined(_OPERATIONS[function.__name__], *arguments)
        return Expression._of(_core.applied(function.__name__, self._native))

    def _refuse(self, *_: object) -> NoReturn:
        raise _core.Error(
            "a formula has no single value: it cannot be compared, and needs numpy in the place of math"
        )

    __bool__ = __float__ = __lt__ = __le__ = __gt__ = __ge__ = __eq__ = __ne__ = _refuse

    def __add__(self, other: Any) -> "Expression":
        return _combined("+", self, other)

    def __sub__(self, other: Any) -> "Expression":
        return _combined("-", self, other)

    def __mul__(self, other: Any) -> "Expression":
        return _combined("*", self, other)

    def __truediv__(self, other: Any) -> "Expression":
        return _combined("/", self, other)

    def __pow__(self, other: Any) -> "Expression":
        return _combined("^", self, other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __rsub__(self, other: Any) -> "Expression":
        return _combined("-", other, self)

    def __rtruediv__(self, other: Any) -> "Expression":
        return _combined("/", other, self)

    def __rpow__(self, other: Any) -> "Expression":
        return _combined("^", other, self)

    def __neg__(self) -> "Expression":
        return self * -1

    def __pos__(self) -> "Expression":
        return self

    def __abs__(self) -> "Expression":
        return Expression._of(_core.applied("absolute", self._native))


@dataclass(frozen=True)
class Root:
    """A root within the bracket `x`, as in find_roots.hpp. A sign is None on a side outside the interval."""

    x: Pair
    multiplicity: int
    before: int | None
    after: int | None
    bound: float | None


@dataclass(frozen=True)
class Singularity:
    x: Pair
    proved: bool


@dataclass(frozen=True)
class Roots:
    """Outside these brackets there is proved to be no root."""

    roots: tuple[Root, ...]
    singularities: tuple[Singularity, ...]


def find_roots(
    f: str | Expression | Callable[[Any], Any],
    interval: PairLike,
    *,
    tolerance: float | None = None,
    max_precision: int = 32768,
) -> Roots:
    """Every root of a formula in x. A function is called once, with an `Expression`, to record its formula.

    Raises `Error` also where it has no real value, or is zero on a whole stretch.
    """
    formula = _formula(Expression(f) if isinstance(f, str) else f(Expression()) if callable(f) else f)
    tolerance = None if tolerance is None else number("tolerance", tolerance)
    bits = whole("max_precision", max_precision, 53, 32768)
    roots, points = _core.find_roots(formula, pair("interval", interval), tolerance, bits)
    return Roots(tuple(Root(*root) for root in roots), tuple(Singularity(*point) for point in points))

"""Checks of arguments, whose errors name the argument."""

import dataclasses
import operator
from collections.abc import Sequence
from typing import Any, Literal, TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

from ._core import Error

Pair = tuple[float, float]
PairLike = Sequence[float] | NDArray[Any]
Doubles = NDArray[np.float64]
Method = Literal["auto", "spectral"]
Backend = Literal["auto", "scalar", "simd", "cuda", "cuda-host"]


_Class = TypeVar("_Class")


def instance(name: str, value: Any, kind: type[_Class]) -> _Class:
    if not isinstance(value, kind):
        module = "osculate.world" if kind.__module__.endswith("world") else "osculate"
        raise Error(f"{name} should be an {module}.{kind.__name__}, not {value!r:.60}")
    return value


def number(name: str, value: Any) -> float:
    try:
        if not isinstance(value, str | bytes):
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise Error(f"{name} should be a number, not {value!r:.60}")


def whole(name: str, value: Any, least: int = 0, most: int = 2**63 - 1) -> int:
    if not hasattr(value, "__index__") or not least <= operator.index(value) <= most:
        raise Error(f"{name} should be a whole number from {least} to {most}, not {value!r:.60}")
    return operator.index(value)


def pair(name: str, value: Any) -> Pair:
    try:
        if not isinstance(value, set | frozenset | dict | bytes):
            x, y = value
            return number(name, x), number(name, y)
    except (TypeError, ValueError):
        pass
    raise Error(f"{name} should be two numbers, not {value!r:.60}")


def choice(name: str, value: str, words: Any) -> int:
    """The place of the word in a `Literal`, which is its number in C++."""
    if value not in get_args(words):
        raise Error(f"{name} should be one of {get_args(words)}, not {value!r}")
    return get_args(words).index(value)


def options(method: Method, backend: Backend, threads: int) -> tuple[int, int, int]:
    return (
        choice("method", method, Method),
        choice("backend", backend, Backend),
        whole("threads", threads, 0, 65536),
    )


def _array(name: str, value: Any, kinds: str, wanted: str) -> NDArray[Any]:
    if np.ma.is_masked(value):
        raise Error(f"{name} has masked entries")
    try:
        array = np.asarray(value)
    except ValueError:
        raise Error(f"{name} has rows of different lengths") from None
    if array.size and array.dtype.kind not in kinds:
        raise Error(f"{name} should hold {wanted}, not {array.dtype}")
    return array


def doubles(name: str, value: Any) -> Doubles:
    """The value as an array of doubles. It is not copied if it is one already."""
    array: Doubles = np.require(_array(name, value, "fiu", "real numbers"), np.float64, "A")
    return array


def integers(name: str, value: Any) -> NDArray[np.int64]:
    array: NDArray[np.int64] = np.require(_array(name, value, "iu", "whole numbers"), np.int64, "A")
    return array


def indices(name: str, value: Any) -> NDArray[np.uint32]:
    array = integers(name, value)
    if array.size and not 0 <= array.min() <= array.max() < 2**32:
        raise Error(f"{name} has an index that is negative or too large")
    return np.ascontiguousarray(array, np.uint32)


def coerce(frozen: object, check: Any, *names: str) -> None:
    """Replaces fields of a frozen dataclass by what `check` makes of them."""
    for name in names:
        object.__setattr__(frozen, name, check(name, getattr(frozen, name)))


def short_repr(value: Any) -> str:
    """The repr of a dataclass, without the fields that have their defaults. Positional fields come first."""
    fields = sorted(dataclasses.fields(value), key=lambda field: field.kw_only is True)
    shown = (f"{f.name}={getattr(value, f.name)!r}" for f in fields if getattr(value, f.name) != f.default)
    return f"{type(value).__name__}({', '.join(shown)})"

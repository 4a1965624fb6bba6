"""The figures and the tables of docs/study.md."""

import math
from collections.abc import Callable, Iterable

FEWEST = 20  # A figure or a point of a plot stands for at least this many cases.
LEAST_ERROR = 1e-17  # Where an error of zero is drawn.


def summary(how: Callable[[list[float]], float], values: Iterable[float]) -> float:
    found = list(values)
    return how(found) if len(found) >= FEWEST else math.nan


def cell(value: float, form: str) -> str:
    return "too few cases" if math.isnan(value) else "0" if value <= LEAST_ERROR else form.format(value)


def markdown(header: list[str], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(line)} |\n" for line in [header, ["---"] * len(header), *rows])

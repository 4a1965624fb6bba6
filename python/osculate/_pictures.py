import json
import os
import pathlib
from dataclasses import dataclass

from . import _core
from ._expression import Parameters, parameters_of
from ._queries import Query
from ._roots import Function, IntervalLike, question


@dataclass(frozen=True)
class Picture:
    """An SVG picture, which a notebook shows."""

    svg: str

    def save(self, path: str | os.PathLike[str]) -> None:
        pathlib.Path(path).write_text(self.svg, encoding="utf-8")

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return f"<Picture of {len(self.svg)} characters>"


def plot(query: Query, title: str = "query") -> Picture:
    """The swept shapes, and below them the gap with its roots."""
    return Picture(_core.plot_query(f'{{"id":{json.dumps(title)},{query.to_json()[1:]}'))


def plot_roots(
    f: Function,
    interval: IntervalLike,
    *,
    variable: str = "",
    parameters: Parameters | None = None,
    title: str | None = None,
) -> Picture:
    """A formula with its roots. The arguments are those of `find_roots`."""
    title = (f if isinstance(f, str) else "f(x)") if title is None else title
    asked = question(f, interval, variable, parameters)
    name = _core.variable_in(f, variable or "", parameters_of(parameters)) if isinstance(f, str) else "x"
    return Picture(asked.plot(title, name))

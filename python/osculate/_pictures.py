import json
import os
import pathlib
from dataclasses import dataclass

from . import _core
from ._queries import Query
from ._values import PairLike, pair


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


def plot_roots(f: str, interval: PairLike) -> Picture:
    """A formula, given as text, with its roots."""
    if not isinstance(f, str):
        raise _core.Error("only a formula that is given as text can be drawn")
    return Picture(_core.plot_roots(_core.parse(f), pair("interval", interval), f))

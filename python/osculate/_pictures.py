import json
import os
import pathlib
import tempfile
from dataclasses import dataclass

from . import _command, _core
from ._queries import Query
from ._roots import find_roots
from ._values import PairLike, pair


@dataclass(frozen=True)
class Picture:
    """A notebook shows it."""

    svg: str

    def save(self, path: str | os.PathLike[str]) -> None:
        pathlib.Path(path).write_text(self.svg, encoding="utf-8")

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return f"<Picture of {len(self.svg)} characters>"


def plot(query: Query, title: str = "query") -> Picture:
    """The swept shapes, and below them the gap with its roots."""
    done = _command.run("plot", "-", text=f'{{"id":{json.dumps(title)},{query.to_json()[1:]}')
    if done.returncode:
        raise _command.refusal(done)
    return Picture(done.stdout)


def plot_roots(f: str, interval: PairLike) -> Picture:
    """A formula, given as text, with its roots."""
    if not isinstance(f, str):
        raise _core.Error("only a formula that is given as text can be drawn")
    find_roots(f, interval)  # For its errors.
    record = json.dumps({"id": f, "expression": f, "interval": pair("interval", interval)})
    with tempfile.TemporaryDirectory() as folder:
        path = pathlib.Path(folder, "roots.svg")
        if (done := _command.run("roots", "-", "--plot", str(path), text=record)).returncode:
            raise _command.refusal(done)
        return Picture(path.read_text(encoding="utf-8"))

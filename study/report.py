"""Draws the study's plots and fills in its tables. scripts/study runs it."""

import json
import math
import pathlib
import re
import statistics
import subprocess
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import matplotlib
import space
from results import DOCS, argument_parser, results_folder
from tables import FEWEST, LEAST_ERROR, cell, markdown, summary

matplotlib.use("svg")
from matplotlib import pyplot  # noqa: E402

METHODS = {
    "chebyshev": ("Chebyshev by parity", "#d55e00", "o"),
    "sampling": ("sampling and bisection", "#e69f00", "s"),
    "box2d": ("Box2D", "#009e73", "^"),
    "osculate": ("osculate", "#0072b2", "D"),
}
ORDERS = range(1, 9)
DRAWN_IN_SPACE = 100  # For each case of an order and a distance in the plane.


@dataclass
class Trial:
    truth: float | None  # When the bodies penetrate.
    window: float
    stops: dict[str, float | None]  # By method, without those that cannot take the case.
    figures: dict[str, float]


Groups = dict[tuple[int, float], list[Trial]]
Measure = Callable[[list[Trial], str], float]


def run_trials(build: pathlib.Path, count: str) -> Groups:
    """By order and distance."""
    cases = subprocess.run([build / "osculate_study", count], stdout=subprocess.PIPE, check=True).stdout
    box2d = subprocess.run([build / "box2d_adapter"], input=cases, stdout=subprocess.PIPE, check=True).stdout
    groups: Groups = defaultdict(list)
    for case, answer in zip(*(map(json.loads, text.splitlines()) for text in (cases, box2d)), strict=True):
        figures = case["_study"]
        stops = {method: figures.pop(method) for method in METHODS if method != "box2d"}
        if answer["status"] != "unsupported":
            stops["box2d"] = answer.get("t")
        trial = Trial(
            case["expect"]["penetration"].get("t"), case["window"][1] - case["window"][0], stops, figures
        )
        groups[case["_order"], figures["distance"]].append(trial)
    return groups


def missed(trials: list[Trial], method: str) -> float:
    hits = (t.stops[method] for t in trials if t.truth is not None and method in t.stops)
    return summary(statistics.fmean, (100.0 * (stop is None) for stop in hits))


def false_stops(trials: list[Trial], method: str) -> float:
    misses = (t.stops[method] for t in trials if t.truth is None and method in t.stops)
    return summary(statistics.fmean, (100.0 * (stop is not None) for stop in misses))


def error(trials: list[Trial], method: str) -> float:
    errors = (
        max(LEAST_ERROR, abs(stop - t.truth) / t.window)
        for t in trials
        if t.truth is not None and (stop := t.stops.get(method)) is not None
    )
    return summary(statistics.median, errors)


def median(trials: list[Trial], figure: str) -> float:
    return summary(statistics.median, (t.figures[figure] for t in trials))


def depths(groups: Groups) -> list[float]:
    return sorted({-distance for _, distance in groups if distance < 0}, reverse=True)


def save(figure: Any, axes: Any, path: pathlib.Path) -> None:
    logarithmic = [panel for panel in figure.axes if panel.get_yscale() == "log"]
    # A short run may have no point to draw, and an empty logarithmic axis cannot choose its own limits.
    if all(math.isinf(panel.dataLim.minposy) for panel in logarithmic):
        for panel in logarithmic:
            panel.set_ylim(LEAST_ERROR, 1)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=8, frameon=False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def by_depth(groups: Groups, measure: Measure, orders: list[int], label: str, path: pathlib.Path) -> None:
    rows = len(orders) // 4
    figure, grid = pyplot.subplots(rows, 4, figsize=(9, 0.7 + 2.1 * rows), sharex=True, sharey=True)
    for axes, order in zip(grid.flat, orders, strict=True):
        for method, (name, colour, marker) in METHODS.items():
            values = [measure(groups[order, -depth], method) for depth in depths(groups)]
            axes.plot(depths(groups), values, color=colour, marker=marker, label=name)
        axes.set(title=f"order {order}", xscale="log", xlim=(3e-4, 3e-17), xticks=[1e-4, 1e-10, 1e-16])
        axes.set_yscale("log" if measure is error else "linear")
    figure.supxlabel("depth")
    figure.supylabel(label)
    save(figure, grid.flat[0], path)


def law(groups: Groups, path: pathlib.Path) -> None:
    figure, (left, right) = pyplot.subplots(1, 2, figsize=(9, 3.3), sharey=True)
    for axes in (left, right):
        axes.plot(ORDERS, [2 ** (-53 / m) for m in ORDERS], "k:", label="ε^(1/m)")
        axes.set(xlabel="order m", yscale="log")
    left.plot(ORDERS, [median(groups[m, 0], "scatter") for m in ORDERS], "o", color=METHODS["chebyshev"][1])
    left.set(title="scatter of the m eigenvalues", ylabel="share of the window")
    for method, (name, colour, marker) in METHODS.items():
        right.plot(ORDERS, [error(groups[m, 0], method) for m in ORDERS], marker, color=colour, label=name)
    right.set(title="error in the time of a crossing")
    save(figure, right, path)


def cost(groups: Groups, path: pathlib.Path) -> None:
    figure, pair = pyplot.subplots(1, 2, figsize=(9, 3.3))
    plain = median(groups[1, 0], "microseconds")
    places = [*depths(groups), 0]
    for order in ORDERS:
        style = {"marker": "o", "color": matplotlib.colormaps["viridis"]((order - 1) / 7.5)}
        style["label"] = f"order {order}"
        bits = [summary(statistics.fmean, (t.figures["bits"] for t in groups[order, -d])) for d in places]
        pair[0].plot(bits, **style)
        pair[1].plot([median(groups[order, -d], "microseconds") / plain for d in places], **style)
    for axes in pair:
        axes.set_xticks(
            range(len(places)), [f"{d:.0e}".replace("e-0", "e-") if d else "exact" for d in places]
        )
        axes.set(xlabel="depth")
    pair[0].set(title="bits for a bracket of 4 ulp (mean)")
    pair[1].set(title="time, as a multiple of a plain crossing's (median)", yscale="log")
    save(figure, pair[0], path)


def table(groups: Groups) -> str:
    def of(wanted: Callable[[int, float], bool]) -> list[Trial]:
        return [trial for key, trials in groups.items() if wanted(*key) for trial in trials]

    rows: list[tuple[str, Measure, list[Trial], str]] = [
        ("penetrations missed, all cases", missed, of(lambda m, d: True), "{:.1f}%"),
        (
            "the same, even orders, 1e-14 deep or less",
            missed,
            of(lambda m, d: m % 2 == 0 and -2e-14 < d < 0),
            "{:.1f}%",
        ),
        ("false stops at exact grazes", false_stops, of(lambda m, d: d == 0), "{:.1f}%"),
        ("false stops at near misses", false_stops, of(lambda m, d: d > 0), "{:.1f}%"),
        *((f"median error in time, exact order {m}", error, groups[m, 0], "{:.0e}") for m in (1, 3, 5)),
    ]
    lines = [["cases", *(f"{sum(method in t.stops for t in rows[0][2]):,}" for method in METHODS)]]
    for title, measure, trials, form in rows:
        values = (measure(trials, method) for method in METHODS)
        lines.append([title, *(cell(value, form) for value in values)])
    return markdown(["", *(name for name, _, _ in METHODS.values())], lines)


def with_table(page: str, heading: str, new: str) -> str:
    """Replaces the first table after a heading."""
    before, _, after = page.partition(heading)
    return before + heading + re.sub(r"(?m)(^\|.*\n)+", new, after, count=1)


def main() -> None:
    parser = argument_parser("scripts/study", "Measures methods near a tangency, in the plane and in space.")
    parser.add_argument(
        "cases", nargs="?", type=int, default=300, help="for each order and distance (default 300)"
    )
    parser.add_argument(
        "--in-space", type=int, metavar="N", help="cases to draw in space (default 100 times as many)"
    )
    arguments = parser.parse_intermixed_args()
    if arguments.cases < FEWEST:
        parser.error(f"a point of a plot needs at least {FEWEST} cases")
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "osculate", "font.size": 9})
    matplotlib.rcParams.update({"figure.constrained_layout.use": True, "lines.markersize": 4})
    groups = run_trials(arguments.build, str(arguments.cases))
    tables = {"# Near a tangency": table(groups)}
    if (program := arguments.build / "osculate_space_study").exists():
        tables["## In space"] = space.table(program, arguments.in_space or DRAWN_IN_SPACE * arguments.cases)
    else:
        print("The study in space was not built, for lack of Bullet or FCL. Its table is left as it is.")
    print(*tables.values(), sep="\n")
    with results_folder(arguments) as folder:
        images = folder / "images"
        by_depth(groups, missed, list(ORDERS), "penetrations missed, %", images / "study-missed.svg")
        by_depth(groups, error, list(ORDERS), "median error, share of the window", images / "study-error.svg")
        law(groups, images / "study-law.svg")
        cost(groups, images / "study-cost.svg")
        page = (DOCS / "study.md").read_text()
        for heading, new in tables.items():
            page = with_table(page, heading, new)
        (folder / "study.md").write_text(page)


if __name__ == "__main__":
    main()

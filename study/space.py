"""The study's table for bodies in space. report.py calls it."""

import json
import pathlib
import statistics
import subprocess
from collections.abc import Callable
from typing import Any

from tables import LEAST_ERROR, cell, markdown, summary

METHODS = {
    "bullet": "Bullet",
    "advancement": "FCL, `continuousCollide`",
    "oriented": "FCL, oriented",
    "sampling": "FCL, 100 `collide`",
    "osculate": "osculate",
}
# Bullet stops at this distance, which is the coarsest that any of the methods resolves.
SKIN = 0.001

# A line of osculate_space_study. Each of its "stops" is a time with the gap at that time, or None.
Trial = dict[str, Any]
Stop = list[float] | None


def share(trials: list[Trial], is_counted: Callable[[Stop], bool]) -> list[str]:
    shares = (
        summary(statistics.fmean, (100.0 * is_counted(t["stops"][method]) for t in trials))
        for method in METHODS
    )
    return [f"{len(trials):,}", *(cell(value, "{:.1f}%") for value in shares)]


def error(trials: list[Trial]) -> list[str]:
    def of(method: str) -> float:
        errors = (abs(stop[0] - t["truth"]) / t["window"] for t in trials if (stop := t["stops"][method]))
        return summary(statistics.median, (max(LEAST_ERROR, x) for x in errors))

    return [f"{len(trials):,}", *(cell(of(method), "{:.0e}") for method in METHODS)]


def table(program: pathlib.Path, count: int) -> str:
    lines = subprocess.run([program, str(count)], stdout=subprocess.PIPE, check=True).stdout.splitlines()
    trials: list[Trial] = [json.loads(line) for line in lines]
    hits = [t for t in trials if t["truth"] is not None]
    deep = [t for t in hits if t["least_gap"] < -SKIN]
    quick = [t for t in deep if t["start_gap"] - t["least_gap"] > t["swing"] / 4]
    shallow = [t for t in hits if t["least_gap"] >= -SKIN]
    near = [t for t in trials if t["truth"] is None and t["least_gap"] <= SKIN]
    rows = {
        "missed, more than 0.001 deep": share(deep, lambda stop: stop is None),
        "the same, where the bodies close quickly": share(quick, lambda stop: stop is None),
        "stopped more than 0.001 deep, of the deep ones": share(
            deep, lambda stop: stop is not None and stop[1] < -SKIN
        ),
        "stopped more than 0.002 apart, of all": share(
            trials, lambda stop: stop is not None and stop[1] > 2 * SKIN
        ),
        "missed, 0.001 deep or less": share(shallow, lambda stop: stop is None),
        "stopped at grazes and at misses by 0.001 or less": share(near, lambda stop: stop is not None),
    }
    for order in (1, 3):
        exact = [t for t in hits if (t["order"], t["distance"]) == (order, 0)]
        rows[f"median error in time, exact order {order}"] = error(exact)
    lost = [t for t in hits if t["stops"]["bullet"] is None]
    gave_up = summary(statistics.fmean, (100.0 * t["bullet_gave_up"] for t in lost))
    rows["misses at which it reports a failure"] = [
        f"{len(lost):,}",
        cell(gave_up, "{:.1f}%"),
        *[""] * (len(METHODS) - 1),
    ]
    return markdown(["", "cases", *METHODS.values()], [[title, *cells] for title, cells in rows.items()])

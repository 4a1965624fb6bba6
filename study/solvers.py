"""Makes the tables and the plots of docs/solver-study.md from one run of osculate_solver_study."""

import json
import pathlib
import re
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass

import matplotlib.pyplot as plt
from results import DOCS, argument_parser, results_folder

SPLITTING = ("pgs", "nsgs", "nsgs-bisection", "prox")


@dataclass(frozen=True)
class Run:
    scene: str
    ratio: float
    drag: float
    condition: float
    method: str
    relaxation: float
    converged: bool
    residual: float
    iterations: int
    seconds: float


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [" | ".join(row) for row in [header, *rows]]
    return "\n".join([f"| {lines[0]} |", "|---" * len(header) + "|", *(f"| {line} |" for line in lines[1:])])


class Report:
    def __init__(self, runs: list[Run]) -> None:
        self.runs = runs
        self.scenes = list(dict.fromkeys(run.scene for run in runs))
        self.methods = list(dict.fromkeys(run.method for run in runs))
        self.ratios = sorted({run.ratio for run in runs})
        self.relaxations = sorted({run.relaxation for run in runs})

    def select(self, **wanted: object) -> list[Run]:
        return [run for run in self.runs if all(getattr(run, key) == value for key, value in wanted.items())]

    def solved(self, **wanted: object) -> int:
        return sum(run.converged for run in self.select(**wanted))

    def at_its_best(self, method: str) -> dict[str, object]:
        """With the relaxation that solves most, and of those the one nearest to 1."""
        best = max(self.relaxations, key=lambda w: (self.solved(method=method, relaxation=w), -abs(w - 1)))
        return {"method": method, "relaxation": best if method in SPLITTING else 1}

    def label(self, method: str) -> str:
        return f"{method} at {self.at_its_best(method)['relaxation']}" if method in SPLITTING else method

    def tables(self) -> str:
        ratios = [f"{ratio:,.0f}" for ratio in self.ratios]
        by_ratio = table(
            ["solved of 16, at the ratio", *ratios],
            (
                [self.label(m), *(str(self.solved(ratio=r, **self.at_its_best(m))) for r in self.ratios)]
                for m in self.methods
            ),
        )
        by_relaxation = table(
            ["solved of 96, at the relaxation", *map(str, self.relaxations)],
            ([m, *(str(self.solved(method=m, relaxation=w)) for w in self.relaxations)] for m in SPLITTING),
        )
        conditions = table(
            ["condition number, at the ratio", *ratios],
            (
                [s, *(f"{self.select(scene=s, ratio=r)[0].condition:.1e}" for r in self.ratios)]
                for s in self.scenes
            ),
        )
        return "\n\n".join([by_ratio, by_relaxation, conditions])

    def draw_residuals(self, path: pathlib.Path) -> None:
        figure, panels = plt.subplots(
            1, len(self.scenes), figsize=(12, 3.6), sharey=True, layout="constrained"
        )
        for panel, scene in zip(panels, self.scenes, strict=True):
            for method in self.methods:
                setting = self.at_its_best(method)
                worst = [
                    max(run.residual for run in self.select(scene=scene, ratio=r, **setting))
                    for r in self.ratios
                ]
                panel.loglog(
                    self.ratios,
                    [max(x, 1e-9) for x in worst],
                    "o--" if method in SPLITTING else "o-",
                    markersize=3,
                    label=self.label(method),
                )
            panel.axhspan(5e-10, 1e-8, color="0.9")
            panel.set(title=scene, xlabel="mass ratio", ylim=(5e-10, 10))
        panels[0].set_ylabel("worst residual when it stopped")
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center")
        figure.savefig(path, metadata={"Date": None})

    def draw_profiles(self, path: pathlib.Path) -> None:
        times = {
            m: [run.seconds if run.converged else float("inf") for run in self.select(**self.at_its_best(m))]
            for m in self.methods
        }
        fastest = [min(column) for column in zip(*times.values(), strict=True)]
        figure, panel = plt.subplots(figsize=(8, 4), layout="constrained")
        for method, own in times.items():
            factors = sorted(t / best for t, best in zip(own, fastest, strict=True) if t < float("inf"))
            shares = [k / len(own) for k in range(len(factors) + 1)]
            panel.step(
                [1, *factors, 1e4],
                [*shares, shares[-1]],
                "--" if method in SPLITTING else "-",
                where="post",
                label=self.label(method),
            )
        panel.set(
            xscale="log",
            xlim=(1, 1e4),
            ylim=(0, 1.02),
            xlabel="time, as a multiple of the fastest method's",
            ylabel="share of the problems solved",
        )
        figure.legend(loc="outside right center")
        figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argument_parser("scripts/study-solvers", "Measures the solvers at high mass ratios.")
    parser.add_argument("seconds", nargs="?", type=float, default=0.1, help="for each solve (default 0.1)")
    arguments = parser.parse_intermixed_args()
    if not arguments.seconds > 0:
        parser.error("the time for each solve must be positive")
    command = [arguments.build / "study/osculate_solver_study", str(arguments.seconds)]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    report = Report([Run(**json.loads(line)) for line in output.splitlines()])
    tables = report.tables()
    print(tables)
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "osculate"})
    with results_folder(arguments) as folder:
        report.draw_residuals(folder / "images/solver-residuals.svg")
        report.draw_profiles(folder / "images/solver-profiles.svg")
        old_page = (DOCS / "solver-study.md").read_text()
        page = re.sub(r"(?s)(?<=<!-- tables -->\n).*(?=\n<!-- end -->)", lambda _: tables, old_page)
        (folder / "solver-study.md").write_text(page)


if __name__ == "__main__":
    main()

"""The studies' reports, run on a copy of the docs. A stand-in for Matplotlib draws nothing."""

import pathlib
import shutil
import subprocess
import sys
import tempfile
import unittest

from command import PROGRAM, ROOT

MATPLOTLIB = """
import sys
from unittest.mock import MagicMock

def subplots(rows=1, columns=1, **_):
    axes = MagicMock()
    axes.flat = [MagicMock() for _ in range(rows * columns)]
    return MagicMock(), axes if rows > 1 or columns == 1 else axes.flat

stand_in = sys.modules["matplotlib"] = MagicMock()
stand_in.pyplot.subplots = subplots
sys.modules["matplotlib.pyplot"] = stand_in.pyplot
"""


class Reports(unittest.TestCase):
    def test_a_short_run_has_no_nan_and_changes_the_docs_only_when_asked(self):
        root = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        for folder in ("study", "docs"):
            shutil.copytree(ROOT / folder, root / folder)
        (root / "study/matplotlib.py").write_text(MATPLOTLIB)
        (root / "build/study").mkdir(parents=True)
        for program in (
            "osculate_study",
            "osculate_space_study",
            "box2d_adapter",
            "study/osculate_solver_study",
        ):
            (root / "build" / program).symlink_to(pathlib.Path(PROGRAM).parent / program)

        for script, amount, name in (
            ("report.py", ["20", "--in-space=200"], "study.md"),
            ("solvers.py", ["1e-6"], "solver-study.md"),
        ):
            command = [sys.executable, root / "study" / script, root / "build"]
            page, original = root / "docs" / name, (ROOT / "docs" / name).read_text()
            out = subprocess.run([*command, *amount], check=True, stdout=subprocess.PIPE, text=True).stdout
            table = [line for line in out.splitlines() if line.startswith("|")]
            self.assertGreater(len(table), 5)
            self.assertNotIn("nan", "".join(table))
            self.assertIn(table[2], (root / "build/study-results" / name).read_text())
            if script == "report.py":
                self.assertIn(table[-1], (root / "build/study-results" / name).read_text())
                self.assertEqual("| Bullet |" in out, (root / "build/osculate_space_study").exists())
            self.assertEqual(page.read_text(), original)
            subprocess.run([*command, "--update-docs", *amount], check=True, stdout=subprocess.DEVNULL)
            self.assertNotEqual(page.read_text(), original)
        self.assertIn("| too few cases |", (root / "docs/study.md").read_text())


if __name__ == "__main__":
    unittest.main()

"""osculate solve. If FRICTION_CASES names a folder, its HDF5 files are held against their JSON twins."""

import gzip
import json
import math
import os
import pathlib
import unittest

from command import ROOT, answers, lines, run

BOX = json.loads((ROOT / "examples/problem.json").read_text())


class Solve(unittest.TestCase):
    def test_every_exact_method_gives_the_same_impulses(self):
        for method in "auto newton admm pgs nsgs nsgs-bisection prox".split():
            status, [got] = answers(lines(BOX), "--solver", method, "--tolerance", "1e-11", command="solve")
            self.assertEqual(
                (status, got["id"], got["converged"], got["stop"]), (0, BOX["id"], True, "converged")
            )
            self.assertLess(math.dist(got["r"], [0.375, -0.1875, 0.625, -0.3125]), 1e-9, method)
            self.assertLess(math.dist(got["u"], [0, 2.5, 0, 2.5]), 1e-9, method)
            self.assertLessEqual(got["residual"], 1e-11)
            self.assertGreater(got["solve_seconds"] * got["iterations"], 0)

    def test_not_converging_is_said(self):
        flags = ("solve", "examples/problem.json", "--solver", "prox", "--max-iterations", "1")
        status, out, err = run(*flags, "--json")
        self.assertEqual(
            (status, json.loads(out)["converged"], json.loads(out)["stop"]), (0, False, "iterations")
        )
        self.assertIn("did not converge", err)
        status, out, err = run(*flags)
        self.assertEqual((status, "did NOT converge" in out, "did not converge" in err), (0, True, True))

    def test_strict_fails_if_any_problem_does_not_converge(self):
        at_rest = BOX | {"q": [1, 0, 1, 0]}
        flags = ("--strict", "--solver", "prox", "--max-iterations", "1")
        self.assertEqual(answers(lines(at_rest), *flags, command="solve")[0], 0)
        status, got = answers(lines(BOX, at_rest), *flags, command="solve")
        self.assertEqual((status, [record["converged"] for record in got]), (1, [False, True]))

    def test_other_rows_guesses_and_the_least_norm(self):
        twice = {"rows": [0, 0, 1, 1], "cols": [0, 1, 0, 1], "values": [1, 1, 1, 1]}
        problem = {
            "dimension": 2,
            "W": twice,
            "q": [-2, -2],
            "mu": [],
            "unilateral": 1,
            "bilateral": 1,
            "r": [2, 0],
        }
        _, [kept] = answers(lines(problem), command="solve")
        self.assertEqual((kept["r"], kept["iterations"]), ([2, 0], 0))
        _, [even] = answers(lines(problem), "--least-norm", command="solve")
        self.assertLess(math.dist(even["r"], [1, 1]), 1e-9)

    def test_bad_problems_are_named_and_cost_nothing_else(self):
        faults = {
            "q has 3 entries": BOX | {"q": [1, 2, 3]},
            "mu[1] is negative": BOX | {"mu": [0.5, -0.1]},
            "q[0]: expected a finite number": BOX | {"q": [math.nan, 0, 0, 0]},
            "as long as each other": BOX | {"W": BOX["W"] | {"rows": [0]}},
            "W[0] is at (4, 0)": BOX | {"W": {"rows": [4], "cols": [0], "values": [1]}},
            '"mu" is missing': {key: BOX[key] for key in ("dimension", "W", "q")},
        }
        status, got = answers(lines(*faults.values(), BOX), command="solve")
        self.assertEqual((status, got.pop()["converged"]), (1, True))
        for line, (words, record) in enumerate(zip(faults, got, strict=True), 1):
            self.assertTrue(
                record["message"].startswith(f"line {line}: ") and words in record["message"], record
            )
        self.assertEqual([run("solve", "-")[0], run("solve", "-", "--solver", "x")[0]], [1, 2])
        status, [damaged] = answers(b"\x89HDF\r\n\x1a\n", command="solve")
        self.assertEqual((status, "HDF5" in damaged["message"]), (1, True))

    def test_triplets_that_fit_both_ways_round_are_warned_of_and_a_flag_decides(self):
        # M = 1, H = [[1, 0], [1, 1]] with its rows in p, f = (-3, -2), w = 0 and mu = 3.
        image = gzip.decompress((ROOT / "tests/cli/square_h.hdf5.gz").read_bytes())
        status, out, err = run("solve", "-", "--json", text=image)
        if "built without HDF5" in out:
            self.skipTest("the program reads only JSON")
        self.assertEqual(status, 0)
        self.assertRegex(err, "ambiguous.*fclib_global/H.*--triplet-rows p")
        self.assertLess(math.dist(json.loads(out)["r"], [1, 2]), 1e-6)
        for rows, want in (("i", [1, 2]), ("p", [3, -1])):
            status, out, err = run("solve", "-", "--json", "--triplet-rows", rows, text=image)
            self.assertEqual((status, err), (0, ""))
            self.assertLess(math.dist(json.loads(out)["r"], want), 1e-6)

    @unittest.skipUnless("FRICTION_CASES" in os.environ, "no folder of problems was named")
    def test_hdf5_files_agree_with_their_json_twins(self):
        files = list(pathlib.Path(os.environ["FRICTION_CASES"]).glob("*.hdf5"))
        self.assertTrue(files)
        for file in files:
            _, [from_hdf5] = answers(file.read_bytes(), command="solve")
            # Impulses need not be unique, so the twin is asked whether these solve it.
            twin = json.loads(file.with_suffix(".json").read_text()) | {"r": from_hdf5["r"]}
            _, [checked] = answers(lines(twin), "--max-seconds", "0", command="solve")
            self.assertTrue(from_hdf5["converged"] and checked["converged"], file.name)
            self.assertLess(math.dist(checked["u"], from_hdf5["u"]), 1e-12, file.name)


if __name__ == "__main__":
    unittest.main()

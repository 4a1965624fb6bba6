"""The command `clearance`, in the plane and in space."""

import json
import math
import unittest

from command import DROP, FLOOR, answers, lines, run

THROW = {"vertices": [[0, 0]], "radius": 1, "position": [0, 4], "velocity": [2, -4], "acceleration": [0, 8]}
SWOOP = {"a": FLOOR, "b": THROW}
CUBE = {"box": [1, 1, 1]}
FLYBY = {"a": CUBE, "b": {"vertices": [[0, 0, 0]], "position": [-2, 6, 1], "velocity": [8, -8, 0]}}


def clearances(*queries, flags=()):
    return answers(lines(*queries), *flags, command="clearance")


class Clearance(unittest.TestCase):
    def assert_gap(self, result, gap, t, points):
        self.assertEqual(result["status"], "miss", result)
        lo, hi = result["gap"]
        self.assertTrue(lo <= gap <= hi <= lo + 2e-9, result)
        self.assertAlmostEqual(result["t"], t, delta=1e-4)
        for got, want in zip(result["points"], points, strict=True):
            self.assertLess(math.dist(got, want), 1e-3)

    def test_both_dimensions_by_both_methods(self):
        for method in ("auto", "spectral"):
            status, [flat, solid] = clearances(SWOOP, FLYBY, flags=("--method", method))
            self.assertEqual((status, list(flat)), (0, ["id", "status", "gap", "t", "points"]))
            self.assert_gap(flat, 2, 0.5, [[1, 0], [1, 2]])
            self.assert_gap(solid, math.sqrt(2), 0.5, [[1, 1, 1], [2, 2, 1]])

    def test_the_separation_is_taken_off(self):
        _, [got] = clearances(SWOOP, flags=("--separation", "0.5"))
        self.assert_gap(got, 1.5, 0.5, [[1, 0], [1, 2]])

    def test_bodies_that_meet_have_no_gap_and_their_first_time(self):
        status, [hit, overlap] = clearances(DROP, DROP | {"window": [0.5, 1]})
        self.assertEqual((status, hit["status"], hit["gap"]), (0, "hit", [0, 0]))
        self.assertTrue(1 / 3 <= hit["t"] <= 1 / 3 + 1e-9)
        self.assertEqual((overlap["status"], overlap["gap"], overlap["t"]), ("overlap", [0, 0], 0.5))

    def test_b_may_be_a_list(self):
        far = {"vertices": [[50, 50]]}
        _, [got, nothing] = clearances({"a": THROW, "b": [far, FLOOR, far]}, {"a": THROW, "b": []})
        self.assert_gap(got, 2, 0.5, [[1, 2], [1, 0]])
        self.assertEqual((got["body"], nothing), (1, {"id": 2, "status": "miss"}))

    def test_a_fault_is_named_and_costs_one_record(self):
        status, got = clearances(SWOOP | {"window": [1, 0]}, {"a": FLOOR, "b": [THROW, FLOOR]}, FLYBY)
        self.assertEqual((status, [result["status"] for result in got]), (1, ["error", "error", "miss"]))
        self.assertIn("line 1: the window is reversed", got[0]["message"])
        self.assertIn("line 2: against b[1]: both bodies have a half-plane", got[1]["message"])

    def test_the_budget_holds(self):
        self.assertIn("units of work", clearances(FLYBY, flags=("--max-work", "10"))[1][0]["message"])
        self.assertIn("deadline", clearances(SWOOP, flags=("--deadline", "0"))[1][0]["message"])

    def test_the_table_lines_up_with_its_header(self):
        for query, point in ((SWOOP, "(1, 2)"), (FLYBY, "(2, 2, 1)")):
            _, out, stats = run("clearance", "-", "--stats", text=lines(query))
            header, row = out.splitlines()
            self.assertEqual(row[header.index("point of b ~") :], point)
            self.assertEqual(json.loads(stats)["queries"], 1)


if __name__ == "__main__":
    unittest.main()

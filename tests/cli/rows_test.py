"""The 3D formats. If LINEAR_CASES names the public queries, they are also run turned and backwards."""

import itertools
import os
import pathlib
import unittest

from command import ROOT, answers, run

CROSSING = (ROOT / "examples/edges.csv").read_text()
ROWS = CROSSING.splitlines()


def edges(text, *flags):
    return answers(text, "--format", "edge-edge", *flags)


def with_row(number, row):
    return "\n".join(ROWS[: number - 1] + [row] + ROWS[number:]) + "\n"


class Rows(unittest.TestCase):
    def assert_truths(self, kind, rows, *flags):
        status, got = answers("".join(",".join(row) + "\n" for row in rows), "--format", kind, *flags)
        self.assertEqual(status, 0)
        self.assertEqual([r["status"] for r in got], ["hit" if r[6] == "1" else "miss" for r in rows[::8]])

    def test_a_hit_has_its_bracket_and_place(self):
        status, (hit,) = edges(CROSSING)
        self.assertEqual(status, 0)
        self.assertTrue(hit["t_safe"] <= hit["t"][0] < 4 / 7 < hit["t"][1])
        self.assertEqual([round(w, 6) for w in hit["weights"]], [0.5] * 4)
        self.assertLess(hit["normal"][2], -0.99)
        self.assertEqual(edges(CROSSING, "--separation", "0.5")[1][0]["t"], [0, 0])
        self.assertIn("hit", run("toi", "-", "--format", "edge-edge", text=CROSSING)[1].splitlines()[1])

    def test_a_file_reads_as_people_save_it(self):
        for text in [
            "\ufeff" + CROSSING.replace("\n", "\r\n"),
            CROSSING.replace("\n", "\r"),
            "sep=,\nQueries of 2021,,,,,,\n" + CROSSING.replace("\n", ",\n"),
            "\n" + CROSSING.replace("\n", "\n,,,,,,\n \n").rstrip(),
            "xn,xd,yn,yd,zn,zd,truth\n" + CROSSING.replace(",", " , "),
            "".join('"' + row.replace(",", '";"') + '"\n' for row in ROWS),
            CROSSING.replace(",", "\t").encode("utf-16"),
            "".join(row[:-2] + "\n" for row in ROWS),
            with_row(1, f"{-(10**40)},{10**40},0,-7,+3,6,no"),
        ]:
            self.assertEqual(edges(text), edges(CROSSING), text)
        joined = 2 * ("# from one file\nxn,xd,yn,yd,zn,zd,truth\n" + CROSSING)
        self.assertEqual(edges(joined), edges(2 * CROSSING))

    def test_a_bad_row_is_named_and_costs_only_its_query(self):
        for row, cause in [
            ("1,0,0,1,0,1,0", "the denominator of x is zero"),
            ("0,1,1,3,0,1,0", "y = 1/3 is not a double"),
            (f"0,1,0,1,{2**53 + 1},1,0", "z = 9007199254740993/1 is not a double"),
            (f"1,{2**1075},0,1,0,1,0", "is not a double"),
            (f"{2**2000},1,0,1,0,1,0", "x is beyond the limit of 1e+100"),
            ("6.0E+15,1,0,1,0,1,0", 'the numerator of x should be a whole number, not "6.0E+15"'),
            ("0,1,0,1,0,1", "expected 7 columns, found 6"),
            ("1" * 100000, "beyond the limit of 16384 bytes"),
        ]:
            status, got = edges(CROSSING + "\n" + with_row(3, row) + CROSSING)
            self.assertEqual((status, [r["status"] for r in got]), (1, ["hit", "error", "hit"]))
            self.assertTrue(got[1]["message"].startswith("line 12: "), got[1])
            self.assertIn(cause, got[1]["message"])

    def test_a_file_that_is_cut_anywhere_is_refused_at_its_last_row(self):
        for length in range(1, len(CROSSING) - 2, 3):
            text = CROSSING + CROSSING[:length]
            status, got = edges(text)
            self.assertEqual((status, [r["status"] for r in got]), (1, ["hit", "error"]))
            self.assertTrue(got[1]["message"].startswith(f"line {len(text.splitlines())}: "), got[1])

    def test_a_file_of_another_kind_is_refused(self):
        for text in ["only words\n", (ROOT / "examples/queries.jsonl").read_text()]:
            status, got = edges(text)
            self.assertEqual((status, {r["status"] for r in got}), (1, {"error"}))

    def test_flags_that_do_not_apply_are_wrong_usage(self):
        self.assertEqual(run("toi", "-", "--format", "edge-edge", "--first", "penetration")[0], 2)
        self.assertEqual(run("generate", "--format", "edge-edge", "--order", "2")[0], 2)

    def test_generated_rows_get_their_last_column(self):
        for kind in ["vertex-face", "edge-edge"]:
            rows = [row.split(",") for row in run("generate", "--format", kind, "--count", "200")[1].split()]
            self.assertEqual((len(rows), {row[6] for row in rows}), (1600, {"0", "1"}))
            self.assert_truths(kind, rows)

    @unittest.skipUnless("LINEAR_CASES" in os.environ, "the public queries are not here")
    def test_public_queries_with_axes_permuted_and_time_reversed(self):
        for kind in ["vertex-face", "edge-edge"]:
            files = sorted(pathlib.Path(os.environ["LINEAR_CASES"], kind).glob("*.csv"))
            rows = [row.split(",") for file in files for row in file.read_text().split()]
            self.assertGreater(len(rows), 8000)
            for axes, flip in itertools.product(itertools.permutations([0, 2, 4]), [0, 4]):
                columns = [axis + k for axis in axes for k in (0, 1)] + [6]
                self.assert_truths(kind, [[rows[i ^ flip][c] for c in columns] for i in range(len(rows))])


if __name__ == "__main__":
    unittest.main()

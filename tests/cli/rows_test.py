"""The 3D formats. If LINEAR_CASES names the public queries, they are also run turned and backwards."""

import itertools
import os
import pathlib
import subprocess
import tempfile
import unittest

from command import PROGRAM, ROOT, answers, run

CROSSING = (ROOT / "examples/edges.csv").read_text()
ROWS = CROSSING.splitlines()
FRACTIONS = [row.split(",") for row in ROWS]
DECIMALS = [[str(int(row[k]) / int(row[k + 1])) for k in (0, 2, 4)] + row[6:] for row in FRACTIONS]


def edges(text, *flags):
    return answers(text, "--format", "edge-edge", *flags)


def with_row(number, row):
    return "\n".join(ROWS[: number - 1] + [row] + ROWS[number:]) + "\n"


def csv(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def indexed(rows):
    return [[number, *row] for number, row in enumerate(rows)]


def from_file(text, *flags):
    with tempfile.NamedTemporaryFile("w") as file:
        print(text, end="", file=file, flush=True)
        return run("toi", file.name, "--json", "--format", "edge-edge", *flags)


class Rows(unittest.TestCase):
    def assert_truths(self, kind, rows, *flags):
        status, got = answers(csv(rows), "--format", kind, *flags)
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
            "".join(f'"{row}"\n' for row in ROWS) + "\x1a",
            CROSSING.replace(",", ".0,"),
            with_row(1, f"{-(10**40)},{10**40},0,-7,+3,6,no"),
        ]:
            self.assertEqual(edges(text), edges(CROSSING), text)
        joined = 2 * ("# from one file\nxn,xd,yn,yd,zn,zd,truth\n" + CROSSING)
        self.assertEqual(edges(joined), edges(2 * CROSSING))

    def test_every_table_that_pandas_writes_gives_the_same_answers(self):
        want = from_file(2 * CROSSING)
        self.assertEqual((want[0], want[1].count('"hit"'), want[2]), (0, 2, ""))
        for table, names in ((FRACTIONS, "xn xd yn yd zn zd truth"), (DECIMALS, "x y z truth")):
            for width in (len(table[0]), len(table[0]) - 1):
                rows = [row[:width] for row in table]
                texts = [csv(rows), csv(indexed(rows))]
                for header in (range(width), names.split()[:width]):
                    texts.append(csv([header, *rows]))
                    texts.append(csv([["", *header], *indexed(rows)]))
                    texts.append(csv([["", "Unnamed: 0", *header], *indexed(indexed(rows))]))
                for text in texts:
                    self.assertEqual(from_file(2 * text), want, text)

    def test_decimals_read_as_people_save_them(self):
        for text in [
            "\ufeffx,y,z,hit\r\n\r\n" + csv(DECIMALS).replace("\n", "\r\n"),
            csv(DECIMALS, ";").replace(".", ","),
            csv([[f'"{cell}"'.replace(".", ",") for cell in row] for row in DECIMALS]),
            "# from NumPy\n" + csv([[f"{float(cell): .18e}" for cell in row] for row in DECIMALS], " "),
            csv([["t", "Z", "Y", "X"], *([k // 4, *row[2::-1]] for k, row in enumerate(DECIMALS))], "\t"),
            csv(DECIMALS).replace(",0.5", ",+.5").replace("\n", ",\n"),
        ]:
            self.assertEqual(edges(text), edges(CROSSING), text)

    def test_columns_that_can_be_read_in_two_ways_are_refused(self):
        flat = [[*row[:2], 0] for row in DECIMALS]
        for text, cause in [
            (csv(indexed(flat)), "may be an index"),
            (csv(indexed(8 * [[1, 1, 2, 1, 4, 1]])), "may be an index"),
            (csv([[7, *row[:3]] for row in DECIMALS]), "should be a truth"),
            (csv([[",".join(row[k : k + 2]) for k in (0, 2, 4)] for row in FRACTIONS], ";"), "decimal marks"),
            (csv([row[:5] for row in FRACTIONS]), "expected 3 or 4 columns of decimals"),
        ]:
            status, [got] = edges(text)
            self.assertEqual((status, got["message"][:8]), (1, "line 1: "))
            self.assertIn(cause, got["message"])

    def test_seven_columns_are_read_in_the_only_way_that_gives_doubles(self):
        whole = [[cell for x in row[:3] for cell in (int(4 * float(x)), 1)] for row in DECIMALS]
        self.assertEqual(edges(csv(indexed(whole))), edges(csv(whole)))
        counting = [[k, 1, *row[2:]] for k, row in enumerate(FRACTIONS)]
        self.assertEqual(edges(csv(counting)), edges(csv(row[:6] for row in counting)))

    def test_a_first_vertex_that_looks_like_a_header_shifts_nothing_silently(self):
        rest = csv(row[:3] for row in DECIMALS[1:])
        status, out, err = from_file("0,1,2\n" + rest)
        self.assertEqual((status, out), (1, ""))
        self.assertIn("Line 1 was taken for a header", err)
        want = from_file("0.0,1,2\n" + rest)
        self.assertEqual(want[0], 0)
        for header in ("x,y,z\n", "0,1,2\n"):
            self.assertEqual(from_file(header + "0,1,2\n" + rest), want)

    def test_a_missing_or_extra_row_refuses_a_file_before_any_answer(self):
        many = 2000 * ROWS
        for rows in (many[1:], many[:1] + many, [*many, "Total,16000"]):
            text = "\n".join(rows)
            status, out, err = from_file(text)
            self.assertEqual((status, out), (1, ""))
            self.assertIn(f"line {len(rows)}: the file ends after {len(rows) % 8} of", err)
            status, out, from_pipe = run("toi", "-", "--format", "edge-edge", text=text)
            self.assertEqual((status, from_pipe.startswith(err)), (1, True))
            self.assertIn("can be trusted", out.splitlines()[-1])
        self.assertIn("Line 16001 does not start with a number", err)

    def test_a_file_on_standard_input_is_checked_from_where_it_stands(self):
        command = [PROGRAM, "toi", "-", "--json", "--format", "edge-edge"]
        with tempfile.TemporaryFile(buffering=0) as file:
            file.write(b"1\n" + CROSSING.encode())
            for start, want in ((0, (1, "")), (2, from_file(CROSSING)[:2])):
                file.seek(start)
                done = subprocess.run(command, stdin=file, capture_output=True, text=True)
                self.assertEqual((done.returncode, done.stdout), want)

    def test_a_shift_that_leaves_the_count_whole_is_warned_of(self):
        misses = [[*row[:6], "0"] for row in FRACTIONS]
        for rows, sign in [
            (FRACTIONS[1:] + misses + misses[:1], "line 1: the truth in the last column changes"),
            (
                [["", *range(7)], *indexed(3 * misses)[:3], *indexed(3 * misses)[11:]],
                "line 2: the index jumps",
            ),
        ]:
            status, out, err = from_file(csv(rows))
            self.assertEqual((status, len(out.splitlines()), err.count("\n")), (0, 2, 1))
            self.assertIn(sign, err)

    def test_a_row_of_lost_numbers_is_no_header_title_or_comment(self):
        for word, table, place in itertools.product(["NaN", "NA", "#N/A"], [FRACTIONS, DECIMALS], [0, 3]):
            lost = [word] * len(table[0])
            status, got = edges(csv([*table[:place], lost, *table[place + 1 :], *table]))
            self.assertEqual((status, [r["status"] for r in got]), (1, ["error", "hit"]), lost)
            self.assertTrue(got[0]["message"].startswith(f"line {place + 1}: "), got[0])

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

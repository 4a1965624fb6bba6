"""The commands generate and fuzz, against osculate, Box2D and adapters that are broken on purpose."""

import array
import json
import pathlib
import shlex
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from xml.etree import ElementTree

from command import PROGRAM, answers, run

OURS = f"{shlex.quote(PROGRAM)} toi - --json"
BOX2D = shlex.quote(str(pathlib.Path(PROGRAM).with_name("box2d_adapter")))
BOX2D_SUPPORT = "--shapes point,circle,segment,capsule,polygon,rounded-polygon,compound --no-acceleration"


def python(*statements):
    """An adapter that runs the statements on each query, and then says that it does not support it."""
    body = "".join(f" {statement}\n" for statement in statements)
    script = f"import os, sys, time\nfor n, line in enumerate(sys.stdin):\n{body}"
    return shlex.join([sys.executable, "-S", "-c", script + """ print('{"status":"unsupported"}')"""])


def is_running(process_id):
    stat = pathlib.Path(f"/proc/{process_id}/stat")
    for _ in range(100):
        if not stat.exists() or ") Z " in stat.read_text():
            return False
        time.sleep(0.05)
    return True


class Generate(unittest.TestCase):
    def test_each_line_is_a_query_with_its_answer(self):
        status, text, _ = run("generate", "--family", "tangent", "--count", "50", "--seed", "3")
        cases = [json.loads(line) for line in text.splitlines()]
        self.assertEqual((status, len(cases), cases[7]["id"]), (0, 50, "tangent-3-7"))
        for case, got in zip(cases, answers(text)[1], strict=True):
            want = case["expect"]["contact"]
            if "t" in want:
                self.assertTrue(got["t"][0] <= want.pop("t") <= got["t"][1])
            self.assertEqual(got | want, got)

    def test_shards_make_up_the_whole(self):
        shards = [run("generate", "--count", "20", "--shard", f"{i}/3")[1] for i in (1, 2, 3)]
        self.assertCountEqual("".join(shards).splitlines(), run("generate", "--count", "20")[1].splitlines())

    def test_only_what_the_engine_supports_is_drawn(self):
        flags = "--shapes circle,polygon --no-acceleration --no-separation --floats --most-vertices 4"
        text = run("generate", "--count", "200", "--largest-turn", "2", *flags.split())[1]
        cases = [json.loads(line) for line in text.splitlines()]
        self.assertEqual(len(cases), 200)
        for case in cases:
            self.assertNotIn("separation", case)
            for body in (case["a"], case["b"]):
                self.assertFalse({"parts", "half_plane", "acceleration"} & body.keys())
                self.assertIn((len(body["vertices"]), "radius" in body), [(1, True), (3, False), (4, False)])
                turn = abs(body.get("angular_velocity", 0)) * (case["window"][1] - case["window"][0])
                self.assertLessEqual(turn, 2)
                numbers = [x for pair in (*body["vertices"], body.get("position", [])) for x in pair]
                self.assertEqual(array.array("f", numbers).tolist(), numbers)
        self.assertNotIn("angular_velocity", run("generate", "--count", "50", "--no-spin")[1])

    def test_wrong_usage(self):
        for flags in (
            "--shapes blob",
            "--shapes compound",
            "--format edge-edge --floats",
            "--count -1",
            "--seed 1.5",
            "--shard 0/2",
            "--shard 3",
            "--family corner --order 2",
        ):
            self.assertEqual(run("generate", *flags.split())[:2], (2, ""), flags)


class Fuzz(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def fuzz(self, command, flags):
        status, out, _ = run("fuzz", "--against", command, "--json", "-o", self.folder, *flags.split())
        records = [json.loads(line) for line in out.splitlines()]
        return status, [r for r in records if "fault" in r], records[-1]

    def test_osculate_has_no_fault(self):
        for first in ("contact", "penetration"):
            status, findings, total = self.fuzz(OURS, f"--count 1500 --first {first}")
            self.assertEqual((status, findings, total["right"]), (0, [], 1500))
            self.assertGreater(total["degenerate"], 500)

    def test_a_miss_in_box2d_is_found_shrunk_and_saved(self):
        flags = "--family tunnel --count 200 --margin 0.01 --keep 1"
        status, findings, total = result = self.fuzz(BOX2D, flags)
        self.assertEqual(result, self.fuzz(BOX2D, flags))
        [miss] = [finding for finding in findings if finding["fault"] == "missed"]
        self.assertEqual((status, miss["shrinks"] > 0, total["right"] > 0), (1, True, True))
        saved = pathlib.Path(miss["file"])
        self.assertEqual(answers(saved.read_text())[1][0]["transition"], "entering")
        again = subprocess.run(BOX2D, shell=True, input=saved.read_bytes(), capture_output=True)
        self.assertEqual(json.loads(again.stdout), {"status": "miss"})
        self.assertTrue(ElementTree.parse(saved.with_suffix(".svg")).getroot().tag.endswith("svg"))

    def test_in_space_osculate_is_right_and_a_miss_in_bullet_is_saved(self):
        status, findings, total = self.fuzz(OURS, "--space --family corner --count 200")
        self.assertEqual((status, findings, total["right"]), (0, [], 200))
        status, findings, total = self.fuzz(OURS, "--space --skew --shapes polygon --floats --count 100")
        self.assertEqual((status, findings, total["right"]), (0, [], 100))
        bullet = BOX2D.replace("box2d_adapter", "bullet_adapter")
        _, findings, total = self.fuzz(bullet, f"--space --count 1000 --margin 0.01 --keep 1 {BOX2D_SUPPORT}")
        self.assertGreater(total["right"], 700)
        [saved] = [pathlib.Path(finding["file"]) for finding in findings if finding["fault"] == "missed"]
        self.assertIn(answers(saved.read_text())[1][0]["status"], ("hit", "overlap"))
        self.assertTrue(ElementTree.parse(saved.with_suffix(".svg")).getroot().tag.endswith("svg"))

    def test_the_box2d_adapter_reads_long_numbers(self):
        wall = '"a": {"vertices": [[0, -1], [0, 1]]}'
        ball = '"b": {"vertices": [[0, 0]], "position": [%s, 0], "velocity": [-1, 0]}'
        text = "".join(
            f'{{"window": [0, 1], {wall}, {ball % x}}}\n' for x in ("0.95", "0.95" + 18 * "0", 10**23)
        )
        done = subprocess.run(BOX2D, shell=True, input=text, capture_output=True, text=True)
        short, long, far = map(json.loads, done.stdout.splitlines())
        self.assertEqual((long, far), (short, {"status": "unsupported"}))
        self.assertAlmostEqual(long["t"], 0.95, delta=0.03)

    def test_a_crash_is_laid_on_its_query_although_answers_were_held_back(self):
        adapter = python("if 'half_plane' in line: print('oh no', file=sys.stderr); os.kill(os.getpid(), 9)")
        guilty = run("generate", "--count", "40")[1].count("half_plane")
        _, [crash], total = self.fuzz(adapter, "--count 40 --keep 1")
        self.assertEqual((total["crash"], total["unsupported"]), (guilty, 40 - guilty))
        self.assertRegex(crash["reply"], "signal 9.*oh no")
        self.assertIn("half_plane", pathlib.Path(crash["file"]).read_text())

    def test_a_crash_that_needs_earlier_queries_is_still_told(self):
        status, findings, _ = self.fuzz(python("if n == 5: sys.exit(3)"), "--count 8 --keep 1")
        self.assertEqual((status, "exit status 3 (only among" in findings[0]["reply"]), (1, True))

    def test_hangs_end_the_campaign_and_leave_no_process(self):
        adapter = f"sleep 100 & echo $! >>{self.folder}/ids; yes noise"
        status, _, total = self.fuzz(adapter, "--count 50 --timeout 0.1 --max-hangs 2 --keep 0")
        self.assertEqual((status, total["cases"], total["hang"]), (1, 2, 2))
        self.assertFalse(any(map(is_running, (self.folder / "ids").read_text().split())))

    def test_an_interrupt_ends_the_adapter_too(self):
        ids = self.folder / "ids"
        with subprocess.Popen([PROGRAM, "fuzz", "--against", f"echo $$ >{ids}; exec sleep 100"]) as fuzzer:
            while not ids.exists() or not ids.read_text():
                time.sleep(0.02)
            fuzzer.send_signal(signal.SIGTERM)
        self.assertFalse(is_running(ids.read_text().strip()))

    def test_a_skipped_answer_does_not_shift_the_others(self):
        _, _, total = self.fuzz(f"grep -v half_plane | {OURS}", "--count 60 --keep 0")
        self.assertEqual((total["crash"] > 0, total["crash"] + total["right"]), (True, 60))

    def test_a_log_line_a_tight_tolerance_and_a_slow_buffer_are_no_faults(self):
        self.assertEqual(self.fuzz(f"echo '{{}}'; {OURS}", "--count 100 --tolerance 1e-13")[0], 0)
        adapter = f'lines=$(cat); echo "$lines" | while read -r _; do sleep 0.3; done; echo "$lines" | {OURS}'
        self.assertEqual(self.fuzz(adapter, "--count 8 --timeout 2")[0], 0)

    def test_most_cases_declined_is_said_and_support_flags_avoid_it(self):
        common = ("fuzz", "--against", BOX2D, "--count", "300", "--keep", "0", "--margin", "0.01")
        self.assertIn("declined", run(*common)[2])
        _, _, total = self.fuzz(BOX2D, f"--count 300 --keep 0 --margin 0.01 {BOX2D_SUPPORT}")
        self.assertLess(total["unsupported"], 30)

    def test_faults_that_shrink_to_one_case_are_reported_once(self):
        adapter = """while read -r _; do echo '{"status":"error"}'; done"""
        _, findings, total = self.fuzz(adapter, "--family tunnel --count 6 --keep 6")
        queries = [json.loads(pathlib.Path(finding["file"]).read_text())["a"] for finding in findings]
        self.assertEqual((total["error"], len(queries)), (6, 1))

    def test_a_broken_adapter_is_run_four_times_and_shows_its_error(self):
        script = "import sys; print('starting', file=sys.stderr); import no_such_engine"
        adapter = f"echo run >>{self.folder}/runs; " + shlex.join([sys.executable, "-c", script])
        status, out, err = run("fuzz", "--against", adapter, "--count", "3000")
        self.assertEqual((status, out, (self.folder / "runs").read_text().count("run")), (1, "", 4))
        self.assertRegex(err, r"exit status 1\. It says:\nstarting\n(.*\n)+ModuleNotFoundError")

    def test_a_campaign_that_tests_nothing_fails(self):
        for adapter, words in (
            ("./no-such-program", "did not start"),
            (python("pass"), "nothing was tested"),
        ):
            status, _, err = run("fuzz", "--against", adapter, "--count", "5")
            self.assertEqual((status, words in err), (1, True))


if __name__ == "__main__":
    unittest.main()

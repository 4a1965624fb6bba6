"""osculate simulate, and its replay in headless Chromium."""

import json
import math
import pathlib
import re
import signal
import subprocess
import tempfile
import unittest

from browser import MARKUP, needs_browser, seen_in_browser
from command import FLOOR, PROGRAM, answers, run

BALL = {"vertices": [[0, 0]], "radius": 0.25, "position": [0, 1.5], "restitution": 0.5}
SCENE = {"gravity": [0, -10], "duration": 2, "bodies": [FLOOR | {"fixed": True}, BALL]}
PRESS = {"vertices": [[-1, 0], [1, 0], [0, 1]], "position": [0, 3.5], "velocity": [0, -1], "fixed": True}
CRUSH = SCENE | {"duration": 4, "bodies": [SCENE["bodies"][0], BALL | {"restitution": 0}, PRESS]}

# Works the controls as a user would, and leaves what it saw in the page.
DRIVER = """<script>
const seen = {}, get = id => document.getElementById(id), picture = () => get("view").toDataURL();
const pictures = [picture()];
get("next").click(); get("next").click(); get("next").click(); get("previous").click();
seen.stepped = [get("clock").textContent, get("event").textContent];
pictures.push(picture());
get("labels").click();
pictures.push(picture());
get("scrub").value = 0.25; get("scrub").dispatchEvent(new Event("input"));
seen.scrubbed = get("clock").textContent;
pictures.push(picture());
window.requestAnimationFrame = next => setTimeout(next, 20);
get("play").click();
seen.button = get("play").textContent;
setTimeout(() => {
  Object.assign(seen, {ended: get("clock").textContent, title: document.title, images: document.images.length,
                       pictures: new Set(pictures).size});
  document.body.textContent = "SEEN" + JSON.stringify(seen) + "SEEN";
}, 3000);
</script>"""


def simulate(scene, *flags):
    return answers(json.dumps(scene, indent=1), *flags, command="simulate")


class Simulate(unittest.TestCase):
    def test_frames_do_not_depend_on_how_many_are_asked_for(self):
        status, coarse = simulate(SCENE, "--every", "0.25")
        self.assertEqual((status, [frame["t"] for frame in coarse]), (0, [k / 4 for k in range(9)]))
        self.assertEqual(coarse, simulate(SCENE, "--every", "0.0625")[1][::4])
        self.assertAlmostEqual(coarse[3]["bodies"][1]["position"][1], 0.5625, 7)
        self.assertEqual([len(simulate(SCENE | {"duration": d})[1]) for d in (0, 0.3, 0.35)], [1, 4, 4])

    def test_events_forces_and_statistics(self):
        _, frames = simulate(SCENE, "--every", "2", "--events")
        first, *_, last = frames[1]["events"]
        self.assertEqual(
            (first["bodies"], first["transition"], last["transition"]), ([0, 1], "entering", "resting")
        )
        self.assertAlmostEqual(frames[1]["resting"][0]["force"][1], 1.9634954, 6)
        _, out, err = run("simulate", "-", "--stats", "--events", text=json.dumps(SCENE))
        self.assertEqual(json.loads(err)["impacts"], out.count("entering"))
        self.assertTrue(out.endswith("asleep\n"))

    def test_a_crush_keeps_the_output_so_far(self):
        with tempfile.TemporaryDirectory() as folder:
            status, out, err = run(
                "simulate", "-", "--json", "--html", f"{folder}/r.html", text=json.dumps(CRUSH)
            )
            self.assertIn("is crushed", pathlib.Path(folder, "r.html").read_text())
        self.assertEqual((status, len(out.splitlines())), (1, 30))
        self.assertIn("at t = 3, body 1 is crushed", err)

    def test_a_replay_that_cannot_be_written_is_refused_before_the_run(self):
        with tempfile.TemporaryDirectory() as folder:
            for path in (f"{folder}/missing/r.html", folder, "README.md/r.html", ""):
                status, out, err = run("simulate", "-", "--html", path, text=json.dumps(SCENE))
                self.assertEqual((status, out), (1, ""), path)
                self.assertIn(f"cannot write {path}: ", err)

    def test_a_run_that_is_stopped_leaves_its_replay(self):
        walls = [FLOOR | {"fixed": True}, FLOOR | {"fixed": True, "position": [0, 3], "angle": math.pi}]
        bouncing = [*walls, BALL | {"restitution": 1, "velocity": [0, 1000]}]
        for number, bodies, every in [
            (signal.SIGINT, bouncing, "1e7"),  # Between two frames.
            (signal.SIGTERM, [BALL], "1"),  # With no events at all.
            (signal.SIGPIPE, [BALL], "1"),
        ]:
            with tempfile.TemporaryDirectory() as folder:
                scene, page = pathlib.Path(folder, "scene.json"), pathlib.Path(folder, "r.html")
                scene.write_text(json.dumps({"duration": 1e7, "bodies": bodies}))
                with subprocess.Popen(
                    [PROGRAM, "simulate", scene, "--json", "--every", every, "--html", page],
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
                ) as process:
                    process.stdout.readline()
                    process.stdout.close() if number == signal.SIGPIPE else process.send_signal(number)
                    try:
                        _, err = process.communicate(timeout=60)
                    finally:
                        process.kill()
                self.assertEqual((process.returncode, b"interrupted at t = " in err), (-number, True))
                self.assertRegex(page.read_text(), r'(?s)interrupted at t = .*"frames":\[\[0,.*</html>')

    def test_bad_scenes_are_named(self):
        def with_ball(**keys):
            return SCENE | {"bodies": [SCENE["bodies"][0], BALL | keys]}

        for words, scene in {
            "bodies 0 and 1 start 0.25 deep": with_ball(position=[0, 0]),
            'bodies[1]: "inertia" is missing': with_ball(mass=1),
            'unknown key "acceleration"': with_ball(acceleration=[0, 1]),
            "body 1: the friction": with_ball(friction=-1),
            'needs an "axis"': SCENE
            | {"joints": [{"type": "prismatic", "bodies": [0, 1], "anchor": [0, 0]}]},
            "duration: it is negative": SCENE | {"duration": -1},
        }.items():
            status, out, err = run("simulate", "-", text=json.dumps(scene))
            self.assertEqual((status, out), (1, ""))
            self.assertTrue("line 1: " in err and words in err, err)
        self.assertIn("second", run("simulate", "-", text=json.dumps(SCENE) * 2)[2])
        self.assertIn(
            "100,000,000 frames", run("simulate", "-", "--every", "1e-9", text=json.dumps(SCENE))[2]
        )

    @needs_browser
    def test_the_replay_plays_scrubs_steps_and_keeps_names_as_text(self):
        scene = SCENE | {"name": MARKUP, "bodies": [SCENE["bodies"][0], BALL | {"name": MARKUP}]}
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            page = pathlib.Path(folder, "r.html")
            self.assertEqual(simulate(scene, "--html", str(page)), simulate(scene))
            seen = seen_in_browser(page.read_text(), DRIVER)
        clock, event = seen.pop("stepped")
        self.assertEqual(clock, "t = 1")
        self.assertRegex(event, f"Event 2 of .*: body 0 and {re.escape(MARKUP)}; entering, order 1")
        want = {"scrubbed": "t = 0.25", "button": "Pause", "ended": "t = 2"}
        self.assertEqual(seen, want | {"title": MARKUP, "images": 0, "pictures": 4})


if __name__ == "__main__":
    unittest.main()

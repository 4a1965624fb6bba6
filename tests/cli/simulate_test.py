"""osculate simulate, and its replay in headless Chromium."""

import json
import math
import pathlib
import random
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
WEIGHT = {"vertices": [[0, 0]], "radius": 0.25, "mass": 1, "inertia": 1}
MOTOR = {"speed": 2, "max_force": 100}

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


def last_state(scene):
    status, frames = simulate(scene, "--every", str(scene["duration"]))
    assert status == 0
    return frames[-1]["bodies"][-1]


def box(half_width, half_height, **keys):
    corners = [[x * half_width, y * half_height] for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    return {"vertices": corners, **keys}


def hung(kind, **keys):
    """A weight at the origin, joined to a fixed body 1 above it, for one second."""
    has_two_anchors = kind in ("distance", "rope", "spring")
    anchors = {"anchors": [[0, 1], [0, 0]]} if has_two_anchors else {"anchor": [0, 0]}
    return {
        "gravity": [0, -10],
        "duration": 1,
        "bodies": [box(0.5, 0.1, position=[0, 1], fixed=True), WEIGHT],
        "joints": [{"type": kind, "bodies": [0, 1]} | anchors | keys],
    }


def falling_on(**keys):
    """A weight falls for one second. Half-way through, it meets a fixed shelf that has these keys."""
    shelf = box(1, 0.25, position=[0, -1.75], fixed=True, **keys)
    return {"gravity": [0, -10], "duration": 1, "bodies": [shelf, WEIGHT]}


def gas():
    """200 balls that bounce around a box for 20 seconds."""
    rng = random.Random(1)
    walls = [
        FLOOR | {"fixed": True, "angle": k * math.pi / 2, "position": position}
        for k, position in enumerate([[0, 0], [16, 0], [0, 8], [0, 0]])
    ]
    balls = [
        BALL
        | {
            "restitution": 1,
            "position": [0.4 + 0.8 * (k % 20), 0.4 + 0.8 * (k // 20)],
            "velocity": [rng.gauss(0, 2.5), rng.gauss(0, 2.5)],
            "angular_velocity": rng.gauss(0, 3),
        }
        for k in range(200)
    ]
    return {"duration": 20, "bodies": walls + balls}


def replay_of(scene):
    with tempfile.TemporaryDirectory() as folder:
        page = pathlib.Path(folder, "r.html")
        status, _, err = run("simulate", "-", "--every", "100", "--html", str(page), text=json.dumps(scene))
        assert status == 0, err
        return page.read_text()


def evaluated(page, expression):
    """The value of a JavaScript expression, which may use the names in the page's script."""
    report = f'document.body.textContent = "SEEN" + JSON.stringify({expression}) + "SEEN";'
    return seen_in_browser(page, f"<script>{report}</script>")


class SceneKeys(unittest.TestCase):
    def test_each_joint_holds_or_drives_its_weight(self):
        settled = {"stiffness": 400, "damping": 40}
        for scene, height, spin in [
            (hung("revolute", motor=MOTOR), 0, 2),
            (hung("prismatic", axis=[0, 1], upper=0.5, motor=MOTOR), 0.5, 0),
            (hung("distance"), 0, 0),
            (hung("rope", length=1.5), -0.5, 0),
            (hung("spring", length=1.25, **settled), -0.275, 0),
            (hung("wheel", axis=[0, 1], motor=MOTOR, **settled), -0.025, 2),
            (hung("wheel", axis=[0, 1], stiffness=1, lower=-0.5, upper=0.5), -0.5, 0),
        ]:
            with self.subTest(scene["joints"]):
                state = last_state(scene)
                self.assertAlmostEqual(state["position"][1], height, 3)
                self.assertAlmostEqual(state["angular_velocity"], spin, 3)

    def test_forces_and_conveyors_move_bodies(self):
        pushed = last_state({"duration": 1, "bodies": [WEIGHT | {"force": [2, 0], "torque": 3}]})
        self.assertAlmostEqual(pushed["velocity"][0], 2, 4)
        self.assertAlmostEqual(pushed["angular_velocity"], 3, 4)
        belt = box(10, 0.5, fixed=True, friction=1, surface_speed=2)
        carried = last_state(SCENE | {"bodies": [belt, box(0.5, 0.25, position=[0, 0.75], friction=1)]})
        self.assertAlmostEqual(carried["velocity"][0], 2, 4)

    def test_filters_decide_whether_a_shelf_stops_a_weight(self):
        for keys, height in [
            ({"category": 2, "mask": -1, "sensor": False}, -1.25),
            ({"one_way": [0, 1]}, -1.25),
            ({"one_way": [0, -1]}, -5),
            ({"mask": 2}, -5),
            ({"category": 0}, -5),
            ({"sensor": True}, -5),
        ]:
            with self.subTest(keys):
                self.assertAlmostEqual(last_state(falling_on(**keys))["position"][1], height, 4)

    def test_a_sensor_event_has_no_contact(self):
        scene = falling_on(sensor=True)
        events = simulate(scene, "--every", "1", "--events")[1][1]["events"]
        self.assertEqual([round(event.pop("t") ** 2, 4) for event in events], [0.25, 0.45])
        self.assertEqual(
            events, [{"bodies": [0, 1], "transition": way, "sensor": True} for way in ("entering", "exiting")]
        )
        table = run("simulate", "-", "--events", text=json.dumps(scene))[1]
        self.assertRegex(table, "(?s)bodies 0 and 1: entering, sensor\n.*bodies 0 and 1: exiting, sensor\n")

    def test_cast_takes_the_same_file(self):
        with tempfile.TemporaryDirectory() as folder:
            scene = pathlib.Path(folder, "scene.json")
            scene.write_text(json.dumps(falling_on(mask=1, sensor=False, surface_speed=1)))
            cast = {"body": {"vertices": [[0, 0]], "position": [0, 1], "velocity": [0, -1]}}
            status, _, err = run("cast", str(scene), "-", text=json.dumps(cast))
        self.assertEqual((status, err), (0, ""))


class Simulate(unittest.TestCase):
    def test_frames_do_not_depend_on_how_many_are_asked_for(self):
        status, coarse = simulate(SCENE, "--every", "0.25")
        self.assertEqual((status, [frame["t"] for frame in coarse]), (0, [k / 4 for k in range(9)]))
        self.assertEqual(coarse, simulate(SCENE, "--every", "0.0625")[1][::4])
        self.assertAlmostEqual(coarse[3]["bodies"][1]["position"][1], 0.5625, 7)
        self.assertEqual([len(simulate(SCENE | {"duration": d})[1]) for d in (0, 0.3, 0.35)], [1, 4, 4])

    def test_frames_do_not_depend_on_the_threads(self):
        crates = [box(0.4, 0.3, position=[2 * k, 1], angle=0.1 * k, friction=0.5) for k in range(6)]
        scene = SCENE | {"bodies": [SCENE["bodies"][0], *crates]}
        alone = simulate(scene, "--events")
        self.assertEqual(alone[0], 0)
        for threads in ("0", "2"):
            self.assertEqual(simulate(scene, "--events", "--threads", threads), alone)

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
                self.assertRegex(page.read_text(), r'(?s)interrupted at t = .*"frames":\[\{"t":0,.*</html>')

    def test_bad_scenes_are_named(self):
        def with_ball(**keys):
            return SCENE | {"bodies": [SCENE["bodies"][0], BALL | keys]}

        for words, scene in {
            "bodies 0 and 1 start 0.25 deep": with_ball(position=[0, 0]),
            'bodies[1]: "inertia" is missing': with_ball(mass=1),
            'unknown key "acceleration"': with_ball(acceleration=[0, 1]),
            "body 1: the friction": with_ball(friction=-1),
            'a prismatic joint needs "axis"': SCENE
            | {"joints": [{"type": "prismatic", "bodies": [0, 1], "anchor": [0, 0]}]},
            "bodies[1].one_way: the direction is zero": with_ball(one_way=[0, 0]),
            "bodies[1].sensor: expected": with_ball(sensor=1),
            "bodies[1].force: expected": with_ball(force=1),
            "bodies[1].mask: expected": with_ball(mask=0.5),
            'joints[0].type: expected "revolute", "weld"': hung("gear"),
            'a weld joint has no "motor"; its keys are type, bodies, anchor\n': hung("weld", motor=MOTOR),
            'a weld joint has no "lower"': hung("weld", lower=0),
            'a revolute joint has no "axis"': hung("revolute", axis=[0, 1]),
            'a rope joint has no "anchor"; its keys are type, bodies, anchors, length': hung(
                "rope", anchor=[0, 0]
            ),
            'a distance joint has no "stiffness"': hung("distance", stiffness=1),
            'a wheel joint has no "length"': hung("wheel", axis=[0, 1], length=1),
            'a wheel joint needs "axis"': hung("wheel"),
            'a spring joint needs "stiffness"': hung("spring"),
            "anchors: expected two points, found 1": hung("rope", anchors=[[0, 0]]),
            'motor: "max_force" is missing': hung("revolute", motor={"speed": 1}),
            'motor: unknown key "torque"': hung("revolute", motor=MOTOR | {"torque": 1}),
            "duration: it is negative": SCENE | {"duration": -1},
        }.items():
            status, out, err = run("simulate", "-", text=json.dumps(scene))
            self.assertEqual((status, out), (1, ""))
            self.assertTrue("line 1: " in err and words in err, err)
        self.assertIn("second", run("simulate", "-", text=json.dumps(SCENE) * 2)[2])
        self.assertIn(
            "100,000,000 frames", run("simulate", "-", "--every", "1e-9", text=json.dumps(SCENE))[2]
        )


class Replay(unittest.TestCase):
    def test_bodies_that_stand_still_take_no_room(self):
        crates = [box(0.4, 0.3, position=[k, 0], fixed=True) for k in range(200)]
        self.assertLess(len(replay_of({"duration": 20, "bodies": crates})), 150_000)

    @needs_browser
    def test_a_gas_is_small_and_smooth_and_its_balls_touch_at_each_event(self):
        page = replay_of(gas())
        self.assertLess(len(page.encode()), 3_000_000)
        seen = evaluated(
            page,
            """{
            frames: frames.length, listed: events.length, all: events_seen,
            gap: events.filter(event => event.bodies[0] >= 4)
              .flatMap(event => event.bodies.map(i => distance(placeAt(bodies[i], event.t), event.point)))
              .reduce((worst, radius) => Math.max(worst, Math.abs(radius - 0.25)), 0)}""",
        )
        self.assertGreaterEqual(seen["frames"], 1200)
        self.assertGreater(seen["all"], 20_000)
        self.assertEqual(seen["listed"], seen["all"])
        self.assertLess(seen["gap"], 0.002)

    @needs_browser
    def test_the_page_has_the_poses_and_events_of_the_run(self):
        wedge = {"vertices": [[1, 0], [2, 0], [1, 1]], "position": [1e4, 1], "angle": 1, "restitution": 0.5}
        scene = SCENE | {"duration": 1, "bodies": [SCENE["bodies"][0], wedge]}
        last = simulate(scene, "--every", "1", "--events")[1][1]
        seen = evaluated(
            replay_of(scene),
            """{
            origin: placed(bodies[1], placeAt(bodies[1], 1), [0, 0]),
            count: events.length, event: events[0]}""",
        )
        event = last["events"][0]
        self.assertEqual(seen["count"], len(last["events"]))
        self.assertLess(math.dist(seen["origin"], last["bodies"][1]["position"]), 1e-6)
        self.assertAlmostEqual(seen["event"]["t"], event["t"], 9)
        self.assertLess(math.dist(seen["event"]["point"], event["point"]), 1e-6)
        self.assertLess(math.dist(seen["event"]["normal"], event["normal"]), 0.005)
        self.assertAlmostEqual(seen["event"]["impulse"] / math.hypot(*event["impulse"]), 1, 4)

    @needs_browser
    def test_the_first_view_frames_what_moves(self):
        ground = box(500, 1, position=[300, -1], fixed=True)
        balls = [BALL | {"position": [x, 1.5]} for x in (-1, 1)]
        stray = BALL | {"position": [0, 1.5], "velocity": [0, 100]}
        page = replay_of(SCENE | {"bodies": [ground, *balls, stray]})
        view = evaluated(page, '{...camera, height: element("view").clientHeight / camera.scale}')
        self.assertLess(math.dist([view["x"], view["y"]], [0, 0.875]), 0.01)
        self.assertTrue(1.75 < view["height"] < 4, view)

    @needs_browser
    def test_each_type_of_joint_looks_different(self):
        types = ["revolute", "weld", "prismatic", "distance", "rope", "spring", "wheel"]
        keys = {
            "prismatic": {"axis": [0, 1]},
            "wheel": {"axis": [0, 1], "stiffness": 1},
            "spring": {"stiffness": 1},
        }
        joints = [hung(kind, **keys.get(kind, {}))["joints"][0] for kind in types]
        page = replay_of(hung("weld") | {"duration": 0, "joints": joints})
        seen = evaluated(
            page,
            """(() => {
            element("labels").checked = false;
            const all = [...joints], pictures = [[], ...all.map(joint => [joint])].map(shown => {
              joints.splice(0, Infinity, ...shown);
              redraw();
              return element("view").toDataURL();
            });
            return [all.map(joint => joint.type), new Set(pictures).size];
        })()""",
        )
        self.assertEqual(seen, [types, 8])

    @needs_browser
    def test_a_sensor_is_see_through_and_its_events_are_listed(self):
        scene = falling_on(sensor=True, name=MARKUP)
        scene["bodies"].reverse()
        caption, outside, inside, bare = evaluated(
            replay_of(scene),
            """(() => {
            const view = element("view"), colourAt = (x, y) => [...view.getContext("2d").getImageData(
              view.clientWidth / 2 + (x - camera.x) * camera.scale,
              view.clientHeight / 2 - (y - camera.y) * camera.scale, 1, 1).data];
            element("labels").checked = false;
            stepBy(1);
            const caption = element("event").textContent, outside = colourAt(-0.1, -1.25);
            show(Math.sqrt(0.35));
            return [caption, outside, colourAt(-0.1, -1.75), colourAt(-0.8, -1.75)];
        })()""",
        )
        self.assertEqual(caption, f"Event 1 of 2: body 0 and {MARKUP}; entering, sensor")
        self.assertTrue(0 < bare[3] < 128, bare)
        self.assertTrue(0 < math.dist(inside, outside) < 60, (inside, outside))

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

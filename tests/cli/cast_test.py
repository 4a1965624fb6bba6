"""The command `cast`, in the plane and in space."""

import json
import math
import pathlib
import tempfile
import unittest

from command import FLOOR, ROOT, lines, run

LEVEL = str(ROOT / "examples/level.json")
CASTS = str(ROOT / "examples/casts.jsonl")
RAY = {"body": {"vertices": [[0, 0]], "position": [0.5, 1], "velocity": [0, -2]}}
RAY_IN_SPACE = {"body": {"vertices": [[0, 0, 0]], "position": [0.2, 0.3, 3], "velocity": [0, 0, -4]}}


def run_cast(scene, *records, flags=("--json",)):
    with tempfile.TemporaryDirectory() as folder:
        pathlib.Path(folder, "roof.obj").write_text("v 0 0 2\nv 1 0 2\nv 0 1 2\nf 1 2 3\n")
        path = pathlib.Path(folder, "scene.json")
        path.write_bytes(scene if isinstance(scene, bytes) else json.dumps(scene).encode())
        return run("cast", str(path), "-", *flags, text=lines(*records))


def casts(bodies, *records):
    return [json.loads(line) for line in run_cast({"bodies": bodies}, *records)[1].splitlines()]


class Cast(unittest.TestCase):
    def assert_hit(self, result, t, normal):
        self.assertLessEqual(result["t"][0], t + 1e-15, result)
        self.assertLessEqual(t, result["t"][1] + 1e-15, result)
        self.assertLess(math.dist(result["normal"], normal), 1e-8, result)

    def test_the_example(self):
        status, out, errors = run("cast", LEVEL, CASTS, "--json", "--stats")
        seam, shot, jump, skid = map(json.loads, out.splitlines())
        self.assertEqual((status, json.loads(errors)["queries"]), (0, 4))
        self.assert_hit(seam, 0.5, [0, -1])
        self.assertEqual([hit["name"] for hit in shot["hits"]], ["enemy", "wall"])
        self.assert_hit(shot, 1.55 / 19, [1, 0])
        self.assertEqual((jump["body"], jump["name"]), (3, "ledge"))
        self.assert_hit(jump, 0.5 + math.sqrt(0.7 / 8), [0, -1])
        self.assertLess(math.dist(skid["position"], [4.7, 0.3]), 1e-9)
        self.assertEqual((skid["velocity"], [hit["body"] for hit in skid["hits"]]), ([0, 0], [1, 2]))
        self.assert_hit(skid["hits"][0], 0.35, [0, -1])

    def test_the_table_names_the_bodies(self):
        out = run("cast", LEVEL, CASTS)[1]
        self.assertIn('body 4 "enemy"', out)
        self.assertIn("at (4.7, 0.3) with the velocity (0, 0)", out)

    def test_space_with_a_mesh_beside_the_scene(self):
        bodies = [{"box": [1, 1, 1], "category": 2**63}, {"mesh": "roof.obj"}]
        roof, box, both = casts(
            bodies, RAY_IN_SPACE, RAY_IN_SPACE | {"mask": 2**63}, RAY_IN_SPACE | {"mask": -1, "all": True}
        )
        self.assert_hit(roof, 0.25, [0, 0, -1])
        self.assertEqual(roof["contacts"][0]["b"]["triangle"], 0)
        self.assert_hit(box, 0.5, [0, 0, -1])
        self.assertEqual([hit["body"] for hit in both["hits"]], [1, 0])

    def test_a_character_reports_its_floor(self):
        body = {"vertices": [[0, 0]], "radius": 0.5, "position": [0, 1], "velocity": [1, -1]}
        [moved] = casts([FLOOR], {"body": body, "slide": True, "up": [0, 1]})
        self.assertEqual((moved["floor"]["surface"], moved["crushed"]), ("floor", False))

    def test_a_scene_of_simulate_as_people_save_it(self):
        scene = json.loads((ROOT / "examples/scene.json").read_text())
        saved = b"\xef\xbb\xbf\r\n" + json.dumps(scene, indent=2).replace("\n", "\r\n").encode()
        status, out, _ = run_cast(saved, RAY)
        self.assertEqual((status, out), run_cast(scene, RAY)[:2])
        self.assertEqual(status, 0)

    def test_an_empty_scene_takes_both_dimensions(self):
        self.assertEqual([result["status"] for result in casts([], RAY, RAY_IN_SPACE)], ["miss", "miss"])

    def test_a_bad_record_loses_nothing_else(self):
        faults = {
            "the body is in space, and the scene is in the plane": RAY_IN_SPACE,
            '"body" is missing': {},
            "mask: expected a whole number": RAY | {"mask": 0.5},
            '"up" is missing': RAY | {"slide": True, "step_height": 1},
            "the window is reversed": RAY | {"slide": True, "window": [1, 0]},
            "against bodies[0]: both bodies have a half-plane": {"body": FLOOR},
        }
        *refused, good = casts([FLOOR], *faults.values(), RAY)
        for line, (cause, result) in enumerate(zip(faults, refused, strict=True), 1):
            self.assertIn(f"line {line}: {cause}", result["message"])
        self.assertEqual(good["status"], "hit")

    def test_a_bad_scene_is_refused_with_its_line(self):
        faults = {
            "bodies[1].one_way: the direction is zero": FLOOR | {"one_way": [0, 0]},
            "unknown key": FLOOR | {"colour": 1},
            "cannot mix dimensions": {"box": [1, 1, 1]},
            "is beyond the limit": FLOOR | {"velocity": [1e101, 0]},
        }
        for cause, body in faults.items():
            status, out, errors = run_cast(
                f'{{"bodies": [\n{json.dumps(FLOOR)},\n{json.dumps(body)}]}}'.encode(), RAY
            )
            self.assertEqual((status, out), (1, ""))
            self.assertIn("the scene: line 3: ", errors)
            self.assertIn(cause, errors)
        self.assertEqual(run("cast", "-", "-")[0], 2)


if __name__ == "__main__":
    unittest.main()

"""Queries in space, as the command reads and answers them."""

import itertools
import json
import math
import unittest

from command import DROP, answers, lines, run

GROUND = {"half_space": {"normal": [0, 0, 2], "offset": 0}}
FALL = {"position": [0, 0, 2], "velocity": [0, 0, -2]}
BALL = {"vertices": [[0, 0, 0]], "radius": 1} | FALL
BOUNCE = {"a": GROUND, "b": BALL}


def with_ball(**keys):
    return BOUNCE | {"b": BALL | keys}


class Space(unittest.TestCase):
    def assert_hit(self, result, t):
        self.assertEqual(result["status"], "hit", result)
        self.assertTrue(result["t"][0] - 1e-15 <= t <= result["t"][1] + 1e-15, result)

    def test_a_hit_has_the_keys_of_the_plane(self):
        status, [flat, hit] = answers(lines(DROP, BOUNCE))
        self.assertEqual((status, list(hit)), (0, list(flat)))
        self.assert_hit(hit, 0.5)
        self.assertEqual(
            [hit[k] for k in ("normal", "features", "transition")], [[0, 0, 1], "vertex-face", "entering"]
        )
        self.assertLess(math.hypot(*hit["point"]), 1e-8)
        [contact] = hit["contacts"]
        self.assertEqual((contact["a"], contact["b"]), ({"part": 0, "face": []}, {"part": 0, "vertex": 0}))

    def test_features_have_the_numbers_of_the_input(self):
        rod = {"vertices": [[0, 0, 0], [-1, 0, 0], [1, 0, 0]]}
        two_parts = {"parts": [{"vertices": [[9, 9, 9]]}, {"vertices": [[0, -1, 0], [0, 1, 0]]}]} | FALL
        _, [crossed, landed] = answers(
            lines({"a": rod, "b": two_parts, "window": [0, 2]}, {"a": {"box": [2, 2, 0.5]}, "b": BALL})
        )
        self.assert_hit(crossed, 1)
        [contact] = crossed["contacts"]
        self.assertEqual(
            (contact["a"], contact["b"]), ({"part": 0, "edge": [1, 2]}, {"part": 1, "edge": [0, 1]})
        )
        self.assert_hit(landed, 0.25)
        self.assertEqual(landed["contacts"][0]["a"], {"part": 0, "face": [4, 5, 7]})

    def test_every_key_of_a_motion_counts(self):
        tip = {"vertices": [[1, 0, 0]], "position": [0, 0, 0.5]}
        cases = [
            (BALL | {"velocity": [0, 0, 0], "acceleration": [0, 0, -8]}, 0.5),
            (BALL | {"centre": [0, 0, 0.5]}, 0.25),
            (BALL | {"vertices": [[0, 0.5, 0]], "orientation": [3, 3, 0, 0]}, 0.75),
            (tip | {"angular_velocity": [0, 1, 0]}, math.pi / 6),
            (
                {
                    "vertices": [[1, 0, 0]],
                    "from": {"position": [0, 0, 0.5]},
                    "to": {"position": [0, 0, 0.5], "orientation": [1, 0, 1, 0]},
                },
                1 / 3,
            ),
        ]
        _, got = answers(lines(*({"a": GROUND, "b": body} for body, _ in cases)))
        for result, (_, t) in zip(got, cases, strict=True):
            self.assert_hit(result, t)

    def test_keys_come_in_any_order_and_dimensions_alternate(self):
        orders = [{"id": 0, "b": dict(items), "a": GROUND} for items in itertools.permutations(BALL.items())]
        status, got = answers(lines(*(q for query in orders for q in (query, DROP | {"id": 0}))))
        self.assertEqual(status, 0)
        self.assertEqual(got, got[:2] * len(orders))
        self.assertEqual([len(result["normal"]) for result in got[:2]], [3, 2])

    def test_a_result_owes_nothing_to_the_batch_before(self):
        kinds = [
            BOUNCE,
            BOUNCE | {"window": [0, 0.25]},
            BOUNCE | {"window": [0.75, 1]},
            BOUNCE | {"window": [1, 0]},
        ]
        kinds.append({"a": GROUND, "b": {"box": [1, 1, 1]} | FALL})
        _, got = answers(lines(*(query | {"id": 0} for query in kinds * 60)))
        for result in got:
            result["message"] = result.get("message", "").partition(":")[2]
        self.assertEqual([result["status"] for result in got[:5]], ["hit", "miss", "overlap", "error", "hit"])
        self.assertEqual(got, got[:5] * 60)

    def test_b_may_be_a_list_of_any_length(self):
        for count in (1, 9000):
            others = [{"box": [1, 1, 1], "position": [50, 0, 0]}] * count + [GROUND]
            _, [hit] = answers(lines({"a": BALL, "b": others}))
            self.assert_hit(hit, 0.5)
            self.assertEqual(hit["body"], count)

    def test_events(self):
        through = {"a": {"box": [2, 2, 0.5]}, "b": BALL, "window": [0, 2]}
        status, [timeline, flat] = answers(lines(through, DROP), command="events")
        self.assertEqual((status, timeline["initial"], len(flat["events"])), (0, "apart", 1))
        self.assertEqual([event["transition"] for event in timeline["events"]], ["entering", "exiting"])
        self.assertEqual(timeline["events"][1]["normal"], [0, 0, -1])

    def test_the_table_lines_up_with_its_header(self):
        for command in ("toi", "events"):
            header, row = run(command, "-", text=lines(BOUNCE))[1].splitlines()
            self.assertEqual(row[header.index("normal ~") :], "(0, 0, 1)")

    def test_stats_count_both_dimensions(self):
        text = lines(BOUNCE, DROP, {"a": BALL, "b": [GROUND]}, with_ball(radius=-1))
        stats = json.loads(run("toi", "-", "--stats", text=text)[2])
        self.assertEqual((stats["queries"], stats["errors"]), (4, 1))
        self.assertEqual(stats["filter"] + stats["spectral"] + stats["precise"], 3)

    def test_a_fault_is_named_and_costs_one_record(self):
        mixes = "is in space, and a query cannot mix dimensions"
        faults = {
            f"b.vertices[0]: expected three numbers, found 2; a.half_space {mixes}": BOUNCE
            | {"b": DROP["b"]},
            "b.box: this key is for space; a.vertices[0] is in the plane": DROP | {"b": {"box": [1, 1, 1]}},
            "b[1].vertices[0]: expected three numbers, found 2": BOUNCE | {"b": [BALL, DROP["b"]]},
            f"b.angle: this key is for the plane; a.half_space {mixes}": with_ball(angle=1),
            "b.half_plane: this key is for the plane": with_ball(half_plane=True),
            "b.angular_velocity: expected three numbers, found 1": with_ball(angular_velocity=1),
            "b.position: expected three numbers, found 4": with_ball(position=[1, 2, 3, 4]),
            "b.orientation: expected four numbers [w, x, y, z], found 3": with_ball(orientation=[0, 0, 1]),
            "b: orientation is the zero quaternion": with_ball(orientation=[0, 0, 0, 0]),
            'b: unknown key "spin"; the keys are vertices, box,': with_ball(spin=1),
            'b: "box" cannot be given beside "vertices"': with_ball(box=[1, 1, 1]),
            'b: "vertices", "box", "half_space" or "mesh" is missing': BOUNCE | {"b": FALL},
            'b: "orientation" cannot be given beside "from"': BOUNCE
            | {"b": {"box": [1, 1, 1], "from": {}, "to": {}, "orientation": [1, 0, 0, 0]}},
            "b.box: a half-extent of the box is negative": BOUNCE | {"b": {"box": [1, -1, 1]}},
            "b: part 1: the radius is negative": BOUNCE | {"b": {"parts": [GROUND, GROUND | {"radius": -1}]}},
            'a.half_space: "normal" is missing': BOUNCE | {"a": {"half_space": {"offset": 1}}},
            "a: the normal of the half-space is zero": BOUNCE | {"a": {"half_space": {"normal": [0, 0, 0]}}},
        }
        # The record before a fault decides which dimension is tried first, and must not change the message.
        for good, command in itertools.product((BOUNCE, DROP), ("toi", "events")):
            text = lines(*(query for fault in faults.values() for query in (fault | {"id": "bad"}, good)))
            status, got = answers(text, "--threads", "1", command=command)
            self.assertEqual((status, len(got)), (1, 2 * len(faults)))
            for i, cause in enumerate(faults):
                self.assertIn(f"line {2 * i + 1}: {cause}", got[2 * i]["message"])
                self.assertEqual(got[2 * i]["id"], "bad")
                self.assertNotIn("message", got[2 * i + 1])


if __name__ == "__main__":
    unittest.main()

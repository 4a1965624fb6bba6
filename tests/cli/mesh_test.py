"""Meshes in queries, their files, and the step command."""

import json
import pathlib
import struct
import subprocess
import tempfile
import unittest

from command import DROP, PROGRAM, answers, lines, run

CORNERS = [[x, y, z] for z in (-1, 1) for y in (-1, 1) for x in (-1, 1)]
QUADS = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]]
TRIANGLES = [triangle for a, b, c, d in QUADS for triangle in ([a, b, c], [a, c, d])]
CUBE = {"vertices": CORNERS, "triangles": TRIANGLES}
# It lands on triangle 3 of the cube at t = 0.5.
POINT = {"vertices": [[-0.5, 0.25, 0]], "position": [0, 0, 3], "velocity": [0, 0, -4]}
INNER_POINT = {"vertices": [[0.25, 0.5, 0]]}


def obj(vertices, faces):
    rows = [["v", *v] for v in vertices] + [["f", *(i + 1 for i in face)] for face in faces]
    return "".join(" ".join(map(str, row)) + "\n" for row in rows).encode()


def stl(vertices, triangles):
    facets = (struct.pack("<12x9f2x", *(x for i in triangle for x in vertices[i])) for triangle in triangles)
    return struct.pack("<80sI", b"solid", len(triangles)) + b"".join(facets)


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, data):
        (self.folder / name).write_bytes(data)
        return str(self.folder / name)


class Queries(InFolder):
    def setUp(self):
        super().setUp()
        self.cube = {"mesh": self.write("cube.obj", obj(CORNERS, QUADS))}

    def test_a_file_answers_as_the_same_mesh_inline(self):
        for command in ("toi", "events"):
            status, got = answers(
                lines(*({"id": 0, "a": a, "b": POINT} for a in (CUBE, self.cube))), command=command
            )
            self.assertEqual((status, got[1]), (0, got[0]))

    def test_only_features_of_meshes_have_a_triangle(self):
        both = {"parts": [{"vertices": [[9, 9, 9]]}, self.cube]}
        queries = [{"a": both, "b": POINT}, {"a": POINT, "b": [{"vertices": [[9, 9, 9]]}, self.cube]}]
        _, got = answers(lines(*queries, {"a": self.cube | {"convex": True}, "b": POINT}))
        parts, listed, hull = (record["contacts"][0] for record in got)
        self.assertEqual(
            (parts["a"]["part"], parts["a"]["triangle"], parts["b"]), (1, 3, {"part": 0, "vertex": 0})
        )
        self.assertEqual((listed["a"], listed["b"]["triangle"]), ({"part": 0, "vertex": 0}, 3))
        self.assertNotIn("triangle", hull["a"])
        self.assertRegex(run("toi", "-", text=lines(queries[0]))[1], r"\)  triangle 3 of a\n")

    def test_a_path_starts_at_the_query_file(self):
        (self.folder / "parts").mkdir()
        self.write("parts/Würfel 1.STL", stl(CORNERS, TRIANGLES))
        file = self.write("queries.jsonl", lines({"a": {"mesh": "parts/Würfel 1.STL"}, "b": POINT}).encode())
        status, out, _ = run("toi", file, "--json")
        self.assertEqual((status, json.loads(out)["contacts"][0]["a"]["triangle"]), (0, 3))

    def test_options_make_different_shapes_of_one_file(self):
        times = [({}, 0.5), ({"scale": 2}, 0.25), ({"radius": 0.5}, 0.375), ({"scale": -1.5}, 0.375)] * 20
        _, got = answers(lines(*({"a": self.cube | options, "b": POINT} for options, _ in times)))
        for record, (_, time) in zip(got, times, strict=True):
            self.assertTrue(record["t"][0] <= time <= record["t"][1], record)
        cloud = {"mesh": self.write("cloud.obj", obj(CORNERS, [])), "convex": True}
        bodies = [self.cube, self.cube | {"solid": False}, cloud]
        _, got = answers(lines(*({"a": a, "b": INNER_POINT} for a in bodies)))
        self.assertEqual([record["status"] for record in got], ["overlap", "miss", "overlap"])

    def test_a_long_list_shares_only_equal_shapes(self):
        for last in (CUBE, {"vertices": CORNERS}, self.cube):
            query = {"a": INNER_POINT, "b": [CUBE | {"solid": False}, last], "_padding": " " * 300_000}
            _, (got,) = answers(lines(query))
            self.assertEqual((got["status"], got["body"]), ("overlap", 1))

    def test_a_file_is_read_once(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([PROGRAM, "toi", "-", "--json"], **pipes) as process:
            for body in (self.cube, self.cube | {"scale": 2}, {"mesh": f"{self.folder}/./cube.obj"}):
                process.stdin.write(lines({"a": body, "b": POINT}))
                process.stdin.flush()
                self.assertEqual(json.loads(process.stdout.readline())["status"], "hit")
                (self.folder / "cube.obj").unlink(missing_ok=True)

    def test_faults_name_the_file_and_the_cause(self):
        (self.folder / "folder.obj").mkdir()
        files = {
            "index.obj: line 9: a face has the index 9, but the file has 8": obj(CORNERS, [[0, 1, 8]]),
            "cut.stl: the header claims 12 triangles": stl(CORNERS, TRIANGLES)[:-1],
            "cloud.obj: the file has no faces": obj(CORNERS, []),
            "cube.step: the name of a mesh file must end in": b"",
        }
        faults = {cause: {"mesh": self.write(cause.split(":")[0], data)} for cause, data in files.items()}
        faults |= {
            "none.obj: cannot read the file: No such file": {"mesh": "none.obj"},
            "folder.obj: cannot read the file": {"mesh": str(self.folder / "folder.obj")},
            "open.obj: a solid mesh must be closed": {
                "mesh": self.write("open.obj", obj(CORNERS, QUADS[1:])),
                "solid": True,
            },
            "a.mesh: expected a string": {"mesh": 1},
            "a.mesh: this is not the name of a file": {"mesh": ""},
            '"vertices" cannot be given beside "mesh"': self.cube | {"vertices": CORNERS},
            '"scale" needs "mesh"': CUBE | {"scale": 2},
            '"solid" needs "triangles" or "mesh"': {"box": [1, 1, 1], "solid": False},
            '"solid" cannot be false beside "convex"': self.cube | {"convex": True, "solid": False},
            "a.triangles: this key is for space": DROP["a"] | {"triangles": [[0, 1, 1]]},
        }
        good = {"a": self.cube, "b": POINT}
        status, got = answers(
            lines(*(query for a in faults.values() for query in ({"a": a, "b": POINT}, good)))
        )
        self.assertEqual((status, {record["status"] for record in got[1::2]}), (1, {"hit"}))
        for cause, record in zip(faults, got[::2], strict=True):
            self.assertIn(cause, record["message"])

    def test_the_plane_has_no_meshes(self):
        for key, value in {"solid": True, "scale": 2, "convex": True}.items():
            _, (got,) = answers(lines(DROP | {"a": DROP["a"] | {key: value}}))
            self.assertIn(f'a: unknown key "{key}"', got["message"])
        _, (got,) = answers(lines(DROP | {"a": self.cube}))
        self.assertIn("a.mesh is in space, and a query cannot mix dimensions", got["message"])


def spike_over_square(height):
    """An unused vertex, a square, and a triangle whose vertex 5 points down at it."""
    square = [[0, 0, 0], [4, 0, 0], [4, 4, 0], [0, 4, 0]]
    return [[1, 1, 0], *square, [3, 1, height], [3, 1.5, height + 8], [3.5, 1, height + 8]]


class Step(InFolder):
    FACES = ((1, 2, 3), (1, 3, 4), (5, 6, 7))

    def files(self, start, end, encode=obj):
        meshes = {"start": spike_over_square(start), "end": spike_over_square(end)}
        return [
            self.write(f"{name}.{encode.__name__}", encode(mesh, self.FACES)) for name, mesh in meshes.items()
        ]

    def step(self, *arguments):
        status, out, err = run("step", *arguments, "--json")
        self.assertEqual((status, err), (0, ""))
        return json.loads(out)

    def test_a_hit_has_the_numbers_of_the_file(self):
        for encode, vertices in ((obj, [5, 1, 2, 3]), (stl, [6, 0, 1, 2])):
            got = self.step(*self.files(1, -3, encode))
            self.assertEqual((got["features"], got["vertices"]), ("vertex-face", vertices))
            self.assertTrue(0.2 < got["t_safe"] <= got["t"][0] <= 0.25 <= got["t"][1], got)
        self.assertIn("vertex 5 and face (1, 2, 3)", run("step", *self.files(1, -3))[1])

    def test_a_miss_and_a_separation(self):
        files = self.files(1, 0.125)
        self.assertEqual(self.step(*files), {"status": "miss", "t_safe": 1})
        self.assertAlmostEqual(self.step(*files, "--separation", "0.25")["t"][0], 6 / 7)

    def test_a_tangled_start_is_refused_unless_allowed(self):
        files = self.files(-1, -2)
        status, _, err = run("step", *files)
        self.assertEqual(status, 1)
        self.assertRegex(err, r"start.obj: the mesh starts tangled: edge \(5, [67]\) meets face \(1, 2, 3\)")
        self.assertEqual(self.step(*files, "--allow-crossings")["status"], "miss")

    def test_a_component_may_pass_through_itself(self):
        self.assertEqual(self.step(*self.files(1, -3), "--between-components")["status"], "hit")
        self.FACES = (*self.FACES, (4, 6, 7))
        self.assertEqual(self.step(*self.files(1, -3))["status"], "hit")
        # A shared corner does not make one component of two, but a shared edge does.
        self.assertEqual(self.step(*self.files(1, -3), "--between-components")["status"], "hit")
        self.FACES = (*self.FACES, (4, 6, 3), (4, 3, 1))
        self.assertIn("only one component", run("step", *self.files(1, -3), "--between-components")[2])

    def test_a_polygon_may_stop_being_convex(self):
        start = self.write("start.obj", obj([[0, 0, 0], [4, 0, 0], [4, 4, 0], [0, 4, 0]], [[0, 1, 2, 3]]))
        end = self.write("end.obj", obj([[0, 0, 0], [1, 2, 1], [4, 4, 0], [0, 4, 0]], [[0, 1, 2, 3]]))
        self.assertEqual(self.step(start, end)["status"], "miss")

    def test_the_files_must_be_the_same_mesh(self):
        start, _ = self.files(1, 1)
        vertices = spike_over_square(1)
        ends = {
            "they have 8 and 9 vertices": obj([*vertices, [0, 0, 0]], self.FACES),
            "they have 3 and 2 faces": obj(vertices, self.FACES[1:]),
            "face 0 has the vertices (1, 2, 3) and (5, 6, 7)": obj(vertices, self.FACES[::-1]),
        }
        for cause, data in ends.items():
            status, out, err = run("step", start, self.write("other.obj", data))
            self.assertEqual((status, out), (1, ""))
            self.assertIn(f"other.obj are not the same mesh: {cause}", err)


if __name__ == "__main__":
    unittest.main()

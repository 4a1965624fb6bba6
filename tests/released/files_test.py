"""The command still opens a stored file of each format of the first release, and answers as that release did.

The files in `examples`, `files` and `answers` never change. That release's command wrote the answers.
"""

import hashlib
import json
import pathlib
import shlex
import tempfile
import unittest

from command import run

HERE = pathlib.Path(__file__).resolve().parent

# The name of each stored answer, and the command that gave it with --json.
COMMANDS = {
    "queries": "toi examples/queries.jsonl",
    "events": "events examples/queries.jsonl",
    "every_key": "toi files/every_key.json",
    "generated": "toi files/generated.jsonl",
    "edge_edge": "toi examples/edges.csv --format edge-edge",
    "vertex_face": "toi files/vertex_face.csv --format vertex-face",
    "functions": "roots examples/functions.jsonl",
    "problem": "solve examples/problem.json",
    "mixed_problem": "solve files/mixed_problem.json",
    "fclib_local": "solve files/local.hdf5",
    "fclib_global": "solve files/global.hdf5",
    "scene": "simulate files/calm_scene.json --every 0.25",
}
# These must still be written, but their values are not promised.
FREE_KEYS = {"message", "solve_seconds", "iterations", "residual", "bound", "depth_bound"}
# The keys of brackets. Two that hold the same true number must meet.
BRACKETS = {"t", "x"}
# A simulation's steps may change, within its bound on penetration.
TOLERANCES = {"scene": 1e-3}
# Places where the release's answer was wrong, and so is not compared.
WRONG_IN_THE_RELEASE = {
    "generated[16].features",  # It called the seam of two parts a vertex, though it lies in a straight side.
}


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def answer(command):
    name, file, *flags = command.split()
    return run(name, str(HERE / file), "--json", *flags)


def verdicts_on(adapter_answer):
    """How fuzz counts an adapter that gives one answer to every query, when all of them are plain hits."""
    adapter = f"while read -r query; do echo {shlex.quote(adapter_answer)}; done"
    with tempfile.TemporaryDirectory() as folder:
        flags = ("--family", "tunnel", "--count", "5", "--keep", "0", "--output", folder, "--json")
        return run("fuzz", "--against", adapter, *flags)[1].splitlines()[-1]


def differences(old, new, tolerance, place):
    """Where `new` does not say what `old` said. It may have more keys."""
    key = place.rpartition(".")[2]
    if key in FREE_KEYS or place in WRONG_IN_THE_RELEASE:
        return
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() <= new.keys():
        for name in old:
            yield from differences(old[name], new[name], tolerance, f"{place}.{name}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        if key in BRACKETS and max(old[0], new[0]) > min(old[1], new[1]):
            yield f"{place}: {new} does not meet {old}"
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, tolerance, f"{place}[{index}]")
    elif {type(old), type(new)} <= {int, float}:
        if not abs(new - old) <= tolerance * max(1, abs(old)):
            yield f"{place}: {new} was {old}"
    elif type(old) is not type(new) or old != new:
        yield f"{place}: {new} was {old}"


class ReleasedFiles(unittest.TestCase):
    def assert_as_released(self, name, text):
        old = records((HERE / f"answers/{name}.jsonl").read_text())
        self.assertTrue(old)
        self.assertEqual(list(differences(old, records(text), TOLERANCES.get(name, 1e-6), name)), [])
        return old

    def test_each_file_is_answered_as_it_was(self):
        for name, command in COMMANDS.items():
            with self.subTest(command):
                status, out, error = answer(command)
                if "hdf5" in command and "without HDF5" in out + error:
                    self.skipTest("This build reads no FCLIB files.")
                old = self.assert_as_released(name, out)
                self.assertEqual(status, int(any(record.get("status") == "error" for record in old)), error)

    def test_an_adapters_answers_are_judged_as_they_were(self):
        lines = (HERE / "files/adapter_answers.jsonl").read_text().splitlines()
        self.assert_as_released("verdicts", "\n".join(map(verdicts_on, lines)))

    def test_no_stored_file_has_changed(self):
        for line in (HERE / "SHA256SUMS").read_text().splitlines():
            digest, name = line.split()
            self.assertEqual(hashlib.sha256((HERE / name).read_bytes()).hexdigest(), digest, name)


if __name__ == "__main__":
    unittest.main()

"""How the tests run the command. The variable OSCULATE names the program."""

import json
import os
import pathlib
import subprocess

PROGRAM = os.environ["OSCULATE"]
ROOT = pathlib.Path(__file__).resolve().parents[2]
EXAMPLES = str(ROOT / "examples/queries.jsonl")
FLOOR = {"vertices": [[1, 0], [-1, 0]], "half_plane": True}
DROP = {"a": FLOOR, "b": {"vertices": [[0, 0]], "position": [0, 1], "velocity": [0, -3]}}


def run(*arguments, text=""):
    data = text if isinstance(text, bytes) else text.encode()
    done = subprocess.run([PROGRAM, *arguments], input=data, capture_output=True, timeout=300, cwd=ROOT)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def lines(*queries):
    return "".join((q if isinstance(q, str) else json.dumps(q)) + "\n" for q in queries)


def answers(text, *flags, command="toi"):
    status, out, _ = run(command, "-", "--json", *flags, text=text)
    return status, [json.loads(line) for line in out.splitlines()]

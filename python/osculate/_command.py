"""The `osculate` command, which the wheel carries."""

import os
import pathlib
import signal
import subprocess
import sys

from . import _core

PROGRAM = str(pathlib.Path(_core.__file__).with_name("bin") / "osculate")


def main() -> None:
    # Python ignores these signals, and the command would inherit that setting.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(PROGRAM, ["osculate", *sys.argv[1:]])


def run(*arguments: str) -> subprocess.CompletedProcess[str]:
    pipe = subprocess.PIPE
    # A campaign can then name `osculate` even if the virtual environment is not active.
    path = os.pathsep.join([*os.get_exec_path(), os.path.dirname(PROGRAM)])
    with subprocess.Popen(
        [PROGRAM, *arguments],
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        encoding="utf-8",
        errors="replace",
        env=os.environ | {"PATH": path},
    ) as process:
        try:
            out, complaint = process.communicate()
        finally:
            process.terminate()  # Unlike a kill, this lets it end its own children.
            process.wait()
    return subprocess.CompletedProcess(arguments, process.returncode, out, complaint)


def refusal(done: subprocess.CompletedProcess[str]) -> _core.Error:
    cause = (
        done.stderr.strip().removeprefix("osculate: ").removesuffix("\nRun with --help for more information.")
    )
    return _core.Error(cause[-2000:] or f"the command ended with status {done.returncode}")

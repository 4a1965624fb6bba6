"""Where a study puts its page and its plots."""

import argparse
import os
import pathlib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

DOCS = pathlib.Path(__file__).resolve().parents[1] / "docs"


def argument_parser(script: str, description: str) -> argparse.ArgumentParser:
    """With the arguments that every study takes. The script supplies the first."""
    parser = argparse.ArgumentParser(prog=script, description=description)
    parser.add_argument("build", type=pathlib.Path, help=argparse.SUPPRESS)
    parser.add_argument(
        "--update-docs", action="store_true", help="write to docs, and not to the build folder"
    )
    return parser


@contextmanager
def results_folder(arguments: argparse.Namespace) -> Iterator[pathlib.Path]:
    """An empty folder with `images` in it. Its files replace the old ones only once all are written."""
    target = DOCS if arguments.update_docs else arguments.build / "study-results"
    (target / "images").mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target) as name:
        draft = pathlib.Path(name)
        (draft / "images").mkdir()
        yield draft
        for file in sorted(draft.rglob("*.*")):
            os.replace(file, target / file.relative_to(draft))
    print(f"The page and its plots are in {target}.")

#!/usr/bin/env python3
"""Fails on an include that points the wrong way. docs/architecture.md has the picture of these layers."""

import functools
import pathlib
import re
import sys
from collections.abc import Iterator

ROOT = pathlib.Path(__file__).resolve().parents[1]
SOURCES = {".cpp", ".hpp", ".inl", ".cu"}

BASE = ["core", "numeric"]
SEARCH = [*BASE, "roots/chebyshev", "roots/exact", "ccd/search"]
# The steps of a rigid query, in the plane or in space. Each may use those before it.
STEPS = "shape motion advance gap candidates classify depth context slop query".split()
# What the rest of the project may know of such a query.
RIGID = ["ccd/search", "ccd/rigid2d/shape", "ccd/rigid2d/motion", "ccd/rigid2d/query"]
RIGID_FILTER = [*RIGID, "ccd/rigid2d/advance"]
SPACE_FILTER = [f"ccd/rigid3d/{step}" for step in ("shape", "motion", "advance", "query")]
DEVICE = ["gpu/runtime", "gpu/broad_phase"]

# Each folder, with the others that it may include. A name stands for its subfolders too.
LAYERS: dict[str, list[str]] = {
    "core": [],
    "numeric": ["core"],
    "roots/chebyshev": BASE,
    "roots/exact": [*BASE, "roots/chebyshev"],
    "roots/expression": [*BASE, "roots/chebyshev", "roots/exact"],
    "roots/notation": [*BASE, "roots/expression"],
    "roots/special": [*BASE, "roots/expression", "roots/notation"],
    "ccd/search": SEARCH[:-1],
    **{
        f"ccd/rigid2d/{step}": [*SEARCH, *(f"ccd/rigid2d/{earlier}" for earlier in STEPS[:i])]
        for i, step in enumerate(STEPS)
    },
    **{
        f"ccd/rigid3d/{step}": [*SEARCH, *(f"ccd/rigid3d/{earlier}" for earlier in STEPS[:i])]
        for i, step in enumerate(STEPS)
    },
    "ccd/linear": SEARCH,
    "dynamics/solver": BASE,
    "gpu/runtime": [*BASE, "ccd/search"],
    "gpu/broad_phase": [*BASE, "ccd/search", "gpu/runtime"],
    "gpu/rigid": [*BASE, "ccd/search", "ccd/rigid2d/motion", "ccd/rigid3d/motion", *DEVICE],
    "gpu/rigid2d": [*BASE, *RIGID_FILTER, *DEVICE, "gpu/rigid"],
    "gpu/rigid3d": [*BASE, *SPACE_FILTER, *DEVICE, "gpu/rigid"],
    "gpu/linear": [*BASE, "ccd/search", "ccd/linear", *DEVICE],
    "gpu/rebound": [*BASE, "dynamics/solver", "gpu/runtime"],
    "gpu/executors": [*BASE, "ccd/rigid2d/advance", "ccd/rigid3d/advance", "gpu"],
    "gpu": [*BASE, *RIGID_FILTER, "ccd/linear", "dynamics/solver", "gpu"],
    "batch": [*BASE, *RIGID_FILTER, *SPACE_FILTER, "ccd/linear", "gpu"],
    "scene/index": [*BASE, *RIGID, *SPACE_FILTER],
    "scene/slide": [*BASE, "ccd/search", "ccd/rigid3d/gap", "scene/index"],
    "scene/cast": [*BASE, *RIGID, *SPACE_FILTER, "ccd/rigid3d/gap", "scene/index", "scene/slide"],
    "scene": [*BASE, *RIGID, *SPACE_FILTER, "batch", "scene"],
    "dynamics/world": [*BASE, *RIGID, "dynamics/solver", "scene/index"],
    "io/text": [],
    "io/formats": [*BASE, "ccd/rigid2d/shape", "ccd/rigid3d/shape", "io/text"],
    "io/json": ["ccd/rigid2d/motion", "io/text", "io/formats"],
    "io/svg": ["core", "ccd/rigid2d/motion", "ccd/rigid3d/shape", "ccd/rigid3d/query", "io/text"],
    "io/replay": [*BASE, "io/text", "io/json", "io/svg"],
    "testing/generators": [*BASE, "ccd/rigid3d/shape", "io/json"],
    "testing/fuzzer": ["io"],
    "c": [*BASE, *RIGID, "batch"],
    "cli": [*BASE, *RIGID, "batch", "io", "testing"],
    "python/native": [*BASE, "roots/notation", *RIGID, "ccd/linear", "batch", "io", "testing"],
}

# These know no shapes and no queries, not even through a public header.
WITHOUT_GEOMETRY = ("core", "numeric", "roots", "dynamics/solver")
GEOMETRY = {"shape.hpp", "contact.hpp"}
# Only these may read how a rigid body turns. All else in the collision code asks the motion's interface.
MOTION_FOLDERS = ("ccd/rigid2d/motion", "ccd/rigid3d/motion")
COLLISION_CODE = ("ccd", "gpu", "batch", "cli")


def is_within(folder: str, outer: str) -> bool:
    return folder == outer or folder.startswith(outer + "/")


def layer_of(path: str) -> str | None:
    """The innermost layer that holds a file, given as an include would name it."""
    return max((layer for layer in LAYERS if path.startswith(layer + "/")), key=len, default=None)


@functools.cache
def reached_by(header: str) -> frozenset[str]:
    """A public header, and all that it includes."""
    text = (ROOT / "include/osculate" / header).read_text()
    return frozenset({header}).union(*map(reached_by, re.findall(r"#include <osculate/(.+)>", text)))


def faults_in(path: str, text: str) -> Iterator[tuple[int, str]]:
    layer = layer_of(path)
    if layer is None:
        yield 1, "it is in no layer"
        return
    order = list(LAYERS)
    for number, line in enumerate(text.splitlines(), 1):
        if (private := re.match(r'#include "(.+/.+)"', line)) and (used := layer_of(private[1])) != layer:
            is_allowed = used is not None and any(is_within(used, allowed) for allowed in LAYERS[layer])
            if used is None or not is_allowed or order.index(used) > order.index(layer):
                yield number, f"{layer} may not include {private[1]}"
        public = re.match(r"#include <osculate/(.+)>", line)
        if public and any(is_within(layer, f) for f in WITHOUT_GEOMETRY) and reached_by(public[1]) & GEOMETRY:
            yield number, f"{layer} may not reach shapes or queries through {public[1]}"
        reads_spin = "angular_velocity" in line.partition("//")[0] and layer not in MOTION_FOLDERS
        if reads_spin and any(is_within(layer, folder) for folder in COLLISION_CODE):
            yield number, "only a motion folder may name angular_velocity"


def main() -> int:
    count = 0
    for top in ("src", "gpu", "python/native"):
        for file in sorted(f for f in (ROOT / top).rglob("*") if f.suffix in SOURCES):
            shown = file.relative_to(ROOT).as_posix()
            for number, fault in faults_in(shown.removeprefix("src/"), file.read_text()):
                print(f"{shown}:{number}: {fault}", file=sys.stderr)
                count += 1
    return 1 if count else 0


if __name__ == "__main__":
    sys.exit(main())

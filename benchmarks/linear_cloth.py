"""Times largest_safe_step beside the IPC Toolkit's additive CCD (ACCD), on cloths of 50,000 triangles."""

import argparse
import ctypes
import functools
import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import ipctk
import numpy as np
from scipy.spatial import Delaunay
from scipy.spatial.transform import Rotation


class Scene(NamedTuple):
    """Lengths are in cells of the cloth's grid."""

    name: str
    start: np.ndarray
    end: np.ndarray
    faces: np.ndarray
    separation: float = 0


def grid(side: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The two coordinates of each vertex of a square cloth, and its faces."""
    y, x = np.divmod(np.arange(side * side), side)
    k = np.flatnonzero((x > 0) & (y > 0))
    return 1.0 * x, 1.0 * y, np.r_[np.c_[k, k - 1, k - side], np.c_[k - 1, k - side - 1, k - side]]


def sheets(name: str, drop: float) -> Scene:
    """Two rippled sheets, one cell apart. The upper one comes down."""
    x, y, faces = grid(113)
    level = np.repeat([0.0, 1.0], len(x))
    x, y = np.tile(x, 2) + 0.37 * level, np.tile(y, 2) + 0.21 * level
    start = np.c_[x, y, level + 0.2 * np.sin(0.9 * x + level) * np.cos(0.7 * y)]
    end = start + np.c_[0.1 * np.sin(y), 0.1 * np.cos(x), -drop * level]
    return Scene(name, start, end, np.r_[faces, faces + len(x) // 2])


def roll(name: str, shake: float, separation: float) -> Scene:
    """An irregular cloth in no order, rolled up with 0.3 between its layers. Each vertex moves at random."""
    random = np.random.default_rng(1)
    x, y, _ = grid(159)
    inner = (np.minimum(x, y) > 0) & (np.maximum(x, y) < 158)
    flat = random.permutation(np.c_[x, y] + inner[:, None] * random.uniform(-0.3, 0.3, (len(x), 2)))
    pitch = 0.3 / (2 * np.pi)
    radius = np.sqrt(16 + 2 * pitch * flat[:, 0])
    start = np.c_[radius * np.cos(radius / pitch), flat[:, 1], radius * np.sin(radius / pitch)]
    start = Rotation.from_rotvec([0.5, 0.3, 0.4]).apply(start)
    end = start + random.uniform(-shake, shake, start.shape)
    return Scene(name, start, end, Delaunay(flat).simplices, separation)


def flag(name: str, phase: float, fall: float) -> Scene:
    """One cloth with waves that travel along it."""
    x, y, faces = grid(159)
    start, end = (np.c_[x, y, 4 * np.sin(0.2 * x + t) * np.cos(0.13 * y)] for t in (0, phase))
    turn = Rotation.from_rotvec([0.5, 0.3, 0.4])
    return Scene(name, turn.apply(start), turn.apply(end) - (0, 0, fall), faces)


def scenes() -> Iterator[Scene]:
    x, y, faces = grid(159)
    yield Scene("flat, at rest", np.c_[x, y, 0 * x], np.c_[x, y, 0 * x], faces)
    yield flag("waving", 0.05, 0)
    yield flag("waving and falling", 0.05, 3)
    yield sheets("two sheets that near", 0.5)
    yield sheets("two sheets that collide", 2)
    yield roll("a roll that trembles", 0.03, 0.01)
    yield roll("a roll that collides", 0.3, 0.01)


def in_turns(
    calls: Sequence[Callable[[], float]], clock: Callable[[], float], rounds: int
) -> list[tuple[float, float]]:
    """The least milliseconds of each call, and its result."""
    best = [(np.inf, 0.0)] * len(calls)
    for _ in range(rounds):
        for i, call in enumerate(calls):
            begin = clock()
            step = call()
            best[i] = min(best[i], (1000 * (clock() - begin), step))
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="the module that linear_cloth.cpp builds")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--broad-phases", nargs="+", default=["LBVH", "HashGrid"], help="the fastest counts")
    arguments = parser.parse_args()
    ours = ctypes.CDLL(arguments.library).osculate_cloth_step
    rows, size = np.ctypeslib.ndpointer(flags="C"), ctypes.c_size_t
    ours.argtypes = [rows, rows, size, rows, size, ctypes.c_double, ctypes.c_uint]
    ours.restype = ctypes.c_double
    ipctk.set_num_threads(arguments.threads)
    clock = time.thread_time if arguments.threads == 1 else time.perf_counter

    print(f"| threads: {arguments.threads} | faces | our step | ACCD's | our ms | ACCD's | ratio |")
    print("|---|---|---|---|---|---|---|")
    for name, start, end, faces, separation in scenes():
        # The peer's edges and adjacency are built outside the timing, and ours inside it.
        mesh = ipctk.CollisionMesh(start, ipctk.edges(faces), faces)
        move = np.ascontiguousarray(start), np.ascontiguousarray(end), len(start)
        indices = np.ascontiguousarray(faces, np.uint32)
        calls = [functools.partial(ours, *move, indices, len(faces), separation, arguments.threads)]
        peer = functools.partial(
            ipctk.compute_collision_free_stepsize,
            mesh,
            np.asfortranarray(start),
            np.asfortranarray(end),
            separation,
        )
        calls += [
            functools.partial(peer, getattr(ipctk, b)(), ipctk.AdditiveCCD()) for b in arguments.broad_phases
        ]
        (ms, step), *others = in_turns(calls, clock, arguments.rounds)
        peer_ms, peer_step = min(others)
        times = f"{ms:.0f} | {peer_ms:.0f} | {peer_ms / ms:.1f}×"
        print(f"| {name} | {len(faces)} | {step:.4g} | {peer_step:.4g} | {times} |", flush=True)


if __name__ == "__main__":
    main()

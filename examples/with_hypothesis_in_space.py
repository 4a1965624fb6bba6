"""Hypothesis finds a collision in space that a small engine misses, and shrinks it.

The engine tests two convex hulls at evenly spaced times. Put your own in the place of `collides`.
"""

import itertools
import json
from typing import Any

import numpy as np
from hypothesis import find, settings
from numpy.typing import NDArray

from osculate import Status
from osculate.strategies import space_cases
from osculate.testing import EngineSupport, SpaceCase

Points = NDArray[np.float64]


def turned(points: Points, quaternion: Any) -> Points:
    w, *axis = quaternion / np.linalg.norm(quaternion)
    once = 2 * np.cross(axis, points)
    return np.asarray(points + w * once + np.cross(axis, once))


def vertices_at(body: dict[str, Any], t: float) -> Points:
    """A query leaves out each key that has its default."""
    position, velocity, spin = (
        np.array(body.get(key, [0, 0, 0]), float) for key in ("position", "velocity", "angular_velocity")
    )
    half_angle = np.linalg.norm(spin) * t / 2
    turn = np.append(np.cos(half_angle), spin * t / 2 * np.sinc(half_angle / np.pi))
    upright = turned(np.array(body["vertices"], float), np.array(body.get("orientation", [1, 0, 0, 0])))
    return np.asarray(position + t * velocity + turned(upright, turn))


def overlap(a: Points, b: Points) -> bool:
    """Two convex hulls overlap unless the cross product of two of their chords separates them."""
    chords = np.array([p - q for hull in (a, b) for p, q in itertools.combinations(hull, 2)])
    axes = np.cross(chords[:, None], chords).reshape(-1, 3)
    return not np.any((axes @ a.T).max(axis=1) < (axes @ b.T).min(axis=1))


def collides(query: dict[str, Any]) -> bool:
    times = np.linspace(query["window"][0], query["window"][1], 8)
    return any(overlap(vertices_at(query["a"], t), vertices_at(query["b"], t)) for t in times)


def is_missed(case: SpaceCase) -> bool:
    return case.penetration.status == Status.HIT and not collides(case.query)


support = EngineSupport(shapes=["polygon"], acceleration=False, separation=False, most_vertices=8)
grazes = space_cases(family="near-graze", order=2, distance=-1e-6, skew=True, support=support)

if __name__ == "__main__":
    missed = find(grazes, is_missed, settings=settings(derandomize=True, database=None))
    print(json.dumps(missed.query))  # A line for `osculate toi` or `osculate plot`.

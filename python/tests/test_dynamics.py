import html
import pickle

import numpy as np
import pytest
import scipy.sparse

import osculate as osc
from osculate import Shape, solver, world

FLOOR = world.Body(Shape.half_plane((1, 0), (-1, 0)), fixed=True)
BALL = world.Body(
    Shape.circle((0, 0), 0.5), position=(0, 1), velocity=(1, -1), mass=2, inertia=1, restitution=1
)


@pytest.mark.parametrize("matrix", [np.eye(2).tolist(), scipy.sparse.identity(2, format="csr")])
def test_a_contact_slides(matrix):
    solution = solver.solve(matrix, [-1, 2], [0.5], dimension=2, method="newton", least_norm=True)
    assert solution.converged
    np.testing.assert_allclose([*solution.r, *solution.u], [1, -0.5, 0, 1.5], atol=1e-7)
    for keywords, cause in [
        ({"method": "magic"}, "no method"),
        ({"mu": [1, 1]}, "rows|entries"),
        ({"q": [1]}, "shape"),
    ]:
        with pytest.raises(osc.Error, match=cause):
            solver.solve(matrix, **{"q": [-1, 2], "mu": [0.5], "dimension": 2} | keywords)


def test_a_ball_bounces_and_its_world_pickles():
    running = world.World(world.Scene([FLOOR, BALL]))
    (event,) = running.advance_to(1)
    assert (event.time, event.impulse, event.transition) == (
        pytest.approx(0.5),
        pytest.approx((0, 4)),
        osc.Transition.ENTERING,
    )
    copy = pickle.loads(pickle.dumps(running))
    assert (repr(copy), copy.energy()) == ("<World of 2 bodies at t = 1.0>", pytest.approx(2))
    assert copy.advance_to(2) == running.advance_to(2) == []
    np.testing.assert_array_equal(copy.states().position, running.states().position)
    np.testing.assert_allclose(copy.states().velocity[1], (1, 1))
    with pytest.raises(osc.Error, match="forwards"):
        running.advance_to(1)


def test_a_pendulum_keeps_its_length_and_has_a_replay():
    pivot = world.Joint("revolute", (0, 1), (0, 3), upper=1)
    scene = world.Scene([FLOOR, BALL], [pivot], gravity=(0, -10))
    swinging = world.World(scene)
    swinging.advance_to(0.5)
    assert np.hypot(*(swinging.states().position[1] - (0, 3))) == pytest.approx(2, abs=1e-5)
    replay = world.replay(scene, 0.5)
    assert "<script" in replay.html and html.escape(replay.html) in replay._repr_html_()
    with pytest.raises(osc.Error, match="inside|overlap|deep"):
        world.replay(world.Scene([BALL, BALL]), 1)

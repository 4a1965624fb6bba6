import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import find, given
from hypothesis import strategies as st

import osculate as osc
from osculate import Status, linear, strategies, testing


@given(strategies.cases())
def test_drawn_cases_get_their_answers(case):
    impact = osc.time_of_impact(case.query)
    assert impact.status == case.contact.status
    if impact.touch:
        assert impact.touch.t[0] <= case.contact.touch.t <= impact.touch.t[1]
        assert impact.touch.transition == case.contact.touch.transition


@given(
    st.one_of(strategies.linear_cases("vertex-face"), strategies.linear_cases("edge-edge", separated=True))
)
def test_drawn_3d_cases_get_their_answers(case):
    impact = linear.time_of_impact(case.kind, case.start, case.end, separation=case.separation)
    assert impact.status == Status.MISS if case.t is None else impact.t[0] <= case.t <= impact.t[1]


def test_a_tangency_shrinks_and_stays_one():
    simplest = find(strategies.tangencies(4, 6), lambda case: case.order > 4)
    assert simplest.order > 4 and simplest.distance == 0
    drawn = [
        testing.generate_case(1, i, family="tangent", order=simplest.order).query.to_json() for i in range(20)
    ]
    assert len(simplest.query.to_json()) <= min(map(len, drawn))
    assert pickle.loads(pickle.dumps(simplest)) == simplest
    with pytest.raises(osc.Error, match="no family"):
        strategies.cases(family="tangents")


def command_lines(*arguments, queries=()):
    program = Path(sys.executable).with_name("osculate")
    text = "".join(json.dumps(query) + "\n" for query in queries)
    done = subprocess.run([program, *arguments], input=text, capture_output=True, text=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def drawn_from(strategy):
    drawn = []

    @given(strategy)
    def collect(case):
        drawn.append(case)

    collect()
    return drawn


PLAIN = testing.EngineSupport(shapes=["polygon"], acceleration=False, floats=True, most_vertices=8)


def test_drawn_cases_in_space_fit_the_engine_and_get_their_answers():
    cases = drawn_from(strategies.space_cases(support=PLAIN))
    answers = command_lines("toi", "-", "--json", queries=[case.query for case in cases])
    assert len({case.family for case in cases}) > 3
    for case, answer in zip(cases, answers, strict=True):
        assert answer["status"] == case.contact.status.name.lower()
        if touch := case.contact.touch:
            assert answer["t"][0] <= touch.t <= answer["t"][1] and answer["order"] == touch.order
        for body in (case.query["a"], case.query["b"]):
            assert body.keys() <= {"vertices", "position", "velocity", "orientation", "angular_velocity"}
            vertices = np.array(body["vertices"], float)
            assert 3 <= len(vertices) <= 8 and (vertices.astype(np.float32) == vertices).all()


def test_drawn_cases_in_the_plane_fit_the_engine():
    support = testing.EngineSupport(shapes=["circle", "polygon"], spin=False)
    for case in drawn_from(strategies.cases(support=support)):
        assert case.query.a.angular_velocity == case.query.b.angular_velocity == 0
        assert osc.time_of_impact(case.query).status == case.contact.status


@pytest.mark.parametrize("support", [None, PLAIN])
def test_a_skew_tangency_shrinks_and_stays_one(support):
    kind = {"family": "tangent", "order": 4, "skew": True, "support": support}
    simplest = find(strategies.space_cases(**kind), lambda case: case.contact.status == Status.HIT)
    assert (simplest.contact.touch.order, simplest.distance) == (4, 0)
    assert np.cross(*(simplest.query[body]["angular_velocity"] for body in "ab")).any()
    drawn = [testing.generate_space_case(1, i, **kind).query for i in range(20)]
    assert len(json.dumps(simplest.query)) < min(len(json.dumps(query)) for query in drawn)
    assert pickle.loads(pickle.dumps(simplest)) == simplest


def test_a_case_in_space_is_that_of_the_command_and_bad_options_are_refused():
    line = command_lines("generate", "--space", "--skew", "--floats", "--count=3")[2]
    case = testing.generate_space_case(1, 2, skew=True, support=testing.EngineSupport(floats=True))
    assert case.query.items() < line.items() and "expect" not in case.query
    for cause, make in {
        "no kind of shape box": lambda: strategies.space_cases(support=testing.EngineSupport(shapes=["box"])),
        "list of strings": lambda: testing.EngineSupport(shapes="polygon"),
        "largest_turn": lambda: testing.EngineSupport(largest_turn=-1),
        "EngineSupport": lambda: strategies.space_cases(support={"spin": False}),
        "need spin": lambda: strategies.space_cases(skew=True, support=testing.EngineSupport(spin=False)),
        "cannot have skew": lambda: strategies.space_cases(family="corner", skew=True),
    }.items():
        with pytest.raises(osc.Error, match=cause):
            make()


def test_3d_batches_and_meshes():
    cases = [testing.generate_linear_case(1, i, "edge-edge") for i in range(200)]
    start, end = np.array([c.start for c in cases]), np.array([c.end for c in cases])
    start[7, 0, 0] = np.inf
    impacts = linear.time_of_impact_batch("edge-edge", np.asfortranarray(start), end)
    assert list(impacts.status) == [3 if i == 7 else c.t is not None for i, c in enumerate(cases)]
    assert list(impacts.errors) == [7]

    flat = linear.time_of_impact("point-segment", [(1, 1), (0, 0), (4, 0)], [(1, -1), (0, 0), (4, 0)])
    assert (flat.weights, flat.normal) == ((1, 0.75, 0.25), (0, -1))

    start = np.array([(0, 0, 0), (4, 0, 0), (0, 4, 0), (1, 1, 1)])
    end = start * (1, 1, -1)
    step = linear.largest_safe_step(start, end, faces=[(0, 1, 2)], separation=0.5)
    assert (step.kind, step.vertices, step.t_safe) == ("vertex-face", (3, 0, 1, 2), pytest.approx(0.25))
    moved = linear.positions_at(start, end, step.t_safe)
    assert linear.largest_safe_step(start, moved, faces=[(0, 1, 2)], separation=0.5).status == Status.MISS
    for faces, cause in [([(0, 1, 4)], "no vertex 4"), ([(0, 1, -1)], "negative"), ([(0, 1)], "shape")]:
        with pytest.raises(osc.Error, match=cause):
            linear.largest_safe_step(start, end, faces=faces)


def test_a_campaign_finds_no_fault_in_the_command_and_refuses_a_wrong_one():
    command = Path(sys.executable).with_name("osculate")
    report = testing.fuzz(testing.Campaign(f"{command} toi - --json", count=50))
    assert (report.counts["all"]["right"], report.findings) == (50, ())
    with pytest.raises(osc.Error, match="cannot|not found"):
        testing.fuzz(testing.Campaign("./no-such-engine", count=1))


def test_a_campaign_draws_only_what_the_engine_supports():
    adapter = """while read -r query; do case $query in
        *angular_velocity* | *radius*) echo '{"status":"unsupported"}';;
        *) echo '{"status":"miss"}';;
    esac; done"""
    with pytest.warns(RuntimeWarning, match="declined"):
        testing.fuzz(testing.Campaign(adapter, count=100, keep=0))
    report = testing.fuzz(testing.Campaign(adapter, count=100, shapes=("polygon",), no_spin=True))
    assert report.counts["all"]["unsupported"] == 0 and report.findings

"""A property test on exact tangencies. Put your own engine in the place of `time_of_impact`."""

from hypothesis import given, settings

import osculate as osc
from osculate.strategies import tangencies
from osculate.testing import Case


@settings(deadline=None, derandomize=True)
@given(tangencies(min_order=2, max_order=8))
def test_no_graze_is_lost(case: Case) -> None:
    assert osc.time_of_impact(case.query).status == case.contact.status


if __name__ == "__main__":
    test_no_graze_is_lost()

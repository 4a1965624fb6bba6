"""Hard queries whose answers are known from how they were built, and campaigns against other engines."""

from . import _campaign, _cases, _core
from ._campaign import Campaign, Finding, Report
from ._cases import Case, EngineSupport, ExpectedImpact, ExpectedTouch, LinearCase, SpaceCase

__all__ = [
    "FAMILIES",
    "Campaign",
    "Case",
    "EngineSupport",
    "ExpectedImpact",
    "ExpectedTouch",
    "Finding",
    "LinearCase",
    "Report",
    "SpaceCase",
    "fuzz",
    "generate_case",
    "generate_linear_case",
    "generate_space_case",
]

FAMILIES = tuple(_core.families)


def generate_case(
    seed: int,
    index: int,
    *,
    family: str | None = None,
    order: int | None = None,
    distance: float | None = None,
    support: EngineSupport | None = None,
) -> Case:
    """Case number `index` of `osculate generate` with these arguments as its flags."""
    return _cases.RigidKind(family, order, distance, support).in_plane(seed, index, None)


def generate_space_case(
    seed: int,
    index: int,
    *,
    family: str | None = None,
    order: int | None = None,
    distance: float | None = None,
    skew: bool = False,
    support: EngineSupport | None = None,
) -> SpaceCase:
    """Like `generate_case`, with `--space`. With `skew`, the bodies spin about skew axes."""
    return _cases.RigidKind(family, order, distance, support, skew).in_space(seed, index, None)


def generate_linear_case(
    seed: int, index: int, kind: _cases.SpatialKind, *, family: str | None = None, separated: bool = False
) -> LinearCase:
    """Like `generate_case`, for 3D primitives. `separated` cases have a separation, and take no family."""
    return _cases.linear_case(seed, index, None, kind, family, separated)


def fuzz(campaign: Campaign) -> Report:
    """Runs the campaign on this machine."""
    return _campaign.merged(campaign, [_campaign.run_shard(campaign, 0, 1)])

import json
import pathlib
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field, fields

from . import _command, _core
from ._cases import Case, read_case
from ._queries import First
from ._values import short_repr


@dataclass(frozen=True)
class Campaign:
    """The flags of `osculate fuzz`. `against` is a shell command."""

    against: str
    _: KW_ONLY
    count: int = 1000
    seed: int = 1
    family: str | None = None
    order: int | None = None
    distance: float | None = None
    first: First = "contact"
    tolerance: float = 1e-9
    margin: float = 0.0
    timeout: float = 10.0
    max_hangs: int = 10
    keep: int = 3

    __repr__ = short_repr


@dataclass(frozen=True)
class Finding:
    """A fault, the number of the case that had it, that case shrunk, and the engine's reply to the shrunk
    one.
    """

    fault: str
    index: int
    case: Case = field(repr=False)
    reply: str


@dataclass(frozen=True)
class Report:
    """`counts[family][verdict]`, with totals under "all" and "cases"; and the first of each fault."""

    counts: dict[str, dict[str, int]]
    findings: tuple[Finding, ...]


def run_shard(campaign: Campaign, shard: int, shards: int) -> Report:
    given = {f.name.replace("_", "-"): getattr(campaign, f.name) for f in fields(campaign)}
    flags = [f"--{flag}={value}" for flag, value in given.items() if value is not None]
    with tempfile.TemporaryDirectory() as folder:
        done = _command.run("fuzz", *flags, f"--shard={shard + 1}/{shards}", "--json", "-o", folder)
        records = [json.loads(line) for line in done.stdout.split("\n")[:-1]]
        if not records or records[-1].get("family") != "all":
            raise _command.refusal(done)
        findings = [
            Finding(
                r["fault"],
                int(r["case"].rsplit("-", 1)[1]),
                read_case(pathlib.Path(r["file"]).read_text("utf-8")),
                r["reply"],
            )
            for r in records
            if "fault" in r
        ]
    return Report({r.pop("family"): r for r in records if "family" in r}, tuple(findings))


def merged(campaign: Campaign, reports: Iterable[Report]) -> Report:
    """Joins the shards' reports. Each keeps its earliest findings, so the earliest overall are among them."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    by_fault: dict[str, list[Finding]] = defaultdict(list)
    for report in reports:
        for family, row in report.counts.items():
            counts[family].update(row)
        for finding in report.findings:
            by_fault[finding.fault].append(finding)
    if counts["all"]["unsupported"] == counts["all"]["cases"] > 0:
        raise _core.Error("the command supports none of the cases, so nothing was tested")
    kept = [f for found in by_fault.values() for f in sorted(found, key=lambda f: f.index)[: campaign.keep]]
    return Report(
        {family: dict(counts[family]) for family in sorted(counts)},
        tuple(sorted(kept, key=lambda f: f.index)),
    )

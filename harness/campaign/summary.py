"""The summary of one run of a campaign, for people and as JSON."""

import math
from dataclasses import asdict, dataclass

from harness.campaign.listing import Listing
from harness.subjects.interface import Remarks
from harness.subjects.totals import Totals
from harness.subjects.verdict import KNOWN_DEFECT
from harness.system.console import counted, write_line
from harness.triage.baseline import Drift
from harness.triage.findings import Origin

_CUTS_SHOWN = 8
# Every summary has these keys, though not every subject has something to say in them.
_ABSENT_REMARKS: dict[str, object] = {
    "mode": None,
    "oracle_path": None,
    "no_known": False,
    "against": None,
    "stale_defects": [],
}


@dataclass(frozen=True)
class Summary:
    origin: Origin
    jobs: int
    sanitizers: str
    compares: bool
    totals: Totals
    seconds: float  # spent fuzzing
    restarts: int
    corpus: int
    interrupted: bool
    looped: int  # new entries that the subject's second check also ran
    replayed: int  # entries that were run again sanitized
    stability: float | None  # the lowest that an AFL++ worker reports, in percent
    remarks: list[Remarks]
    drifts: list[Drift]
    listing: Listing

    @property
    def shortfall(self) -> str | None:
        if not self.totals.programs and not self.totals.hits:
            return "no program ran"
        return next((one.shortfall for one in self.remarks if one.shortfall), None)

    @property
    def status(self) -> int:
        if self.listing.has_news or any(drift.now for drift in self.drifts):
            return 1
        return 2 if self.shortfall and not self.interrupted else 0

    @property
    def ops_per_second(self) -> int:
        return round(self.totals.ops / self.seconds)

    @property
    def known_defects(self) -> dict[str, int]:
        prefix, cuts = f"{KNOWN_DEFECT}: ", self.totals.cuts
        return {cut.removeprefix(prefix): count for cut, count in cuts.items() if cut.startswith(prefix)}

    def as_json(self) -> dict[str, object]:
        own = ("jobs", "interrupted", "restarts", "corpus", "looped", "sanitizers", "replayed", "stability")
        return {
            **asdict(self.origin),
            **{name: getattr(self, name) for name in own},
            "out": str(self.listing.path),
            "seconds": round(self.seconds, 3),
            "ops_per_second": self.ops_per_second,
            **{name: value for name, value in asdict(self.totals).items() if name not in ("hits", "tallies")},
            "known_defects": self.known_defects,
            "shortfall": self.shortfall,
            "baseline_changes": [asdict(drift) for drift in self.drifts],
            **_ABSENT_REMARKS,
            **{name: value for one in self.remarks for name, value in one.json.items()},
            **self.listing.as_json(),
        }

    def write(self) -> None:
        self.write_totals()
        write_line()
        self.listing.write(self.shortfall)

    def write_totals(self) -> None:
        totals, verb = self.totals, "Interrupted after" if self.interrupted else "Fuzzed for"
        done = f"{counted(totals.programs, 'program')}, {counted(totals.ops, 'op')}"
        write_line(
            (f"{verb} {self.seconds:.1f} s: ", "bold"), f"{done}, {self.ops_per_second:,} ops a second."
        )
        if totals.hook_ops:
            entered, disturbed = totals.hook_ops / self.seconds, totals.disturbing_ops / self.seconds
            write_line(
                f"Each second, {entered:,.0f} ops entered a hook; {disturbed:,.0f} had an operand disturbed."
            )
        restarts = counted(self.restarts, "restart")
        write_line(f"The corpus has {counted(self.corpus, 'program')}. The workers had {restarts}.")
        if self.looped:
            write_line(f"{self.looped:,} of the new programs also ran as scripts in a loop.")
        if self.replayed:
            write_line(f"{counted(self.replayed, 'program')} of the corpus also ran sanitized.")
        if self.stability is not None:
            write_line(f"AFL++ reports {self.stability:g}% stability.")
        if totals.unordered:
            write_line(f"The events of {counted(totals.unordered, 'collection')} were compared as sets.")
        self._write_families()
        self._write_cuts()
        lines = [
            *(line for one in self.remarks for line in one.lines),
            *(f"Note: {one}" for one in self.drifts),
        ]
        for line in [""] * bool(lines) + lines:
            write_line(line)

    def _write_families(self) -> None:
        totals, compares = self.totals, self.compares
        rows = [(name, one.ops, one.compared_ops) for name, one in totals.families.items() if one.ops]
        write_line()
        write_line((f"  {'family':<10}{'ops':>15}{'mix':>8}{'  compared' if compares else ''}", "bold"))
        for name, ops, compared in [*rows, ("all", totals.ops, totals.compared_ops)]:
            share = f"{_percent(compared, ops):>10}" if compares else ""
            write_line(f"  {name:<10}{ops:>15,}{_percent(ops, totals.ops):>8}{share}")

    def _write_cuts(self) -> None:
        cuts = [item for item in self.totals.cuts.items() if not item[0].startswith(KNOWN_DEFECT)]
        if rest := cuts[_CUTS_SHOWN:]:
            cuts[_CUTS_SHOWN:] = [("for other reasons, which --json lists", sum(count for _, count in rest))]
        stopped = "compared" if self.compares else "run"
        _write_counts(f"Programs not {stopped} to their end:", cuts)
        _write_counts("Programs that met a known defect of CPython:", list(self.known_defects.items()))


def _write_counts(heading: str, rows: list[tuple[str, int]]) -> None:
    if rows:
        write_line()
        write_line((heading, "bold"))
    for name, count in rows:
        write_line(f"  {count:>10,}  {name}")


def _percent(part: int, whole: int) -> str:
    """Rounded down, so that 100% means all."""
    return f"{math.floor(1000 * part / whole) / 10:.1f}%" if whole else "-"

"""The summary of one run of a campaign, for people and as JSON."""

import math
from dataclasses import asdict, dataclass

from harness.campaign.listing import Listing
from harness.campaign.session import Outcome
from harness.subjects.cpython import defects
from harness.subjects.runtime.checker import runs_alone
from harness.subjects.runtime.threads import CROSS_CHECKED
from harness.subjects.verdict import KNOWN_DEFECT
from harness.system.console import counted, write_line
from harness.triage.findings import Origin

_CUTS_SHOWN = 8


@dataclass(frozen=True)
class Summary:
    origin: Origin
    jobs: int
    outcome: Outcome
    listing: Listing
    sanitizers: str
    mode: str | None = None  # of the threads target

    @property
    def compares(self) -> bool:
        return self.mode == CROSS_CHECKED if self.mode else not runs_alone(self.origin.target)

    @property
    def has_news(self) -> bool:
        return self.listing.has_news or any(drift.now for drift in self.outcome.review.drifts)

    @property
    def ops_per_second(self) -> int:
        return round(self.outcome.totals.ops / self.outcome.seconds)

    @property
    def known_defects(self) -> dict[str, int]:
        prefix, cuts = f"{KNOWN_DEFECT}: ", self.outcome.totals.cuts
        return {cut.removeprefix(prefix): count for cut, count in cuts.items() if cut.startswith(prefix)}

    def as_json(self) -> dict[str, object]:
        totals = asdict(self.outcome.totals)
        del totals["hits"]
        return {
            **asdict(self.origin),
            "out": str(self.listing.path),
            "mode": self.mode,
            "jobs": self.jobs,
            "seconds": round(self.outcome.seconds, 3),
            "interrupted": self.outcome.interrupted,
            "restarts": self.outcome.restarts,
            "corpus": self.outcome.corpus,
            "looped": self.outcome.looped,
            "sanitizers": self.sanitizers,
            "replayed": self.outcome.replayed,
            "stability": self.outcome.stability,
            "ops_per_second": self.ops_per_second,
            **totals,
            "known_defects": self.known_defects,
            "stale_defects": self.outcome.review.stale_defects,
            "baseline_changes": [asdict(drift) for drift in self.outcome.review.drifts],
            **self.listing.as_json(),
        }

    def write(self) -> None:
        self.write_totals()
        write_line()
        self.listing.write()

    def write_totals(self) -> None:
        outcome, totals = self.outcome, self.outcome.totals
        verb = "Interrupted after" if outcome.interrupted else "Fuzzed for"
        done = f"{counted(totals.programs, 'program')}, {counted(totals.ops, 'op')}"
        write_line(
            (f"{verb} {outcome.seconds:.1f} s: ", "bold"), f"{done}, {self.ops_per_second:,} ops a second."
        )
        restarts = counted(outcome.restarts, "restart")
        write_line(f"The corpus has {counted(outcome.corpus, 'program')}. The workers had {restarts}.")
        if outcome.looped:
            write_line(
                f"{outcome.looped:,} of the new ones also ran as scripts in a loop on {self.origin.oracle}."
            )
        if outcome.replayed:
            write_line(f"{counted(outcome.replayed, 'program')} of the corpus also ran sanitized.")
        if outcome.stability is not None:
            write_line(f"AFL++ reports {outcome.stability:g}% stability.")
        if totals.unordered:
            write_line(f"The events of {counted(totals.unordered, 'collection')} were compared as sets.")
        self._write_families()
        self._write_cuts()
        for name in outcome.review.stale_defects:
            write_line(("Note: ", "yellow"), defects.stale_message(name, self.origin.oracle))
        for drift in outcome.review.drifts:
            write_line(("Note: ", "yellow"), str(drift))

    def _write_families(self) -> None:
        totals, compares = self.outcome.totals, self.compares
        rows = [(name, one.ops, one.compared_ops) for name, one in totals.families.items() if one.ops]
        write_line()
        write_line((f"  {'family':<10}{'ops':>15}{'mix':>8}{'  compared' if compares else ''}", "bold"))
        for name, ops, compared in [*rows, ("all", totals.ops, totals.compared_ops)]:
            share = f"{_percent(compared, ops):>10}" if compares else ""
            write_line(f"  {name:<10}{ops:>15,}{_percent(ops, totals.ops):>8}{share}")

    def _write_cuts(self) -> None:
        cuts = [item for item in self.outcome.totals.cuts.items() if not item[0].startswith(KNOWN_DEFECT)]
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

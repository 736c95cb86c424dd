"""The summary of one run of `fuzz --against`, for people and as JSON."""

from collections import Counter
from dataclasses import asdict, dataclass

from harness.campaign.listing import Listing
from harness.subjects.external.causes import CLASSES
from harness.subjects.external.hunt import Hunt
from harness.subjects.external.subject import Subject
from harness.system.console import counted, write_line
from harness.triage.baseline import Drift
from harness.triage.findings import Origin


@dataclass(frozen=True)
class Summary:
    subject: Subject
    origin: Origin
    jobs: int
    seconds: float
    interrupted: bool
    hunt: Hunt
    listing: Listing
    drifts: list[Drift]

    @property
    def classes(self) -> dict[str, int]:
        """How many causes each has."""
        causes = Counter(finding.record.symptom.category for finding in self.listing.findings)
        return {name: causes[name] for name in CLASSES}

    def as_json(self) -> dict[str, object]:
        totals, peer = self.hunt.totals(), self.subject.peer
        return {
            **asdict(self.origin),
            "interpreter": asdict(self.subject.interpreter),
            "peer": peer.name if peer else None,
            "lacks": [probe.name for probe in self.subject.lacks],
            "out": str(self.listing.path),
            "jobs": self.jobs,
            "seconds": round(self.seconds, 3),
            "interrupted": self.interrupted,
            "ops_per_second": round(totals.ops / self.seconds),
            **{name: value for name, value in asdict(totals).items() if name != "hits"},
            "differing": self.hunt.differing,
            "reductions": self.hunt.reductions,
            "classes": self.classes,
            "baseline_changes": [asdict(drift) for drift in self.drifts],
            **self.listing.as_json(),
        }

    def write(self) -> None:
        totals, verb = self.hunt.totals(), "Interrupted after" if self.interrupted else "Fuzzed for"
        write_line(
            (f"{verb} {self.seconds:.1f} s: ", "bold"),
            f"{counted(totals.programs, 'program')} on {self.origin.oracle}. ",
            f"{self.hunt.differing:,} differed, and {self.hunt.reductions:,} were reduced.",
        )
        for reason, count in totals.cuts.items():
            write_line(f"  {count:>10,}  set aside: {reason}")
        for note in filter(None, [self.subject.caveat, *self.drifts]):
            write_line(("Note: ", "yellow"), str(note))
        write_line()
        self.listing.write()
        if classes := [f"{count} {name}" for name, count in self.classes.items() if count]:
            write_line(("By class: ", "bold"), ", ".join(classes))

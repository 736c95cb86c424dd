"""What a campaign has found so far, for people and as JSON."""

from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path

from harness.campaign.folder import Campaign
from harness.system.console import command_line, counted, write_line
from harness.triage.baseline import Baseline
from harness.triage.findings import Finding
from harness.triage.flakes import Flake

_CLASSES = ("crash", "unsupported", "version", "cpython", "language", "unclassified")


@dataclass(frozen=True)
class Listing:
    path: Path
    findings: list[Finding]
    fixed: list[Finding]
    flakes: dict[Path, Flake]
    untriaged: int
    baseline: Baseline

    @classmethod
    def of(cls, campaign: Campaign, baseline: Baseline) -> Listing:
        stored = campaign.findings()
        findings = [finding for finding in stored if not finding.record.fixed]
        fixed = [finding for finding in stored if finding.record.fixed]
        return cls(campaign.path, findings, fixed, campaign.flakes(), len(campaign.candidates()), baseline)

    @property
    def has_news(self) -> bool:
        """A candidate that nobody has examined cannot be called nothing new."""
        return self.untriaged > 0 or not all(map(self.baseline.id_accepting, self.findings))

    def as_json(self) -> dict[str, object]:
        categories = Counter(filter(None, (one.record.symptom.category for one in self.findings)))
        return {
            "findings": [self._finding_as_json(finding) for finding in self.findings],
            "classes": {name: categories[name] for name in _CLASSES} | categories,
            "fixed": [finding.id for finding in self.fixed],
            "flaky": [
                {"program": str(path), "key": flake.key, "repeats": flake.repeats, "attempts": flake.attempts}
                for path, flake in self.flakes.items()
            ],
            "untriaged": self.untriaged,
        }

    def write(self, shortfall: str | None = None) -> None:
        """`shortfall` says why an empty list is no all-clear."""
        if self.findings:
            write_line((f"{counted(len(self.findings), 'finding')}:", "bold"))
        elif not shortfall:
            is_settled = not self.untriaged and not self.flakes
            write_line(("No findings." if is_settled else "No confirmed findings.", "bold green"))
        for finding in self.findings:
            self._write_finding(finding)
        if self.findings:
            first = self.findings[0]
            write_line(f"Each has a script for a bug report, such as {first.script}. To see the first again:")
            write_line(f"    {first.replay_command}")
        if shortfall:
            write_line(("Too little was tested: ", "bold yellow"), shortfall)
        if self.fixed:
            write_line(f"No longer reproducing: {', '.join(finding.id for finding in self.fixed)}")
        for path, flake in self.flakes.items():
            what = flake.symptom.summary if flake.symptom else flake.key
            why = flake.obstacle or f"repeated {flake.repeats} of {flake.attempts} times"
            write_line(("Flaky", "yellow"), f", {why}: {what}")
            write_line(f"    {command_line('replay', *flake.replay_flags, path)}")
        if self.untriaged:
            write_untriaged(self.untriaged, self.path)

    def _write_finding(self, finding: Finding) -> None:
        symptom, rate = finding.record.symptom, finding.record.rate
        reason = self.baseline.reason_accepting(finding)
        notes = [counted(finding.hits, "hit")]
        notes += [symptom.category] if symptom.category else []
        notes += [] if finding.record.reduced else ["not reduced"]
        notes += [] if rate.is_steady else [f"failed in {rate.repeats} of {rate.attempts} runs"]
        notes += [f"not compared now: {why}" for why in [finding.record.not_compared] if why]
        notes += [] if reason is None else [f"accepted: {reason}"]
        style = "bold red" if reason is None else "yellow"
        write_line("  ", (finding.id, style), f" ({', '.join(notes)}) {symptom.summary}")
        if finding.record.alike:
            write_line(f"    and likewise {', '.join(finding.record.alike)}")

    def _finding_as_json(self, finding: Finding) -> dict[str, object]:
        symptom = finding.record.symptom
        return {
            "id": finding.id,
            "kind": symptom.kind,
            "category": symptom.category,
            "summary": symptom.summary,
            "signature": symptom.signature,
            "expected": symptom.oracle,
            "actual": symptom.runtime,
            "against": finding.subject_options.against,
            "known": self.baseline.id_accepting(finding) is not None,
            "hits": finding.hits,
            "reduced": finding.record.reduced,
            "rate": asdict(finding.record.rate),
            "not_compared": finding.record.not_compared,
            "related": [],
            "alike": finding.record.alike,
            "script": str(finding.script.absolute()),
            "program": str(finding.program.absolute()),
            "replay": finding.replay_command,
        }


def write_untriaged(candidates: int, campaign: Path) -> None:
    command = command_line("triage", campaign)
    write_line((f"Not triaged yet: {counted(candidates, 'candidate')}.", "yellow"), f" Run: {command}")

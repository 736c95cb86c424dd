"""What a campaign has found so far, for people and as JSON."""

from dataclasses import dataclass
from pathlib import Path

from harness.campaign import kinship
from harness.campaign.folder import Campaign, Flake
from harness.system.console import command_line, counted, write_line
from harness.triage.baseline import Baseline
from harness.triage.findings import Finding


@dataclass(frozen=True)
class Listing:
    path: Path
    findings: list[Finding]
    fixed: list[Finding]
    flakes: dict[Path, Flake]
    untriaged: int
    baseline: Baseline
    oracle_flags: list[str]  # of the last run, whose candidates may be left

    @classmethod
    def of(cls, campaign: Campaign, baseline: Baseline) -> Listing:
        stored = campaign.findings()
        findings = [finding for finding in stored if not finding.record.fixed]
        fixed = [finding for finding in stored if finding.record.fixed]
        return cls(
            campaign.path,
            findings,
            fixed,
            campaign.flakes(),
            len(campaign.candidates()),
            baseline,
            campaign.oracle_flags(),
        )

    @property
    def has_news(self) -> bool:
        """A candidate that nobody has examined cannot be called nothing new."""
        return self.untriaged > 0 or any(one.id not in self.baseline.accepted for one in self.findings)

    @property
    def groups(self) -> list[list[Finding]]:
        """An accepted finding never stands for a new one."""
        accepted = [one for one in self.findings if one.id in self.baseline.accepted]
        new = [one for one in self.findings if one.id not in self.baseline.accepted]
        return sorted([*kinship.groups(new), *kinship.groups(accepted)], key=lambda group: group[0].rank)

    def as_json(self) -> dict[str, object]:
        return {
            "findings": [
                {**self._finding_as_json(first), "related": [self._finding_as_json(one) for one in related]}
                for first, *related in self.groups
            ],
            "fixed": [finding.id for finding in self.fixed],
            "flaky": [
                {"program": str(path), "key": flake.key, "repeats": flake.repeats, "attempts": flake.attempts}
                for path, flake in self.flakes.items()
            ],
            "untriaged": self.untriaged,
        }

    def write(self) -> None:
        if groups := self.groups:
            write_line((f"{counted(len(groups), 'finding')}:", "bold"))
        else:
            write_line(("No findings yet." if self.untriaged else "No findings.", "bold green"))
        for first, *related in groups:
            self._write_finding(first)
            for one in related:
                write_line((f"    likely the same cause: {one.id} {one.record.symptom.summary}", "dim"))
        if self.fixed:
            write_line(f"No longer reproducing: {', '.join(finding.id for finding in self.fixed)}")
        for path, flake in self.flakes.items():
            what = flake.symptom.summary if flake.symptom else flake.key
            write_line(("Flaky", "yellow"), f", repeated {flake.repeats} of {flake.attempts} times: {what}")
            write_line(f"    {command_line('replay', *flake.replay_flags, path)}")
        if self.untriaged:
            resume = command_line("fuzz", *self.oracle_flags, "--out", self.path)
            write_line(
                (f"Not triaged yet: {counted(self.untriaged, 'candidate')}.", "yellow"), f" Run: {resume}"
            )

    def _write_finding(self, finding: Finding) -> None:
        symptom, entry = finding.record.symptom, self.baseline.accepted.get(finding.id)
        notes = [counted(finding.hits, "hit")]
        notes += [symptom.category] if symptom.category else []
        notes += [] if finding.record.reduced else ["not reduced"]
        notes += [f"accepted: {entry.reason}"] if entry else []
        write_line(
            "  ", (finding.id, "yellow" if entry else "bold red"), f" ({', '.join(notes)}) {symptom.summary}"
        )
        write_line(f"    {finding.replay_command}")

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
            "against": finding.record.origin.against,
            "known": finding.id in self.baseline.accepted,
            "hits": finding.hits,
            "reduced": finding.record.reduced,
            "script": str(finding.script.absolute()),
            "program": str(finding.program.absolute()),
            "replay": finding.replay_command,
        }

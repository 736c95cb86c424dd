"""One report, from its subjects to its written folder. A command chooses which steps it takes."""

import shutil
import sys
import time
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness import IS_CHECKOUT, ROOT, VERSION
from harness.campaign.corpus import Corpus
from harness.campaign.folder import Campaign
from harness.campaign.listing import Listing
from harness.campaign.run import Run, Settings
from harness.report import changes, conformance, coverage, results, stored, suite
from harness.report.digest import Digest
from harness.report.entrants import Entrant, enrol
from harness.report.evidence import Evidence
from harness.report.folder import Folder
from harness.report.results import (
    FIXED,
    NEW,
    WORSE,
    Activity,
    Change,
    Implementation,
    Night,
    Results,
    Scores,
    Share,
    Standing,
)
from harness.system import processes
from harness.system.console import counted, say
from harness.system.errors import UserError
from harness.triage.baseline import Baseline

_NO_SCORES = Scores(Share(0, 0), Share(0, 0))


class Report:
    def __init__(
        self,
        folder: Folder,
        choices: Sequence[Namespace],
        suites: Sequence[Path] | None,
        since: Path | None,
        baseline: Baseline,
        jobs: int,
    ) -> None:
        from harness.report.render import render  # Only a report needs Jinja, and must miss it at once.

        self.folder, self.baseline, self._jobs, self._render = folder, baseline, jobs, render
        self._started, self._clock = results.now(), time.monotonic()
        self._last = folder.last_results()
        self._past = changes.Past(results.load(since) if since else self._last)
        self._scripts = suite.load(suites or [suite.FOLDER])
        self._evidence = Evidence()
        everyone, self.entrants = enrol(choices, list(self._past.implementations.values()), self._evidence)
        self._implementations = {one.id: one for one in everyone}

    @property
    def runtime(self) -> Entrant | None:
        """The subject that no flag names, to which the committed corpus belongs."""
        return next((one for one in self.entrants if not one.subject.flags), None)

    def campaign_of(self, entrant: Entrant) -> Campaign:
        return Campaign(self.folder.path / "campaigns" / entrant.id)

    def fuzz(self, entrant: Entrant, settings: Settings) -> None:
        """The run also checks the campaign's findings again, which tells those that are fixed."""
        name, evidence = entrant.implementation.name, self._evidence
        with (
            evidence.step(f"cannot fuzz {name}"),
            Campaign.acquire(self.campaign_of(entrant).path) as campaign,
        ):
            passed = stored.passed_so_far(campaign)
            summary = Run(entrant.subject, settings).on(campaign)
            if summary.interrupted:
                raise KeyboardInterrupt
            totals, seconds = summary.totals, round(summary.seconds, 3)
            activity = Activity(
                seconds,
                summary.jobs,
                totals.programs,
                totals.ops,
                totals.compared_ops,
                totals.cuts,
                summary.compares,
            )
            stored.add_campaign(summary.listing, entrant.id, evidence, activity)
            # Another version of objfuzz may compare more of the same program.
            is_alike = self._past.results and self._past.results.objfuzz == VERSION
            if is_alike and entrant.may_differ_from(self._past.build_of(entrant.id) or ""):
                evidence.regressed |= stored.regressions(summary.listing, entrant.id, passed)
            lines = (line.removeprefix("Note: ") for one in summary.remarks for line in one.lines if line)
            evidence.notes += [f"{name}: {line}" for line in lines]
            evidence.notes += map(str, summary.drifts)
            if summary.shortfall:
                evidence.fail(f"too little was tested on {name}: {summary.shortfall}")

    def run_suite(self) -> None:
        for entrant in (one for one in self.entrants if one.runs_suite):
            say(f"running {counted(len(self._scripts), 'script')} on {entrant.implementation.name}")
            conformance.run(self._scripts, entrant, self._past, self.baseline, self._jobs, self._evidence)
            scored = conformance.scored(entrant.implementation, self._scripts, self._evidence)
            self._implementations[entrant.id] = scored

    def read_campaign(self, path: Path) -> None:
        with self._evidence.step("cannot read the campaign"):
            listing = Listing.of(Campaign.open(path), self.baseline)
            for owner, part in stored.by_owner(listing, self.entrants, self._evidence):
                self._implementations.setdefault(owner.id, owner)
                stored.add_campaign(part, owner.id, self._evidence)

    def replay_corpus(self, entrant: Entrant) -> None:
        say("replaying the regressions and the seeds")
        with self._evidence.step("cannot replay the corpus"):
            stored.replay_corpus(entrant, self._past, self.baseline, self._jobs, self._evidence)

    def measure_coverage(self, campaign: Campaign) -> None:
        """What stops this is a crash or a mismatch, which the report shows as such."""
        say("measuring the runtime's coverage")
        corpus = Corpus(campaign)
        more = list(map(corpus.path_of, sorted(corpus.names()))) if campaign.corpus.is_dir() else []
        try:
            with coverage.profile(more) as counts:
                self._evidence.coverage = coverage.summary(counts)
        except UserError as error:
            say(note := f"coverage was not measured: {error}")
            self._evidence.notes.append(note)

    def publish(self) -> Digest:
        with_campaign = {one.implementation for one in self._evidence.campaigns}
        for one in self.entrants:
            if not one.runs_suite and one.id not in with_campaign and not self._evidence.errors:
                self._evidence.fail(
                    f"nothing was tested on {one.implementation.name}; fuzz it first, or run `nightly`"
                )
        digest = Digest(self._results())
        self.folder.publish(self._render(digest))
        return digest

    def _results(self) -> Results:
        evidence, earlier, revision = self._evidence, self._past.results, _revision()
        known = {id for night in (earlier.history if earlier else []) for id in night.standings}
        everyone = [replace(one, is_first_run=id not in known) for id, one in self._implementations.items()]
        marks = list(self._past.marks.values())
        changed = changes.between(marks, evidence, self._implementations.keys() - known)
        return Results(
            format=results.FORMAT,
            objfuzz=VERSION,
            revision=revision,
            oracle=f"CPython {' '.join(sys.version.split())}",
            started=self._started,
            seconds=round(time.monotonic() - self._clock, 1),
            compared_with=earlier.started if earlier else None,
            limits="those of `replay`, in CPU time",
            suite=[one.case for one in self._scripts],
            implementations=everyone,
            differences=evidence.differences,
            changes=changed,
            campaigns=evidence.campaigns,
            replayed=evidence.replayed,
            coverage=evidence.coverage,
            notes=list(dict.fromkeys(evidence.notes)),
            errors=evidence.errors,
            open=changes.still_open(marks, evidence, self._started, {one.id: one.build for one in everyone}),
            history=[*(self._last.history if self._last else []), self._night(everyone, changed, revision)],
        )

    def _night(
        self, everyone: Sequence[Implementation], changed: Sequence[Change], revision: str | None
    ) -> Night:
        speeds = {one.implementation: one.activity.speed for one in self._evidence.campaigns if one.activity}
        ran = (one for one in everyone if not one.error)
        return Night(
            started=self._started,
            standings={
                one.id: Standing(one.name, one.scores or _NO_SCORES, speeds.get(one.id)) for one in ran
            },
            broke=sum(change.kind in (NEW, WORSE) for change in changed),
            regressions=sum(change.regression for change in changed),
            fixed=sum(change.kind == FIXED for change in changed),
            revision=revision,
            coverage=self._evidence.coverage.total if self._evidence.coverage else None,
        )


def _revision() -> str | None:
    if not (IS_CHECKOUT and (ROOT / ".git").exists() and shutil.which("git")):
        return None
    ended = processes.run(["git", "-C", ROOT, "describe", "--always", "--dirty", "--abbrev=10"])
    return ended.stdout.decode(errors="backslashreplace").strip() or None

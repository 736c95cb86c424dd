"""One run of `report` or `nightly`, from their shared flags to the written folder."""

import contextlib
import shutil
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from harness import IS_CHECKOUT, ROOT, VERSION
from harness.campaign.folder import Campaign
from harness.cli import arguments
from harness.report import changes, conformance, coverage, results, suite
from harness.report.digest import Digest, percent
from harness.report.entrants import OUR_RUNTIME, enrol
from harness.report.evidence import Evidence
from harness.report.folder import PAGE, Folder, default_path
from harness.report.results import FIXED, NEW, WORSE, Case, Change, Implementation, Night, Results, Standing
from harness.subjects.external.interpreter import LIMITS, ORACLE
from harness.system import build, processes
from harness.system.console import counted, say, write_json, write_line
from harness.system.errors import UserError
from harness.triage.baseline import Baseline

_CHANGES_SHOWN = 10
_MEGABYTE = 1 << 20


def add_arguments(parser: ArgumentParser, default_folder: str) -> None:
    parser.add_argument(
        "--against",
        action="append",
        default=[],
        metavar="INTERPRETER",
        help="a command that runs a script; give the flag once for each",
    )
    parser.add_argument(
        "--out",
        type=arguments.path,
        default=default_path(default_folder),
        metavar="DIR",
        help=f"default: reports/{default_folder} in a checkout, else objfuzz-reports/{default_folder}",
    )
    parser.add_argument(
        "--suite",
        type=arguments.path,
        action="append",
        metavar="DIR",
        help="a folder of scripts to run in place of the conformance suite; may be given again",
    )
    parser.add_argument(
        "--since",
        type=arguments.path,
        metavar="FILE",
        help="the results.json to tell changes from (default: the one in --out)",
    )
    parser.add_argument("--no-runtime", action="store_true", help="leave objfuzz's own runtime out")
    arguments.add_jobs(parser)
    arguments.add_baseline(parser)
    arguments.add_json(parser)


class Run:
    def __init__(self, options: Namespace, folder: Folder) -> None:
        from harness.report.render import render  # Only a report needs Jinja, and must miss it at once.

        self._options, self._render = options, render
        self._started, self._clock = results.now(), time.monotonic()
        self._last = folder.last_results()
        self._earlier = results.load(options.since) if options.since else self._last
        self._scripts = suite.load(options.suite or [suite.FOLDER])
        self.folder = folder
        self.baseline = Baseline.load(options.baseline)
        self.evidence = Evidence()
        known = self._earlier.implementations if self._earlier else []
        self.entrants = enrol(options.against, known, self.evidence)
        if not options.no_runtime:
            build.ensure(build.SANITIZED_RUNNER)
            self.entrants.insert(0, OUR_RUNTIME)

    @classmethod
    @contextlib.contextmanager
    def start(cls, options: Namespace) -> Iterator[Run]:
        if options.no_runtime and not options.against:
            raise UserError("with --no-runtime, name an interpreter with --against")
        with Folder.acquire(options.out) as folder:
            yield cls(options, folder)

    def run_suite(self) -> None:
        if names := [one.implementation.name for one in self.entrants if not one.implementation.error]:
            say(f"running {counted(len(self._scripts), 'script')} on {', '.join(names)}")
            conformance.run(self._scripts, self.entrants, self.baseline, self._options.jobs, self.evidence)

    def measure_coverage(self, campaign: Campaign | None) -> None:
        """What stops this is a crash or a mismatch, which the report shows as such."""
        say("measuring the runtime's coverage")
        more = sorted(campaign.corpus.glob("[!.]*")) if campaign else []
        try:
            with coverage.profile(more) as counts:
                self.evidence.coverage = coverage.summary(counts)
        except UserError as error:
            say(note := f"coverage was not measured: {error}")
            self.evidence.notes.append(note)

    def finish(self) -> int:
        """Writes the report, and gives the exit status."""
        digest = Digest(self._results())
        self.folder.publish(self._render(digest))
        if self._options.json:
            write_json(asdict(digest.results))
        else:
            _write(digest, self.folder.path / PAGE)
        return 2 if digest.results.errors else 1 if digest.results.has_news else 0

    def _results(self) -> Results:
        evidence, earlier, revision = self.evidence, self._earlier, _revision()
        implementations = [self._standing_of(entrant.implementation) for entrant in self.entrants]
        marks = earlier.open if earlier else []
        changed = changes.between(marks, evidence, {one.id for one in implementations if one.is_first_run})
        return Results(
            format=results.FORMAT,
            objfuzz=VERSION,
            revision=revision,
            oracle=f"CPython {ORACLE.version}",
            started=self._started,
            seconds=round(time.monotonic() - self._clock, 1),
            compared_with=earlier.started if earlier else None,
            limits=_limits(),
            suite=[Case(one.name, one.area, one.rule.title, one.rule.section) for one in self._scripts],
            implementations=implementations,
            differences=evidence.differences,
            changes=changed,
            campaigns=evidence.campaigns,
            replayed=evidence.replayed,
            coverage=evidence.coverage,
            notes=evidence.notes,
            errors=evidence.errors,
            open=changes.still_open(marks, evidence, self._started),
            history=[
                *(self._last.history if self._last else []),
                self._night(implementations, changed, revision),
            ],
        )

    def _standing_of(self, implementation: Implementation) -> Implementation:
        nights = self._earlier.history if self._earlier else []
        is_first_run = not any(implementation.id in night.standings for night in nights)
        scored = conformance.scored(implementation, self._scripts, self.evidence)
        return replace(scored, is_first_run=is_first_run)

    def _night(self, ran: Sequence[Implementation], changed: Sequence[Change], revision: str | None) -> Night:
        speeds = {one.implementation: one.activity.speed for one in self.evidence.campaigns if one.activity}
        return Night(
            started=self._started,
            standings={
                one.id: Standing(one.name, one.scores, speeds.get(one.id)) for one in ran if one.scores
            },
            broke=sum(change.kind in (NEW, WORSE) for change in changed),
            fixed=sum(change.kind == FIXED for change in changed),
            revision=revision,
            coverage=self.evidence.coverage.total if self.evidence.coverage else None,
        )


def _limits() -> str:
    memory, output = ((limit or 0) // _MEGABYTE for limit in (LIMITS.memory, LIMITS.output))
    return f"{LIMITS.seconds} s, {memory:,} MB of memory and {output} MB of output a script"


def _revision() -> str | None:
    if not (IS_CHECKOUT and (ROOT / ".git").exists() and shutil.which("git")):
        return None
    ended = processes.run(["git", "-C", ROOT, "describe", "--always", "--dirty", "--abbrev=10"])
    return ended.stdout.decode(errors="backslashreplace").strip() or None


def _write(digest: Digest, page: Path) -> None:
    write_line((digest.headline, "bold"))
    for news in digest.news[:_CHANGES_SHOWN]:
        style = "red" if news.kind in (NEW, WORSE) else "green"
        write_line((f"  {news.kind:<7}", style), f"{digest.names[news.implementation]}: {news.cause}")
    if len(digest.news) > _CHANGES_SHOWN:
        write_line(f"  and {len(digest.news) - _CHANGES_SHOWN:,} more")
    width = max(map(len, digest.names.values()))
    write_line((f"{'':<{width}}  {'language':>10}{'cpython':>10}", "bold"))
    for one in digest.results.implementations:
        shares = (one.scores.language, one.scores.cpython) if one.scores else (None, None)
        write_line(f"{digest.names[one.id]:<{width}}  ", *(f"{percent(share):>10}" for share in shares))
    write_line(f"The report is {page}")

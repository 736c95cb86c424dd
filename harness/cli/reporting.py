"""What `report` and `nightly` share: their flags, and what they print."""

import contextlib
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict

from harness.cli import arguments
from harness.report.digest import FOUND, REGRESSION, Digest, percent
from harness.report.folder import PAGE, Folder, default_path
from harness.report.run import Report
from harness.subjects import selection
from harness.system.console import write_json, write_line
from harness.system.errors import UserError
from harness.triage.baseline import Baseline

_CHANGES_SHOWN, _BLOCKERS_SHOWN = 10, 3
# These name the first subject of a report. Any other flag of a subject is about each --against.
_FLAGS_OF_THE_FIRST = ("oracle", "no_known", "target", "mode", "module", "twin", "setup", "module_path")


def add_arguments(parser: ArgumentParser, default_folder: str) -> None:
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
    selection.add_arguments(parser)
    arguments.add_jobs(parser)
    arguments.add_baseline(parser)
    arguments.add_json(parser)
    columns = parser.add_argument_group("implementations", conflict_handler="resolve")
    columns.add_argument(
        "--against",
        action="append",
        default=[],
        metavar="INTERPRETER",
        help="a command that runs a script; give the flag once for each",
    )
    columns.add_argument("--no-runtime", action="store_true", help="leave objfuzz's own runtime out")


@contextlib.contextmanager
def start(options: Namespace) -> Iterator[Report]:
    choices, baseline = _choices(options), Baseline.load(options.baseline)
    with Folder.acquire(options.out) as folder:
        yield Report(folder, choices, options.suite, options.since, baseline, options.jobs)


def finish(report: Report, options: Namespace) -> int:
    """Writes the report, and gives the exit status."""
    digest = report.publish()
    if options.json:
        write_json(asdict(digest.results))
    else:
        _write(digest)
        write_line(f"The report is {report.folder.path / PAGE}")
    return 2 if digest.results.errors else 1 if digest.results.has_news else 0


def _choices(options: Namespace) -> list[Namespace]:
    """The flags of each subject."""
    defaults = vars(selection.parse([]))
    given = {name: vars(options)[name] for name in defaults if vars(options)[name] != defaults[name]}
    first = {name: value for name, value in given.items() if name in _FLAGS_OF_THE_FIRST}
    rest = {name: value for name, value in given.items() if name not in (*first, "against")}
    choices = [rest | {"against": command} for command in dict.fromkeys(options.against)]
    if first or not options.no_runtime:
        choices.insert(0, first | ({} if choices else rest) | {"against": None})
    if not choices:
        raise UserError("with --no-runtime, name an interpreter with --against")
    return [Namespace(**choice) for choice in choices]


def _write(digest: Digest) -> None:
    write_line((digest.headline, "bold"))
    for news in digest.news[:_CHANGES_SHOWN]:
        style = {REGRESSION: "red", FOUND: "yellow"}.get(news.topic, "green")
        write_line((f"  {news.topic:<13}", style), f"{digest.names[news.implementation]}: {news.title}")
    if len(digest.news) > _CHANGES_SHOWN:
        write_line(f"  and {len(digest.news) - _CHANGES_SHOWN:,} more")
    width = max(map(len, digest.names.values()))
    if digest.areas:
        write_line((f"{'':<{width}}  {'language':>10}{'cpython':>10}{'scripts not compared':>22}", "bold"))
    for one in digest.results.implementations:
        if one.scores:
            shares = f"{percent(one.scores.language):>10}{percent(one.scores.cpython):>10}"
            write_line(f"{digest.names[one.id]:<{width}}  {shares}{len(one.not_compared):>22,}")
    for one in digest.results.implementations:
        if one.was:
            write_line(f"{digest.names[one.id]} was {one.was}.")
        if activity := digest.activity_of(one):
            write_line(f"{digest.names[one.id]}: {activity.extent}")
            for reason, count in activity.blockers[:_BLOCKERS_SHOWN]:
                write_line(f"  {count:>9,} cut short: {reason}")

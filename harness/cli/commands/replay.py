"""objfuzz replay: checks inputs, sanitized and against CPython."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from harness.cli import arguments
from harness.subjects.cpython import defects, versions
from harness.subjects.cpython.oracle import Oracle
from harness.subjects.external.options import NOT_COMPARED, add_against, subject_of
from harness.subjects.runtime.checker import Checker
from harness.subjects.verdict import KNOWN_DEFECT, Symptom, Verdict, write_details
from harness.system.console import command_line, counted, say, write_json, write_line
from harness.system.errors import UserError
from harness.triage.baseline import Baseline
from harness.triage.replay import Input, gather, replay

if TYPE_CHECKING:
    from harness.subjects.external.scripts import Rule

_STATUSES = ("clean", "known", NOT_COMPARED, "stale", "finding", "error")

SUMMARY = "Check inputs, sanitized and against CPython."
EXAMPLE = "corpus/conformance my_test.py"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="+",
        type=arguments.path,
        metavar="PATH",
        help=f"{arguments.ANY_INPUT}, or a folder of them",
    )
    parser.add_argument(
        "--bisect",
        action="store_true",
        help="for `git bisect run`: exit 0 if gone, 1 for the same finding, else 125; ignores known lists",
    )
    arguments.add_oracle(parser)
    add_against(parser)
    arguments.add_jobs(parser)
    arguments.add_baseline(parser)
    arguments.add_json(parser)


@dataclass(frozen=True)
class Result:
    input: Input
    verdict: Verdict
    status: str
    note: str | None = None
    side: str | None = None  # the name of the interpreter that ran it in the runtime's place


def main(options: Namespace) -> int:
    inputs, skipped = gather(options.paths, lowers=options.against is None)
    baseline = None if options.bisect else Baseline.load(options.baseline)
    results = []
    for result in (_on_runtime if options.against is None else _on_interpreter)(inputs, options, baseline):
        results.append(result)
        if result.status == "error":
            say(result.note or "")
        elif not options.json:
            _write(result)
    tally = Counter(result.status for result in results)
    if options.json:
        counts = {status: tally[status] for status in _STATUSES}
        write_json(
            {"counts": counts, "skipped": skipped, "results": [_as_json(result) for result in results]}
        )
    elif tally["error"] < len(results):
        _write_tally(tally, skipped)
    if options.bisect:
        return _bisect_status(results)
    return 2 if tally["error"] else 1 if tally["finding"] or tally["stale"] else 0


def _on_runtime(inputs: list[Input], options: Namespace, baseline: Baseline | None) -> Iterator[Result]:
    checker = Checker.against(Oracle.named(options.oracle), no_known=options.no_known or options.bisect)
    for input, verdict in replay(inputs, checker, options.jobs):
        yield _judge(input, verdict, checker, baseline)


def _on_interpreter(inputs: list[Input], options: Namespace, baseline: Baseline | None) -> Iterator[Result]:
    from harness.subjects.external.replay import replay

    subject = subject_of(options)
    for input, verdict in replay(inputs, subject, options.jobs, _rule_of):
        status, note = "finding" if verdict.finding else "clean", None
        if verdict.error:
            status, note = "error", verdict.error
        elif verdict.cut:
            status, note = NOT_COMPARED, verdict.cut.detail
        elif note := _acceptance(verdict, baseline):
            status = "known"
        yield Result(input, verdict, status, note, subject.interpreter.family)


def _rule_of(script: Path) -> Rule | None:
    """The one in its header, if it is written like a script of the conformance suite."""
    from harness.report import suite

    try:
        return suite.read(script).rule
    except UserError:
        return None


def _acceptance(verdict: Verdict, baseline: Baseline | None) -> str | None:
    if baseline and verdict.finding and (entry := baseline.accepted.get(verdict.finding.id)):
        return f"{verdict.finding.id} is accepted: {entry.reason}"
    return None


def _judge(input: Input, verdict: Verdict, checker: Checker, baseline: Baseline | None) -> Result:
    if verdict.error:
        return Result(input, verdict, "error", verdict.error)
    defect = _defect_shown_by(input, checker)
    if verdict.finding:
        if note := _acceptance(verdict, baseline):
            return Result(input, verdict, "known", note)
        # The runtime marks only where the pinned CPython goes wrong.
        if (
            defect
            and not checker.oracle.is_pinned
            and verdict.finding.kind in ("oracle-crash", versions.KIND)
        ):
            return Result(input, verdict, "known", f"CPython's defect {defect}")
        return Result(input, verdict, "finding")
    if verdict.cut and verdict.cut.reason == KNOWN_DEFECT:
        return Result(input, verdict, "known", f"CPython's defect {verdict.cut.detail}")
    if defect:
        return Result(input, verdict, "stale", defects.stale_message(defect, checker.oracle.name))
    if input.origin and input.origin.oracle != checker.oracle_for(input.program).name:
        command = command_line("replay", *input.origin.replay_flags, input.path)
        return Result(input, verdict, "clean", f"but it was found with {input.origin.oracle}: {command}")
    return Result(input, verdict, "clean")


def _defect_shown_by(input: Input, checker: Checker) -> str | None:
    """The known defect whose own script this is."""
    is_own = input.is_script and input.path.resolve().parent == defects.FOLDER.resolve()
    return input.path.stem if is_own and input.path.stem in checker.known else None


def _write(result: Result) -> None:
    name, verdict = (f"{result.input.path}: ", "bold"), result.verdict
    if result.note:
        write_line(name, (f"{result.status}: ", "yellow"), result.note)
    elif verdict.finding:
        write_line(name, (f"{verdict.finding.label}: ", "bold red"), verdict.finding.summary)
        if result.side:
            _write_sides(result.side, verdict.finding)
        write_details(replace(verdict.finding, runtime=None, oracle=None) if result.side else verdict.finding)
    elif verdict.cut and result.input.named:
        share = (
            f"{verdict.compared_ops} of {verdict.ops} ops were" if verdict.ops is not None else "a part was"
        )
        write_line(name, f"only {share} compared ({verdict.cut.reason}: {verdict.cut.detail})")


def _write_sides(side: str, symptom: Symptom) -> None:
    write_line((f"{side:>11} | ", "dim"), (symptom.runtime or "(nothing)", "red"))
    write_line((f"{'CPython':>11} | ", "dim"), (symptom.oracle or "(nothing)", "green"))


def _write_tally(tally: Counter[str], skipped: int) -> None:
    parts = [
        counted(tally[status], status) if status in ("finding", "error") else f"{tally[status]:,} {status}"
        for status in _STATUSES
        if tally[status]
    ]
    others = f"; skipped {counted(skipped, 'other file')}" if skipped else ""
    write_line(f"Replayed {counted(tally.total(), 'input')}: {', '.join(parts)}{others}.")


def _as_json(result: Result) -> dict[str, object]:
    symptom = result.verdict.finding
    return {
        "path": str(result.input.path),
        "status": result.status,
        "note": result.note,
        **asdict(result.verdict),
        "finding": {"id": symptom.id, **asdict(symptom)} if symptom else None,
    }


def _bisect_status(results: list[Result]) -> int:
    """A finding's folder says which finding is the same one. For any other input, each is."""
    for result in results:
        if result.verdict.finding and result.input.expected in (None, result.verdict.finding.id):
            return 1
    return 0 if all(result.status == "clean" for result in results) else 125

"""objfuzz replay: checks inputs, sanitized and against CPython."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from dataclasses import asdict

from harness.cli import arguments
from harness.subjects import selection
from harness.subjects.verdict import NO_CRASH, STALE, write_details
from harness.system.console import counted, say, write_json, write_line
from harness.triage.baseline import Baseline
from harness.triage.evidence import GONE, PRESENT
from harness.triage.replay import CLEAN, ERROR, FINDING, STATUSES, Replay, Result, gather

SUMMARY = "Check scripts, programs and findings."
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
    selection.add_arguments(parser)
    arguments.add_jobs(parser)
    arguments.add_baseline(parser)
    arguments.add_json(parser)


def main(options: Namespace) -> int:
    inputs, skipped = gather(options.paths)
    replay = Replay(
        lambda stored: selection.choose_like(stored, options, ignores_known=options.bisect),
        Baseline() if options.bisect else Baseline.load(options.baseline),
        is_patient=options.bisect,
    )
    results = []
    for result in replay.results(inputs, options.jobs):
        results.append(result)
        if result.status == ERROR:
            say(result.note or "")
        elif not options.json:
            _write(result, replay.subject_of(result.input).side_names)
    tally = Counter(result.status for result in results)
    if options.json:
        counts = {status: tally[status] for status in STATUSES}
        write_json({"counts": counts, "skipped": skipped, "results": list(map(_as_json, results))})
    elif tally[ERROR] < len(results):
        _write_tally(tally, skipped)
    if options.bisect:
        return _bisect_status(results)
    return 2 if tally[ERROR] else 1 if tally[FINDING] or tally[STALE] else 0


def _write(result: Result, side_names: tuple[str, str]) -> None:
    name, symptom = (f"{result.input.path}: ", "bold"), result.verdict.finding
    if result.note:
        write_line(name, (f"{result.status}: ", "yellow"), result.note)
    elif symptom:
        write_line(name, (f"{symptom.label}: ", "bold red"), symptom.summary)
        write_details(symptom, side_names)


def _write_tally(tally: Counter[str], skipped: int) -> None:
    parts = [
        counted(tally[status], status) if status in (FINDING, ERROR) else f"{tally[status]:,} {status}"
        for status in STATUSES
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
    """A finding's folder says which finding is the same one. For any other input, each is.

    A script that can only be checked for crashes is good if it runs to its end.
    """
    if any(result.verdict.finding and result.presence in (None, PRESENT) for result in results):
        return 1
    cuts = [result.verdict.cut for result in results if result.status != CLEAN and result.presence != GONE]
    return 0 if all(cut and cut.reason == NO_CRASH for cut in cuts) else 125

"""objfuzz nightly: resumes a campaign on each implementation, replays the corpus, and writes a report."""

import contextlib
import io
import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness.campaign.folder import Campaign
from harness.cli import arguments
from harness.cli.command_line import parse
from harness.report import run, stored
from harness.report.entrants import Entrant
from harness.report.results import RUNTIME, Activity
from harness.subjects.cpython import defects
from harness.subjects.cpython.oracle import PINNED
from harness.system.console import say
from harness.system.files import from_json
from harness.triage.baseline import Drift

SUMMARY = "Fuzz, replay and report, compared with the night before."
EXAMPLE = "--time 1h --against ./build/python"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--time",
        type=arguments.duration,
        default=600.0,
        help="for fuzzing, shared equally by the implementations (default: 10m)",
    )
    run.add_arguments(parser, "nightly")
    parser.add_argument("--no-coverage", action="store_true", help="do not measure the runtime's coverage")


def main(options: Namespace) -> int:
    with run.Run.start(options) as this:
        campaigns = this.folder.path / "campaigns"
        running = [entrant for entrant in this.entrants if not entrant.implementation.error]
        for entrant in running:
            with this.evidence.step(f"cannot fuzz {entrant.implementation.name}"):
                _fuzz(this, entrant, campaigns / entrant.id, options.time / len(running), options)
        this.run_suite()
        if not options.no_runtime:
            say("replaying the regressions and the seeds")
            with this.evidence.step("cannot replay the corpus"):
                stored.replay_corpus(this.baseline, options.jobs, this.evidence)
            if not options.no_coverage:
                this.measure_coverage(Campaign(campaigns / RUNTIME))
        return this.finish()


def _fuzz(this: run.Run, entrant: Entrant, folder: Path, seconds: float, options: Namespace) -> None:
    """`fuzz` also replays the campaign's corpus and its findings, which tells those that are fixed."""
    flags = {
        "time": f"{max(seconds, 0.001):.3f}",
        "jobs": options.jobs,
        "out": folder,
        "against": entrant.implementation.command,
        "baseline": options.baseline,
    }
    fuzz = parse(["fuzz", "--json", *(f"--{name}={value}" for name, value in flags.items() if value)])
    with contextlib.redirect_stdout(io.StringIO()) as output:
        fuzz.main(fuzz)
    summary = json.loads(output.getvalue())
    if summary["interrupted"]:
        raise KeyboardInterrupt
    stored.read_campaign(folder, [entrant], this.baseline, this.evidence, from_json(Activity, summary))
    this.evidence.notes += [str(from_json(Drift, drift)) for drift in summary["baseline_changes"]]
    this.evidence.notes += [
        defects.stale_message(name, PINNED.name) for name in summary.get("stale_defects", [])
    ]

"""Measures how much of runtime/ the committed corpus covers: `python -m bench.coverage`."""

import argparse
import json
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench.inputs import Inputs
from harness import ROOT, build, processes
from harness.checker import Checker
from harness.errors import UserError
from harness.oracle import PINNED

GOALS = {"lines": 95.0, "branches": 85.0}
_VARIANT = build.BUILD / "coverage"
_RUNNER = _VARIANT / "objfuzz-run"
_PROGRAMS = [_RUNNER, _VARIANT / "fuzz-diff", _VARIANT / "fuzz-invariants"]
_WORK = _VARIANT / "profile"
_PROFILE = _WORK / "corpus.profdata"
_SECONDS_TO_RUN = 300


@dataclass(frozen=True)
class Share:
    covered: int
    count: int

    @classmethod
    def of(cls, summary: Any, measure: str) -> Share:
        return cls(summary[measure]["covered"], summary[measure]["count"])

    @property
    def percent(self) -> float:
        return 100 * self.covered / self.count if self.count else 100

    def __str__(self) -> str:
        return f"{self.percent:6.2f}% {self.covered:6}/{self.count:<6}"


def run(command: list[str | Path], env: dict[str, str], *, statuses: tuple[int, ...] = (0,)) -> bytes:
    ended = processes.run(command, env, _SECONDS_TO_RUN)
    if ended.status not in statuses:
        raise UserError(f"{Path(command[0]).name} failed: {ended.complaint}")
    return ended.stdout


def record_profile() -> None:
    build.ensure(*_PROGRAMS)
    shutil.rmtree(_WORK, ignore_errors=True)
    _WORK.mkdir()
    inputs = Inputs.lowered_into(_WORK)
    env = {**Checker.against(PINNED).environment, "LLVM_PROFILE_FILE": f"{_WORK}/%m.profraw"}
    for command in inputs.target_commands(_VARIANT):
        run(command, env)
    for script, program in inputs.lowered.items():
        run([_RUNNER, "--name", script, program], env, statuses=(0, 1, 2))  # Judging it is for `replay`.
    run(["llvm-profdata", "merge", "-o", _PROFILE, *_WORK.glob("*.profraw")], {})


def llvm_cov(action: str, *arguments: str | Path) -> bytes:
    """On each source's object, so that a file which no program links counts too."""
    sources = [path for path in (ROOT / "runtime").rglob("*") if path.suffix in (".c", ".cc")]
    objects = [f"-object={_VARIANT / source.relative_to(ROOT).with_suffix('.o')}" for source in sources]
    flags = [f"-instr-profile={_PROFILE}", f"-compilation-dir={ROOT}"]
    return run(["llvm-cov", action, *flags, *objects, *arguments], {})


def print_row(name: str, summary: Any) -> None:
    print(f"{name:40}", *(Share.of(summary, measure) for measure in GOALS))


def missed_lines(file: Any) -> int:
    share = Share.of(file["summary"], "lines")
    return share.count - share.covered


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worst", type=int, default=12, metavar="N", help="how many files to list")
    parser.add_argument("--listing", type=Path, metavar="FILE", help="write the source with its counts")
    options = parser.parse_args()
    record_profile()
    (report,) = json.loads(llvm_cov("export", "-summary-only"))["data"]
    print(f"{'':40}", *(f"{measure:^21}" for measure in GOALS))
    for file in sorted(report["files"], key=missed_lines, reverse=True)[: options.worst]:
        print_row(str(Path(file["filename"]).relative_to(ROOT)), file["summary"])
    print_row(f"all {len(report['files'])} files", report["totals"])
    if options.listing:
        options.listing.write_bytes(llvm_cov("show", "-show-branches=count"))
    return int(any(Share.of(report["totals"], measure).percent < goal for measure, goal in GOALS.items()))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except UserError as error:
        print(f"coverage: {error}", file=sys.stderr)
        sys.exit(2)

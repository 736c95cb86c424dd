"""Measures how much of runtime/ a corpus covers, on the build's `coverage` variant."""

import contextlib
import json
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from harness import ROOT
from harness.report.inputs import Inputs
from harness.report.results import Coverage, Covered, Share
from harness.subjects import selection
from harness.subjects.interface import LIBFUZZER
from harness.system import build, processes
from harness.system.errors import UserError

_VARIANT = build.BUILD / "coverage"
_RUNNER = _VARIANT / "objfuzz-run"
_SECONDS_TO_RUN = 300


@contextlib.contextmanager
def profile(more: Sequence[Path] = ()) -> Iterator[Path]:
    """The counts from running the committed corpus and some more programs."""
    build.ensure(_RUNNER, _VARIANT / "fuzz-diff", _VARIANT / "fuzz-invariants")
    with tempfile.TemporaryDirectory(prefix="objfuzz-") as name:
        folder = Path(name)
        inputs = Inputs.lowered_into(folder, more)
        env = {
            **selection.from_flags([]).fuzz_target(LIBFUZZER, sanitized=True).environment,
            "LLVM_PROFILE_FILE": f"{folder}/%m.profraw",
        }
        for command in inputs.target_commands(_VARIANT):
            _run(command, env)
        for script, program in inputs.lowered.items():
            _run([_RUNNER, "--name", script, program], env, statuses=(0, 1, 2))  # Judging it is for `replay`.
        _run(["llvm-profdata", "merge", "-o", folder / "merged", *folder.glob("*.profraw")], {})
        yield folder / "merged"


def summary(counts: Path) -> Coverage:
    (report,) = json.loads(_llvm_cov("export", counts, "-summary-only"))["data"]
    files = {
        str(Path(one["filename"]).relative_to(ROOT)): _covered(one["summary"]) for one in report["files"]
    }
    return Coverage(_covered(report["totals"]), files)


def listing(counts: Path) -> bytes:
    return _llvm_cov("show", counts, "-show-branches=count")


def worst_files(coverage: Coverage) -> list[tuple[str, Covered]]:
    """Those that miss the most lines first."""
    return sorted(coverage.files.items(), key=lambda item: item[1].lines.count - item[1].lines.total)


def _covered(counts: Any) -> Covered:
    return Covered(*(Share(counts[name]["covered"], counts[name]["count"]) for name in ("lines", "branches")))


def _llvm_cov(action: str, counts: Path, *arguments: str) -> bytes:
    """On each source's object, so that a file which no program links counts too."""
    sources = [path for path in (ROOT / "runtime").rglob("*") if path.suffix in (".c", ".cc")]
    objects = [f"-object={_VARIANT / source.relative_to(ROOT).with_suffix('.o')}" for source in sources]
    flags = [f"-instr-profile={counts}", f"-compilation-dir={ROOT}"]
    return _run(["llvm-cov", action, *flags, *objects, *arguments], {})


def _run(command: list[str | Path], env: dict[str, str], *, statuses: tuple[int, ...] = (0,)) -> bytes:
    """A process that dies writes no counts, so going on would give too low a figure."""
    ended = processes.run(command, env, _SECONDS_TO_RUN)
    if ended.status not in statuses:
        is_ours = Path(command[0]).parent == _VARIANT
        cause = "an input crashes, hangs or differs from CPython" if is_ours else ended.complaint
        raise UserError(f"{Path(command[0]).name} failed: {cause}")
    return ended.stdout

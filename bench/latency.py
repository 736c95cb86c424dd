"""How long a user waits for each everyday step, in wall time."""

import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from bench.timing import OBJFUZZ, show, timed
from harness import ROOT

_REDUCTIONS = 7


def _first_input(out: Path) -> float:
    """Until a generated program has joined the corpus, which starts with the empty one."""
    command: list[str | Path] = [OBJFUZZ, "fuzz", "--jobs", "1", "--no-seeds", "--time", "3", "--out", out]
    started = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while len(list(out.glob("corpus/*"))) < 2 and process.poll() is None:
            time.sleep(0.01)
        return time.monotonic() - started


def _reductions(folder: Path) -> list[float]:
    """Of what a campaign finds when CPython's known defects count."""
    timed(OBJFUZZ, "fuzz", "--no-known", "--seed", "1", "--time", "5", "--out", folder / "found")
    originals = sorted(folder.glob("found/findings/*/original.program"))[:_REDUCTIONS]
    return [
        timed(OBJFUZZ, "reduce", "--no-known", path, "--out", folder / "small").wall for path in originals
    ]


def _clean_build(folder: Path) -> float:
    shutil.copytree(
        ROOT, folder / "tree", ignore=shutil.ignore_patterns("build", ".git", "corpus", "campaign")
    )
    return timed("ninja", folder=folder / "tree").wall


def show_latencies(rounds: int) -> None:
    def repeated(measure: Callable[[], float]) -> list[float]:
        measure()  # builds what is missing
        return [measure() for _ in range(rounds)]

    program, script = (
        min((ROOT / "corpus/seeds").iterdir()),
        ROOT / "corpus/regressions/memory_error_has_no_context.py",
    )
    show("show, one program", repeated(lambda: timed(OBJFUZZ, "show", program).wall), " s")
    show("replay, one program", repeated(lambda: timed(OBJFUZZ, "replay", program).wall), " s")
    show("replay, one script", repeated(lambda: timed(OBJFUZZ, "replay", script).wall), " s")
    show("replay, the whole corpus", [timed(OBJFUZZ, "replay", ROOT / "corpus").wall], " s")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        show("reduce", _reductions(folder), " s")
        show("first fuzz input", repeated(lambda: _first_input(Path(tempfile.mkdtemp(dir=folder)))), " s")
        show("clean build of the default target", [_clean_build(folder)], " s")

"""How long a user waits for each everyday step, in wall time unless it says otherwise."""

import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from bench.timing import OBJFUZZ, show, timed
from harness import ROOT
from harness.campaign.corpus import digest
from harness.system import build
from harness.system.watch import cpu_seconds

_REDUCTIONS = 7
_ENTRIES = 100_000


def _wait_for(has_grown: Callable[[], bool], campaign: subprocess.Popen[bytes]) -> None:
    while not has_grown():
        if campaign.poll() is not None:
            sys.exit(f"the campaign ended with status {campaign.returncode}, and found nothing new")
        time.sleep(0.01)


def _first_input(out: Path) -> float:
    """Until a generated program has joined the corpus, which starts with the empty one."""
    command: list[str | Path] = [OBJFUZZ, "fuzz", "--jobs", "1", "--no-seeds", "--time", "3", "--out", out]
    started = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _wait_for(lambda: len(list(out.glob("corpus/*"))) >= 2, process)
        return time.monotonic() - started


def _large_campaign(folder: Path) -> Path:
    out, generator = folder / "campaign", build.BUILD / "plain/objfuzz-generate"
    build.ensure(generator)
    timed(OBJFUZZ, "fuzz", "--jobs", "1", "--time", "1", "--out", out)
    timed(generator, "1", str(_ENTRIES), folder / "generated")
    for path in (folder / "generated").iterdir():
        path.rename(out / "corpus" / digest(path.read_bytes()))
    return out


def _first_new_entry(out: Path) -> tuple[float, float]:
    """The wall time and the CPU time until the corpus changes. It has the seeds already."""
    command: list[str | Path] = [OBJFUZZ, "fuzz", "--jobs", "1", "--time", "1h", "--out", out]
    before, started = (out / "corpus").stat().st_mtime_ns, time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _wait_for(lambda: (out / "corpus").stat().st_mtime_ns != before, process)
        times = time.monotonic() - started, cpu_seconds(process.pid)
        process.send_signal(signal.SIGINT)
    return times


def show_resuming(rounds: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        out = _large_campaign(Path(name))
        wall, cpu = zip(*(_first_new_entry(out) for _ in range(rounds)), strict=True)
    show(f"first new entry after {_ENTRIES:,}, wall time", wall, " s")
    show(f"first new entry after {_ENTRIES:,}, CPU time", cpu, " s")


def _reductions(folder: Path) -> list[float]:
    """Of what a campaign finds when CPython's known defects count."""
    timed(OBJFUZZ, "fuzz", "--no-known", "--seed", "1", "--time", "5", "--out", folder / "found")
    originals = sorted(folder.glob("found/findings/*/original.program"))[:_REDUCTIONS]
    return [
        timed(OBJFUZZ, "reduce", "--no-known", path, "--out", folder / "small").wall for path in originals
    ]


def _clean_build(folder: Path) -> float:
    subprocess.run(["git", "checkout-index", "--all", f"--prefix={folder}/tree/"], cwd=ROOT, check=True)
    return timed("sh", "-c", "ninja || exit 2", folder=folder / "tree").wall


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

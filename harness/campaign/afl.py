"""AFL++ as an engine. A worker starts from nothing and is fed the corpus, so its folder is disposable."""

import contextlib
import math
import os
import re
import subprocess
from pathlib import Path

from harness.campaign.corpus import Corpus
from harness.campaign.deaths import read_log
from harness.campaign.engine import NO_SYMBOLS, Launch, Setup
from harness.program import programs
from harness.subjects.runtime.checker import runs_alone
from harness.system import build

_MUTATOR = build.BUILD / "afl/mutator.so"
_TIMEOUT_MS = 60_000  # The child ends a hang itself, much sooner.
_SETTINGS = {
    "AFL_CUSTOM_MUTATOR_LIBRARY": str(_MUTATOR),
    "AFL_CUSTOM_MUTATOR_ONLY": "1",
    "AFL_FAST_CAL": "1",
    "AFL_FORKSRV_INIT_TMOUT": str(_TIMEOUT_MS),
    "AFL_MAP_SIZE": str(1 << 20),
    "AFL_NO_UI": "1",
    "AFL_NO_COLOR": "1",
    # It must run in containers, and beside other jobs.
    "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES": "1",
    "AFL_NO_AFFINITY": "1",
    "AFL_SKIP_CPUFREQ": "1",
    # With another oracle the program is a script, in which afl-fuzz could not find the marks of these modes.
    "AFL_SKIP_BIN_CHECK": "1",
    "__AFL_PERSISTENT": "1",
    "__AFL_DEFER_FORKSRV": "1",
}


class Afl:
    survives_crashes = True

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        usual = build.BUILD / f"{'afl' if setup.sanitized else 'plain'}/afl-{setup.target}"
        self._pinned = setup.rig.fuzzer("afl") if setup.rig else usual
        self.program = setup.oracle.program(self._pinned)
        self._exchanged: dict[Path, set[str]] = {}  # by worker: names in its queue and in the corpus

    def ensure(self) -> None:
        build.ensure(_MUTATOR)
        self.setup.oracle.ensure(self._pinned)

    def prepare(self, corpus: Path, folder: Path, seed: int, seconds: float | None) -> Launch:
        self._exchanged[folder] = set()
        place = folder.absolute()
        for name in ("start", "import"):
            (place / name).mkdir()
        (place / "start/empty").write_bytes(programs.EMPTY)
        flags = ["-i", f"{place}/start", "-o", f"{place}/afl", "-s", str(seed), "-t", str(_TIMEOUT_MS)]
        flags += ["-p", "explore"]  # The default schedule hashes the whole map after every run.
        flags += ["-V", str(math.ceil(seconds))] if seconds else []
        faults = {"OBJFUZZ_FAULTS": "1"} if runs_alone(self.setup.target) else {}
        settings = {**self.setup.environment, **NO_SYMBOLS, **_SETTINGS, **faults, "OBJFUZZ_WORK": str(place)}
        return Launch(["afl-fuzz", *flags, "--", str(self.program)], settings)

    def exchange(self, folder: Path, corpus: Corpus) -> None:
        exchanged = self._exchanged[folder]
        exchanged |= export_queue(folder, corpus, exchanged)
        for name in corpus.names() - exchanged:
            (folder / "import" / name).symlink_to(corpus.path_of(name).absolute())
            exchanged.add(name)

    def ask_to_stop(self, folder: Path, process: subprocess.Popen[bytes]) -> None:
        (folder / "stop").touch()

    def stability(self, folder: Path) -> float | None:
        row = re.search(
            r"^stability *: ([\d.]+)%", read_log(folder / "afl/default/fuzzer_stats"), re.MULTILINE
        )
        return float(row[1]) if row else None


def export_queue(folder: Path, corpus: Corpus, done: set[str]) -> set[str]:
    """Adds a worker's other entries to the corpus, and gives their names in both places."""
    names = set()
    queue = folder / "afl/default/queue"
    for name in set(os.listdir(queue) if queue.exists() else []) - done:
        # afl-fuzz may be writing it, or writing it again trimmed.
        with contextlib.suppress(FileNotFoundError):
            if name.startswith("id:") and (program := (queue / name).read_bytes()):
                names |= {name, corpus.add(program)}
    return names

"""AFL++ as an engine. A worker starts from nothing and is fed the corpus, so its folder is disposable."""

import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from harness.campaign.deaths import read_log
from harness.campaign.engines.interface import Engine, Launch
from harness.program import programs

QUEUE = "afl/default/queue"  # in a worker's folder
_TIMEOUT_MS = 60_000  # The child ends a hang itself, much sooner.
_SETTINGS = {
    "AFL_CUSTOM_MUTATOR_ONLY": "1",
    "AFL_FAST_CAL": "1",
    "AFL_FORKSRV_INIT_TMOUT": str(_TIMEOUT_MS),
    "AFL_MAP_SIZE": str(1 << 20),
    "AFL_NO_UI": "1",
    # From 4.06c on, afl-fuzz would otherwise set these so that each allocation unwinds its stack slowly.
    "LSAN_OPTIONS": "fast_unwind_on_malloc=1:symbolize=0:detect_leaks=0",
    # It must run in containers, and beside other jobs.
    "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES": "1",
    "AFL_NO_AFFINITY": "1",
    "AFL_SKIP_CPUFREQ": "1",
    # With another oracle the program is a script, in which afl-fuzz could not find the marks of these modes.
    "AFL_SKIP_BIN_CHECK": "1",
    "__AFL_PERSISTENT": "1",
    "__AFL_DEFER_FORKSRV": "1",
}


class Afl(Engine):
    def prepare(self, folder: Path, corpus: Path, names: Sequence[str], seed: int) -> Launch:
        for name in ("start", "import"):
            (folder / name).mkdir()
        (folder / "start/empty").write_bytes(programs.EMPTY)
        for name in names:
            self.offer(folder, corpus / name)
        flags = ["-i", "start", "-o", "afl", "-s", str(seed), "-t", str(_TIMEOUT_MS)]
        flags += ["-p", "explore"]  # The default schedule hashes the whole map after every run.
        settings = _SETTINGS | self._settings_without_symbols()
        return Launch(["afl-fuzz", *flags, "--", *self.target.command], settings, cwd=folder)

    def offer(self, folder: Path, entry: Path) -> None:
        (folder / "import" / entry.name).symlink_to(entry.absolute())

    def ask_to_stop(self, folder: Path, process: subprocess.Popen[bytes]) -> None:
        (folder / "stop").touch()

    def stability(self, folder: Path) -> float | None:
        stats = read_log(folder / "afl/default/fuzzer_stats")
        row = re.search(r"^stability *: ([\d.]+)%", stats, re.MULTILINE)
        return float(row[1]) if row else None

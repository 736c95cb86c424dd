"""libFuzzer as an engine. Its workers read and write the corpus folder themselves."""

import contextlib
import math
import subprocess
from collections.abc import Mapping
from pathlib import Path

from harness.campaign.corpus import LONGEST_PROGRAM, Corpus, digest
from harness.campaign.engine import NO_SYMBOLS, SAMPLE, Launch, Setup
from harness.system import build, processes
from harness.system.errors import UserError

_LIMITS = [f"-max_len={LONGEST_PROGRAM}", "-timeout=10", "-rss_limit_mb=2048", "-report_slow_units=3600"]


class LibFuzzer:
    survives_crashes = False

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        usual = build.fuzz_target(setup.target, sanitized=setup.sanitized)
        self._pinned = setup.rig.fuzzer("fuzz") if setup.rig else usual
        self.program = setup.oracle.program(self._pinned)

    def ensure(self) -> None:
        self.setup.oracle.ensure(self._pinned)

    def prepare(self, corpus: Path, folder: Path, seed: int, seconds: float | None) -> Launch:
        # To libFuzzer, seed 0 means a random one.
        flags = [f"-seed={seed % (2**32 - 1) + 1}", f"-artifact_prefix={folder.absolute()}/", "-verbosity=0"]
        flags += [f"-max_total_time={math.ceil(seconds)}"] if seconds else []
        command = [str(self.program), *_LIMITS, *flags, "-print_funcs=0", str(corpus.absolute())]
        return Launch(command, {**self.setup.environment, **NO_SYMBOLS})

    def prepare_replay(self, entries: Path, folder: Path) -> Launch:
        """A worker that runs the entries and exits 0."""
        launch = self.prepare(entries, folder, seed=0, seconds=None)
        return Launch([*launch.command, "-runs=0", "-keep_seed=1"], launch.environment)

    def exchange(self, folder: Path, corpus: Corpus) -> None:
        export_sample(folder, corpus)

    def ask_to_stop(self, folder: Path, process: subprocess.Popen[bytes]) -> None:
        process.terminate()

    def stability(self, folder: Path) -> None:
        return None


def export_sample(folder: Path, corpus: Corpus) -> None:
    """Adds to the corpus what a worker has added to its sample."""
    for path in folder.glob(f"{SAMPLE}/*"):
        with contextlib.suppress(FileNotFoundError):  # libFuzzer has replaced it.
            if not corpus.path_of(path.name).exists() and digest(program := path.read_bytes()) == path.name:
                corpus.add(program)


def minimise(target: str, corpus: Path, kept: Path, inbox: Path, environment: Mapping[str, str]) -> None:
    """Adds to `kept` the entries that reach something new. Those that fail go to the inbox."""
    flags = [*_LIMITS, "-merge=1", f"-artifact_prefix={inbox.absolute()}/"]
    settings = {**environment, **NO_SYMBOLS, "OBJFUZZ_INBOX": str(inbox.absolute())}
    ended = processes.run([build.fuzz_target(target), *flags, kept.absolute(), corpus.absolute()], settings)
    if ended.status != 0:
        raise UserError(f"could not minimise the corpus: {ended.complaint}")

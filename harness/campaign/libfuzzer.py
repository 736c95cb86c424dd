"""libFuzzer as an engine. Each worker is a process of its own, and they share one corpus folder."""

import math
import re
from collections.abc import Mapping
from pathlib import Path

from harness import build, processes
from harness.campaign.corpus import LONGEST_PROGRAM, digest
from harness.errors import UserError
from harness.oracle import Oracle

_LIMITS = [f"-max_len={LONGEST_PROGRAM}", "-timeout=10", "-rss_limit_mb=2048", "-report_slow_units=3600"]
# Symbols would make each crash take many times longer. Triage looks them up for the few that it keeps.
_NO_SYMBOLS = {"ASAN_OPTIONS": "symbolize=0", "UBSAN_OPTIONS": "symbolize=0"}
_ARTIFACT = re.compile(r"(crash|leak|timeout|oom)-[0-9a-f]{40}")
_HEADLINE = re.compile(
    r"^objfuzz: .*|^.*runtime error: |Fatal Python error: .*|ERROR: \w+: [\w-]+", re.MULTILINE
)
_FRAME = re.compile(r"^ *#\d+ .*\+(0x[0-9a-f]+)\)", re.MULTILINE)
_FRAMES_IN_KEY = 3


class LibFuzzer:
    name = "libfuzzer"

    def __init__(self, target: str, oracle: Oracle, environment: Mapping[str, str]) -> None:
        self.target = target
        self.program = oracle.program(build.fuzz_target(target))
        self.environment: Mapping[str, str] = {**environment, **_NO_SYMBOLS}

    def command(self, corpus: Path, folder: Path, seed: int, seconds: float | None) -> list[str]:
        # To libFuzzer, seed 0 means a random one.
        flags = [f"-seed={seed % (2**32 - 1) + 1}", f"-artifact_prefix={folder.absolute()}/", "-verbosity=0"]
        flags += [f"-max_total_time={math.ceil(seconds)}"] if seconds else []
        return [str(self.program), *_LIMITS, *flags, "-print_funcs=0", str(corpus.absolute())]

    def artifacts(self, folder: Path) -> list[Path]:
        """One whose name does not end in its digest was only half written."""
        found = (path for path in folder.iterdir() if _ARTIFACT.fullmatch(path.name))
        return [path for path in found if path.name.endswith(digest(path.read_bytes()))]

    def quick_key(self, log: str) -> str:
        headline = _HEADLINE.search(log)
        if headline is None:
            return "no report"
        if "runtime error" in headline[0]:
            return headline[0]
        frames = _FRAME.findall(log, headline.end())[:_FRAMES_IN_KEY]
        return " ".join([re.sub(r"0x\w+|\d+", "N", headline[0]), *frames])


def minimise(target: str, corpus: Path, kept: Path, inbox: Path, environment: Mapping[str, str]) -> None:
    """Adds to `kept` the entries that reach something new. Those that fail go to the inbox."""
    flags = [*_LIMITS, "-merge=1", f"-artifact_prefix={inbox.absolute()}/"]
    settings = {**environment, **_NO_SYMBOLS, "OBJFUZZ_INBOX": str(inbox.absolute())}
    ended = processes.run([build.fuzz_target(target), *flags, kept.absolute(), corpus.absolute()], settings)
    if ended.status != 0:
        raise UserError(f"could not minimise the corpus: {ended.complaint}")

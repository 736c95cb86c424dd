"""libFuzzer as an engine.

It runs in its own folder and is given only plain relative names, since it splits a list of inputs at commas.
"""

import contextlib
import shutil
from collections.abc import Sequence
from pathlib import Path

from harness.campaign.corpus import LONGEST_PROGRAM
from harness.campaign.engines.interface import NEW_ENTRIES, Engine, Launch

# libFuzzer's limit is on wall time, so it only ends a worker that sleeps. A target counts its own CPU time.
_LIMITS = [f"-max_len={LONGEST_PROGRAM}", "-timeout=60", "-rss_limit_mb=2048", "-report_slow_units=3600"]


class LibFuzzer(Engine):
    def prepare(self, folder: Path, corpus: Path, names: Sequence[str], seed: int) -> Launch:
        (folder / NEW_ENTRIES).mkdir(exist_ok=True)
        (folder / "corpus").symlink_to(corpus.absolute())
        (folder / "start").write_text(",".join(f"corpus/{name}" for name in names))
        # To libFuzzer, seed 0 means a random one.
        flags = [f"-seed={seed % (2**32 - 1) + 1}", "-verbosity=0", "-print_funcs=0", "-artifact_prefix=./"]
        flags += ["-seed_inputs=@start"] if names else []
        command = [*self.target.command, *_LIMITS, *flags, NEW_ENTRIES]
        return Launch(command, self._settings_without_symbols(), cwd=folder)

    def prepare_replay(self, folder: Path, corpus: Path, names: Sequence[str]) -> Launch:
        """A worker that runs the entries and exits 0. Those of one size keep their order."""
        launch = self.prepare(folder, corpus, names, seed=0)
        return Launch([*launch.command, "-runs=0", "-shuffle=0"], launch.environment, launch.cwd)

    def offer(self, folder: Path, entry: Path) -> None:
        """It reads only files that are newer than its last look, so a link would not do."""
        with contextlib.suppress(FileNotFoundError):  # It was held meanwhile.
            shutil.copyfile(entry, folder / NEW_ENTRIES / entry.name)

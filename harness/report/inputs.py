"""The committed corpus, and commands that run all of it on a build."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT
from harness.program import programs

CORPUS = ROOT / "corpus"
_PROGRAMS_A_COMMAND = 2000


@dataclass(frozen=True)
class Inputs:
    stored: list[Path]  # the programs
    lowered: dict[Path, Path]  # each script, and the program that it lowers to

    @classmethod
    def lowered_into(cls, folder: Path, more: Sequence[Path] = ()) -> Inputs:
        files = sorted(path for path in CORPUS.rglob("[!.]*") if path.is_file())
        scripts = [path for path in files if programs.is_script(path)]
        lowered = {script: folder / f"{number}{programs.SUFFIX}" for number, script in enumerate(scripts)}
        for script, program in lowered.items():
            program.write_bytes(programs.load(script))
        return cls([path for path in [*files, *more] if path not in lowered], lowered)

    def target_commands(self, variant: Path) -> Iterator[list[str | Path]]:
        """As `replay` does, this runs alone only the programs that have faults."""
        faulted = [path for path in self.stored if programs.has_faults(path.read_bytes())]
        for target, paths in (("fuzz-diff", self.stored), ("fuzz-invariants", faulted)):
            for batch in itertools.batched(paths, _PROGRAMS_A_COMMAND, strict=False):
                yield [variant / target, *batch]

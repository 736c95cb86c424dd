"""Runs the real `objfuzz fuzz` on a planted fault, to see what its user would be left to read."""

import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench.fault_hunt import Target
from bench.scratch import Scratch
from harness.errors import UserError
from harness.processes import last_line

# What `fuzz` builds beside its target.
TOOLS = ["build/asan/objfuzz-lift", "build/asan/objfuzz-run"]


@dataclass(frozen=True)
class Triaged:
    seed: int
    # For each finding that the fault causes: lines of code, without blanks and comments.
    repro_lines: list[int]
    untriaged: int


def triage(scratch: Scratch, target: Target, seed: int, seconds: float) -> Triaged:
    scratch.build(target.checker, *target.fuzzers(), *TOOLS)
    with tempfile.TemporaryDirectory(prefix="objfuzz-triage-") as folder:
        flags = ["--target", target.name, "--seed", str(seed), "--time", f"{seconds:g}", "--out", "campaign"]
        command = [str(scratch.root / "objfuzz"), "fuzz", "--no-seeds", "--jobs", "1", "--json", *flags]
        ended = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        if ended.returncode not in (0, 1):
            raise UserError(f"fuzz failed: {last_line(ended.stderr)}")
        lines = [
            _lines_of_code(finding / "repro.py")
            for finding in sorted(Path(folder, "campaign/findings").glob("[!.]*"))
            if not target.check(scratch.pristine, finding / "reduced.program")
        ]
    return Triaged(seed, lines, json.loads(ended.stdout)["untriaged"])


def _lines_of_code(script: Path) -> int:
    return sum(line.strip()[:1] not in ("", "#") for line in script.read_text().splitlines())

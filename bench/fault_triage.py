"""Runs the real `objfuzz fuzz` on a planted fault, to see what its user would be left to read."""

import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench.fault_hunt import Target
from bench.scratch import Scratch
from harness.system.errors import UserError
from harness.system.processes import last_line

# What `fuzz` builds beside its target.
TOOLS = ["build/asan/objfuzz-lift", "build/asan/objfuzz-run"]


@dataclass(frozen=True)
class Triaged:
    seed: int
    # For each finding that the fault causes: lines of code, without blanks and comments.
    repro_lines: list[int]
    related: int  # more findings that are listed under those
    untriaged: int


def triage(scratch: Scratch, target: Target, seed: int, seconds: float) -> Triaged:
    scratch.build(target.checker, *target.fuzzers(), *TOOLS)
    with tempfile.TemporaryDirectory(prefix="objfuzz-triage-") as folder:
        flags = ["--target", target.name, "--seed", str(seed), "--time", f"{seconds:g}", "--out", "campaign"]
        command = [str(scratch.root / "objfuzz"), "fuzz", "--no-seeds", "--jobs", "1", "--json", *flags]
        ended = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        if ended.returncode not in (0, 1):
            raise UserError(f"fuzz failed: {last_line(ended.stderr)}")
        summary = json.loads(ended.stdout)
        caused = [
            one for one in summary["findings"] if not target.check(scratch.pristine, Path(one["program"]))
        ]
        lines = [_lines_of_code(Path(one["script"])) for one in caused]
    return Triaged(seed, lines, sum(len(one["related"]) for one in caused), summary["untriaged"])


def _lines_of_code(script: Path) -> int:
    return sum(line.strip()[:1] not in ("", "#") for line in script.read_text().splitlines())

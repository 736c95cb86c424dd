"""Runs a program that can change no file outside its scratch folder, open no socket and start nothing."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from harness.system import build, processes
from harness.system.errors import UserError

_CONFINEMENT_FAILED = 125  # as objfuzz-confine exits


def run_confined(
    scratch: str | Path,
    command: Sequence[str | Path],
    env: Mapping[str, str],
    timeout: float | None,
    *,
    memory: int,
    output: int,
) -> processes.Ended:
    """Like processes.run. The caller has built build.CONFINER, and names the real program, not a wrapper."""
    ended = processes.run([build.CONFINER, scratch, *command], env, timeout, memory=memory, output=output)
    if ended.status == _CONFINEMENT_FAILED and ended.stderr.startswith("objfuzz: "):
        raise UserError(ended.complaint)
    return ended

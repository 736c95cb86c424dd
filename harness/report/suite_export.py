"""Writes the conformance suite out with its expected output, so that it runs where there is no objfuzz."""

import sys
from pathlib import Path

from harness import ROOT
from harness.report import suite
from harness.system import processes
from harness.system.errors import UserError
from harness.system.files import is_empty, write_whole

_RUNNER = ROOT / "reports/templates/run_suite.sh"
_SETTINGS = {"PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8:backslashreplace"}
_SECONDS = 60


def export(out: Path, jobs: int, source: Path = suite.FOLDER) -> int:
    """Gives the number of scripts. The runner is written last, so a folder that has one is whole."""
    if out.exists() and not is_empty(out):
        raise UserError(f"{out}: it holds other files; choose another --out")
    scripts = suite.load([source])
    with processes.pool(jobs) as pool:
        outputs = list(pool.map(_expected_output, scripts))
    for script, output in zip(scripts, outputs, strict=True):
        folder = out / ("language" if script.case.section else "cpython")
        folder.mkdir(parents=True, exist_ok=True)
        write_whole(folder / script.path.name, script.source.encode())
        write_whole(folder / f"{script.case.name}.out", output)
    write_whole(out / "run.sh", _RUNNER.read_bytes())
    (out / "run.sh").chmod(0o755)
    return len(scripts)


def _expected_output(script: suite.Script) -> bytes:
    """The harness itself runs on the pinned CPython."""
    ended = processes.run([sys.executable, "-P", script.path.absolute()], _SETTINGS, _SECONDS)
    if ended.status != 0:
        raise UserError(f"{script.path} fails on CPython: {ended.complaint}")
    return ended.stdout

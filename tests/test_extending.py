"""The patch in docs/extending.md adds an op that works everywhere."""

import json
import os
import re
import shutil
import subprocess

from harness import ROOT
from harness.program import programs
from harness.system.errors import UserError

PROGRAMS = [f"build/debug/objfuzz-{name}" for name in ("check", "generate", "lift")]
SCRIPT = """import operator
class Seven:
    def __index__(self): return 7
operator.index(Seven())
"""


def test_the_manuals_patch_adds_a_working_op(oracle_python, tmp_path):
    def run(*command, **options):
        return subprocess.check_output(command, cwd=tmp_path, **options)

    for folder in ("fuzzers", "harness", "ninja", "oracle", "runtime"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "build.ninja", tmp_path)
    (patch,) = re.findall(r"```diff\n(.*?)```", (ROOT / "docs/extending.md").read_text(), re.DOTALL)
    run("patch", "-p1", input=patch.encode())
    run(oracle_python, "-E", "-m", "harness.system.build", *PROGRAMS)
    check, generate, lift = (tmp_path / program for program in PROGRAMS)

    (tmp_path / "demo.py").write_text(SCRIPT)
    lower = "import sys, harness.program.programs as p; sys.stdout.buffer.write(p.load('demo.py'))"
    (tmp_path / "demo").write_bytes(run(oracle_python, "-E", "-c", lower))
    assert (tmp_path / "demo").read_bytes() != programs.load(tmp_path / "demo.py")
    assert run(lift, "demo").endswith(b"operator.index(Seven())\n")
    for side in ([], ["--oracle"]):
        trace = json.loads(run(check, "trace", *side, "--stable", "demo"))["trace"]
        assert "enter Seven.__index__(Seven)\n3 value 7\n4 value 7\n" in trace

    # This tree does not know the op, so it refuses the generated programs that have it.
    run(generate, "1", "30", "samples", env=os.environ | {"OBJFUZZ_FOCUS": "number"})
    refusals = []
    for sample in (tmp_path / "samples").iterdir():
        try:
            programs.load(sample)
        except UserError:
            refusals.append(run(lift, sample))
    assert refusals
    assert all(b"operator.index(" in script for script in refusals)

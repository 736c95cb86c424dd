"""Scripts in tests/syntax/ print on the runtime what they print on CPython, and so do their lifted forms.

They show the order in which the executor evaluates and releases things, which a `diff` campaign cannot
check, since one executor drives both of its sides.
"""

import subprocess

import pytest

from harness import ROOT
from harness.program import programs

SCRIPTS = sorted((ROOT / "tests/syntax").glob("*.py"))
LOUD = "class E(Exception):\n def __str__(self): print('str', *self.args); return ''\n"


@pytest.fixture
def run(tool):
    def on_runtime(script):
        return subprocess.run(
            [tool("objfuzz-run"), "-"], input=programs.load(script), capture_output=True, check=False
        )

    return on_runtime


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_script_prints_what_cpython_does(script, run, tool, cpython, tmp_path):
    expected, actual = cpython(script), run(script)
    assert (expected.returncode, actual.returncode) == (0, 0), expected.stderr + actual.stderr
    assert actual.stdout.decode().splitlines() == expected.stdout.decode().splitlines()

    lifted = tmp_path / "lifted.py"
    lifted.write_bytes(subprocess.check_output([tool("objfuzz-lift"), "-"], input=programs.load(script)))
    assert cpython(lifted).stdout.decode().splitlines() == expected.stdout.decode().splitlines()


@pytest.mark.parametrize(
    "source",
    [
        LOUD + "try: raise E(1)\nexcept E: raise ValueError",
        LOUD + "try: raise E(1)\nexcept E: raise E(2) from E(3)",
        LOUD + "try: raise E(1)\nexcept E: raise E(2) from None",
        LOUD + "a, b = E(1), E(2)\na.__cause__, b.__cause__ = b, a\nraise a",
        "class E(Exception):\n def __getattr__(self, name): print(name)\nraise E",
        "class A:\n def __dir__(self): print('dir'); return []\nA().missing",
    ],
)
def test_report_of_an_uncaught_exception_runs_cpythons_hooks(source, run, cpython, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(source)
    expected, actual = cpython(script), run(script)
    assert expected.stdout
    assert (actual.returncode, actual.stdout) == (1, expected.stdout)


@pytest.mark.parametrize(
    "source",
    [
        'print("a\\udc80b")',
        LOUD + "error = ValueError()\nerror.__notes__ = [E(1)]\nraise error",
        "class E(Exception):\n def __getattribute__(self, name): print(name)\nraise E",
        "class A:\n def __getattr__(self, name): print(name)\n def f(self): missing\nA().f()",
    ],
)
def test_output_that_cannot_be_known_is_refused(source, run, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(source)
    ended = run(script)
    assert (ended.returncode, ended.stdout) == (2, b"")
    assert b"objfuzz does not implement" in ended.stderr

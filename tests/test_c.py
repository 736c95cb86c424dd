"""Runs the cmocka programs in tests/c."""

import subprocess
from pathlib import Path

import pytest


@pytest.mark.parametrize("name", [path.stem for path in sorted(Path(__file__).parent.glob("c/test_*.c"))])
def test_cmocka_program(name, tool):
    ended = subprocess.run([tool(name)], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=600)
    output = ended.stdout.decode(errors="backslashreplace")
    assert ended.returncode == 0, output
    assert "[       OK ]" in output

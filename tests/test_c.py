"""Runs the cmocka programs in tests/c."""

import subprocess
from pathlib import Path

import pytest


def variants_for(name):
    return ["ft-asan", "ft-tsan"] if name == "test_free_threading" else ["asan"]


PROGRAMS = [path.stem for path in sorted(Path(__file__).parent.glob("c/test_*.c"))]


@pytest.mark.parametrize(
    ("name", "variant"), [(name, one) for name in PROGRAMS for one in variants_for(name)]
)
def test_cmocka_program(name, variant, tool):
    ended = subprocess.run(
        [tool(name, variant)], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=600
    )
    output = ended.stdout.decode(errors="backslashreplace")
    assert ended.returncode == 0, output
    assert "[       OK ]" in output


def test_the_example_runs(tool):
    assert subprocess.check_output([tool("embed")])


def test_any_bytes_decode_resolve_lift_and_mutate(tool, tmp_path):
    seeds = Path(__file__).parent.parent / "corpus/seeds"
    flags = ["-seed=1", "-runs=3000", "-max_len=512", "-len_control=0"]
    ended = subprocess.run(
        [tool("fuzz-decoder", "tooling"), *flags, tmp_path, seeds], capture_output=True, cwd=tmp_path
    )
    assert ended.returncode == 0, ended.stderr.decode(errors="backslashreplace")[-3000:]

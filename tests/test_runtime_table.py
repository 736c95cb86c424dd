"""Every name in the table of docs/runtime.md exists, and the oracle's backend pairs them in the same way."""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
ROWS = re.findall(
    r"^\| `(\w+)` \| `(obj_\w+)` \| (.+) \|$", (ROOT / "docs/runtime.md").read_text(), re.MULTILINE
)
BACKEND = dict(
    re.findall(r"^#define (obj_\w+) (_?Py\w+)$", (ROOT / "oracle/backend.h").read_text(), re.MULTILINE)
)


def words_in(*paths):
    return {word for path in paths for word in re.findall(r"\w+", path.read_text(errors="replace"))}


@pytest.fixture(scope="module")
def cpython_names(oracle_python):
    code = "import sysconfig; print(sysconfig.get_path('include'))"
    include = subprocess.check_output([oracle_python, "-c", code], text=True).strip()
    return words_in(*Path(include).rglob("*.h"))


def test_cpython_has_each_function(cpython_names):
    assert len(ROWS) > 90
    assert [name for name, _, _ in ROWS if name not in cpython_names] == []


def test_the_header_declares_each_function():
    declared = words_in(ROOT / "runtime/include/objrt.h")
    assert [name for _, name, _ in ROWS if name not in declared] == []


def test_each_driver_exists():
    ops = set(re.findall(r"^OP\(\d+, +(\w+),", (ROOT / "fuzzers/program/ops.def").read_text(), re.MULTILINE))
    in_unit_tests = words_in(*ROOT.glob("tests/c/*.c"))
    for _, name, driver in ROWS:
        if driver == "unit":
            assert name in in_unit_tests
        else:
            assert set(driver.replace("`", "").split(", ")) <= ops


def test_the_backend_agrees():
    pairs = {(theirs, ours) for theirs, ours, _ in ROWS}
    listed = {ours for _, ours in pairs} & BACKEND.keys()
    assert len(listed) > 40
    assert [ours for ours in listed if (BACKEND[ours], ours) not in pairs] == []

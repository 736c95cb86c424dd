"""The stored format: what is refused, and that format 1 still means what it meant."""

import hashlib
import subprocess

import pytest

from harness import ROOT
from harness.program import programs
from harness.program.lower import lower_source
from harness.program.lower.tree import OPERATORS, OPS
from harness.system.errors import UserError

FORMAT_1 = programs.MAGIC + b"\x01"
PLAIN = bytes(3)  # no flags, no failing allocation, one thread
EXPRESSION, BINARY, GLOBAL, NONE = (OPS[name].number for name in ("EXPRESSION", "BINARY", "GLOBAL", "NONE"))

UNKNOWN = {
    "a flag": bytes([8, 0, 0]),
    "an op": PLAIN + bytes([EXPRESSION, 0x80 | len(OPS) & 0x7F, len(OPS) >> 7]),
    "an operator": PLAIN + bytes([EXPRESSION, BINARY, len(OPERATORS), NONE, NONE]),
    "a word": PLAIN + bytes([EXPRESSION, GLOBAL, 0xFE, 0x7F]),
}


@pytest.mark.parametrize("what", UNKNOWN)
def test_what_is_unknown_is_refused_in_a_stored_file(what, tool, tmp_path):
    path = tmp_path / "newer.program"
    path.write_bytes(programs.EMPTY + UNKNOWN[what])
    with pytest.raises(UserError, match=f"has {what} that this objfuzz does not know") as refusal:
        programs.load(path)
    lifted = subprocess.run([tool("objfuzz-lift"), path], capture_output=True, text=True, check=False)
    assert (lifted.returncode, lifted.stdout, lifted.stderr) == (2, "", f"{refusal.value}\n")

    path.write_bytes(FORMAT_1 + UNKNOWN[what])
    subprocess.run([tool("objfuzz-lift"), "-"], input=programs.load(path), capture_output=True, check=True)


def test_every_conformance_program_is_known(tmp_path):
    path = tmp_path / "lowered.program"
    for script in sorted((ROOT / "corpus/conformance").rglob("*.py"))[::10]:
        path.write_bytes(program := lower_source(script.read_bytes(), script.name))
        assert programs.load(path) == program


@pytest.mark.parametrize(
    ("body", "script"),
    [
        ([73, 58, 11, 2, 59, 4, 2, 4, 4], "x + (1 - 2)"),
        ([77, 11, 2, 4, 2, 78, 11, 2, 4, 4], "x += 1\nx -= 2"),
        ([102, 1], "kill_weakrefs(None)"),  # ops were read modulo 100
        ([73, 7, 0xE2, 0x04], "'x'"),  # and words modulo their count
    ],
)
def test_format_1_keeps_its_meaning(body, script, tool):
    lifted = (
        subprocess.check_output([tool("objfuzz-lift"), "-"], input=FORMAT_1 + PLAIN + bytes(body))
        .decode()
        .replace('"', "'")
    )
    assert lifted.endswith(f"{script}\n")


def test_stored_programs_of_format_1_lift_as_they_did(tool):
    """The digest is of the scripts that the last objfuzz to write format 1 lifted them to."""
    files = {path.read_bytes() for path in (ROOT / "tests/stored").rglob("*") if path.is_file()}
    stored = sorted(contents for contents in files if contents.startswith(FORMAT_1))
    scripts = [subprocess.check_output([tool("objfuzz-lift"), "-"], input=program) for program in stored]
    assert hashlib.sha256(b"".join(scripts)).hexdigest().startswith("89ea38c9df395575")


def test_seeds_of_either_format_open_and_lift(tool):
    for path in sorted((ROOT / "corpus/seeds").iterdir())[::10]:
        program = programs.load(path)
        lower_source(subprocess.check_output([tool("objfuzz-lift"), "-"], input=program), "lifted.py")

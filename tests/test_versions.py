"""Another version's deliberate differences are each reported once, and hide no other."""

import subprocess
from pathlib import Path

import pytest

from harness import ROOT
from harness.program.lower import lower_source
from harness.subjects.cpython.oracle import Oracle
from harness.subjects.cpython.subject import CPythonSubject

CLASS = "import gc\nclass K0:\n    def __index__(self): return self\n    def __repr__(self): return 1\n"
REWORDED = "class K1:\n    def __del__(self): repr(K0())\nK1()\n"
TRACKS_LESS = "r0 = gc.is_tracked(frozenset())\n"


@pytest.fixture(scope="module")
def cause():
    """cause(SOURCE) is the signature of its finding on CPython 3.15.1."""
    python = subprocess.check_output([ROOT / "harness/setup.sh", "cpython", "3.15.1"], text=True)
    subject = CPythonSubject(oracle=Oracle.named(Path(python.rstrip("\n"))))
    subject.ensure()

    def signature(source):
        (verdict,) = subject.check([lower_source(source.encode(), "case.py")])
        assert verdict.finding.kind == "version-difference"
        return verdict.finding.signature

    return signature


def test_count_of_a_class_is_one_cause_however_the_class_is_used(cause):
    assert "class holds to itself" in cause(CLASS)
    assert cause('r0 = type("A", (), {})') == cause(CLASS)
    assert cause(CLASS + "r0 = [K0]\nr1 = K0\nr0 = r1 = None\ndel K0\ngc.collect()") == cause(CLASS)


def test_deliberate_differences_hide_no_later_one(cause):
    assert cause(CLASS + REWORDED) != cause(CLASS)
    assert cause(CLASS + REWORDED + TRACKS_LESS) == cause("import gc\n" + TRACKS_LESS)


def test_later_change_of_a_class_count_is_still_compared(cause):
    """The runtime frees a descriptor that held the class, and 3.15 has none."""
    source = 'class K0(type): pass\nr0 = K0("A", (), {})\nsetattr(r0, "__weakref__", None)'
    assert cause(source) == "3.15.1 refcount at SETATTR"


def test_reworded_message_is_one_cause_at_every_op(cause):
    assert cause(CLASS + "[1][K0()]") == cause(CLASS + "int(K0())") == cause(CLASS + REWORDED)
    assert cause(CLASS + "[][::K0]") != cause(CLASS + REWORDED)

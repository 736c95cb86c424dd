"""Lifting: any tree gives a valid script with its meaning, and that script lowers back."""

import os
import random
import subprocess
import warnings

import pytest

from harness import ROOT
from harness.program import programs
from harness.program.lower import lower_source
from harness.program.lower.tree import Node, encode

HEADER = b"\x89OBJFUZZ\x01"


def op(name, *parts):
    """A node; a first part that is no node is its payload."""
    if parts and not isinstance(parts[0], Node):
        return Node(name, 1, *parts[1:], payload=parts[0])
    return Node(name, 1, *parts)


def store(name, value, kind="GLOBAL"):
    return op("ASSIGN", value, op(kind, name))


def shown(value):
    return op("GUARD", op("SHOW", value))


def function(name, variable, *body):
    return op("DEF", name, op("GROUP"), op("PARAMETERS"), op("BLOCK", *body), variable)


def klass(name, *body):
    return op("CLASS", name, op("GROUP"), op("GROUP"), op("ABSENT"), op("BLOCK", *body), op("GLOBAL", name))


ONE, TWO = op("INT", 1), op("INT", 2)
A, F, X = (op("GLOBAL", name) for name in "Afx")
AWKWARD_NAMES = "class None __debug__ __x __name__ len show caught type print gc tracer super".split()  # noqa: SIM905

# Each is a program's statements, and the lines that it prints.
ODD_PROGRAMS = {
    "text stays text": (
        [shown(op("STR", '"\\\n\0\ud800\U0001f600{0}')), shown(op("BYTES", b"\xff'\r"))],
        [r"""'"\\\n\x00\ud800\U0001f600{0}'""", r'''b"\xff'\r"'''],
    ),
    "numbers": (
        [shown(op("ATTR", "real", op(*each))) for each in (("INT", -1), ("FLOAT", -1e999), ("BIG_INT", "-f"))]
        + [
            shown(op("BINARY", "SUBTRACT", ONE, op("BINARY", "SUBTRACT", ONE, TWO))),
            shown(op("FLOAT", 0.1 + 0.2)),
        ],
        ["-1", "-inf", "-15", "2", "0.30000000000000004"],
    ),
    "displays are not folded": (
        [shown(op("IS", op("TUPLE", ONE), op("TUPLE", ONE))), shown(op("REPR", op("SET")))],
        ["False", "'set()'"],
    ),
    "a constant is made once": (
        [shown(op("IS", op("CONSTANT", 7, op("LIST")), op("CONSTANT", 7, ONE)))],
        ["True"],
    ),
    "no accidental docstring": (
        [
            function("f", F, op("EXPRESSION", op("CONSTANT", 0, op("STR", "a")))),
            shown(op("ATTR", "__doc__", F)),
        ],
        ["None"],
    ),
    "a function keeps its name": (
        [function("other", F), shown(op("ATTR", "__qualname__", F))],
        ["'other'"],
    ),
    "a lambda reaches a hidden global": (
        [
            store("x", ONE),
            function("f", F, store("x", TWO, "LOCAL"), op("RETURN", op("LAMBDA", op("PARAMETERS"), X))),
            shown(op("CALL", op("CALL", F))),
        ],
        ["1"],
    ),
    "a call of an attribute is no method call": (
        [
            op("CLASS", "A", op("GROUP"), op("GROUP", op("BUILTIN", "list")), op("ABSENT"), op("BLOCK"), A),
            shown(op("CALL", op("ATTR", "clear", op("CALL", A)), ONE)),
        ],
        ["TypeError: A.clear() takes no arguments (1 given)"],
    ),
    "turns": (
        [
            op(
                "FOR",
                op("STR", "abcd"),
                X,
                op("BLOCK", op("TURN", 0b1010, op("BLOCK", shown(X)))),
                op("BLOCK"),
            )
        ],
        ["'b'", "'d'"],
    ),
    "bare references": (
        [
            store("x", op("LIST")),
            op("INCREF", X),
            shown(op("REFCOUNT", X)),
            op("DECREF"),
            op("DECREF"),
            shown(op("REFCOUNT", X)),
            op("IMMORTALIZE", X),
            shown(op("REFCOUNT", X)),
        ],
        ["2", "1", "0"],
    ),
    "killed weak references": (
        [
            store("x", op("SET")),
            store("f", op("WEAKREF", X, op("ABSENT"))),
            shown(op("DEREF", F)),
            op("KILL_WEAKREFS", X),
            shown(op("DEREF", F)),
            shown(op("LEN", ONE)),
        ],
        ["<set>", "None", "TypeError: object of type 'int' has no len()"],
    ),
} | {
    f"the name {name}": (
        [
            store(name, ONE),
            klass("B"),
            klass("A", store("x", op("GLOBAL", "B")), op("ASSIGN", op("GLOBAL", name), op("ATTR", name, X)))
            if name != "__name__"
            else store("x", op("GLOBAL", "B")),
            shown(op("LEN", op("LIST", op("GLOBAL", name)))),
            shown(op("HASATTR", X, op("STR", name))),
            shown(op("IS_TRACKED", op("GLOBAL", name))),
        ],
        ["1", "True", "False"],
    )
    for name in AWKWARD_NAMES
}


@pytest.fixture
def lift(tool):
    return lambda program, *flags: subprocess.check_output([tool("objfuzz-lift"), *flags, "-"], input=program)


@pytest.fixture
def printed_by(cpython, tmp_path):
    def run(script):
        (tmp_path / "script.py").write_bytes(script)
        done = cpython(tmp_path / "script.py")
        assert done.returncode == 0, done.stderr
        return done.stdout.decode().splitlines()

    return run


@pytest.mark.parametrize("name", ODD_PROGRAMS)
def test_odd_program_keeps_its_meaning(name, lift, printed_by, tool):
    statements, expected = ODD_PROGRAMS[name]
    program = encode(op("BLOCK", *statements))
    script = lift(program)
    assert printed_by(script) == expected
    assert printed_by(lift(program, "--traced"))[-1].startswith("0 collected")
    for each in (program, lower_source(script, "lifted.py")):
        output = subprocess.check_output([tool("objfuzz-run"), "-"], input=each)
        assert output.decode().splitlines() == expected


@pytest.mark.parametrize("path", ["exec", "os.system", "gc.get_objects", "gc", "show"])
def test_only_the_subsets_built_ins_are_named(path, lift):
    assert lift(encode(op("BLOCK", op("EXPRESSION", op("BUILTIN", path))))) == b"unsupported_built_in\n"


def test_plain_script_comes_back_as_written(lift):
    script = b"""\
import weakref

class A(int, metaclass=type):
    "Text."
    @staticmethod
    def __hidden(a, b=(1, 2)):
        global c
        c = d = (a or b) and not a[1:] in {1, 2}
        return lambda: (a if b else c).x + (-1).real
try:
    for x in {1, 2, 3}:
        if x is None:
            del x.y
        elif weakref.ref(x)():
            raise KeyError from None
except KeyError as e:
    assert e, b"e"
finally:
    pass
"""
    assert lift(lower_source(script, "demo.py")) == script


def test_traced_form(lift, printed_by):
    source = b"class A:\n def __del__(self): raise KeyError(1)\nx = [A(), 0.5]\nprint('hi')\nx.y\nx = 1"
    assert printed_by(lift(lower_source(source, "demo.py"), "--traced")) == [
        "1 count A 4 0",
        "4 value list(A, 0.5f)",
        "4 count A 5 0",
        "4 count x 1 2",
        "5 print 'hi'",
        r"5 print '\a;'",
        "5 value None",
        r"6 raise AttributeError('\27;list\27; object has no attribute \27;y\27;')",
        "0 final A type@A('A')",
        "0 final x list@x(A, 0.5f)",
        "2 enter A.__del__(A)",
        "0 unraisable KeyError(1)",
        "0 collected 7",
        "0 collected 0",
    ]


@pytest.mark.parametrize(
    ("base", "contents"),
    [
        ("int", "0"),
        ("str", "''"),
        ("bytes", "b''"),
        ("tuple", ""),
        ("list", ""),
        ("dict", ""),
        ("KeyError", ""),
    ],
)
def test_trace_sees_a_base_that_the_mro_hides(base, contents, lift, printed_by):
    source = f"class M(type):\n def mro(c): return [c, object]\nclass A({base}, metaclass=M): pass\nA()"
    assert f"6 value A({contents})" in printed_by(lift(lower_source(source.encode(), "demo.py"), "--traced"))


NEWER_OPS = [14, 16, 17, 19, 32, 58, 59, 75, 78, 89, 90, *range(106, 123)]


@pytest.mark.parametrize(
    ("header", "numbers", "size"), [(HEADER, range(100), 150), (programs.EMPTY, NEWER_OPS, 30)]
)
def test_any_bytes_lift_to_python_that_lowers(lift, tool, header, numbers, size):
    rng, lifted = random.Random(1), 0
    for _ in range(100):
        program = header + bytes(3) + bytes(rng.choice(rng.choice([range(12), numbers])) for _ in range(size))
        ended = subprocess.run([tool("objfuzz-lift"), "-"], input=program, capture_output=True, check=False)
        if header == programs.EMPTY and b"does not know" in ended.stderr:
            continue
        lifted += 1
        with warnings.catch_warnings(action="ignore"):
            compile(lift(program, "--traced"), "traced.py", "exec")
        assert lower_source(ended.stdout, "lifted.py").startswith(programs.EMPTY)
    assert lifted > 30


def test_conformance_scripts_lift_to_a_fixed_point(lift):
    for path in sorted((ROOT / "corpus/conformance").glob("*.py"))[::4]:
        script = lift(programs.load(path))
        assert lift(lower_source(script, path.name)) == script, path


def test_bad_input_gets_one_line(tool, tmp_path):
    (tmp_path / "junk").write_text("not a program")
    for arguments in ([], ["--traced"], [tmp_path / "junk"], [tmp_path / "absent"]):
        done = subprocess.run([tool("objfuzz-lift"), *arguments], capture_output=True)
        assert (done.returncode, done.stdout, done.stderr.count(b"\n")) == (2, b"", 1)


def test_round_trip_of_fresh_programs(tool, oracle_python):
    (folder,) = {tool(f"objfuzz-{name}").parent for name in ("generate", "check", "lift")}
    done = subprocess.run(
        [oracle_python, ROOT / "tests/roundtrip.py", "60", "1", "--programs", folder],
        env=os.environ | {"PYTHONHASHSEED": "0"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert '"lowered agrees": 60' in done.stdout
    assert '"traced agrees": 60' in done.stdout

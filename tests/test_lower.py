"""Lowering: what it refuses, the trees and bytes that it makes, and its agreement with CPython's compiler."""

import ast
import random
import re
import struct
import subprocess
import sys
import warnings
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import ROOT
from harness.program import programs
from harness.program.lower import lower_source
from harness.program.lower.statements import lower_module
from harness.program.lower.tree import OPS
from harness.system.errors import UserError

SHOW = (ROOT / "oracle/prelude/helpers/show.py").read_text()
HEADER = b"\x89OBJFUZZ\x02\x01\x00\x01"


def outline(node):
    payload = [] if node.payload is None else [str(node.payload)]
    parts = payload + [outline(child) for child in node.children]
    return f"{node.op}({' '.join(parts)})" if parts else node.op


def lowered(source):
    with warnings.catch_warnings(action="ignore"):
        return " ".join(map(outline, lower_module(ast.parse(source), source.encode()).children))


def refusal(source):
    with pytest.raises(UserError) as caught:
        lower_source(source.encode(), "demo.py")
    return str(caught.value)


@pytest.mark.parametrize(
    ("source", "construct"),
    [
        ("x = (i for i in y)", "a generator expression"),
        ("def f(): yield", "'yield'"),
        ("async def f(): pass", "'async def'"),
        ("x = 1j", "a complex number"),
        ("x = ...", "'...' as a value"),
        ("x = (y := 1)", "the operator ':='"),
        ("def f(x: int): f.__annotations__", "an annotation that the script reads"),
        ("class A: x: int; vars(A)", "an annotated attribute"),
        ("x.y: int", "this annotation"),
        ("import gc; x: int = gc.collect()", "an annotation in a script that counts garbage"),
        ("[x async for x in y]", "'async for'"),
        ("f(a=1, a=2)", "SyntaxError: keyword argument repeated: a"),
        ("*a, *b = x", "SyntaxError: multiple starred expressions"),
        ("*a = x", "SyntaxError: starred assignment target"),
        ("def f(a, *, a): pass", "SyntaxError: duplicate argument"),
        ("class A[T]: pass", "a type parameter"),
        ("import os", "importing 'os'"),
        ("from . import gc", "importing '.'"),
        ("from gc import *", "'import *'"),
        ("from gc import get_objects", "the built-in 'gc.get_objects'"),
        ("import gc; gc.get_objects()", "the built-in 'gc.get_objects'"),
        ("import gc; print(gc)", "the module 'gc' as a value"),
        ("import gc; gc = 1", "the module 'gc' as a value"),
        ("import gc; gc.collect = 1", "changing a module's attribute"),
        ("open(x)", "the built-in 'open'"),
        ("exit()", "the built-in 'exit'"),
        ("print(__file__)", "the built-in '__file__'"),
        ("__name__ = 'x'", "the module's variable '__name__'"),
        ("gc.collect()\nimport gc", "using 'gc' before its import"),
        ("return", "SyntaxError: 'return' outside function"),
        ("x = (", "SyntaxError: '(' was never closed"),
    ],
)
def test_refusal_names_file_line_and_construct(source, construct):
    assert refusal(f"pass\n\n{source}\n").startswith(f"demo.py:3: {construct}")


def test_super_after_its_argument_is_deleted():
    assert "'super()' after 'del'" in refusal("class A:\n def f(self):\n  del self\n  super()")


def test_limits():
    assert "nested" in refusal("x" + ".x" * 995)
    assert "nested" in refusal("x" + " or x" * 20000)
    assert "nested" in refusal("x" + " + x" * 100000)
    assert "nested" in refusal("if x: pass\n" + "elif x: pass\n" * 600)
    assert lower_source(b"x" + b".x" * 980, "demo.py").count(b"x") == 981


def random_block(rng, depth):
    """Statements that parse, but may well not compile."""
    name = lambda: rng.choice(["a", "b", "__p", "_C__p", "__class__"] * 9 + ["__debug__"])  # noqa: E731
    lines = []
    for _ in range(rng.choice([1, 1, 2, 3])):
        simple = ["global N", "nonlocal N", "N = 1", "N = 1", "N", "x.N = 1", "super", "lambda N, N: 0"]
        heads = ["def f(N):", "def f(N, N):", "def N():", "class C:", "for N in x:", "if x:"]
        heads += ["while x:|else:", "try:|except:", "try:|except E as N:|finally:"]
        if rng.random() < 0.1:
            simple, heads = ["return", "break", "continue"], ["try:|except:|except E:"]
        compound = rng.random() < depth / 3
        for part in rng.choice(heads if compound else simple).split("|"):
            lines.append(re.sub("N", lambda _: name(), part))
            lines += [f" {line}" for line in random_block(rng, depth - 1)] if compound else []
    return lines


def test_nothing_lowers_that_cpython_cannot_compile():
    rng = random.Random(1)
    sources = ["\n".join(random_block(rng, rng.choice([2, 3]))) for _ in range(3000)]
    for head in ("while x:", "try: x\n_except E as e:"):
        levels = [f"_{head}\n".replace("_", " " * depth) for depth in range(25)]
        sources += ["".join(levels[:depth]) + " " * depth + "x" for depth in range(25)]
    sources.append("class C(metaclass=a, metaclass=b): pass")
    outcomes = Counter()
    for source in sources:
        try:
            with warnings.catch_warnings(action="ignore"):
                compile(source, "demo.py", "exec")
            outcomes["valid"] += 1
        except SyntaxError:
            outcomes["invalid"] += 1
            assert refusal(source), source
    assert min(outcomes["valid"], outcomes["invalid"]) > 500


def test_encoding():
    assign, items, integer, real, text, variable = (
        bytes([OPS[op].number, 2]) for op in ("ASSIGN", "LIST", "INT", "FLOAT", "STR", "GLOBAL")
    )
    values = integer + b"\x81\x01" + real + struct.pack("<d", 0.5) + text + b"\x07\xed\xa0\x80"
    expected = HEADER + assign + items + b"\x03" + values + variable + b"\x03x\x00"
    assert lower_source(rb"#" + b"\n" + rb"x = [-65, 0.5, '\ud800']", "demo.py") == expected


@pytest.mark.parametrize(
    "source", ["\ufeff#\nx = 'é'\n".encode(), "#\r\nx = 'é'\r\n".encode(), b"# coding: latin-1\nx = '\xe9'"]
)
def test_source_encodings(source):
    assert lower_source(source, "demo.py") == lower_source("#\nx = 'é'\n".encode(), "demo.py")


@pytest.mark.parametrize(
    ("source", "tree"),
    [
        ("len(x)", "LEN(GLOBAL(x))"),
        ("len(x, x)", "CALL(BUILTIN(len) GLOBAL(x) GLOBAL(x))"),
        ("len(x); del len", "CALL(GLOBAL(len) GLOBAL(x))"),
        ("x.cell_contents", "CELL_CONTENTS(GLOBAL(x))"),
        ("x.m(1)", "CALL_METHOD(m GLOBAL(x) INT(1))"),
        ("from weakref import ref as r; r(x)", "WEAKREF(GLOBAL(x) ABSENT)"),
        ("import operator; operator.length_hint(x, 3)", "LENGTH_HINT(3 GLOBAL(x))"),
        ("import gc; gc.collect()", "COLLECT(2)"),
        ("import gc; gc.collect(7)", "CALL(BUILTIN(gc.collect) INT(7))"),
        ("1 + 2 - -3", "INT(6)"),
        ("-18446744073709551616", "BIG_INT(-10000000000000000)"),
        ("1000 is 1000", "IS(CONSTANT(0 INT(1000)) CONSTANT(0 INT(1000)))"),
        ("0.0 is -0.0", "IS(FLOAT(0.0) FLOAT(-0.0))"),
        ("x in [1, 2]", "IN(GLOBAL(x) CONSTANT(0 TUPLE(INT(1) INT(2))))"),
        ("x[:1]", "ITEM(GLOBAL(x) CONSTANT(0 SLICE(NONE INT(1) NONE)))"),
        ("x[:-1]", "ITEM(GLOBAL(x) SLICE(NONE INT(-1) NONE))"),
        ("lambda a: lambda: a", "LAMBDA(PARAMETERS(PARAMETER(a ABSENT)) LAMBDA(PARAMETERS FREE(a)))"),
    ],
)
def test_expression_tree(source, tree):
    assert lowered(source).startswith(f"EXPRESSION({tree})")


def test_helper_is_known_by_its_definition():
    assert lowered(SHOW + "show(1)") == "SHOW(INT(1))"
    assert lowered("def show(value): pass\nshow(1)").endswith("EXPRESSION(CALL(GLOBAL(show) INT(1)))")
    assert "the helper 'show' as a value" in refusal(SHOW + "x = show")
    assert "rebinding the helper 'show'" in refusal(SHOW + "show = 1")


@pytest.mark.parametrize(
    ("use", "schedule"),
    [
        ("", ""),
        ("threads.in_turn(f, g)", "cross-checked"),
        ("threads.at_once(f, threads.number())", "free"),
        ("threads.at_once(f, lambda: 0)\nthreads.preempt(3)", "scheduled"),
    ],
)
def test_ops_on_threads_name_a_schedule(use, schedule):
    helper = (ROOT / "oracle/prelude/helpers/threads.py").read_text()
    assert programs.schedule(lower_source(f"{helper}{use}".encode(), "demo.py")) == schedule
    assert "this use of the helper 'threads.serve'" in refusal(f"{helper}threads.serve(1)")


@pytest.fixture
def agrees_with_cpython(tool, cpython, tmp_path):
    def check(source):
        script = tmp_path / "script.py"
        script.write_text(source)
        expected = cpython(script)
        assert expected.returncode == 0, expected.stderr
        actual = subprocess.check_output([tool("objfuzz-run"), "-"], input=programs.load(script))
        assert actual.splitlines() == expected.stdout.splitlines()

    return check


def test_runtime_has_every_built_in_of_the_subset(agrees_with_cpython):
    paths = (ROOT / "oracle/prelude/builtins.txt").read_text().split()
    agrees_with_cpython("import gc, operator, types, weakref\n" + "".join(f"print({p})\n" for p in paths))


def test_constants_are_shared_as_in_cpython(agrees_with_cpython):
    pairs = ["1000, 999 + 1", "b'ab', b'ab'", "1.0, 1", "(1, 2), (1, 2)", "(1,), (True,)", "[1], [1]"]
    pairs += ["(0.0,), (-0.0,)", "(not 1, 2), (False, 2)", "(5000, 1)[0], 5000", "(1, 2, 3)[:2], (1, 2)"]
    pairs += ["key[1:2], key[1:2]", "key[-1:], key[-1:]", "(1e30,), (1e30,)", f"{10**30}, {10**30}"]
    head = "class Key:\n def __getitem__(self, k): return k\nkey = Key()\ndef same(a, b): print(a is b)\n"
    agrees_with_cpython(head + "".join(f"same({pair})\n" for pair in pairs))


def test_set_displays_have_cpythons_order(agrees_with_cpython):
    rng = random.Random(1)
    makers = [
        lambda: rng.randrange(-50, 500),
        lambda: rng.randrange(4) * 8,
        lambda: rng.choice([None, 1.5, True, 2**70, b"ab", (1, "append")]),
        lambda: rng.choice([*"abcdef", "two words", f"fresh{rng.randrange(99)}", "own_name", *dir(list)]),
    ]
    lines = ["own_name = 0"]
    for _ in range(600):
        chosen = rng.sample(makers, rng.choice([1, 1, 2]))
        items = [rng.choice(chosen)() for _ in range(rng.choice([1, 2, 3, 4, 5, 8, 20, 30, 31]))]
        form = rng.choice(["print(S)", "for x in S: print(x)", "def f(): print(S)\nf()"])
        lines.append(form.replace("S", "{" + repr(items)[1:-1] + "}"))
    agrees_with_cpython("\n".join(lines))


def test_closures_hold_what_cpythons_do(agrees_with_cpython):
    agrees_with_cpython("""
def outer(x):
    def declares():
        nonlocal x
    class A:
        def names_super(self): return super(A, self)
    return declares, A.names_super
for function in outer(1):
    print(len(function.__closure__))
""")


def test_negation_grouped_del_and_the_modules_docstring(agrees_with_cpython):
    agrees_with_cpython("""'''Text.
    More.'''
a = b = 5
print(-a, -True, -(a - 9), __doc__)
del (a, [b])
class Documented:
    "Own."
    print(__doc__)
try: b
except NameError as error: print(error)
""")


def test_scopes_are_cpythons(agrees_with_cpython):
    agrees_with_cpython('''
x = y = "global"
class Watched(dict):
    def __getitem__(self, key):
        print("looks for", key)
        return super().__getitem__(key)
class Meta(type):
    def __prepare__(name, bases): return Watched()
def outer(x, y="default"):
    class _Inner(metaclass=Meta):
        """  First.

            Indented.
        """
        global z
        z = len
        print(x, y, z, __qualname__)
        y = __hidden = "class"
        def __method(self, __a=x):
            global x
            return x, y, __a, self.__hidden, __class__.__name__
    return _Inner
made = outer("parameter")
print(made()._Inner__method(), made._Inner__method.__qualname__, repr(made.__doc__), made.__firstlineno__)
def undocumented():
    "not a docstring"[:]
from weakref import ref
print(undocumented.__doc__, __name__, ref)
ref = hash
hash = 1
print(ref, hash)
''')


def test_threads_that_lower_at_once_leave_each_other_the_recursion_limit():
    limit, deep = sys.getrecursionlimit(), b"x = y" + b".z" * 900 + b"\n"
    sources = [deep * count for count in (5, 20) * 4]
    with ThreadPoolExecutor(2) as pool:
        lowered = list(pool.map(lower_source, sources, ["demo.py"] * len(sources)))
    assert (len(set(lowered)), sys.getrecursionlimit()) == (2, limit)

"""Scripts as people save and write them, scripts past a limit, and scripts stored by the first release."""

import os
import re
import subprocess
from dataclasses import replace

import pytest

from harness import ROOT
from harness.program import programs
from harness.program.lower import lower_source
from harness.subjects.cpython import oracle
from harness.subjects.runtime import scripts
from harness.system.errors import UserError

STORED = ROOT / "tests/stored/scripts"
CLEAN = 'def f(x):\n    """Doc."""\n    if x:\n        return """é\nb"""\nprint(ascii(f(1)), f.__doc__)\n'


def assert_stopped(ended, message):
    assert (ended.returncode, ended.stderr.removeprefix("objfuzz: ")) == (2, f"{message}\n")


@pytest.fixture(scope="module", autouse=True)
def built(tool):
    """Or the first command would also say that it is building."""
    tool("objfuzz-run", "release")
    for name in ("objfuzz-run", "objfuzz-check", "objfuzz-lift"):
        tool(name)


@pytest.fixture
def script(tmp_path):
    def write(source, name="script.py"):
        (tmp_path / name).write_bytes(source if isinstance(source, bytes) else source.encode())
        return name

    return write


def test_an_mro_that_the_runtime_cannot_follow_stops_the_script(objfuzz, script):
    source = """import weakref
class Meta(type):
    def mro(cls): return [cls, object]
class Reference(weakref.ref, metaclass=Meta): pass
"""
    feature = "an mro() that leaves out weakref.ref"
    assert_stopped(objfuzz("run", script(source)), f"script.py:4: objfuzz does not implement {feature}")


@pytest.mark.parametrize(
    "saved",
    [
        f"\ufeff#\n{CLEAN}".encode(),
        f"#\n{CLEAN}".replace("\n", "\r\n").encode(),
        f"#\n{CLEAN}".replace("\n", "\r").encode(),
        f"#\n{CLEAN}".replace("    ", "\t").encode(),
        f"\f\n{CLEAN}".replace("print", "\fprint").encode(),
        f"#\n{CLEAN}".rstrip().encode(),
        f"# -*- coding: cp1252 -*-\n{CLEAN}".encode("cp1252"),
    ],
    ids=["bom", "crlf", "cr", "tabs", "form feeds", "no last newline", "coding line"],
)
def test_saved_forms_lower_as_a_clean_script(saved):
    assert lower_source(saved, "saved.py") == lower_source(f"#\n{CLEAN}".encode(), "clean.py")


@pytest.mark.parametrize(
    ("name", "contents", "cause"),
    [
        ("a.py", b"\x7fELF\0\0", "null bytes"),
        ("a.py", "print(1)".encode("utf-16"), "null bytes"),
        ("a.py", b"x = 1\nx = '\xe9'", r"a\.py:2: .*UTF-8"),
        ("a.py", b"# coding: nonsense\n", "unknown encoding"),
        ("a.py", b"# coding: hex\n", "not a text encoding"),
        ("a.py", b"if x:\n\tpass\n        pass\n", r"a\.py:3: TabError"),
        ("a.py", b"x = " + b"1" * 5000, "Exceeds the limit"),
        ("a.py", b"#" * (programs.MAX_SCRIPT_MB << 20) + b"\n", "larger than the limit of 4 MB"),
        ("a", programs.MAGIC[:5], "cut short"),
        ("a", programs.MAGIC + b"\0", "corrupt"),
    ],
    ids=range(10),
)
def test_bad_contents_are_named(name, contents, cause, script, tmp_path):
    with pytest.raises(UserError, match=cause) as caught:
        programs.load(tmp_path / script(contents, name))
    assert str(caught.value).startswith(f"{tmp_path / name}:")


@pytest.mark.parametrize("command", ["run", "replay", "show", "trace", "reduce"])
def test_pipes_and_devices_are_not_waited_for(command, objfuzz, tmp_path):
    os.mkfifo(tmp_path / "pipe.py")
    os.mkfifo(tmp_path / "pipe")
    assert_stopped(objfuzz(command, "pipe.py"), "pipe.py: a pipe or a device, where a file is needed")
    assert_stopped(objfuzz(command, "/dev/zero"), "/dev/zero: a pipe or a device, where a file is needed")
    assert "pipe: not an objfuzz program" in objfuzz(command, "pipe").stderr


def test_odd_names_and_an_empty_script(objfuzz, script):
    names = [script("raise KeyError(1)", name) for name in ("a b\n:1: .py", os.fsdecode(b"\xff.py"), "A.PY")]
    assert objfuzz("run", names[0]).stderr == "a b\\n:1: .py:1: KeyError: 1\n"
    assert objfuzz("replay", *names, script("", "empty.py")).stdout == "Replayed 4 inputs: 4 clean.\n"


def test_program_larger_than_a_pipe(objfuzz, script):
    assert objfuzz("run", script(f"print(len('{'x' * 300_000}'))")).stdout == "300000\n"


@pytest.mark.parametrize(
    "source",
    [
        "while True: pass",
        "1.5 in range(1000000000000)",
        "x = list(range(100000))\nwhile True: x.count(-1)",
        "x = y = []\nfor i in range(99): x = [x, x]; y = [y, y]\nx == y",
        "def f():\n    try: f()\n    finally: f()\nf()",
        "class A:\n    def __del__(self):\n        while True: print()\nkept = A()",
    ],
    ids=["loop", "inside a built-in", "costly steps", "one step", "recursion", "printing at shutdown"],
)
def test_limit_on_time(source, objfuzz, script):
    ended = objfuzz("run", "--time", "0.05", script(source))
    assert ended.returncode == 2
    assert ended.stderr.endswith(": the script passed its limit on time (0.05 s of CPU)\n")


@pytest.mark.parametrize("command", ["run", "replay"])
def test_limit_on_memory_under_a_cap(command, script, tmp_path):
    script("try: format(1, '99999999999')\nexcept BaseException: pass")
    capped = ["prlimit", f"--as={8 << 30}", ROOT / "objfuzz", command, "script.py"]
    ended = subprocess.run(capped, cwd=tmp_path, capture_output=True, text=True)
    assert_stopped(ended, "script.py:1: the script passed its limit on memory (2048 MB)")


@pytest.mark.parametrize(
    ("source", "limit"),
    [
        ("x = [1]\nwhile True: x.extend(x)", "memory (64 MB)"),
        ("x = None\nwhile True: x = [x]", "memory (64 MB)"),
        ("x = format(1, '99999')\nwhile True: print(x)", "output (256 MB)"),
    ],
)
def test_limits_on_growth(source, limit, tool):
    command = [tool("objfuzz-run", "release"), "--name", "a.py", "--memory", "64", "-"]
    program = lower_source(source.encode(), "a.py")
    ended = subprocess.run(command, input=program, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    assert (ended.returncode, ended.stderr.decode()) == (
        2,
        f"a.py:2: the script passed its limit on {limit}\n",
    )


@pytest.fixture
def check_beside(monkeypatch, tmp_path, script):
    """check_beside(COMMANDS) is the verdict on `print(1)`, with a shell script in CPython's place."""
    monkeypatch.setattr(oracle, "_OUTPUT_BYTES", 1 << 20)
    monkeypatch.setattr(scripts, "_SECONDS_ON_CPYTHON", 0.2)
    monkeypatch.setattr(scripts, "_SLOWNESS_OF_CPYTHON", 0)

    def check(commands):
        (tmp_path / script(f"#!/bin/sh\n{commands}\n", "python")).chmod(0o755)
        path = tmp_path / script("print(1)")
        return scripts.check(
            path, programs.load(path), [], replace(oracle.PINNED, executable=tmp_path / "python")
        )

    return check


@pytest.mark.parametrize(
    ("commands", "report"),
    [("exec yes", "line 1 of the output differs"), ("echo 1; exec sleep 60", "CPython does not end")],
)
def test_cpython_is_bounded_too(commands, report, check_beside):
    assert report in check_beside(commands).finding.summary


def test_a_timeout_is_confirmed_before_it_is_reported(check_beside):
    verdict = check_beside('mkdir "$0.tried" 2>/dev/null && while :; do :; done; echo 1')
    assert (verdict.finding, verdict.error) == (None, None)


def test_full_disk_is_reported(tool):
    with open("/dev/full", "wb") as full:
        program = lower_source(b"print(1)", "a.py")
        ended = subprocess.run([tool("objfuzz-run"), "-"], input=program, stdout=full, stderr=subprocess.PIPE)
    assert (ended.returncode, b"No space left" in ended.stderr) == (2, True)


def test_script_is_traced_and_reduced_past_a_programs_bounds(objfuzz, script):
    busy = "def f(n): return n and f(n - 1)\nfor i in range(100): f(50)\n"
    traced = objfuzz("trace", script(f"{busy}'last'"))
    assert ("value 'last'" in traced.stdout, traced.stderr) == (True, "")
    defect = (ROOT / "oracle/defects/proxy_compared_with_dead_proxy.py").read_text()
    reduced = objfuzz("reduce", "--no-known", script(busy + defect))
    assert (reduced.returncode, "range" in reduced.stdout) == (0, False)


def test_replay_does_not_change_what_cpython_has_interned(objfuzz, script):
    """A set display's order depends on whether its words are known before the script is compiled."""
    words = sorted(
        set(re.findall(r"\b[a-z]\w+", (ROOT / "harness/subjects/runtime/site/sitecustomize.py").read_text()))
    )
    source = "".join(f"print({{{word!r}, 'w{n}', 'x{n}', 'y{n}'}})\n" for word in words for n in range(12))
    assert objfuzz("replay", script(source)).stdout == "Replayed 1 input: 1 clean.\n"


def test_stored_scripts_still_work(objfuzz):
    """They hold the first release's copy of each helper, which is outside the subset unless recognised."""
    paths = sorted(STORED.glob("*.py"))
    assert len(paths) == 3
    assert objfuzz("replay", *paths).stdout == f"Replayed {len(paths)} inputs: {len(paths)} clean.\n"

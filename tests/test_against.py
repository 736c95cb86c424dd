"""`--against`: on mock interpreters with planted faults, and on PyPy and MicroPython."""

import json
import re
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from harness.subjects.external.session import Session

from harness.subjects.external import interpreter, scripts, session
from harness.subjects.external.causes import LANGUAGE
from harness.subjects.external.interpreter import ORACLE, Interpreter
from harness.subjects.external.probes import every_probe, failing_among
from harness.subjects.external.subject import Subject
from tests.fuzz_traced_output import fuzz

ROOT = Path(__file__).resolve().parent.parent
RUN_SCRIPT = """
import sys
exec(compile(open(sys.argv[1], "rb").read(), sys.argv[1], "exec"), {"__name__": "__main__"})
"""
# Each changes a built-in that neither the tracer nor Python's own start-up needs.
UNSORTED_DIR = """
import builtins
builtins.dir = lambda value, dir=dir: dir(value)[::-1]
"""
DEADLY_CALLABLE = """
import builtins, os, signal
builtins.callable = lambda value: os.kill(os.getpid(), signal.SIGSEGV)
"""
MISBEHAVING = """
import builtins, os, signal
def flood(stream):
    while True: os.write(stream, b"x" * 4096)
def hoard(held=[]):
    while True: held.append(b"x" * (1 << 20))
builtins.misbehave = lambda how: {
    "hang": signal.pause, "flood": lambda: flood(1), "complain": lambda: flood(2), "hoard": hoard,
    "abort": os.abort, "exit": lambda: os._exit(101),
}[how]()
"""
BURIED_DIR = """\
class Other:
    def __len__(self):
        return 3
class Listed:
    def __dir__(self):
        return ["a", "b"]
spare = [len(Other()), 2]
names = dir(Listed())
spare.append(names)
"""


@pytest.fixture
def mock(tmp_path):
    """mock(FAULT) is the command of a CPython that has the fault. Its path needs quoting."""

    def write(fault=""):
        path = tmp_path / "my python.py"
        path.write_text(fault + RUN_SCRIPT)
        return shlex.join([sys.executable, str(path)])

    return write


@pytest.fixture
def script(tmp_path):
    def write(source, name="script.py"):
        (tmp_path / name).write_text(source)
        return tmp_path / name

    return write


@pytest.fixture(scope="session")
def micropython():
    setup = [ROOT / "harness/setup.sh", "environment", "micropython", "micropython"]
    return f"{subprocess.check_output(setup, text=True).strip()}/micropython"


@pytest.fixture(scope="session")
def pypy():
    subprocess.run([ROOT / "harness/setup.sh", "packages", "pypy3"], check=True)
    return "pypy3"


@pytest.fixture
def tight_limits(monkeypatch):
    limits = replace(interpreter.LIMITS, seconds=3, memory=100 << 20)
    for module in (interpreter, session):
        monkeypatch.setattr(module, "LIMITS", limits)


def cause_of(subject, path, rule=None):
    return scripts.compare(subject, path, scripts.expected_of(path), rule).cause


def fails(command, path):
    return subprocess.run([*shlex.split(command), path], capture_output=True, timeout=60).returncode != 0


def test_every_check_passes_on_cpython_and_every_rule_is_cited():
    checked = [probe for probe in every_probe() if probe.check]
    assert [probe.name for probe in failing_among(checked, ORACLE)] == []
    assert len({probe.name for probe in every_probe()}) == len(every_probe())
    for probe in every_probe():
        assert (probe.category == LANGUAGE) == bool(probe.section and probe.check)
        assert probe.words or probe.source
        re.compile(probe.source), re.compile(probe.difference)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("no-such-python", "No such file"),
        ("", "empty"),
        ("'python", "quotation"),
        ("true", "does not print"),
        ("false", "exit status 1"),
        ("yes", "floods"),
        ("sh -c 'kill -SEGV $$'", "Segmentation fault"),
    ],
)
@pytest.mark.parametrize("action", ["replay", "reduce", "fuzz"])
def test_an_unusable_interpreter_gets_one_line(objfuzz, script, tmp_path, action, command, cause):
    done = objfuzz(action, "--against", command, *([] if action == "fuzz" else [script("pass\n")]))
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr
    assert not (tmp_path / "campaign").exists()


def test_an_interpreter_that_hangs_at_once_is_refused(tight_limits):
    with pytest.raises(Exception, match="does not end"):
        Interpreter.named("sh -c 'sleep 600'")


def test_flags_of_the_runtime_are_refused(objfuzz):
    done = objfuzz("fuzz", "--against", sys.executable, "--engine", "afl")
    assert done.returncode == 2 and "takes no --engine" in done.stderr


@pytest.mark.parametrize(
    ("how", "told"),
    [
        ("hang", "does not end"),
        ("flood", "floods"),
        ("complain", "floods"),
        ("hoard", "memory"),
        ("abort", "Aborted"),
        ("exit", "exit status 101"),
    ],
)
def test_misbehaviour_costs_one_case(mock, script, tight_limits, how, told):
    subject = Subject(Interpreter.named(mock(MISBEHAVING)), ORACLE, [], [], None)
    source = f"getattr(__import__('builtins'), 'misbehave', str)({how!r})\n"
    cause = cause_of(subject, script(source))
    assert cause.category == "crash" and told in cause.title
    with Session(subject.interpreter) as programs:
        assert programs.run(source, 1).death
        assert programs.run("pass").is_whole


def test_a_wrapper_without_standard_input_still_runs_programs(script):
    command = shlex.join(["sh", "-c", f'{shlex.quote(sys.executable)} "$0" </dev/null; exit $?'])
    with Session(Interpreter.named(command)) as programs:
        assert [programs.run(source).is_whole for source in ("pass", "1 / 0", "pass")] == [True, False, True]
        assert programs.run("import os; os.abort()").death == "Aborted"


def test_a_script_gets_the_first_class_that_fits(micropython, script):
    subject, rule = Subject.named(micropython), scripts.Rule("A rule.", "Data model")
    shown = "try: {}\nexcept Exception as error: print(type(error).__name__, error)\n"
    expectations = [
        ("print([n * 2 for n in range(3)])", None, None),
        (shown.format("nowhere"), rule, "cpython"),
        ("nowhere", rule, "cpython"),
        ("class A: __slots__ = ()\n" + shown.format("A().x = 1"), rule, "unsupported"),
        ("print(issubclass(bool, int))", rule, "language"),
        ("print(issubclass(bool, int))", replace(rule, section=None), "cpython"),
        ("print(issubclass(bool, int))", None, "unclassified"),
        ("print(1, '##', issubclass(bool, int))", rule, "cpython"),
        ("class A(str): pass\nsuper(A, A).x", rule, "crash"),
    ]
    for number, (source, its_rule, category) in enumerate(expectations):
        cause = cause_of(subject, script(source, f"{number}.py"), its_rule)
        assert (cause and cause.category) == category, source


def test_the_peer_tells_a_difference_of_version(mock, script):
    path, faulty = script("print(dir(1)[0])"), Interpreter.named(mock(UNSORTED_DIR))
    assert cause_of(Subject(faulty, replace(faulty), [], [], None), path).category == "version"
    assert cause_of(Subject(faulty, replace(ORACLE), [], [], None), path).category == "unclassified"
    assert "python3.14" in Subject(faulty, None, [], [], None).caveat


def test_replay_takes_any_script_and_says_what_it_cannot_compare(objfuzz, mock, script):
    script("def f(*, a=1):\n    yield f'{a * 2}'\nprint(*f(), object())\n", "beyond.py")
    script("import os\nprint(os.getpid())\n", "unsteady.py")
    script("print(dir(1)[0])\n", "wrong.py")
    done = objfuzz(
        "replay", "--json", "--against", mock(UNSORTED_DIR), "beyond.py", "unsteady.py", "wrong.py"
    )
    results = json.loads(done.stdout)["results"]
    assert (done.returncode, [one["status"] for one in results]) == (1, ["clean", "not-compared", "finding"])
    assert (results[2]["finding"]["oracle"], results[2]["finding"]["runtime"]) == ("__abs__", "to_bytes")


def test_reduce_keeps_the_difference_and_cites_its_rule(objfuzz, mock, script, tmp_path):
    command = mock(UNSORTED_DIR)
    done = objfuzz("reduce", "--against", command, script(BURIED_DIR), "--out", "small.py")
    assert done.returncode == 0, done.stderr
    assert "Customizing attribute access" in done.stdout and "Other" not in done.stdout
    assert fails(command, tmp_path / "small.py") and not fails(sys.executable, tmp_path / "small.py")
    done = objfuzz("reduce", "--against", mock(), script(BURIED_DIR))
    assert done.returncode == 2 and "as it does on CPython" in done.stderr


def test_a_finding_lives_in_an_ordinary_campaign(objfuzz, mock, tool, tmp_path):
    tool("objfuzz-against"), tool("objfuzz-check")
    command = mock(DEADLY_CALLABLE)
    flags = ["--against", command, "--jobs", "1", "--focus", "call", "--json"]
    for seed in range(20):  # as long as this machine needs
        summary = json.loads(objfuzz("fuzz", *flags, "--seed", seed, "--time", "2").stdout)
        if summary["findings"]:
            break
    finding = summary["findings"][0]
    folder = Path(finding["script"]).parent
    assert finding["kind"] == "crash" and 0 < summary["compared_ops"] <= summary["ops"]
    assert fails(command, finding["script"]) and not fails(sys.executable, finding["script"])
    assert finding["id"] in objfuzz("findings").stdout
    assert objfuzz(*shlex.split(finding["replay"])[1:], "--bisect").returncode == 1
    assert objfuzz("keep", finding["id"], "--name", "kept", "--out", "kept").returncode == 0
    assert objfuzz("replay", "--against", command, "kept").stdout.count("Segmentation fault") >= 2
    assert objfuzz("merge", "campaign", "--out", "merged").returncode == 0
    assert (tmp_path / "merged/findings" / finding["id"] / "repro.py").exists()
    assert objfuzz("accept", finding["id"], "--reason", "planted").returncode == 0
    assert objfuzz("replay", "--against", command, folder).returncode == 0

    mock()
    assert objfuzz("replay", "--against", command, "--bisect", folder).returncode == 0
    done = objfuzz("fuzz", *flags, "--time", "0.1")
    summary = json.loads(done.stdout)
    assert (done.returncode, summary["findings"]) == (0, []) and finding["id"] in summary["fixed"]
    assert summary["baseline_changes"] == [{"id": finding["id"], "now": None}]


def test_cpython_gives_nothing_new(objfuzz):
    done = objfuzz("fuzz", "--against", sys.executable, "--time", "3", "--jobs", "1", "--seed", "1", "--json")
    summary = json.loads(done.stdout)
    assert (done.returncode, summary["findings"]) == (0, []) and summary["programs"] > 0


@pytest.mark.parametrize("name", ["pypy", "micropython"])
def test_each_repro_fails_there_and_passes_on_cpython(objfuzz, request, name):
    command = request.getfixturevalue(name)
    done = objfuzz("fuzz", "--against", command, "--time", "4", "--jobs", "1", "--seed", "1", "--json")
    findings = json.loads(done.stdout)["findings"]
    assert done.returncode == 1 and findings
    for finding in findings:
        assert fails(command, finding["script"]) and not fails(sys.executable, finding["script"])


def test_damaged_traced_output_is_read():
    assert fuzz(1, lambda tried: tried < 500) == 500

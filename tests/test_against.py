"""`--against`: on mock interpreters with planted faults, and on PyPy and MicroPython."""

import json
import re
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from harness.program import programs
from harness.program.lifted import lowered
from harness.subjects.external import cases, interpreter, worker
from harness.subjects.external.causes import LANGUAGE
from harness.subjects.external.difference import Difference, differences
from harness.subjects.external.interpreter import ORACLE, Interpreter
from harness.subjects.external.offers import Offers
from harness.subjects.external.probes import every_probe, failing_among
from harness.subjects.external.runner import Runner
from harness.subjects.external.subject import ExternalSubject
from harness.subjects.external.summary import remarks
from harness.subjects.external.trace import Event, Trace
from harness.subjects.totals import Totals
from harness.subjects.verdict import Reduction, Symptom
from harness.system.errors import UserError
from harness.system.processes import Ended
from tests.fuzz_traced_output import fuzz

ROOT = Path(__file__).resolve().parent.parent
# A mock is a CPython that first runs a fault, which may define `translate` to change the script's tree.
READ_SCRIPT = """
import sys
text = open(sys.argv[1], "rb").read()
translate = None
"""
RUN_SCRIPT = """
if translate:
    import ast
    text = ast.fix_missing_locations(translate(ast.parse(text)))
exec(compile(text, sys.argv[1], "exec"), {"__name__": "__main__"})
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
# It goes wrong only in what it compiles from the file, and not in what that hands to `exec`.
MISCOMPILES_POP = """
import ast, builtins
def pop(owner, *arguments):
    return None if type(owner) is list and not owner else owner.pop(*arguments)
builtins.careless_pop = pop
class Pops(ast.NodeTransformer):
    def visit_Call(self, node):
        self.generic_visit(node)
        is_pop = getattr(node.func, "attr", "") == "pop" and not node.keywords
        return ast.Call(ast.Name("careless_pop"), [node.func.value, *node.args]) if is_pop else node
translate = Pops().visit
"""
REFUSES = """
import ast
def translate(tree):
    for node in ast.walk(tree):
        if {}:
            sys.exit(f'  File "x.py", line {{node.lineno}}\\nSyntaxError: not yet')
    return tree
"""
NOISY = """
import atexit, os, traceback
print("Starting up in", os.getpid(), "ms")
print("Warning: no cache at", sys.argv[1], file=sys.stderr)
atexit.register(print, "Goodbye")
atexit.register(print, "1 warning", file=sys.stderr)
def report(kind, error, frames):
    traceback.print_exception(error, file=sys.stdout)
    sys.stdout.flush()
    os._exit(255)
sys.excepthook = report
"""
REPORTING_CALLABLE = """
import builtins, os
def callable(value):
    print({report!r}.replace("PATH", __file__), file=sys.stderr, flush=True)
    os._exit({status})
builtins.callable = callable
"""
USE_AFTER_FREE = """==7==ERROR: AddressSanitizer: heap-use-after-free on address 0x602 at pc 0x55
    #0 0x55d1 in is_callable PATH/object.c:12:5
    #1 0x55d2 in main PATH/main.c:3:1
SUMMARY: AddressSanitizer: heap-use-after-free (PATH+0x12) (BuildId: 12ab)"""
UNDEFINED = """PATH/object.c:12:5: runtime error: signed integer overflow: 1 + 2147483647
    #0 0x55d1 in is_callable PATH/object.c:12:5"""
PANIC = "thread 'main' panicked at PATH/is_callable.rs:12:5:\nindex out of bounds: the len is 0"
# Its edges depend on the script, and it has CPython do the rest.
INSTRUMENTED = r"""
#define _GNU_SOURCE
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#define SEE(word) if (strstr(text, word)) fputs("", stderr), seen++;
int main(int argc, char **argv) {
    static char text[1 << 22];
    static volatile int seen;
    fread(text, 1, sizeof text - 1, fopen(argv[1], "r"));
    SEE("weakref.proxy") SEE("__length_hint__") SEE("popitem") SEE("__set_name__")
    execl(PYTHON, PYTHON, argv[1], NULL);
}
"""


@pytest.fixture(scope="module", autouse=True)
def built(tool):
    tool("objfuzz-against", "plain"), tool("objfuzz-lift")


@pytest.fixture
def mock(tmp_path, oracle_python):
    """mock(FAULT) is the command of a CPython that has the fault. Its path needs quoting."""

    def write(fault="", name="my python.py"):
        (tmp_path / name).write_text(READ_SCRIPT + fault + RUN_SCRIPT)
        return shlex.join([str(oracle_python), "-S", str(tmp_path / name)])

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


@pytest.fixture(scope="module")
def on_micropython(micropython):
    return ExternalSubject(micropython)


@pytest.fixture(scope="session")
def pypy():
    subprocess.run([ROOT / "harness/setup.sh", "packages", "pypy3"], check=True)
    return "pypy3"


def fails(command, path):
    return subprocess.run([*shlex.split(command), path], capture_output=True, timeout=60).returncode != 0


def finding_in(subject, source):
    return subject.check([lowered(source.encode())])[0].finding


def repro_of(subject, source):
    """The first candidate that fails for the finding's own reason."""
    reduction = subject.reduce(lowered(source.encode()), None)
    sides = subject.sides(reduction)
    for candidate in subject.repro_candidates(reduction, sides):
        if subject.fails_alike(sides.faulty[0].run(candidate), reduction.symptom):
            assert sides.sound.run(candidate).status == 0
            return candidate.decode()
    return None


def fuzz_until(objfuzz, is_done, *flags):
    """As long as this machine needs."""
    for seconds in 1.5, 2, 4, 8, 16, 32, 64:
        done = objfuzz("fuzz", *flags, "--jobs", "1", "--seed", int(seconds), "--time", seconds, "--json")
        assert done.stdout, done.stderr
        if is_done(summary := json.loads(done.stdout)):
            return summary
    pytest.fail(f"no run gave what was wanted; the last gave {summary}")


def test_every_check_passes_on_cpython_and_every_rule_is_cited():
    checked = [probe for probe in every_probe() if probe.check]
    assert [probe.name for probe in failing_among(checked, Runner(ORACLE, 10))] == []
    assert len({probe.name for probe in every_probe()}) == len(every_probe())
    for probe in every_probe():
        assert (probe.category == LANGUAGE) == bool(probe.section and probe.check)
        assert probe.words or probe.source
        re.compile(probe.source), re.compile(probe.difference)


def test_the_tracer_prints_on_cpython_what_the_runtime_expects():
    batch = cases.generate(1, "", [], [], 150)
    traces = Runner(ORACLE, 10).run([case.source for case in batch])
    differing = [case for case, trace in zip(batch, traces, strict=True) if any(differences(case, trace))]
    assert len(batch) == 150 and len(differing) < 5  # A few rest on addresses.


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
def test_an_unusable_interpreter_gets_one_line(objfuzz, tmp_path, command, cause):
    done = objfuzz("fuzz", "--against", command)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr
    assert not (tmp_path / "campaign").exists()


def test_an_interpreter_that_hangs_at_once_is_refused():
    with pytest.raises(UserError, match="does not end"):
        Interpreter.named("sh -c 'sleep 600'", time_limit=0.1)


@pytest.mark.parametrize(
    ("flags", "told"),
    [
        (["--against", "python3", "--no-known"], "takes no --no-known"),
        (["--against", sys.executable, "--engine", "afl"], "afl"),
        (["--avoid", "weakref"], "belongs to --against"),
        (["--against", "python3", "--language-version", "2.7"], "such as 3.9"),
        (["--against", "python3", "--time-limit", "0"], "positive"),
    ],
)
def test_flags_that_do_not_fit_are_refused(objfuzz, flags, told):
    done = objfuzz("fuzz", *flags)
    assert done.returncode == 2 and told in done.stderr


@pytest.mark.parametrize(
    "fault",
    [
        "del sys.version_info, sys.implementation",
        "sys.version_info = 3, 7; del sys.implementation, sys.version",
        "del sys.implementation.version",
        "sys.modules['gc'] = sys.modules['sys'] = None",
    ],
)
def test_it_need_not_tell_what_it_is_nor_have_exec(mock, fault):
    hiding = "import builtins; exec = exec; del builtins.exec, builtins.eval\n"
    subject = ExternalSubject(mock(f"{UNSORTED_DIR}{hiding}{fault}\n", "young.py"))
    assert re.fullmatch(r"(young|CPython)( [\d.]+)? against CPython [\d.]+", subject.name)
    assert finding_in(subject, BURIED_DIR) and not finding_in(subject, "x = [len('a'), 0.5]")


def test_flags_give_the_name_the_version_the_limit_and_what_to_avoid(mock, script):
    given = {"against_name": "Tiny", "language_version": "3.14", "time_limit": "0.2", "avoid": "weakref,len"}
    subject = ExternalSubject(mock(MISBEHAVING + "del sys.version_info\n"), **given)
    assert subject.name.startswith("Tiny ") and subject.implementation.peer is ORACLE
    assert subject.flags[2:4] == ["--against-name", "Tiny"] and len(subject.flags) == 10
    hanging = script("getattr(__import__('builtins'), 'misbehave', str)('hang')")
    assert subject.check_script(hanging).finding.is_hang
    assert '"avoided": ["weakref", "len"]' in str(
        subject.fuzz_target("generator", sanitized=True).environment
    )
    for words, is_used in ([], True), (["weakref", "len"], False):
        sources = "".join(case.body for case in cases.generate(1, "", words, [], 50))
        assert ("weakref." in sources, " len(" in sources) == (is_used, is_used)


def test_a_slow_starter_gets_many_programs_to_a_process(mock, starts):
    counting, count = starts
    slow = replace(Interpreter.named(mock(counting)), start_seconds=15)
    batch = cases.generate(1, "", [], [], 60)
    traces = list(Runner(slow, 1).run([case.source for case in batch]))
    assert [len(trace.statements) for trace in traces] == [len(case.expected) for case in batch]
    assert count() < 12


@pytest.fixture
def starts(tmp_path):
    """A fault that counts the mock's starts, and a function that gives the count since its last call."""

    def take():
        count = len((tmp_path / "starts").read_text())
        (tmp_path / "starts").write_text("")
        return count

    return f"print(file=open({str(tmp_path / 'starts')!r}, 'a'), flush=True)\n", take


def test_a_slow_starter_stays_resident_and_gives_the_same_verdicts(mock, script, starts, monkeypatch):
    counting, count = starts
    command = mock(UNSORTED_DIR + MISBEHAVING + counting)
    fresh = ExternalSubject(command)
    monkeypatch.setattr(interpreter, "_SECONDS_OF_A_SLOW_START", 0)
    resident = ExternalSubject(command)
    assert resident.implementation.failing == fresh.implementation.failing
    new_processes = {
        "print(1)": 0,
        "print(2, dir(1)[0])": 1,  # to confirm the difference
        "print(3, end='')\n{}[0]": 0,
        "import atexit\natexit.register(print, 4)": 1,  # CPython shows that it needs its own
        "import builtins\nif dir(1)[0] != '__abs__': builtins.abs = str": 0,
        "print(abs(-5))": 1,  # after that change of a built-in
        "getattr(__import__('builtins'), 'misbehave', str)('abort')": 1,
        "print(6)": 1,  # after that death
    }
    for source, wanted in new_processes.items():
        path = script(f"# Rule.\n# cpython\n{source}\n")
        verdict, _ = fresh.check_script(path), count()
        assert (resident.check_script(path), count()) == (verdict, wanted), source
    assert repro_of(resident, BURIED_DIR) and count() == 1


def test_what_an_earlier_script_left_in_a_resident_is_no_finding(mock, script, monkeypatch):
    monkeypatch.setattr(interpreter, "_SECONDS_OF_A_SLOW_START", 0)
    fault = "import builtins\nbuiltins.dir = lambda x, dir=dir: dir(x)[:: getattr(sys, 'step', 1)]\n"
    subject = ExternalSubject(mock(fault))
    sorting = script("# Rule.\n# cpython\nprint(dir(1)[0])\n")
    for check in lambda: finding_in(subject, BURIED_DIR), lambda: subject.check_script(sorting).finding:
        subject.interpreter.run_source("import sys\nsys.step = -1\n")
        assert subject.interpreter.run(sorting).stdout == b"to_bytes\n"
        assert check() is None
        assert subject.interpreter.run(sorting).stdout == b"__abs__\n"


def test_a_resident_shows_its_errors_and_each_repeat_of_a_failure_is_a_run(mock, tmp_path, monkeypatch):
    monkeypatch.setattr(interpreter, "_SECONDS_OF_A_SLOW_START", 0)
    subject = ExternalSubject(mock())
    warning = f"import sys\nprint({UNDEFINED!r}, file=sys.stderr)\n"
    assert interpreter.Outcome.of(subject.interpreter.run_source(warning)).death
    (side,) = subject.sides(Reduction(b"", Symptom("mismatch", "", ""))).faulty
    source = f"import os\nassert os.path.exists({str(tmp_path / 'mended')!r})\n".encode()
    assert side.run(source).status == 1
    (tmp_path / "mended").touch()
    assert side.run(source).status == 0


def test_a_slow_starter_that_reads_no_input_starts_each_time(mock, monkeypatch):
    monkeypatch.setattr(interpreter, "_SECONDS_OF_A_SLOW_START", 0)
    assert not Interpreter.named(mock("sys.stdin = None\n")).is_resident


def test_programs_reach_a_compiler_as_files(mock):
    subject = ExternalSubject(mock(MISCOMPILES_POP))
    assert repro_of(subject, "a = [1]\nb = {1: 2}\na.clear()\na.pop()\n").splitlines() == [
        "try: [].pop()",
        "except IndexError: pass",
        "else:",
        "    raise AssertionError('no IndexError')",
    ]


def test_only_what_it_can_parse_is_generated(mock):
    lacks = "len(getattr(node, 'bases', ())) > 1 or getattr(node, 'finalbody', None)"
    subject = ExternalSubject(mock(REFUSES.format(lacks)))
    runner, syntax = Runner(subject.interpreter, 10), subject.implementation.syntax
    assert len(syntax.examples) == 2

    def refusals(forms):
        batch = [
            case
            for case in cases.generate(1, "", [], forms, 600)
            if re.search(r"finally|class \w+\(\w+, (?!meta)", case.body)
        ]
        return sum(bool(trace.rejection) for trace in runner.run([case.source for case in batch[:4]]))

    assert refusals([]) > 0 == refusals(syntax.forms)


def test_values_that_the_tracer_misprints_are_no_findings(mock):
    rounding = (
        "import builtins\nbuiltins.repr = lambda x, repr=repr: f'{x:.6g}' if type(x) is float else repr(x)\n"
    )
    subject = ExternalSubject(mock(rounding))
    assert subject.implementation.masked == ("float",)
    assert not finding_in(subject, "x = [0.123456789]") and finding_in(subject, "x = repr(0.123456789)")
    with pytest.raises(UserError, match="cannot run the tracer of programs: it misprints"):
        ExternalSubject(mock("import builtins\nbuiltins.ord = lambda text: 63\n")).fuzz_target(
            "generator", sanitized=True
        )


@pytest.mark.parametrize(("compared", "is_short"), [(93, True), (50_000, False)])
def test_a_run_that_compared_next_to_nothing_says_so(mock, compared, is_short):
    said = remarks(ExternalSubject(mock()).implementation, "", Totals(200, 83_131, compared))
    assert bool(said.shortfall) == is_short and said.json["compared_share"] == round(compared / 83_131, 4)


def test_a_difference_costs_one_statement(mock):
    (case,) = cases.lift([(lowered(b"a = dir(1.5)\nb = [1]\nb.append(2)\nc = dir(b)\nlen(b)\n"), "")])
    trace = Runner(Interpreter.named(mock(UNSORTED_DIR)), 10).alone(case.source)
    assert [(one.index, one.operation) for one in differences(case, trace)] == [
        (0, "dir(float)"),
        (3, "dir(list)"),
    ]


def test_noise_on_either_stream_changes_nothing(mock, script):
    quiet, noisy = (ExternalSubject(mock(UNSORTED_DIR + noise, f"{len(noise)}.py")) for noise in ("", NOISY))
    for source in "print(1)\n", "print(1)\n{}[2]\n", "print(dir(1)[0])\n":
        assert noisy.check_script(script(source)) == quiet.check_script(script(source))
        assert bool(quiet.check_script(script(source)).finding) == ("dir" in source)
    assert repro_of(noisy, BURIED_DIR) == repro_of(quiet, BURIED_DIR) is not None


def test_a_title_shows_the_place_where_long_values_differ(mock):
    fault = "import builtins\nbuiltins.oct = lambda number, oct=oct: oct(number)[:-1] + '7'\n"
    summary = finding_in(ExternalSubject(mock(fault)), f"oct({1 << 400})").summary
    assert re.fullmatch(r".* gives \.{3}0{20}7', where CPython gives \.{3}0{21}'", summary)


def test_two_faults_of_one_type_have_two_ids(mock):
    subject = ExternalSubject(mock(MISCOMPILES_POP + "builtins.hash = lambda value: 0\n"))
    one, same, other = (
        subject.reduce(lowered(f"{start}\n{use}\n".encode()), None).symptom.id
        for start, use in [("a = []", "a.pop()"), ("b = list(())", "b.pop()"), ("a = []", "hash(a)")]
    )
    assert one == same != other


@pytest.mark.parametrize(("report", "status"), [(USE_AFTER_FREE, 1), (UNDEFINED, 0), (PANIC, 101)])
def test_a_report_is_a_crash_known_by_its_place_alone(mock, script, report, status):
    fault = REPORTING_CALLABLE.format(report=report, status=status)
    here, there = (ExternalSubject(mock(fault, name)) for name in ("here.py", "there.py"))
    found = [
        finding_in(here, "callable(1)"),
        finding_in(there, "x = [callable(len)]"),
        here.check_script(script("callable(1)\n")).finding,
    ]
    assert {(one.kind, one.id) for one in found} == {("crash", found[0].id)}
    assert "is_callable" in found[0].summary and "/" not in found[0].signature


def test_a_repro_must_fail_for_the_findings_own_reason(mock):
    subject = ExternalSubject(mock(DEADLY_CALLABLE + UNSORTED_DIR))
    crash, mismatch = finding_in(subject, "callable(1)"), finding_in(subject, BURIED_DIR)
    unparsed, asserted, died = (
        Ended(1, b"", "SyntaxError: no"),
        Ended(1, b"", "AssertionError"),
        Ended(-11, b"", ""),
    )
    assert [subject.fails_alike(one, crash) for one in (unparsed, asserted, died)] == [False, False, True]
    assert [subject.fails_alike(one, mismatch) for one in (unparsed, asserted, died)] == [False, True, False]


def test_scripts_that_it_cannot_parse_have_one_cause(mock, script):
    subject = ExternalSubject(mock(REFUSES.format("isinstance(node, ast.ClassDef | ast.With)")))
    sources = ["class A: pass\nprint(1)", "print(2)\nwith open(__file__): pass", "print(3)\nclass B: x = 1"]
    found = [
        subject.check_script(script(f"# Rule {number}.\n# language: Data model\n{source}\n")).finding
        for number, source in enumerate(sources)
    ]
    assert {(one.category, one.id) for one in found} == {("unsupported", found[0].id)}
    assert not [probe.name for probe in subject.implementation.failing if probe.category == LANGUAGE]
    assert not finding_in(subject, "x = [1]")


def test_scripts_that_need_a_missing_feature_have_its_cause(mock, script):
    lacking = "import builtins\ndel builtins.__build_class__, builtins.divmod\nsys.path.clear()\n"
    subject = ExternalSubject(mock(lacking))
    titles = {
        "class A: __slots__ = ()\nprint(1)": "classes",
        "print(1)\nclass B(list): pass": "classes",
        "print(divmod(1, 2))": "the built-in `divmod`",
        "import fractions": "the `fractions` module",
    }
    for source, title in titles.items():
        found = subject.check_script(script(f"# A rule.\n# language: Data model\n{source}\n")).finding
        assert (found.category, found.summary) == ("unsupported", title)


def test_a_script_imports_its_neighbour_on_both_sides(objfuzz, oracle_python, script):
    script("VALUE = 1\n", "helper.py")
    done = objfuzz("replay", "--against", oracle_python, script("import helper\nprint(helper.VALUE)\n"))
    assert done.returncode == 0 and len(set(ExternalSubject.side_names)) == 2, done.stdout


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
def test_misbehaviour_costs_one_case(mock, script, monkeypatch, how, told):
    monkeypatch.setattr(interpreter, "MEMORY", 100 << 20)
    subject = ExternalSubject(mock(MISBEHAVING), time_limit="0.1" if how == "hang" else None)
    source = f"getattr(__import__('builtins'), 'misbehave', str)({how!r})\n"
    finding = subject.check_script(script(source)).finding
    assert finding.category == "crash" and told in finding.summary
    sources = [f"t_start(1)\n{one}t_end()\n" for one in ("", source, "")]
    assert [bool(trace.death) for trace in Runner(subject.interpreter, 5).run(sources, 100)] == [
        False,
        True,
        False,
    ]


def test_a_script_gets_the_first_class_that_fits(on_micropython, script):
    rule, detail = "# A rule.\n# language: Data model\n", "# A detail.\n# cpython\n"
    shown = "try: {}\nexcept Exception as error: print(type(error).__name__, error)\n"
    expectations = {
        "print([n * 2 for n in range(3)])": None,
        rule + shown.format("nowhere"): "cpython",
        rule + "nowhere": "cpython",
        rule + "class A: __slots__ = ()\n" + shown.format("A().x = 1"): "unsupported",
        rule + "print(issubclass(bool, int))": "language",
        detail + "print(issubclass(bool, int))": "cpython",
        "print(issubclass(bool, int))": "unclassified",
        rule + "print(1, '##', issubclass(bool, int))": "cpython",
        rule + "class A(str): pass\nsuper(A, A).x": "crash",
    }
    for source, category in expectations.items():
        finding = on_micropython.check_script(script(source)).finding
        assert (finding and finding.category) == category, source


@pytest.mark.parametrize(
    ("source", "rule"),
    [
        ("class K0: pass\nK0.__rsub__ = lambda a, b: 1\nK0() - K0()", "no-reflection-within-a-type"),
        ("class K0:\n    def __pow__(a, b, c): pass\npow(K0(), 1, 2)", "ternary-pow"),
        ("class K0:\n    def __index__(a): return 1\nfloat(K0())", "index-fallback"),
        ("min(1, 2, key=None)", "key-functions"),
        ("property(fset=None)", "keywords-of-built-ins"),
    ],
)
def test_a_difference_in_an_operator_or_a_call_is_named_by_its_rule(on_micropython, source, rule):
    assert finding_in(on_micropython, source).signature.endswith(f": {rule}")


def test_a_sighting_that_fits_a_broken_rule_is_offered_first(on_micropython, tmp_path):
    common = ["hash(range(1))", "'{0.x}'.format(1)", "[].index(1, 2, 3, 4)", "super()", "(1).real"]
    rare = "class K0:\n    def __round__(a): pass\nround(K0())"
    batch = cases.lift([(lowered(source.encode()), "") for source in [*common, rare]])
    traces = Runner(on_micropython.interpreter, 10).run([case.source for case in batch])
    *others, last = (next(differences(*pair)) for pair in zip(batch, traces, strict=True))
    offers = Offers(tmp_path, tmp_path, [probe for probe in every_probe() if probe.name == "round-hook"])
    for difference in [*others * 50, last]:
        offers.note(difference, [])
    assert offers.due()[0].program == last.case.program


def test_a_crash_is_offered_however_many_differences_wait(tmp_path, monkeypatch):
    monkeypatch.setattr("harness.subjects.external.offers._MOST_WAITING", 4)
    (case,), offers = cases.lift([(lowered(b"len([])"), "")]), Offers(tmp_path, tmp_path, [])
    for name in "ABCDEFGHIJKLMNOP":
        offers.note(
            Difference(
                case, Trace([], "Aborted" if name == "H" else None), 0, actual=Event(2, "raise", f"{name}()")
            ),
            [],
        )
    assert [one.shape for one in offers.due() if one.kind == "crash"] == ["Aborted"]


def test_the_corpus_gets_a_few_examples_of_each_behaviour(tmp_path, monkeypatch):
    for name in "SEED", "CORPUS", "STATE", "INBOX":
        monkeypatch.setenv(f"OBJFUZZ_{name}", str(tmp_path))
    monkeypatch.setattr(worker, "_KEPT_UNCHOSEN", 0)
    chooser = worker.Worker(worker.Briefing(ORACLE, [], [], [], [], [], ""))
    for case in cases.lift([(lowered(source), "") for source in (b"[1].pop()", b"{1: 2}.pop(1)")]):
        assert [number for number in range(1, 21) if chooser._is_worth_keeping(case, [])] == [4, 16]


def test_the_peer_tells_a_difference_of_version(mock, script):
    subject = ExternalSubject(mock(UNSORTED_DIR), against_name="Tiny", language_version="3.99")
    assert "python3.99" in subject.implementation.caveat
    for peer, category in (replace(subject.interpreter), "version"), (replace(ORACLE), "unclassified"):
        subject.implementation.peer = peer
        assert subject.check_script(script("print(dir(1)[0])")).finding.category == category


def test_findings_outlive_an_upgrade_but_not_a_change_of_implementation(micropython, mock, oracle_python):
    subject, cpython = ExternalSubject(micropython), ExternalSubject(str(oracle_python))
    names = ["MicroPython 1.20.0", "MicroPython", "MicroPythonic 1.0", "CPython 3.14.0", "CPython 3.13.5"]
    stored = [f"{name} against CPython 3.14.8" for name in names]
    assert [subject.is_same(name, []) for name in stored] == [True, True, False, False, False]
    assert [cpython.is_same(name, []) for name in stored] == [False, False, False, True, False]
    assert subject.is_same(subject.name, subject.flags) and subject.is_same(stored[0], ["--against", "other"])
    assert not subject.is_same(subject.name, ["--against", "other"])
    wrapped = ExternalSubject(shlex.join(["sh", "-c", f'{shlex.quote(micropython)} "$0"']))
    assert "" != subject.identity() != cpython.identity() != ""
    assert wrapped.identity() == ExternalSubject(mock()).identity() == ""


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
    assert done.returncode == 2 and "it has no finding" in done.stderr


def test_a_program_that_names_any_module_is_lifted_without_that_right():
    program = bytearray(lowered(b"len([])\n"))
    program[len(programs.EMPTY)] |= 4
    assert programs.names_any_module(bytes(program))
    (case,) = cases.lift([(bytes(program), "")])
    assert not programs.names_any_module(case.program)


def test_an_edited_script_can_change_no_file(mock, script, tmp_path):
    precious, subject = script("", "precious.txt"), ExternalSubject(mock(UNSORTED_DIR))
    script("NAMES = dir(1)\n", "helper.py")
    (variant := tmp_path / "elsewhere/script.py").parent.mkdir()
    variant.write_text(f"import helper, os\nprint(helper.NAMES[0])\nos.remove({str(precious)!r})\n")
    assert subject.check_variant(variant, tmp_path / "script.py").finding.runtime == "to_bytes"
    assert precious.exists()
    wrapped = ExternalSubject(shlex.join(["sh", "-c", f'{subject.interpreter.command} "$0"']))
    with pytest.raises(UserError, match="only scripts in the subset"):
        wrapped.check_variant(variant, tmp_path / "script.py")


@pytest.mark.parametrize("death", ["os.abort()", "atexit.register(os.abort)"])
def test_a_death_that_needs_earlier_programs_is_kept(death):
    source = f"import atexit, os\nos.runs = getattr(os, 'runs', 0) + 1\nif os.runs == 2: {death}\nt_end()\n"
    traces = Runner(ORACLE, 10).run([source] * 2, 100)
    assert [trace.shared_death and trace.shared_death.death for trace in traces] == [None, "Aborted"]


def test_a_campaign_keeps_the_report_of_such_a_death(objfuzz, mock, tmp_path):
    fault = "import os\nif b't_enter3 =' in text and b'def turn' in text and b'if t_eager is' not in text:\n"
    command = mock(f"{fault}    os.write(2, b'worn out')\n    os.abort()\n")
    flaky = tmp_path / "campaign/flaky"
    fuzz_until(objfuzz, lambda _: any(flaky.iterdir()), "--against", command)
    assert any(b"worn out" in path.read_bytes() for path in flaky.iterdir())


def test_a_regression_is_found_in_the_corpus_and_lives_in_an_ordinary_campaign(objfuzz, mock, tmp_path):
    command = mock()
    flags = ["--against", command, "--focus", "call"]
    corpus = tmp_path / "campaign/corpus"

    def has_a_call(summary):
        assert summary["findings"] == [] and summary["compared_share"] > 0.9 and not summary["shortfall"]
        return any(
            "callable(" in case.body
            for case in cases.lift([(one.read_bytes(), "") for one in corpus.iterdir()])
        )

    fuzz_until(objfuzz, has_a_call, *flags)
    passed = {path.read_bytes() for path in corpus.iterdir()}
    mock(DEADLY_CALLABLE)
    finding = fuzz_until(objfuzz, lambda summary: summary["findings"], *flags)["findings"][0]
    folder = Path(finding["script"]).parent
    assert finding["kind"] == "crash" and (folder / "original.program").read_bytes() in passed
    keys = json.loads((folder / "finding.json").read_text())["keys"]
    assert any((corpus / key.split()[-1]).exists() for key in keys)
    assert fails(command, finding["script"]) and not fails(sys.executable, finding["script"])
    assert objfuzz(*shlex.split(finding["replay"])[1:], "--bisect").returncode == 1
    assert objfuzz("accept", finding["id"], "--reason", "planted").returncode == 0
    assert objfuzz("replay", "--against", command, folder).returncode == 0

    mock()
    assert objfuzz("replay", "--against", command, "--bisect", folder).returncode == 0
    summary = fuzz_until(objfuzz, bool, *flags)
    assert summary["findings"] == [] and finding["id"] in summary["fixed"]
    assert summary["baseline_changes"] == [{"id": finding["id"], "now": None}]


def test_a_build_by_afls_compiler_guides_the_run(objfuzz, oracle_python, script, tmp_path):
    subprocess.run([ROOT / "harness/setup.sh", "packages", "afl++"], check=True)
    source = script(INSTRUMENTED, "instrumented.c")
    compiler = ["afl-clang-fast", "-O0", "-w", f"-DPYTHON={json.dumps(str(oracle_python))}"]
    subprocess.run([*compiler, source, "-o", tmp_path / "instrumented"], check=True, capture_output=True)
    summary = fuzz_until(objfuzz, lambda summary: summary["guides"], "--against", "./instrumented")
    assert summary["findings"] == [] and summary["guides"] <= 10


def test_cpython_gives_nothing_new(objfuzz):
    done = objfuzz("fuzz", "--against", sys.executable, "--time", "2", "--jobs", "1", "--seed", "1", "--json")
    summary = json.loads(done.stdout)
    assert (done.returncode, summary["findings"], summary["guides"]) == (0, [], None)
    assert summary["programs"] > 0 and summary["interpreter"]["implementation"] == "cpython"


@pytest.mark.parametrize("name", ["pypy", "micropython"])
def test_each_repro_fails_there_and_passes_on_cpython(objfuzz, request, name):
    command = request.getfixturevalue(name)
    for finding in fuzz_until(objfuzz, lambda summary: summary["findings"], "--against", command)["findings"]:
        assert fails(command, finding["script"]) and not fails(sys.executable, finding["script"])


def test_damaged_traced_output_is_read():
    assert fuzz(1, lambda tried: tried < 500) == 500

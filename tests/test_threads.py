"""The threads target: its ops, its three modes, and the free-threaded oracle."""

import json
import re
import subprocess

import pytest

from harness import ROOT
from harness.program import programs
from harness.program.lower import lower_source
from harness.subjects.cpython.oracle import pinned_free_threaded
from harness.subjects.runtime import threads
from harness.subjects.runtime.checker import Checker
from harness.subjects.runtime.subject import RuntimeSubject

CORPUS = ROOT / "corpus/threads"
HELPER = (ROOT / "oracle/prelude/helpers/threads.py").read_text()

# The functions of runtime/threads/counts.c in which the rows of the transition table are.
TRANSITIONS = [
    "obj_merge_count",
    "obj_merge_at_local_zero",
    "merge_and_release",
    "hand_to_owner",
    "obj_merge_queue",
    "merge_for_collection",
    "release_shared",
    "obj_decref_shared",
    "obj_allow_try_retain",
    "try_retain",
    "obj_revive",
    "obj_end_revival",
]

# 3.14.7 accepts a precision that 3.14.8 refuses, and formats two billion digits.
ENDLESS_ON_THE_OLDER_PATCH_RELEASE = "format_spec_errors"

LOST_UPDATE = """
box = [0]
def add_slowly():
    threads.preempt({delay})
    box[0] += 1
def add():
    box[0] += 10
threads.at_once(add_slowly, add)
print(box[0])
"""


def lowered(body):
    return lower_source((HELPER + body).encode(), "test.py")


def on_cpython(script):
    command = [pinned_free_threaded().executable, "-P", script]
    return subprocess.run(command, env={"PYTHONHASHSEED": "0"}, capture_output=True, timeout=60)


@pytest.fixture
def generated(tool, tmp_path):
    def generate(count, mode):
        subprocess.run([tool("objfuzz-generate"), "1", str(count), tmp_path / mode, mode], check=True)
        return sorted((tmp_path / mode).iterdir())

    return generate


def test_a_program_for_one_thread_never_gets_their_ops(tool):
    """In the first release, op number 102 stood for the first statement op from 2 on."""
    tool("objfuzz-lift")
    assert b"kill_weakrefs(None)" in programs.lift(programs.MAGIC + b"\x01" + bytes([0, 0, 0, 102, 1]))
    assert b"threads.pass_turn()" in programs.lift(programs.MAGIC + b"\x01\0\0\x09free" + bytes([102]))


def test_the_schedule_decides_the_interleaving(tool):
    with programs.as_files(*(lowered(LOST_UPDATE.format(delay=delay)) for delay in range(10))) as paths:
        outputs = [subprocess.check_output([tool("objfuzz-run", "ft-asan"), path]) for path in paths]
    assert set(outputs) == {b"11\n", b"1\n"}


def test_a_scheduled_run_repeats(tool):
    program = CORPUS / "competing_releases.program"
    checker = tool("objfuzz-check", "ft-asan")
    once = subprocess.check_output([checker, "trace", program])
    assert b" points " in once
    assert subprocess.check_output([checker, "trace", *[program] * 100]) == once * 100


@pytest.mark.parametrize(
    ("mode", "kind", "summary"),
    [
        (threads.SCHEDULED, "invariant", "deadlock in "),
        (threads.FREE, "race", "data race"),
        (threads.CROSS_CHECKED, "mismatch", "differs from CPython"),
    ],
)
def test_a_planted_fault_is_seen(mode, kind, summary):
    subject = RuntimeSubject(threads.TARGET, mode)
    subject.ensure()
    planted = subject.with_planted_faults()[kind]
    (verdict,) = planted.check(planted.seeds())
    assert (verdict.finding.kind, summary in verdict.finding.summary) == (kind, True)


def test_finalizers_run_on_the_threads_where_cpython_runs_them(objfuzz):
    script = CORPUS / "transitions.py"
    expected = on_cpython(script).stdout
    assert b"queued dies on thread 0\n" in expected
    assert objfuzz("run", script, text=False).stdout == expected
    assert re.search(r"^\d+ thread 2$", objfuzz("trace", script).stdout, re.MULTILINE)
    ended = objfuzz("replay", CORPUS)
    assert (ended.returncode, ended.stdout) == (0, "Replayed 2 inputs: 2 clean.\n")


def test_a_weak_references_count_is_read_safely_while_its_target_dies():
    body = (
        (ROOT / "oracle/prelude/helpers/refcount.py").read_text()
        + """
import weakref
class Target:
    pass
target = Target()
reference = weakref.ref(target)
def drop():
    global target
    threads.pass_turn()
    target = None
def read():
    threads.preempt({delay})
    refcount(reference)
threads.at_once(drop, read)
"""
    )
    batch = [lowered(body.replace("{delay}", str(delay))) for delay in range(8)]
    assert [verdict.finding for verdict in Checker().check_in(threads.SCHEDULED, batch)] == [None] * 8


def test_a_weak_reference_finds_what_a_collecting_finalizer_resurrects():
    body = """
import gc, weakref
class Phoenix:
    def __del__(self):
        gc.collect()
        self.first = self.second = self
def share():
    global shared
    shared = own
own = Phoenix()
reference = weakref.ref(own)
threads.in_turn(None, share)
own = None
threads.in_turn(None, share)
"""
    (verdict,) = Checker().check_in(threads.SCHEDULED, [lowered(body)])
    assert (verdict.finding, verdict.cut) == (None, None)


def test_failures_come_back_to_the_caller(objfuzz, tmp_path):
    body = """
def fail():
    raise KeyError(threads.number())
for parts in ((None, None, fail, fail), (None, lambda: nest(), None, None)):
    def nest():
        threads.in_turn(None, fail)
    try:
        threads.in_turn(parts[0], parts[1], parts[2], parts[3])
    except Exception as error:
        print(repr(error))
"""
    (tmp_path / "fails.py").write_text(HELPER + body)
    expected = b"KeyError(2)\nRuntimeError('the threads are busy')\n"
    assert on_cpython(tmp_path / "fails.py").stdout == expected
    assert objfuzz("run", "fails.py", text=False).stdout == expected


def test_the_events_of_a_collection_are_a_set(tool):
    body = """
import gc
class Ring:
    def __init__(self, name):
        self.name = name
        self.next = self
    def __del__(self):
        self.name
for name in {names}:
    Ring(name)
threads.in_turn(None, lambda: gc.collect())
"""
    one, other = (Checker().trace(lowered(body.format(names=names))).stdout for names in ("'ab'", "'ba'"))
    collection = re.compile(rb"thread 1\n(.*?)thread 0", re.DOTALL)
    assert b"value 'a'" in collection.search(one)[1]
    assert collection.search(one)[1] == collection.search(other)[1]


@pytest.mark.parametrize("mode", threads.MODES)
def test_lifted_programs_are_accepted_back(mode, generated, tool):
    tool("objfuzz-lift")
    for path in generated(20, mode):
        script = programs.lift(path.read_bytes())
        assert programs.schedule(path.read_bytes()) == mode
        again = programs.lift(lower_source(script, "lifted.py"))
        assert re.findall(rb"threads\.\w+\(.*", again) == re.findall(rb"threads\.\w+\(.*", script)


def test_the_reducer_removes_switches(objfuzz, tmp_path):
    """The fault is CPython's own, and needs no thread."""
    crash = (ROOT / "oracle/defects/sentinel_freed_during_comparison.py").read_text()
    (tmp_path / "input.py").write_text(
        HELPER + "threads.in_turn(lambda: 0, lambda: 1)\nthreads.pass_turn()\n" + crash
    )
    ended = objfuzz("reduce", "--no-known", "input.py")
    assert ended.returncode == 0, ended.stderr
    assert "iter(" in ended.stdout
    assert "threads" not in ended.stdout


def test_the_corpus_reaches_every_transition(tool, tmp_path):
    runner = tool("objfuzz-run", "ft-coverage")
    for path in [*CORPUS.iterdir(), ROOT / "oracle/defects/weakref_revives_finalized_target.py"]:
        environment = {"LLVM_PROFILE_FILE": f"{tmp_path}/%m.profraw"}
        subprocess.run(
            [runner, "-"], input=programs.load(path), env=environment, check=True, capture_output=True
        )
    profile = tmp_path / "corpus.profdata"
    subprocess.run(["llvm-profdata", "merge", "-o", profile, *tmp_path.glob("*.profraw")], check=True)
    flags = [f"-instr-profile={profile}", f"-compilation-dir={ROOT}"]
    for name in TRANSITIONS:
        listing = subprocess.check_output(
            ["llvm-cov", "show", runner, *flags, f"-name-regex=(^|:){name}$"], text=True
        )
        lines = re.findall(r"^ *\d+\| *([\d.kM]+)\|(.*)", listing, re.MULTILINE)
        assert lines, name
        missed = [text.strip() for count, text in lines if count == "0"]
        assert [text for text in missed if not re.match(r"obj_negative_refcount|continue;|#", text)] == [], (
            name
        )


@pytest.mark.parametrize(
    ("flags", "compares"),
    [
        ([], False),
        (["--engine", "afl"], False),
        (["--mode", "free"], False),
        (["--mode", "cross-checked"], True),
    ],
)
def test_a_campaign(flags, compares, objfuzz):
    ended = objfuzz("fuzz", "--target", "threads", *flags, "--time", "3s", "--jobs", 1, "--seed", 1, "--json")
    summary = json.loads(ended.stdout)
    assert summary["programs"] > 0
    assert (summary["compared_ops"] > 0) == compares
    assert summary["oracle"].endswith("t") == compares
    assert summary["findings"] == []


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--mode", "free"], "--mode belongs to --target threads"),
        (["--target", "threads", "--sanitizers", "none"], "only --sanitizers all"),
        (["--target", "threads", "--oracle", "GIL"], "has the GIL"),
        (["--target", "threads", "--mode", "scheduled", "--oracle", "FREE"], "takes no --oracle"),
    ],
)
def test_flags_that_do_not_go_together(flags, complaint, objfuzz, oracle_python):
    pythons = {"GIL": oracle_python, "FREE": pinned_free_threaded().executable}
    ended = objfuzz("fuzz", *(pythons.get(flag, flag) for flag in flags))
    assert ended.returncode == 2
    assert complaint in ended.stderr


def test_conformance_scripts_pass_on_the_free_threaded_runtime(objfuzz):
    scripts = sorted((ROOT / "corpus/conformance").glob("*.py"))[::5]
    comparable = [script for script in scripts if script.stem != ENDLESS_ON_THE_OLDER_PATCH_RELEASE]
    ended = objfuzz("replay", "--oracle", pinned_free_threaded().executable, *comparable)
    assert ended.returncode == 0, ended.stdout


def test_searching_on_two_threads_is_no_race_of_the_engine(tool, tmp_path):
    """libFuzzer watches memmem and its kin."""
    body = """
def search():
    for _ in range(50):
        "eed" in "needles"
        b"eed" in b"needles"
threads.at_once(search, search)
"""
    (tmp_path / "input").write_bytes(lowered(body))
    command = [tool("fuzz-invariants", "ft-tsan"), "-runs=200", "input"]
    ended = subprocess.run(command, cwd=tmp_path, env={"OBJFUZZ_THREADS": threads.FREE}, capture_output=True)
    assert ended.returncode == 0, ended.stderr


def test_the_other_orders_of_a_collection_can_start_anywhere(tool):
    """Or a difference that only some orders show would be taken for a mismatch."""
    source = b"""
import gc
class Ring:
    def __del__(self):
        print(self.age)
for age in range(64):
    ring = Ring()
    ring.age = age
    ring.next = ring
del ring
gc.collect()
"""
    runner, program = tool("objfuzz-run", "ft-asan"), lower_source(source, "test.py")
    outputs = [subprocess.check_output([runner, "--order", str(n), "-"], input=program) for n in range(1, 48)]
    assert {int(output.split()[0]) // 8 for output in outputs} == set(range(8))

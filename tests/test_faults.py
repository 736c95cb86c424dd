"""The planted faults apply and cover what they should, and the real commands hand one over."""

import contextlib
import json
import subprocess
from collections import Counter

import pytest

from bench.fault_catalogue import HALVES, RACES, all_faults, chosen_faults, hard_faults
from bench.fault_hard import contestant, geometric_mean, search
from bench.fault_hunt import OPS, Hunt, Method, Target, hunts
from bench.fault_triage import TOOLS
from bench.faults import summarise_hunts
from bench.scratch import ChangeError, apply_patch, scratch_tree
from harness import ROOT
from harness.program import programs
from harness.program.lower import lower_source
from harness.system import processes
from harness.system.errors import UserError

DIFF = Target("diff")
TARGETS = [DIFF.checker, *DIFF.fuzzers(), *TOOLS]
KINDS = {"crash", "invariant", "leak", "timeout"}
CATEGORIES = {"value", "exception", "message", "order", "lifetime", "refcount"}


@pytest.fixture(scope="module")
def scratch(build):
    with scratch_tree(TARGETS) as tree:
        yield tree


@pytest.fixture
def planted(scratch):
    """The scratch tree, built with a reflected comparison asked in the wrong order."""
    (fault,) = chosen_faults(["reflected_comparison_asked_last"])
    with scratch.patched(fault.patch):
        scratch.build(*TARGETS)
        yield scratch


@pytest.mark.parametrize("fault", dict.fromkeys(all_faults() + hard_faults()), ids=lambda fault: fault.name)
def test_patch_applies(fault):
    apply_patch(fault.patch, ROOT, dry_run=True)


def test_stale_patch_is_refused(tmp_path):
    patch = tmp_path / "stale.patch"
    patch.write_text("--- a/build.ninja\n+++ b/build.ninja\n@@ -1 +1 @@\n-no such line\n+another\n")
    with pytest.raises(ChangeError, match=r"stale\.patch does not apply"):
        apply_patch(patch, ROOT, dry_run=True)


def test_faults_cover_every_kind_in_two_halves():
    faults = all_faults()
    assert {fault.expected for fault in faults} == KINDS | CATEGORIES
    assert sum(fault.is_reentrant for fault in faults) >= 20
    halves = Counter(fault.group for fault in faults)
    assert all(halves[half] >= 30 for half in HALVES)
    assert halves[RACES] >= 12


def test_hard_faults_of_each_origin_are_in_both_halves():
    faults = hard_faults()
    assert all(fault.script.is_file() for fault in faults)
    for half in HALVES:
        origins = [fault.origin for fault in faults if fault.group == half]
        assert len(origins) >= 15 and {"cpython", "regression", "mutant"} <= set(origins)


def test_search_blames_each_of_several_faults(build):
    faults = chosen_faults(["cell_releases_before_store", "reflected_comparison_asked_last"])
    with contestant(ROOT, faults) as side:
        times = search(side, seed=1, cap=600)
    assert set(times) == {fault.name for fault in faults}
    assert geometric_mean(faults, [{faults[0].name: 1}], cap=100) == pytest.approx(10)


def test_unknown_fault_is_refused():
    with pytest.raises(UserError, match="no fault named missing"):
        chosen_faults(["missing"])


def test_misses_count_in_the_median():
    def median(*times):
        return summarise_hunts([Hunt(Method(OPS, 60), 1, seconds, None, 0) for seconds in times])[
            "median_seconds"
        ]

    assert median(1, 5, None) == 5
    assert median(1, None, None) is None


def test_restored_tree_needs_no_build(scratch):
    source = "runtime/types/callables/cell.c"
    with pytest.raises(ChangeError, match="does not build"), scratch.edited(source, "not C"):
        scratch.build(*TARGETS)
    assert (scratch.root / source).read_text() == (scratch.pristine / source).read_text()
    plan = subprocess.check_output(["ninja", "-n", *TARGETS], cwd=scratch.root, text=True)
    assert "no work to do" in plan


def test_hunt_finds_a_fault_and_nothing_without_it(scratch):
    """The same search serves as the control. Nothing may fail there, not even what is then set aside."""
    (control,) = hunts(scratch, DIFF, Method(OPS, 2), [1])
    assert (control.seconds, control.set_aside) == (None, 0)
    (fault,) = chosen_faults(["cell_releases_before_store"])
    with scratch.patched(fault.patch):
        assert hunts(scratch, DIFF, Method(OPS, 600), [1])[0].finding


def test_a_surplus_call_has_one_signature_whichever_op_makes_it(scratch, tmp_path):
    sources = [
        "class K:\n    def __eq__(self, other): ...\nk = K()\nk in {0: k}.values()\n",
        "class K: ...\ndef f(self, other): ...\nK.__eq__ = f\nk = K()\n{0: k} != {0: k}\n",
    ]
    (fault,) = chosen_faults(["compare_bool_ignores_identity"])
    with scratch.patched(fault.patch):
        scratch.build(DIFF.checker)
        for source in sources:
            (tmp_path / "input").write_bytes(lower_source(source.encode(), "input.py"))
            assert (
                DIFF.check(scratch.root, tmp_path / "input").signature
                == "mismatch order, more calls of __eq__"
            )


def test_a_failure_is_traced_to_the_smaller_one_in_it(scratch, tmp_path):
    def reduced(source, *flags):
        (tmp_path / "input").write_bytes(lower_source(source.encode(), "input.py"))
        command = [scratch.root / DIFF.checker, "reduce", *flags, tmp_path / "input", tmp_path / "output"]
        return json.loads(subprocess.run(command, capture_output=True).stdout)["finding"]["signature"]

    plain = "[getattr][0](None, 'x', set())\n"
    roundabout = "one = set()\ntwo = one\n[getattr][0](None, 'x', two)\n"
    (fault,) = chosen_faults(["getattr_default_not_retained"])
    with scratch.patched(fault.patch):
        scratch.build(DIFF.checker)
        assert reduced(roundabout) != reduced(plain)
        assert reduced(roundabout, "--any") == reduced(plain, "--any")


def test_a_repro_calls_the_built_in_that_has_the_fault(scratch, tmp_path):
    """A script's plain call of `getattr` becomes an op, which does not go through that function."""
    (tmp_path / "input").write_bytes(lower_source(b"[getattr][0](None, 'x', set())\n", "input.py"))
    (fault,) = chosen_faults(["getattr_default_not_retained"])
    with scratch.patched(fault.patch):
        for command, status in (("reduce input --out repro.py", 0), ("replay repro.py", 1)):
            ended = subprocess.run(
                [scratch.root / "objfuzz", *command.split()], cwd=tmp_path, capture_output=True
            )
            assert ended.returncode == status, ended.stderr


def test_commands_find_and_show_a_fault(planted, tmp_path, cpython):
    def objfuzz(*arguments):
        command = [planted.root / "objfuzz", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=900)

    def caused_findings():
        folders = sorted((tmp_path / "campaign/findings").glob("mismatch-*"))
        return [one for one in folders if not DIFF.check(planted.pristine, one / "reduced.program")]

    # A slow machine only needs more rounds, since each resumes the campaign.
    for seed in range(1, 30):
        fuzzed = objfuzz("fuzz", "--no-seeds", "--jobs", "1", "--seed", str(seed), "--time", "1", "--json")
        assert fuzzed.returncode in (0, 1), fuzzed.stderr
        if caused_findings():
            break
    finding = caused_findings()[0]
    listed = json.loads(fuzzed.stdout)["findings"]
    assert finding.name in [one["id"] for one in listed]

    script = tmp_path / "shown.py"
    script.write_text(objfuzz("show", finding).stdout)
    replayed = objfuzz("replay", finding)
    assert replayed.returncode == 1
    place, source = replayed.stdout.splitlines()[1].split(" | ", 1)
    assert script.read_text().splitlines()[int(place.split()[1]) - 1].strip() == source
    assert cpython(script).returncode == 0


def traced_signature(scratch, tmp_path, source):
    (tmp_path / "input").write_bytes(lower_source(source.encode(), "input.py"))
    command = [scratch.root / DIFF.checker, "reduce", "--any", tmp_path / "input", tmp_path / "traced"]
    return json.loads(processes.run(command, DIFF.environment).stdout)["finding"]["signature"]


def test_a_wrong_value_is_filed_under_the_plainest_op_that_shows_it(scratch, tmp_path):
    (fault,) = chosen_faults(["range_length_rounds_down"])
    with scratch.patched(fault.patch):
        scratch.build(DIFF.checker)
        for source in ["hash(range(0, 1, 7))", "items = []\nitems.extend(range(1, 4, 2))"]:
            assert traced_signature(scratch, tmp_path, source) == "mismatch value at LEN"


def test_a_fault_of_a_plain_op_hides_no_other(scratch, tmp_path):
    source = "runtime/protocols/truth.c"
    reworded = (ROOT / source).read_text().replace("has no len()", "lacks a len()")
    (fault,) = chosen_faults(["next_default_swallows_errors"])
    program = "class K:\n    def __next__(self): raise KeyError\nadvance = next\nadvance(K(), None)\n"
    with scratch.patched(fault.patch), scratch.edited(source, reworded):
        scratch.build(DIFF.checker)
        assert "message" in traced_signature(scratch, tmp_path, "len(None)")
        assert traced_signature(scratch, tmp_path, program).endswith("at CALL next")


def causes_in(scratch, python, sources):
    """For each script, the index of the first that the changed tree's judge gives the same cause."""
    judge = """
import sys
from harness.program.lower import lower_source
from harness.subjects.runtime.subject import RuntimeSubject
subject = RuntimeSubject()
reduced = [subject.reduce(lower_source(source.encode(), "input.py"), None) for source in sys.argv[1:]]
for index, one in enumerate(reduced):
    first = subject.same_cause(one, reduced[:index])
    print(index if first is None else first, one.symptom.signature)
"""
    scratch.build(DIFF.checker)
    command = [python, "-c", judge, *sources]
    rows = [
        line.split(" ", 1)
        for line in subprocess.check_output(command, cwd=scratch.root, text=True).splitlines()
    ]
    return [int(first) for first, _ in rows], [signature for _, signature in rows]


def test_causes_are_told_by_the_code_that_programs_need(scratch, oracle_python):
    error = "e = KeyError()\ne.__cause__ = None\n"
    one_bug_with_two_signatures = [
        error + "e.__suppress_context__",
        error + "e.__getattribute__('__suppress_context__')",
    ]
    two_bugs_with_one_signature = [
        "9007199254740993 > 9007199254740992.0",
        "-18446744073709551616 < -36893488147419103232",
    ]
    two_wrong_plurals = ["{}.get()", "def f(x): pass\nf()"]
    same_wrong_plural = "getattr(None)"
    # Reduced to `next()`, it would show a wrong plural instead.
    another_bug = "class K:\n    def __next__(self): raise KeyError\nadvance = next\nadvance(K(), None)\n"
    faults = chosen_faults(
        [
            "cause_keeps_context_shown",
            "next_default_swallows_errors",
            "float_compares_int_as_double",
            "negative_big_ints_ordered_by_size",
            "arity_message_plural",
        ]
    )
    source = "runtime/types/callables/function_bind.c"
    changed = (ROOT / source).read_text().replace("plural(missing)", "plural(missing + 1)")
    with scratch.edited(source, changed), contextlib.ExitStack() as stack:
        for fault in faults:
            stack.enter_context(scratch.patched(fault.patch))
        sources = [
            *one_bug_with_two_signatures,
            *two_bugs_with_one_signature,
            *two_wrong_plurals,
            another_bug,
            same_wrong_plural,
        ]
        firsts, signatures = causes_in(scratch, oracle_python, sources)
    assert [signatures[first] == signatures[first + 1] for first in (0, 2, 4)] == [False, True, False]
    assert firsts == [0, 0, 2, 3, 4, 5, 6, 4]


def test_two_leaks_are_not_one_cause_for_the_heap_checkers_sake(scratch, oracle_python):
    sources = [
        "class K: ...\ntry: (lambda: None)(x=None, other=K)\nexcept TypeError: pass\n",
        "class K:\n    def __iter__(self): return self\ntry: list(K())\nexcept TypeError: pass\n",
    ]
    with contextlib.ExitStack() as stack:
        for fault in chosen_faults(["failed_binding_leaks_keywords", "non_iterator_leaks"]):
            stack.enter_context(scratch.patched(fault.patch))
        firsts, signatures = causes_in(scratch, oracle_python, sources)
    assert signatures[0] == signatures[1] and firsts == [0, 1]


def test_a_bug_that_only_triages_closer_checks_show_hides_no_other(scratch, tmp_path):
    """The cache is wrong only until the next statement, and a worker checks the heap only at the end."""
    source = "class A: ...\nclass B(A): ...\nhasattr(B, 'x')\nA.x = 1\nA().x\n"
    source += "try: (lambda: None)(**{'\\xa0\\xad': None})\nexcept TypeError: pass\n"
    with contextlib.ExitStack() as stack:
        for fault in chosen_faults(["cache_misses_subclasses", "str_leaks_utf8"]):
            stack.enter_context(scratch.patched(fault.patch))
        scratch.build(DIFF.checker)
        assert traced_signature(scratch, tmp_path, source).startswith("leak")
        assert DIFF.check(scratch.root, tmp_path / "input").kind == "invariant"


def test_a_statement_that_needs_no_hook_is_moved_out_of_it(scratch, tmp_path):
    source = "class K:\n    def __repr__(self):\n        len(range(0, 1, 7))\nrepr(K())\n"
    (tmp_path / "input").write_bytes(lower_source(source.encode(), "input.py"))
    (fault,) = chosen_faults(["range_length_rounds_down"])
    with scratch.patched(fault.patch):
        scratch.build(DIFF.checker)
        command = [scratch.root / DIFF.checker, "reduce", "--any", tmp_path / "input", tmp_path / "output"]
        processes.run(command, DIFF.environment)
    assert programs.lift((tmp_path / "output").read_bytes()) == b"len(range(0, 1, 7))\n"


def test_a_failing_allocation_follows_its_op_through_reduction(scratch, tmp_path):
    source = b"first = [[], {}, [None]]\nclass K: ...\nsecond = K()\nbytes([1, 2, 3])\n"
    body = lower_source(source, "input.py")[len(programs.EMPTY) :]
    paths = [tmp_path / str(allocation) for allocation in range(1, 100)]
    for path in paths:
        path.write_bytes(programs.EMPTY + body[:1] + bytes([int(path.name)]) + body[2:])
    (fault,) = chosen_faults(["bytes_allocation_unchecked"])
    with scratch.patched(fault.patch):
        scratch.build(DIFF.checker)
        failing = next(path for path in paths if Target("invariants").check(scratch.root, path))
        processes.run([scratch.root / DIFF.checker, "reduce", "--alone", failing, tmp_path / "output"], {})
        assert Target("invariants").check(scratch.root, tmp_path / "output").kind == "crash"
    assert programs.lift((tmp_path / "output").read_bytes()).count(b"\n") == 1

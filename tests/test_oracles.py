"""Another CPython as the oracle, the repros of what it gets wrong, and programs run in a loop on it."""

import json
import shlex
import subprocess
from pathlib import Path

import pytest

from harness import ROOT
from harness.campaign.folder import Campaign
from harness.program import programs
from harness.program.lower import lower_source
from harness.subjects.cpython import defects
from harness.subjects.runtime.subject import RuntimeSubject
from harness.subjects.verdict import Reduction, Symptom
from harness.triage.evidence import Rate
from harness.triage.repro import find_repro

FIXED_SINCE = ["bad_hash_result_leaks", "dict_cleared_by_key_eq", "weakref_made_in_finalizer"]
CRASHES_CPYTHON = "attr_dict_swapped_by_name_hash"
# 3.14.0 never releases the K0 that the hook returns.
LEAKS_UNSEEN = b"""
class K0:
    def __hash__(self):
        return self
r0 = K0()
hash(r0)
"""
FREES_A_TUPLE_IN_USE = b"""
import gc
gc.collect()
entered = []
class Key:
    def __eq__(self, other):
        if not entered:
            entered.append(1)
            next(cursor, None)
        return True
cursor = iter(lambda: (Key(), 1), (Key(), 1))
next(cursor, None)
"""
SEEN_ONLY_IN_TEARDOWN = [
    # Garbage that is never freed, and to which no weak reference can be made.
    b"""
class K0(property):
    def __index__(self):
        self.__name__ = self
        return 0
bytes(K0())
""",
    # The order of two finalizers of one name.
    b"""
import gc
class K0:
    def __del__(self): ...
r0 = type("x", (), {K0(): None})
class K1:
    def __del__(self): ...
r1 = K1()
r1.z = r1
gc.collect(1)
""",
]


def defect_program(name):
    return programs.load(defects.FOLDER / f"{name}.py")


@pytest.fixture(scope="module")
def older():
    """CPython 3.14.0, whose defects 3.14.8 has partly fixed."""
    return Path(
        subprocess.check_output([ROOT / "harness/setup.sh", "cpython", "3.14.0"], text=True).rstrip("\n")
    )


@pytest.fixture(scope="module")
def pinned(tool):
    """A subject that knows no defect."""
    for name in ("objfuzz-check", "objfuzz-lift", "objfuzz-run"):
        tool(name)
    return RuntimeSubject(no_known=True)


def run_plainly(python, script):
    env = {"PYTHONHASHSEED": "0", "PYTHONMALLOC": "debug"}
    return subprocess.run([python, "-P", script], env=env, capture_output=True, timeout=300).returncode


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("nowhere/python", "no such program"),
        (".", "no such program"),
        ("/bin/true", "does not run as CPython"),
    ],
)
@pytest.mark.parametrize("command", [["fuzz"], ["replay", "empty.py"], ["reduce", "empty.py"]])
def test_what_is_no_cpython_is_refused(command, path, cause, objfuzz, tmp_path):
    (tmp_path / "empty.py").touch()
    ended = objfuzz(*command, "--oracle", path)
    (line,) = ended.stderr.splitlines()
    assert ended.returncode == 2 and path in line and cause in line
    assert not (tmp_path / "campaign").exists()


@pytest.mark.parametrize("name", FIXED_SINCE)
def test_fixed_defect_is_known_only_on_its_version(name, older, objfuzz):
    def status(*flags):
        ended = objfuzz("replay", "--json", *flags, defects.FOLDER / f"{name}.py")
        return json.loads(ended.stdout)["results"][0]["status"]

    assert status() == "clean"
    assert status("--oracle", older) == "known"
    assert status("--oracle", older, "--no-known") == "finding"


@pytest.mark.parametrize("name", FIXED_SINCE)
def test_repro_fails_only_where_the_fault_is(name, older, oracle_python, objfuzz, tmp_path):
    flags = ["--oracle", older, "--no-known"]
    ended = objfuzz("reduce", *flags, defects.FOLDER / f"{name}.py", "--out", "repro.py")
    assert ended.returncode == 0, ended.stderr
    assert run_plainly(older, tmp_path / "repro.py") != 0
    assert run_plainly(oracle_python, tmp_path / "repro.py") == 0
    assert objfuzz("run", "repro.py").returncode == 0
    assert objfuzz("replay", *flags, "repro.py").returncode == 1
    assert objfuzz("replay", "repro.py").returncode == 0


def test_check_is_about_the_finding_and_no_other_difference(older, objfuzz, tmp_path):
    """Addresses differ too, and so does the number of objects that a dead class consists of."""
    (tmp_path / "leak.py").write_bytes(LEAKS_UNSEEN)
    repro = objfuzz("reduce", "--oracle", older, "leak.py").stdout
    assert repro.startswith("# version-difference (refcount)")
    check = repro.splitlines()[-1]
    assert check.startswith("assert") and "0x" not in check and "gc.collect" not in check


@pytest.mark.parametrize("source", SEEN_ONLY_IN_TEARDOWN)
def test_repro_shows_what_only_the_teardown_saw(source, older, objfuzz, tmp_path):
    (tmp_path / "input").write_bytes(lower_source(source, "input.py"))
    repro = objfuzz("reduce", "--oracle", older, "--no-known", "input").stdout
    (tmp_path / "repro.py").write_text(repro)
    assert "in teardown" in repro.splitlines()[0]
    assert run_plainly(older, tmp_path / "repro.py") != 0
    assert objfuzz("run", "repro.py").returncode == 0


def test_a_list_that_only_another_version_extends_for_ever_is_no_hang(older, objfuzz, tmp_path):
    source = b"""
items = []
import weakref
class Leaked:
    def __hash__(self):
        return self
leaked = Leaked()
reference = weakref.ref(leaked)
try:
    hash(leaked)
except TypeError:
    del leaked
if reference():
    items.append(0)
items.extend(iter(items))
"""
    (tmp_path / "input").write_bytes(lower_source(source, "input.py"))
    ended = objfuzz("replay", "--oracle", older, "--json", "input")
    assert json.loads(ended.stdout)["results"][0]["finding"]["kind"] == "version-difference"


def test_a_defect_of_the_pinned_version_alone_makes_no_mismatch_of_a_difference(older, objfuzz, tmp_path):
    crashes_pinned = (defects.FOLDER / "setdefault_on_shared_key_without_value.py").read_bytes()
    leaks = LEAKS_UNSEEN.replace(b"hash(r0)", b"try: hash(r0)\nexcept TypeError: pass")
    (tmp_path / "input").write_bytes(lower_source(leaks + crashes_pinned, "input.py"))
    ended = objfuzz("replay", "--oracle", older, "--json", "input")
    assert json.loads(ended.stdout)["results"][0]["finding"]["kind"] == "version-difference"


def test_finding_in_a_venv_replays_with_its_oracle(older, objfuzz, tmp_path):
    subprocess.run([older, "-m", "venv", "--without-pip", tmp_path / "a venv"], check=True)
    (tmp_path / "leak.program").write_bytes(lower_source(LEAKS_UNSEEN, "leak.py"))
    ended = objfuzz("replay", "--oracle", "a venv/bin/python", "--json", "leak.program")
    assert json.loads(ended.stdout)["results"][0]["finding"]["kind"] == "version-difference"

    with Campaign.acquire(tmp_path / "campaign") as campaign:
        inbox = campaign.inbox("diff", ["--oracle", str(tmp_path / "a venv/bin/python")])
        inbox.submit("mismatch", (tmp_path / "leak.program").read_bytes(), "a key")
    ended = objfuzz(
        "fuzz", "--oracle", "a venv/bin/python", "--time", "0.01", "--no-seeds", "--jobs", "1", "--json"
    )
    summary = json.loads(ended.stdout)
    assert (ended.returncode, summary["oracle"]) == (1, "CPython 3.14.0")
    finding = next(one for one in summary["findings"] if one["category"] == "refcount")
    assert objfuzz(*shlex.split(finding["replay"])[1:]).returncode == 1
    assert objfuzz("replay", "--bisect", Path(finding["script"]).parent).returncode == 1


def test_runtime_is_presumed_wrong_without_a_listed_defect(
    pinned, monkeypatch, oracle_python, objfuzz, tmp_path
):
    monkeypatch.setattr(defects, "listed", list)
    reduction = pinned.reduce(defect_program("proxy_compared_with_dead_proxy"), None)
    (tmp_path / "repro.py").write_bytes(find_repro(pinned, reduction, Rate()).script)
    assert run_plainly(oracle_python, tmp_path / "repro.py") == 0
    assert "AssertionError" in objfuzz("run", "repro.py").stderr


def test_repro_that_does_not_fail_says_so(pinned):
    for kind in ("mismatch", "crash", "oracle-crash"):
        reduction = Reduction(lower_source(b"r0 = [1]", "sound.py"), Symptom(kind, "", ""))
        assert b"alone does not show it" in find_repro(pinned, reduction, Rate()).script


def test_only_a_crash_counts_in_a_loop(pinned):
    unbounded = (b"while True: pass", b"r0 = [1]\nwhile True: r0.extend(r0)")
    batch = [*(lower_source(source, "unbounded.py") for source in unbounded), defect_program(CRASHES_CPYTHON)]
    verdicts = pinned.second_check().check(batch)
    assert [bool(verdict.finding) for verdict in verdicts] == [False, False, True]
    assert verdicts[0].cut.reason == "limit"
    assert RuntimeSubject().second_check().check(batch[-1:])[0].cut.detail == CRASHES_CPYTHON


def test_a_program_that_names_any_module_is_never_looped(pinned):
    program = bytearray(defect_program(CRASHES_CPYTHON))
    program[len(programs.EMPTY)] |= 4
    loops = pinned.second_check()
    (verdict,) = loops.check([bytes(program)])
    assert (verdict.finding, verdict.cut.reason) == (None, "unsupported")
    assert loops.reduce(bytes(program), None) is None


def test_free_lists_of_3_13_stay_closed_after_a_full_collection(objfuzz, tmp_path):
    """On an open list the dead tuple would look alive."""
    python = subprocess.check_output([ROOT / "harness/setup.sh", "cpython", "3.13"], text=True).rstrip("\n")
    (tmp_path / "input").write_bytes(lower_source(FREES_A_TUPLE_IN_USE, "input.py"))
    ended = objfuzz("replay", "--oracle", python, "--no-known", "--json", "input")
    assert json.loads(ended.stdout)["results"][0]["finding"]["kind"] == "oracle-crash"


def test_crash_in_a_loop_becomes_a_finding_with_a_repro(oracle_python, objfuzz, tmp_path):
    noisy = b"noise = [1, 2, 3]\n" + (defects.FOLDER / f"{CRASHES_CPYTHON}.py").read_bytes()
    with Campaign.acquire(tmp_path / "campaign") as campaign:
        inbox = campaign.inbox("loop", ["--target", "loop", "--no-known"])
        inbox.submit("oracle-crash", lower_source(noisy, "noisy.py"), "a key")
    ended = objfuzz("fuzz", "--no-known", "--time", "0.01", "--no-seeds", "--jobs", "1", "--json")
    (finding,) = (one for one in json.loads(ended.stdout)["findings"] if "in a loop" in one["summary"])
    assert finding["kind"] == "oracle-crash" and "noise" not in Path(finding["script"]).read_text()
    assert run_plainly(oracle_python, finding["script"]) < 0
    assert objfuzz(*shlex.split(finding["replay"])[1:], "--bisect").returncode == 1


def test_modules_are_built_only_once(older, objfuzz, tmp_path):
    (tmp_path / "empty.program").write_bytes(lower_source(b"", "empty.py"))
    _, again = (objfuzz("replay", "--oracle", older, "empty.program") for _ in range(2))
    assert again.returncode == 0
    assert "building" not in again.stderr

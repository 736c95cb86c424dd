"""`--module`: confinement, planted faults, twins, examples, and modules that cannot be used."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

import pytest

from bench.planted import SOURCE, compile_extension
from harness import ROOT
from harness.program import programs
from harness.subjects import selection
from harness.subjects.interface import GENERATOR
from harness.subjects.module.faults import Fault
from harness.subjects.module.interpreter import INSIDE
from harness.subjects.verdict import Symptom
from harness.system.errors import UserError
from harness.triage.evidence import GONE, UNKNOWN, Failure, Rate, presence
from harness.triage.repro import find_repro

BLAMELESS, INTRUDER = SOURCE.with_name("blameless.c"), SOURCE.with_name("intruder.c")
MOST_PROGRAMS = 2_000_000  # Each fault is met within some tens of thousands.


@pytest.fixture
def subject_of(oracle_python):
    def make(name, folder, **flags):
        subject = selection.choose(
            Namespace(module=name, module_path=[folder], oracle=oracle_python, **flags)
        )
        subject.ensure()
        return subject

    return make


@pytest.fixture(scope="module")
def correct(tmp_path_factory):
    return compile_extension(SOURCE, tmp_path_factory.mktemp("correct"))


def fuzz(subject, folder, *, until=None, programs=MOST_PROGRAMS):
    """The candidates by their keys, once a key starts with `until` or that many programs have run."""
    places = {name: folder / name.lower() for name in ("WORK", "INBOX", "STATE")}
    for place in places.values():
        place.mkdir(parents=True)
    stats = places["STATS"] = folder / "stats"
    target = subject.fuzz_target(GENERATOR, sanitized=True)
    settings = {f"OBJFUZZ_{name}": str(place) for name, place in places.items()}

    def candidates():
        paths = sorted(places["INBOX"].glob("*-" + "[0-9a-f]" * 16))
        return {path.with_suffix(".signature").read_text(): path.read_bytes() for path in paths}

    def is_done():
        is_found = until and any(key.startswith(until) for key in candidates())
        return is_found or (stats.exists() and json.loads(stats.read_text())["programs"] >= programs)

    with subprocess.Popen(target.command, env={**os.environ, **target.environment, **settings}) as worker:
        try:
            while not is_done():
                assert worker.poll() is None
                time.sleep(0.05)
        finally:
            worker.terminate()
    return candidates()


def repro_of(subject, candidates, key):
    program = next(program for found, program in candidates.items() if found.startswith(key))
    reduction = subject.reduce(program, 25)
    repro = find_repro(subject, reduction, Rate())
    assert repro.is_verified
    return reduction.symptom, repro.script


@pytest.mark.parametrize(
    ("fault", "key"),
    [
        ("BORROWED_ITEM", "memory hook planted.Box.count"),
        ("STALE_BUFFER", "memory hook planted.Box.holds_byte"),
        ("UNCHECKED_CALLBACK", "memory call planted.Box.configure"),
        ("NO_INIT", "memory uninitialized planted.Box.__len__"),
        ("UNCHECKED_ALLOCATION", "memory allocation planted.Box.pair"),
        ("NULL_WITHOUT_ERROR", "errors call planted.Box.first"),
        ("SWALLOWED_ERROR", "swallowed call planted.Box.count"),
        ("LEAK_ON_ERROR", "counts call planted.Box.copies"),
        ("MISSING_TRAVERSAL", "collection call cycle(planted.Box)"),
        ("HASH_OF_ADDRESS", "laws call equal_objects_hash_alike(planted.Box)"),
    ],
)
def test_repro_of_a_planted_fault_passes_once_it_is_fixed(fault, key, subject_of, correct, tmp_path):
    subject = subject_of("planted", compile_extension(SOURCE, tmp_path, f"-DFAULT={fault}"))
    symptom, script = repro_of(subject, fuzz(subject, tmp_path, until=key), key)
    assert "planted.Box" in symptom.summary
    (tmp_path / "repro.py").write_bytes(script)
    assert subject.check_script(tmp_path / "repro.py").finding
    assert not subject_of("planted", correct).check_script(tmp_path / "repro.py").finding


def test_correct_type_with_a_cache_and_a_registry_gives_no_finding(subject_of, correct, tmp_path):
    subject = subject_of("planted", correct)
    candidates = list(fuzz(subject, tmp_path, programs=100_000).values())
    assert not [one.finding.summary for one in subject.check(candidates) if one.finding]
    reach = subject.remarks(None, tmp_path / "state").json["reach"]
    assert {"planted.Box.register", "planted.Box.cache"} <= set(reach["called"])


def test_lack_of_memory_is_a_fault_only_where_it_goes_unchecked(subject_of, tmp_path):
    subject = subject_of("blameless", compile_extension(BLAMELESS, tmp_path))
    candidates = fuzz(subject, tmp_path, programs=20_000)
    assert not [key for key in candidates if "reserve_or_abort" in key]
    symptom, script = repro_of(subject, candidates, "memory call blameless.reserve_unchecked")
    assert "when memory runs out" in symptom.summary and b"setrlimit" in script


def test_helper_of_a_finalizer_may_drop_an_interrupt(subject_of, tmp_path):
    subject = subject_of("blameless.Stream", compile_extension(BLAMELESS, tmp_path))
    candidates = list(fuzz(subject, tmp_path, programs=30_000).values())
    assert not [one.finding.summary for one in subject.check(candidates) if one.finding]


def test_what_cpython_does_on_purpose_is_no_fault(subject_of, tmp_path):
    names = ("refused_buffer_flags", "replaced_finalizer")
    stored = [programs.load(SOURCE.with_name(f"{name}.program")) for name in names]
    verdicts = subject_of("stdlib", tmp_path).check(stored)
    assert [(one.finding, one.cut, one.ops > 0) for one in verdicts] == [(None, None, True)] * 2


def test_fault_of_cpython_that_needs_no_module_is_not_the_modules(subject_of, tmp_path):
    subject, key = subject_of("blameless", compile_extension(BLAMELESS, tmp_path)), "blameless.Record.__"
    candidates = fuzz(subject, tmp_path, until=(f"counts call {key}", f"memory hook {key}"))
    verdicts = subject.check([program for found, program in candidates.items() if key in found])
    assert not [one.finding.summary for one in verdicts if one.finding]
    assert "CPython fails so without the module" in {one.cut.detail for one in verdicts}


def test_hook_behind_a_python_function_is_attacked(subject_of, tmp_path):
    compile_extension(SOURCE, tmp_path / "front", "-DFAULT=BORROWED_ITEM")
    (tmp_path / "front/__init__.py").write_text(
        "from . import planted\n_box = planted.Box()\ndel planted.Box\n"
        "def count(items, wanted):\n"
        "    _box.__setstate__((items,))\n"
        "    try:\n        return _box.count(wanted)\n"
        "    finally:\n        _box.__init__()\n"
    )
    subject, key = subject_of("front", tmp_path), "memory hook front.count"
    symptom, _ = repro_of(subject, fuzz(subject, tmp_path, until=key), key)
    assert symptom.function == "box_count"


def test_fault_that_needs_the_workers_hash_seed_has_a_repro(subject_of, tmp_path):
    compile_extension(SOURCE, tmp_path / "front", "-DFAULT=NULL_WITHOUT_ERROR")
    (tmp_path / "front/__init__.py").write_text(
        "import sys\nfrom . import planted\n_box = planted.Box()\ndel planted.Box\n"
        "def first():\n    return sys.flags.hash_randomization or _box.first()\n"
    )
    subject = subject_of("front", tmp_path)
    _, script = repro_of(subject, fuzz(subject, tmp_path, until="errors"), "errors")
    assert b": PYTHONHASHSEED=0 python repro.py\n" in script
    (tmp_path / "repro.py").write_bytes(script)
    assert subject.check_script(tmp_path / "repro.py").finding


def fault_of(blamed, script, **fields):
    blank = {"hook": "", "detail": "", "counted": "", "statement": 1, "raised": 0, "status": -11, "log": ""}
    place = {"kind": "crash", "check": "memory", "running": blamed, "blamed": blamed, "length": 2}
    return Fault(**{**blank, **place, "script": script, **fields}).symptom


def test_uninitialized_methods_of_one_type_share_a_pattern():
    def pattern(owner, name):
        return fault_of(f"{owner}.{name}", f"v0 = T.__new__(T)\nv0.{name}()", cause="uninitialized").pattern

    assert pattern("T", "a") == pattern("T", "b") != pattern("Other", "a")


@pytest.mark.parametrize("fields", [{"cause": "call"}, {"cause": "hook", "hook": "__index__"}])
def test_crash_that_needs_its_own_argument_has_no_pattern(fields):
    assert fault_of("T.a", "v0 = T()\nv0.a(K0())", **fields).pattern is None


def test_method_that_breaks_the_convention_is_one_finding_however_it_is_reached():
    def signature(blamed, callee):
        detail = f"{callee} returned NULL without setting an exception"
        return fault_of(
            blamed, "v0 = m.T()", kind="error", check="errors", cause="call", detail=detail
        ).signature

    direct = signature("m.T.sub", "<method 'sub' of 'm.T' objects>")
    assert direct == signature("m.front", "<built-in method sub of m.T object at 0x1>")
    assert direct != signature("m.front", "<m.T object at 0x1>") == signature("m.T.__call__", "<m.T object>")
    assert signature("m.a", "<__main__.K0 object>") != signature("m.b", "<__main__.K0 object>")


def test_walk_of_the_manual_ends_with_a_clean_replay(objfuzz, oracle_python, tmp_path):
    page = (ROOT / "docs/extensions.md").read_text()
    build, fuzzing, replay = re.findall(r"^    (?:\$ )?(clang .*|objfuzz .*campaign.*)$", page, re.MULTILINE)
    flags = [flag for flag in build.split() if flag.startswith("-DFAULT")]
    finding = tmp_path / replay.split()[-1]
    compile_extension(SOURCE, tmp_path, *flags)
    for seconds in (3, 10, 60):  # The campaign resumes, so a loaded machine only takes longer.
        if not finding.exists():
            objfuzz(*fuzzing.split()[1:], f"--time={seconds}", "--jobs=1", env={"VIRTUAL_ENV": ""})
    assert (finding / "repro.py").read_text().partition("\n")[0] in page
    test = tmp_path / "test_exported.py"
    test.write_text(objfuzz("export", finding, "--as=unittest").stdout)
    assert subprocess.run([oracle_python, test], capture_output=True).returncode == 1
    compile_extension(SOURCE, tmp_path)
    assert subprocess.run([oracle_python, test], capture_output=True).returncode == 0
    assert objfuzz(*replay.split()[1:]).stdout.strip().splitlines()[-1] in page


def test_program_that_a_bound_stops_is_fixed_only_if_its_repro_passes(subject_of, correct, tmp_path):
    script = tmp_path / "endless.py"
    script.write_text("def again():\n    again()\nagain()\n")
    subject, program = subject_of("planted", correct), programs.load(script)
    assert subject.check([program])[0].cut.reason == "limit"
    crash = Failure(program, Symptom("crash", "memory: planted.Box.count", ""), Rate(5, 5))
    repros = (None, b"raise SystemExit(3)", b"import planted")
    statuses = [presence(subject, replace(crash, script=repro)).status for repro in repros]
    assert statuses == [UNKNOWN, UNKNOWN, GONE]


def test_replay_of_a_stopped_program_gives_no_count_of_compared_ops(objfuzz, correct, tmp_path):
    script, program = tmp_path / "endless.py", tmp_path / "endless.program"
    script.write_text("def again():\n    again()\nagain()\n")
    program.write_bytes(programs.load(script))
    ended = objfuzz("replay", "--module=planted", f"--module-path={correct}", program)
    assert "not-compared: limit: " in ended.stdout


def test_stored_flags_ignore_the_active_environment(monkeypatch, tmp_path):
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "another"))
    monkeypatch.setenv("OBJFUZZ_MODULE_PATH", str(tmp_path))
    stored = ["--module=zlib"]
    assert selection.from_flags(stored).flags == selection.choose_like(stored, Namespace()).flags == stored


def test_identity_covers_a_library_that_the_extension_links(subject_of, tmp_path):
    def identity(value):
        (tmp_path / "libhelp.c").write_text(f"int help = {value};")
        compile_extension(tmp_path / "libhelp.c", tmp_path)
        if not (tmp_path / "planted.so").exists():
            compile_extension(SOURCE, tmp_path, "-Wl,--no-as-needed", str(tmp_path / "libhelp.so"))
        return subject_of("planted", tmp_path).identity()

    assert identity(1) != identity(2)


def test_script_that_cannot_import_is_an_error_and_no_finding(subject_of, correct, tmp_path):
    (tmp_path / "repro.py").write_text("from planted import absent")
    verdict = subject_of("planted", correct).check_script(tmp_path / "repro.py")
    assert "ImportError" in verdict.error and not verdict.finding


@pytest.mark.parametrize(
    ("file", "function"), [("lib.cpython-314-x86_64-linux-gnu.so", "inner"), ("libxml2.so", "outer")]
)
def test_extension_whose_name_starts_like_a_library_is_blamed(file, function):
    log = f"    #0 0x1 in inner (/a/{file}+0x1)\n    #1 0x2 in outer (/a/front.abi3.so+0x2)\n"
    assert fault_of("T.a", "v0 = T()\nv0.a()", cause="call", log=log).function == function


def test_one_reference_that_is_traversed_twice_breaks_the_law(subject_of, correct, tmp_path):
    script = tmp_path / "law.py"
    use = "import planted\nbox = planted.Box()\nbox.tag = []\ntraversal_reports_only_owned_references(box)\n"
    script.write_text((INSIDE / "objfuzz_laws.py").read_text() + use)
    faulty = subject_of("planted", compile_extension(SOURCE, tmp_path, "-DFAULT=TRAVERSED_TWICE"))
    assert "not owned" in faulty.check_script(script).finding.summary
    assert not subject_of("planted", correct).check_script(script).finding


def test_twin_that_differs_is_reported(subject_of, tmp_path):
    (compile_extension(SOURCE, tmp_path) / "pure.py").write_text(
        "import planted\nclass Box(planted.Box):\n    def cache(self):\n        return b'another entry'\n"
    )
    subject, key = subject_of("planted", tmp_path, twin="pure"), "twin call planted.Box.cache"
    symptom, _ = repro_of(subject, fuzz(subject, tmp_path, until=key), key)
    assert (symptom.runtime, symptom.oracle) == ("b'an entry'", "b'another entry'")


def test_setup_makes_a_type_that_guessing_cannot(subject_of, tmp_path):
    compile_extension(SOURCE, tmp_path, "-DFAULT=NULL_WITHOUT_ERROR")
    (tmp_path / "hidden").mkdir()
    (tmp_path / "planted.so").rename(tmp_path / "hidden/planted.so")
    (tmp_path / "hidden/__init__.py").write_text(
        "from . import planted\n_box = planted.Box\ndel planted.Box\n"
    )
    setup = tmp_path / "examples.py"
    source = """\ufeffimport hidden, threading
def spin():
\twhile True: pass
threading.Thread(target=spin, daemon=True).start()
open("made by the set-up", "w").close()
def example():
\topen("made by the set-up").close()
\treturn hidden._box()
"""
    setup.write_text(source, newline="\r\n")
    subject, key = subject_of("hidden", tmp_path, setup=setup), "errors call planted.Box.first"
    _, script = repro_of(subject, fuzz(subject, tmp_path, until=key), key)
    assert b"def example" in script


@pytest.mark.parametrize("engine", ["libfuzzer", "afl"])
def test_campaign_is_confined_and_outlives_calls_that_exit_or_block(engine, objfuzz, tmp_path):
    compile_extension(INTRUDER, tmp_path)
    file = tmp_path / "precious"
    file.write_text("kept")
    mode = file.stat().st_mode
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander,
    ):
        targets = {"FILE": file, "NEW_FILE": tmp_path / "new", "PORT": listener.getsockname()[1]}
        targets["PROCESS"] = bystander.pid
        environment = {f"TARGET_{name}": str(value) for name, value in targets.items()} | {"VIRTUAL_ENV": ""}
        flags = ["fuzz", "--module=intruder", f"--engine={engine}", "--jobs=1", "--json"]
        for seconds in (2, 10, 60):  # The campaign resumes, so a loaded machine only takes longer.
            summary = json.loads(objfuzz(*flags, f"--time={seconds}", env=environment).stdout)
            if summary["findings"] and "intruder.intrude" in summary["reach"]["called"]:
                break
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
        assert bystander.poll() is None
        bystander.send_signal(signal.SIGKILL)
    assert (file.read_text(), file.stat().st_mode, file.stat().st_nlink) == ("kept", mode, 1)
    assert not (tmp_path / "new").exists()
    assert [finding["summary"].split()[0] for finding in summary["findings"]] == [
        "intruder.intrude_and_crash"
    ]
    assert {"intruder.leave", "intruder.block", "intruder.spin"} <= set(summary["reach"]["not_called"])


def test_confined_script_can_change_only_its_scratch_folder(tool, oracle_python, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    script = """if True:
        import os, socket, sys
        open("inside", "w").close()
        for act in (lambda: open("../outside", "w"), socket.socket, os.fork, lambda: os.kill(os.getppid(), 0),
                    lambda: os.execv(sys.executable, ["python", "-c", ""])):
            try:
                act()
            except PermissionError:
                print("refused", flush=True)"""
    command = [tool("objfuzz-confine", "module"), scratch, oracle_python, "-c", script]
    assert subprocess.check_output(command, text=True).split() == ["refused"] * 5
    assert [path.name for path in tmp_path.rglob("*")] == ["scratch", "inside"]


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        (None, "has no module broken"),
        ("import absent", "importing broken failed with ModuleNotFoundError: No module named 'absent'"),
        ("import os; os._exit(3)", "importing the module ended Python with status 3"),
        ("import os; os.abort()", "importing the module crashed Python"),
        ("def pure(): pass", "broken has no type or function that is written in C"),
    ],
)
def test_unusable_module_gets_one_line(source, complaint, subject_of, tmp_path):
    if source:
        Path(tmp_path, "broken.py").write_text(source)
    with pytest.raises(UserError, match=complaint) as raised:
        subject_of("broken", tmp_path)
    assert "\n" not in str(raised.value)

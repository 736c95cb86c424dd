"""What the commands say of things that are not compared, fail only sometimes, or only seem to hang."""

import json
import os
import shutil
import signal
import subprocess
import time

import pytest
from test_campaigns import SHORT, edit, wait_until

from harness import ROOT
from harness.campaign.self_test import self_test
from harness.program import programs
from harness.program.lower import lower_source
from harness.subjects import selection
from harness.system import processes
from harness.system.errors import UserError

ENDLESS = lower_source(b"while True: pass", "endless.py")
CRASH, MISMATCH = "oracle-crash-949faffa", "mismatch-eba48674"


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(ROOT / "tests/stored/campaign", tmp_path / "campaign")


def test_input_that_is_cut_is_neither_clean_nor_good(objfuzz, tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder/endless.program").write_bytes(ENDLESS)
    assert objfuzz("replay", "folder").stdout.endswith("Replayed 1 input: 1 not-compared.\n")
    assert objfuzz("replay", "--bisect", "folder").returncode == 125


def test_stored_finding_that_becomes_cut_is_not_fixed(stored, objfuzz):
    (stored / "findings" / CRASH / "reduced.program").write_bytes(ENDLESS)
    shutil.rmtree(stored / "inbox")
    summary = json.loads(
        objfuzz("fuzz", "--time", "0.1", "--jobs", "1", "--no-seeds", "--no-known", "--json").stdout
    )
    (finding,) = (one for one in summary["findings"] if one["id"] == CRASH)
    assert summary["fixed"] == [] and finding["not_compared"].startswith("limit")


def test_another_build_of_the_same_version_fixes_nothing(stored, objfuzz):
    folder = stored / "findings" / CRASH
    origin = json.loads((folder / "finding.json").read_text())["origin"]
    edit(folder / "finding.json", origin=origin | {"oracle_path": "/my/build/python", "no_known": False})
    (folder / "reduced.program").write_bytes(programs.EMPTY)
    assert json.loads(objfuzz("fuzz", *SHORT, "--no-seeds", "--json").stdout)["fixed"] == []
    for flags in ([], ["--no-known"]):
        assert objfuzz("replay", "--bisect", *flags, folder).returncode == 125


def test_accept_takes_only_what_is_named(stored, objfuzz, tmp_path):
    edit(stored / "findings" / MISMATCH / "finding.json", related_to=CRASH)
    assert objfuzz("accept", CRASH, "--reason", "known").returncode == 0
    assert list(json.loads((tmp_path / "objfuzz-baseline.json").read_text())["accepted"]) == [CRASH]


def test_self_test_fails_if_a_worker_would_miss_a_fault(tool):
    """The judge still sees the planted fault. Only the worker's program is blind."""
    tool("fuzz-diff")
    subject = selection.from_flags([])
    subject.ensure()
    planted = subject.with_planted_faults()["mismatch"]
    subject.with_planted_faults = lambda: {"mismatch": planted}
    self_test(subject, "libfuzzer", sanitized=True)
    target = planted.fuzz_target("libfuzzer", sanitized=True)
    blind = type(target)(["env", "OBJFUZZ_INBOX=/nonexistent", "true"], target.environment)
    planted.fuzz_target = lambda engine, sanitized: blind
    with pytest.raises(UserError, match="a planted mismatch left no candidate"):
        self_test(subject, "libfuzzer", sanitized=True)


def test_limit_counts_cpu_time_and_ends_a_sleeper_much_later():
    assert processes.run(["sleep", "0.6"], timeout=0.3).status == 0
    assert processes.run(["sleep", "600"], timeout=0.1).timed_out
    assert processes.run(["sh", "-c", "sh -c 'while :; do :; done'; :"], timeout=0.1).timed_out


def test_suspension_is_no_timeout(oracle_python, tmp_path):
    code = (
        "import sys\nfrom harness.system import processes\n"
        "wait = 'touch started; until [ -e resumed ]; do sleep 0.01; done'\n"
        "sys.exit(processes.run(['sh', '-c', wait], timeout=0.4).timed_out)"
    )
    with subprocess.Popen(
        [oracle_python, "-c", code], cwd=tmp_path, env=os.environ | {"PYTHONPATH": ROOT}
    ) as command:
        wait_until((tmp_path / "started").exists)
        command.send_signal(signal.SIGSTOP)
        time.sleep(2.5)
        command.send_signal(signal.SIGCONT)
        time.sleep(0.15)
        (tmp_path / "resumed").touch()
    assert command.returncode == 0


def test_the_user_s_sanitizer_options_win(monkeypatch):
    monkeypatch.setenv("ASAN_OPTIONS", "detect_stack_use_after_return=1")
    options = processes.environment({"ASAN_OPTIONS": "symbolize=0"})["ASAN_OPTIONS"].split(":")
    assert options[:2] == ["symbolize=0", "detect_stack_use_after_return=1"]

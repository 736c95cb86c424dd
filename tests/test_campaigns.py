"""Campaigns, triage and the commands on findings, all with the real C programs.

For findings to exist, a copy of the project forgets CPython's known defects and has two of them as seeds.
"""

import contextlib
import json
import os
import shlex
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from harness import ROOT
from harness.campaign import deaths, triage
from harness.campaign.corpus import LONGEST_PROGRAM, Corpus, digest
from harness.campaign.folder import Campaign
from harness.campaign.workers import Worker
from harness.program import programs
from harness.program.lower import lower_file
from harness.subjects.cpython import defects
from harness.subjects.runtime.checker import Checker
from harness.subjects.verdict import Symptom
from harness.triage.findings import Example, Finding, Origin, Record

CRASHES_CPYTHON = "attr_dict_swapped_by_name_hash"
LEAKS_ON_CPYTHON = "proxy_compared_with_dead_proxy"
SHORT = ["--time", "2s", "--jobs", "1", "--seed", "1"]


def defect_program(name):
    return lower_file(defects.FOLDER / f"{name}.py")


def names(folder):
    return {path.name for path in folder.iterdir()}


def wait_until(condition):
    deadline = time.monotonic() + 600
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def workers_of(campaign):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            if bytes(campaign / "corpus") in path.read_bytes().split(b"\0"):
                found.append(int(path.parent.name))
    return found


class Copy:
    """The launcher and the harness, with the real build and no known defects."""

    def __init__(self, root):
        self.root = root
        shutil.copy(ROOT / "objfuzz", root)
        for folder in ("harness", "oracle", "fuzzers/program"):
            shutil.copytree(ROOT / folder, root / folder)
        for folder in ("build", "corpus/seeds"):
            (root / folder).mkdir(parents=True)
        (root / "build/asan").symlink_to(ROOT / "build/asan")
        tools = ("fuzz-diff", "objfuzz-check", "objfuzz-lift", "objfuzz-run")
        (root / "build.ninja").write_text("".join(f"build build/asan/{tool}: phony\n" for tool in tools))
        self.list_defects("")

    def list_defects(self, toml):
        (self.root / "oracle/defects/defects.toml").write_text(toml)

    def __call__(self, *arguments):
        command = [self.root / "objfuzz", *arguments]
        return subprocess.run(command, cwd=self.root, capture_output=True, text=True, timeout=900)


@pytest.fixture(scope="module")
def built(tool):
    for name in ("fuzz-diff", "objfuzz-check", "objfuzz-lift", "objfuzz-run"):
        tool(name)


@pytest.fixture(scope="module")
def found(built, tmp_path_factory):
    """A campaign that met both defects: its folder and its summary."""
    copy = Copy(tmp_path_factory.mktemp("found"))
    for name in (CRASHES_CPYTHON, LEAKS_ON_CPYTHON):
        (copy.root / "corpus/seeds" / name).write_bytes(defect_program(name))
    ended = copy("fuzz", "--time", "5s", "--jobs", "1", "--seed", "1", "--json")
    assert ended.returncode == 1, ended.stderr
    for path in copy.root.glob("campaign/inbox/*/*"):  # A busy machine may leave some.
        path.unlink()
    return copy.root / "campaign", json.loads(ended.stdout)


@pytest.fixture
def copy(found, tmp_path):
    """A copy of the project, with its own copy of that campaign."""
    shutil.copytree(found[0], tmp_path / "campaign")
    return Copy(tmp_path)


@pytest.fixture
def mismatch(found):
    """The id of the leak's finding."""
    return next(
        one["id"]
        for one in found[1]["findings"]
        if one["kind"] == "mismatch" and "proxy" in Path(one["script"]).read_text()
    )


@pytest.fixture
def running(built, tmp_path):
    """A long campaign whose two workers have begun to fill its corpus."""
    campaign = tmp_path / "campaign"
    command = [ROOT / "objfuzz", "fuzz", "--time", "1h", "--jobs", "2", "--no-seeds", "--json"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, process_group=0) as process:
        try:
            wait_until(lambda: len(list(campaign.glob("corpus/*"))) > 20 and len(workers_of(campaign)) == 2)
            yield process, campaign
        finally:
            process.kill()


def whole_entries(campaign):
    names = set()
    for path in campaign.glob("corpus/*"):
        with contextlib.suppress(FileNotFoundError):  # a running campaign renames and replaces entries
            if digest(path.read_bytes()) == path.name:
                names.add(path.name)
    return names


@pytest.mark.parametrize("target", ["diff", "invariants"])
def test_short_campaign(target, objfuzz, tmp_path):
    ended = objfuzz("fuzz", *SHORT, "--target", target, "--focus", "hash", "--no-seeds", "--json")
    summary = json.loads(ended.stdout)
    assert (ended.returncode, summary["findings"], summary["stale_defects"]) == (0, [], [])
    assert summary["programs"] > 0
    assert summary["ops"] == sum(family["ops"] for family in summary["families"].values()) > 0
    assert set(summary["families"]) <= set(programs.families())
    assert (summary["compared_ops"] > 0) == (target == "diff")
    assert summary["corpus"] == len(whole_entries(tmp_path / "campaign")) > 0


def test_ctrl_c_stops_every_worker_and_keeps_the_corpus(running, objfuzz):
    process, campaign = running
    refused = objfuzz("fuzz")
    assert refused.returncode == 2
    assert "another objfuzz is using" in refused.stderr

    before = whole_entries(campaign)
    os.killpg(process.pid, signal.SIGINT)
    assert json.loads(process.communicate()[0])["interrupted"]
    assert workers_of(campaign) == []
    assert before <= names(campaign / "corpus") | names(campaign / "held")


def test_same_command_goes_on_after_kill_9(running, objfuzz):
    process, campaign = running
    process.kill()
    wait_until(lambda: not workers_of(campaign))
    before = whole_entries(campaign)
    half_written = campaign / "corpus" / digest(b"the whole of it")
    half_written.write_bytes(b"the who")
    (campaign / "findings/.crash-00000000.partial").mkdir()

    ended = objfuzz("fuzz", *SHORT, "--no-seeds")
    assert ended.returncode in (0, 1), ended.stderr
    assert "ops a second" in ended.stdout and "\x1b" not in ended.stdout + ended.stderr
    assert before <= names(campaign / "corpus") | names(campaign / "held")
    assert not half_written.exists()
    assert list(campaign.rglob("*.partial")) == []


def test_killed_worker_is_replaced(running):
    _, campaign = running
    victim = workers_of(campaign)[0]
    os.kill(victim, signal.SIGKILL)
    wait_until(lambda: len(set(workers_of(campaign)) - {victim}) == 2)
    assert victim not in workers_of(campaign)


def test_crashing_seed_is_held_and_fuzzing_goes_on(found):
    campaign, summary = found
    assert digest(defect_program(CRASHES_CPYTHON)) in names(campaign / "held") - names(campaign / "corpus")
    assert summary["restarts"] >= 1 and summary["corpus"] > 2
    kinds = [finding["kind"] for finding in summary["findings"]]
    assert kinds.index("oracle-crash") < kinds.index("mismatch")


def test_finding_is_stored_reduced_and_replays(found, copy, mismatch):
    folder = copy.root / "campaign/findings" / mismatch
    examples = {"original.program", "reduced.program", "variants"}
    assert names(folder) == {"finding.json", "log.txt", "repro.py", *examples}
    assert (folder / "reduced.program").stat().st_size < (folder / "original.program").stat().st_size
    assert (folder / "repro.py").read_text().startswith("# mismatch")
    assert json.loads((folder / "finding.json").read_text())["origin"]["seed"] == 1

    (command,) = (one["replay"] for one in found[1]["findings"] if one["id"] == mismatch)
    ended = copy(*shlex.split(command)[1:])
    assert ended.returncode == 1
    assert "runtime | " in ended.stdout and "CPython | " in ended.stdout
    listed = copy("findings", "campaign")
    assert listed.returncode == 1 and command in listed.stdout


def test_bisect_tells_the_same_finding_from_another(copy, mismatch):
    folder = copy.root / "campaign/findings" / mismatch
    assert copy("replay", "--bisect", folder).returncode == 1
    record = folder / "finding.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"digest": ""}))
    (folder / "reduced.program").write_bytes(defect_program(CRASHES_CPYTHON))
    assert copy("replay", "--bisect", folder).returncode == 125
    (folder / "reduced.program").write_bytes(programs.EMPTY)
    assert copy("replay", "--bisect", folder).returncode == 0


def test_reduce_keeps_the_finding(copy):
    padded = copy.root / "padded.py"
    padded.write_text("noise = [1, 2, 3]\n" + (defects.FOLDER / f"{LEAKS_ON_CPYTHON}.py").read_text())
    ended = copy("reduce", "padded.py")
    assert ended.returncode == 0, ended.stderr
    assert "proxy" in ended.stdout and "[1, 2, 3]" not in ended.stdout
    assert copy("replay", "padded.reduced.program").returncode == 1


def test_kept_finding_fails_until_it_is_fixed(found, copy, mismatch):
    assert copy("keep", mismatch, "--name", "proxy_leak").returncode == 0
    assert names(copy.root / "corpus/regressions") == {"proxy_leak.py", "proxy_leak.program"}
    assert copy("replay", "corpus/regressions").returncode == 1
    assert "exists already" in copy("keep", found[1]["findings"][0]["id"], "--name", "proxy_leak").stderr
    assert "no finding 'race'" in copy("keep", "race", "--name", "other").stderr


def test_accepted_findings_are_known_until_they_go(found, copy, mismatch):
    for finding in found[1]["findings"]:
        assert copy("accept", finding["id"], "--reason", "[red]upstream's").returncode == 0
    listed = copy("findings")
    assert listed.returncode == 0 and "accepted: [red]upstream's" in listed.stdout
    assert copy("replay", "campaign/findings").returncode == 0

    copy.list_defects((defects.FOLDER / "defects.toml").read_text())
    record = copy.root / "campaign/findings" / mismatch / "finding.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"checked_with": "an older build"}))
    summary = json.loads(copy("fuzz", *SHORT, "--json").stdout)
    assert {"id": mismatch, "now": None} in summary["baseline_changes"]
    assert mismatch in summary["fixed"]


def test_entry_that_no_longer_reproduces_is_reported(copy):
    copy.list_defects('[bad_hash_result_leaks]\nreason = ""\npredicate = ""\naffects = ["3.14.8"]\n')
    ended = copy("replay", "oracle/defects/bad_hash_result_leaks.py")
    assert ended.returncode == 1 and "no longer reproduces" in ended.stdout
    assert json.loads(copy("fuzz", *SHORT, "--out", "new", "--json").stdout)["stale_defects"] == [
        "bad_hash_result_leaks"
    ]


def test_candidate_left_over_is_reported_and_then_counted_as_flaky(built, objfuzz, tmp_path):
    with Campaign.acquire(tmp_path / "campaign") as campaign:
        (tmp_path / "crash-1").write_bytes(programs.EMPTY)
        triage.submit(tmp_path / "crash-1", "its key", campaign.inbox("diff"), "what the worker said")
    listed = objfuzz("findings")
    assert listed.returncode == 1 and "Not triaged yet: 1 candidate" in listed.stdout
    summary = json.loads(objfuzz("fuzz", *SHORT, "--no-seeds", "--json").stdout)
    assert summary["untriaged"] == 0
    assert [(flake["repeats"], flake["attempts"]) for flake in summary["flaky"]] == [(0, 5)]
    assert (tmp_path / "campaign/flaky/crash-1.log").read_text() == "what the worker said"


def test_merge_unites_and_counts_no_run_twice(found, copy):
    shutil.copytree(copy.root / "campaign", copy.root / "twin")
    Corpus(Campaign(copy.root / "twin")).add(programs.EMPTY + bytes(50))
    for _ in range(2):
        ended = copy("merge", "campaign", "twin", "--out", "all", "--json")
        assert ended.returncode == 0, ended.stderr
    counts = json.loads(ended.stdout)
    assert 0 < counts["corpus"] < counts["corpus_before"]
    merged = json.loads(copy("findings", "all", "--json").stdout)["findings"]
    assert {one["id"]: one["hits"] for one in merged} == {
        one["id"]: one["hits"] for one in found[1]["findings"]
    }


def test_a_variant_that_outlives_the_fix_is_examined_again(built, tmp_path):
    checker, origin = Checker(), Origin("", "", "", "diff", 0, [])
    still_failing = defect_program(LEAKS_ON_CPYTHON)
    with Campaign.acquire(tmp_path / "campaign") as campaign:
        record = Record(Symptom("mismatch", "mended", ""), origin, {}, "", fixed=True)
        folder = campaign.findings_folder / record.symptom.id
        finding = Finding.create(folder, record, Example(programs.EMPTY, programs.EMPTY, b""))
        finding.add_variant(programs.EMPTY)
        finding.add_variant(still_failing)
        triage.Triage(campaign, checker, origin).recall([finding])
        assert [path.read_bytes() for path in campaign.candidates()] == [still_failing]
        assert finding.variants == []


def test_only_a_few_candidates_of_a_key_are_kept(tmp_path):
    with Campaign.acquire(tmp_path / "campaign") as campaign:
        for index, key in enumerate(["frequent"] * 10 + ["rare"]):
            (tmp_path / f"crash-{index}").write_bytes(programs.EMPTY)
            triage.submit(tmp_path / f"crash-{index}", key, campaign.inbox("diff"))
        triage.Triage(campaign, Checker(), Origin("", "", "", "diff", 0, [])).admit()
        keys = sorted(path.read_text() for path in campaign.inbox("diff").glob("*.signature"))
        assert keys == ["frequent"] * 3 + ["rare"]
        assert len(campaign.candidates()) == 4


def test_entry_longer_than_a_worker_reads_is_held_too(tmp_path):
    program = programs.EMPTY + bytes(LONGEST_PROGRAM)
    with Campaign.acquire(tmp_path) as campaign:
        corpus = Corpus(campaign)
        corpus.add(program)
        corpus.hold(program[:LONGEST_PROGRAM])
        corpus.add(program)
        assert corpus.size() == 0
        corpus.release_held_before(time.time() + 60)
        assert corpus.size() == 1


def test_only_a_worker_that_did_little_but_load_leads_to_sampling():
    def sampling_until(loaded, programs):
        return Worker(None, Path(), None, started=100, loaded=loaded, sampling_until=7).next_sampling_until(
            programs, now=110
        )

    assert sampling_until(loaded=5000, programs=5100) == 210
    assert sampling_until(loaded=5000, programs=50000) == sampling_until(loaded=33, programs=40) == 7


def test_half_written_artifact_is_no_candidate(tmp_path):
    whole = tmp_path / f"crash-{digest(b'whole')}"
    whole.write_bytes(b"whole")
    (tmp_path / f"crash-{digest(b'cut short')}").write_bytes(b"cut")
    assert list(deaths.deaths(tmp_path)) == [whole]


def test_quick_key_ignores_what_varies_between_deaths():
    report = "=={0}==ERROR: AddressSanitizer: SEGV on unknown address 0x60{0}\n    #0 0x55{0}  (/fuzz+{1})\n"
    key = deaths.quick_key
    assert key(report.format(11, "0xa0")) == key(report.format(12, "0xa0")) != key(report.format(11, "0xb0"))

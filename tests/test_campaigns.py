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
from harness.campaign import deaths
from harness.campaign.corpus import LONGEST_PROGRAM, Corpus, digest, read_entry
from harness.campaign.engines.generator import Generator
from harness.campaign.engines.interface import Launch
from harness.campaign.folder import Campaign
from harness.campaign.worker import Surroundings
from harness.campaign.workers import Workers
from harness.program import programs
from harness.subjects.cpython import defects
from harness.system.errors import UserError

CRASHES_CPYTHON = "attr_dict_swapped_by_name_hash"
LEAKS_ON_CPYTHON = "proxy_compared_with_dead_proxy"
SHORT = ["--time", "2s", "--jobs", "1", "--seed", "1"]


def defect_program(name):
    return programs.load(defects.FOLDER / f"{name}.py")


def names(folder):
    return {path.name for path in folder.iterdir()}


def edit(path, **fields):
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


def wait_until(condition):
    deadline = time.monotonic() + 600
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def workers_of(campaign):
    """With their fork servers, and the children of those."""
    found = []
    for path in Path("/proc").glob("[0-9]*/environ"):
        with contextlib.suppress(OSError):
            if b"OBJFUZZ_STATS=" + bytes(campaign) in path.read_bytes():
                found.append(int(path.parent.name))
    return found


def engines_of(campaign):
    """The first process of each worker."""
    found = []
    for pid in workers_of(campaign):
        with contextlib.suppress(ProcessLookupError):
            found += [pid] * (os.getpgid(pid) == pid)
    return found


class Copy:
    """The launcher and the harness, with the real build and no known defects."""

    def __init__(self, root):
        self.root = root
        shutil.copy(ROOT / "objfuzz", root)
        for folder in ("harness", "ninja", "oracle", "fuzzers/program"):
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
    for candidate in Campaign(copy.root / "campaign").candidates():  # A busy machine may leave some.
        candidate.discard()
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
            wait_until(lambda: len(list(campaign.glob("corpus/*"))) > 20 and len(engines_of(campaign)) == 2)
            yield process, campaign
        finally:
            process.kill()


def whole_entries(campaign):
    return {path.name for path in campaign.glob("corpus/*") if read_entry(path)}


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
    (folder,) = campaign.glob("work/*-0/new")
    whole, cut_short = (programs.EMPTY + bytes(size) for size in (101, 102))
    (folder / digest(whole)).write_bytes(whole)
    (folder / digest(cut_short)).write_bytes(cut_short[:50])
    (campaign / "findings/.0123456789abcdef.partial").mkdir()

    ended = objfuzz("fuzz", *SHORT, "--no-seeds")
    assert ended.returncode in (0, 1), ended.stderr
    assert "ops a second" in ended.stdout and "\x1b" not in ended.stdout + ended.stderr
    assert before <= names(campaign / "corpus") | names(campaign / "held")
    assert digest(whole) in names(campaign / "corpus") == whole_entries(campaign)
    assert digest(cut_short[:50]) not in names(campaign / "corpus")
    assert list(campaign.rglob("*.partial")) == []


def test_killed_worker_is_replaced(running):
    _, campaign = running
    victim = engines_of(campaign)[0]
    os.kill(victim, signal.SIGKILL)
    wait_until(lambda: len(set(engines_of(campaign)) - {victim}) == 2)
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
    assert (folder / "reduced.program").stat().st_size < len(defect_program(LEAKS_ON_CPYTHON))
    assert (folder / "repro.py").read_text().startswith("# mismatch")
    assert json.loads((folder / "finding.json").read_text())["origin"]["seed"] == 1

    (command,) = (one["replay"] for one in found[1]["findings"] if one["id"] == mismatch)
    ended = copy(*shlex.split(command)[1:])
    assert ended.returncode == 1
    assert "runtime | " in ended.stdout and "CPython | " in ended.stdout
    listed = copy("findings", "campaign")
    assert (
        listed.returncode == 1
        and mismatch in listed.stdout
        and found[1]["findings"][0]["replay"] in listed.stdout
    )


def test_bisect_tells_the_same_finding_from_another(copy, mismatch):
    folder = copy.root / "campaign/findings" / mismatch
    assert copy("replay", "--bisect", folder).returncode == 1
    edit(folder / "finding.json", digest="")
    (folder / "reduced.program").write_bytes(defect_program(CRASHES_CPYTHON))
    assert copy("replay", "--bisect", folder).returncode == 125
    (folder / "reduced.program").write_bytes(programs.EMPTY)
    assert copy("replay", "--bisect", folder).returncode == 125
    (folder / "repro.py").write_text("")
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

    folder, baseline = copy.root / "campaign/findings" / mismatch, copy.root / "objfuzz-baseline.json"
    (folder / "reduced.program").write_bytes(programs.EMPTY)
    (folder / "repro.py").write_text("")
    edit(folder / "finding.json", checked_with="an older build", digest="")
    accepted = json.loads(baseline.read_text())["accepted"]
    accepted[mismatch]["program"] = programs.EMPTY.hex()
    edit(baseline, accepted=accepted)
    ended = copy("fuzz", *SHORT, "--json")
    summary = json.loads(ended.stdout)
    assert {"id": mismatch, "now": None} in summary["baseline_changes"]
    assert mismatch in summary["fixed"]

    # The same signature is met again, though the accepted program passes: that is another bug.
    signature = json.loads((folder / "finding.json").read_text())["symptom"]["signature"]
    (successor,) = (one for one in summary["findings"] if one["signature"] == signature)
    assert (ended.returncode, successor["known"]) == (1, False) and successor["id"] != mismatch


def test_entry_that_no_longer_reproduces_is_reported(copy):
    copy.list_defects('[bad_hash_result_leaks]\nreason = ""\npredicate = ""\naffects = ["3.14.8"]\n')
    ended = copy("replay", "oracle/defects/bad_hash_result_leaks.py")
    assert ended.returncode == 1 and "no longer reproduces" in ended.stdout
    assert json.loads(copy("fuzz", *SHORT, "--out", "new", "--json").stdout)["stale_defects"] == [
        "bad_hash_result_leaks"
    ]


def test_candidate_left_over_is_reported_and_then_counted_as_flaky(built, objfuzz, tmp_path):
    with Campaign.acquire(tmp_path / "campaign") as campaign:
        campaign.inbox("diff", []).submit("crash", programs.EMPTY, "its key", "what the worker said")
    listed = objfuzz("findings")
    assert listed.returncode == 1 and "Not triaged yet: 1 candidate" in listed.stdout
    summary = json.loads(objfuzz("triage", "--json").stdout)
    assert summary["untriaged"] == 0
    assert [(flake["repeats"], flake["attempts"]) for flake in summary["flaky"]] == [(0, 5)]
    assert [path.read_text() for path in tmp_path.glob("campaign/flaky/*.log")] == ["what the worker said"]


def test_candidate_goes_to_the_subject_that_left_it(built, objfuzz, tmp_path):
    with Campaign.acquire(tmp_path / "campaign") as campaign:
        campaign.inbox("diff", ["--no-known"]).submit("crash", defect_program(CRASHES_CPYTHON), "its key")
    assert json.loads(objfuzz("fuzz", *SHORT, "--no-seeds", "--json").stdout)["untriaged"] == 1
    ended = objfuzz("triage", "--json")
    (finding,) = (one for one in json.loads(ended.stdout)["findings"] if one["kind"] == "oracle-crash")
    assert ended.returncode == 1 and "--no-known" in finding["replay"]
    assert objfuzz("replay", Path(finding["script"]).parent).returncode == 1


def test_merge_unites_and_counts_no_run_twice(found, copy):
    shutil.copytree(copy.root / "campaign", copy.root / "twin")
    Corpus(Campaign(copy.root / "twin")).add(programs.EMPTY + bytes(50))
    for _ in range(2):
        ended = copy("merge", "campaign", "twin", "--out", "all", "--json")
        counts = json.loads(ended.stdout)
        assert ended.returncode == (1 if counts["untriaged"] else 0), ended.stderr
        assert 0 < counts["corpus"] < counts["corpus_before"]
    merged = json.loads(copy("findings", "all", "--json").stdout)["findings"]
    assert {one["id"]: one["hits"] for one in merged} == {
        one["id"]: one["hits"] for one in found[1]["findings"]
    }


def test_entry_longer_than_a_worker_reads_is_held_too(tmp_path):
    program = programs.EMPTY + bytes(LONGEST_PROGRAM)
    with Campaign.acquire(tmp_path) as campaign:
        corpus = Corpus(campaign)
        corpus.add(program)
        corpus.hold(program[:LONGEST_PROGRAM])
        corpus.add(program)
        assert corpus.size() == 0
        corpus.release_held()
        assert corpus.size() == 1


def test_short_run_on_a_large_corpus_fuzzes_and_says_that_it_samples(built, objfuzz, tmp_path):
    with Campaign.acquire(tmp_path / "campaign") as campaign:
        for number in range(1100):
            program = programs.EMPTY + bytes(3) + b"\x49\x04" + bytes([number % 128 | 128, number // 128])
            (campaign.corpus / digest(program)).write_bytes(program)
    assert "starts from 1,000 of them" in objfuzz("fuzz", *SHORT, "--no-seeds").stderr


def test_engine_that_keeps_failing_is_not_excused_by_the_deaths_of_its_children(tmp_path):
    class Failing(Generator):
        def prepare(self, folder, corpus, names, seed):
            return Launch(["sh", "-c", f"echo x >crash-{'0' * 16}; echo broken; exit 1"], {}, folder)

    with Campaign.acquire(tmp_path) as campaign:
        surroundings = Surroundings(Corpus(campaign), campaign.inbox("diff", []), tmp_path)
        workers = Workers(campaign, surroundings, seed=1, seconds=1)
        workers.start([Failing(None)])
        with pytest.raises(UserError, match="keep failing: broken"):
            while workers.restarts < 20:
                workers.tend()
                time.sleep(0.01)


def test_half_written_artifact_is_no_candidate(tmp_path):
    whole = tmp_path / f"crash-{digest(b'whole')}"
    whole.write_bytes(b"whole")
    (tmp_path / f"crash-{digest(b'cut short')}").write_bytes(b"cut")
    assert list(deaths.deaths(tmp_path)) == [whole]


def test_quick_key_ignores_what_varies_between_deaths():
    report = (
        "=={0}==ERROR: AddressSanitizer: SEGV on unknown address 0x60{0}\n    #0 0x55{0} in {1} a.c:{0}\n"
    )
    key = deaths.quick_key
    assert key(report.format(11, "pop")) == key(report.format(12, "pop")) != key(report.format(11, "push"))

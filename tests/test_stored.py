"""Stored files: those of the first release open whole, and damaged ones are named.

tests/stored was written by release 0.1.0, with its paths made relative. Never write it again.
"""

import json
import os
import shutil
import subprocess

import pytest
from fuzz_stored import STORED, fuzz
from test_campaigns import names

from harness import ROOT
from harness.campaign import union
from harness.campaign.corpus import Corpus, digest
from harness.campaign.folder import Campaign
from harness.program import programs
from harness.subjects.runtime.checker import Checker
from harness.triage.baseline import Baseline

IDS = ["oracle-crash-949faffa", "mismatch-eba48674", "version-difference-8fb61692"]


@pytest.fixture
def stored(tmp_path):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    return Campaign(tmp_path / "campaign")


def files_of(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_released_campaign_and_baseline_open_whole(stored, objfuzz):
    listed = json.loads(objfuzz("findings", "--baseline", "baseline.json", "--json").stdout)
    assert [(one["id"], one["known"], one["hits"]) for one in listed["findings"]] == [
        (id, True, 1) for id in IDS
    ]
    assert (len(listed["flaky"]), listed["untriaged"]) == (1, 1)
    assert len(list(Corpus(stored).programs())) == 6
    replayed = objfuzz("replay", "--no-known", "--bisect", stored.findings_folder / IDS[0])
    assert replayed.returncode == 1, replayed.stdout


def test_released_campaign_merges_unchanged(stored, tmp_path):
    with Campaign.acquire(tmp_path / "merged") as merged:
        union.add_all_but_corpus(merged, stored)
        union.add_corpus(merged, stored)
    for name in ("corpus", "findings", "flaky", "held", "inbox"):
        assert files_of(merged.path / name) == files_of(stored.path / name)


def test_released_campaign_resumes(stored, objfuzz):
    before = names(stored.corpus)
    summary = json.loads(objfuzz("fuzz", "--time", "0.1", "--jobs", "1", "--no-seeds", "--json").stdout)
    assert set(IDS) <= {one["id"] for one in summary["findings"]} and before <= names(stored.corpus)


def test_released_baseline_still_accepts_a_cause_that_has_another_id(tool):
    tool("objfuzz-check")
    baseline, checker = Baseline.load(STORED / "baseline.json"), Checker()
    assert baseline.review(checker) == []
    (verdict,) = checker.check([bytes.fromhex(baseline.accepted[IDS[1]].program)])
    assert verdict.finding.id != IDS[1] and verdict.finding.id in baseline.accepted


def test_baseline_as_an_editor_saves_it(tmp_path):
    text = (STORED / "baseline.json").read_text().replace("\n", "\r\n").replace("  ", "\t")
    for encoding in ("utf-8-sig", "utf-16"):
        (tmp_path / "saved.json").write_bytes(text.encode(encoding))
        assert Baseline.load(tmp_path / "saved.json") == Baseline.load(STORED / "baseline.json")


@pytest.mark.parametrize(
    "name",
    [
        "campaign.json",
        "flaky/crash-2.json",
        f"findings/{IDS[0]}/finding.json",
        f"findings/{IDS[0]}/reduced.program",
    ],
)
def test_truncated_file_is_named(name, stored, objfuzz):
    finding = stored.findings()[0]
    finding.take_example_of(finding)  # The first release stored no digest.
    os.truncate(stored.path / name, (stored.path / name).stat().st_size - 3)
    ended = objfuzz("findings")
    (line,) = ended.stderr.splitlines()
    assert ended.returncode == 2 and f"campaign/{name} is corrupt" in line


def test_truncated_entry_does_not_replace_a_whole_one(stored, tmp_path):
    program = programs.EMPTY + b"whole"
    Corpus(stored).path_of(digest(program)).write_bytes(program[:-1])
    with Campaign.acquire(tmp_path / "merged") as merged:
        Corpus(merged).add(program)
        union.add_corpus(merged, stored)
        assert Corpus(merged).read(digest(program)) == program and Corpus(merged).size() == 7


@pytest.mark.parametrize(
    ("folder", "command"),
    [
        ("campaign", ["fuzz"]),
        ("campaign/corpus", ["fuzz"]),
        ("campaign/findings", ["merge", "campaign", "--out", "campaign"]),
        ("empty", ["fuzz", "--out", "empty/new"]),
        ("empty", ["accept", IDS[0], "--reason", "none", "--baseline", "empty/baseline.json"]),
        ("empty", ["keep", IDS[0], "--name", "kept", "--out", "empty"]),
    ],
)
def test_read_only_folder_is_named(folder, command, stored, tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / folder).chmod(0o555)
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if os.getuid() == 0 else []
    ended = subprocess.run(
        [*as_a_user, ROOT / "objfuzz", *command], cwd=tmp_path, capture_output=True, text=True
    )
    (line,) = ended.stderr.splitlines()
    assert ended.returncode == 2 and folder in line and ("read-only" in line or "Permission denied" in line)


def test_readers_cope_with_damaged_files():
    done, refused = fuzz(seed=1, rounds=200)
    assert 0 < refused < done == 200

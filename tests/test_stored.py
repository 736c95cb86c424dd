"""Stored files: those of the first release open whole, and damaged ones are named.

tests/stored was written by release 0.1.0, with its paths made relative. Never write it again.
"""

import json
import os
import shutil
import subprocess

import pytest
from fuzz_stored import STORED, fuzz, store_again
from test_campaigns import names

from harness import ROOT
from harness.campaign import union
from harness.campaign.corpus import Corpus, digest
from harness.campaign.folder import Campaign
from harness.program import programs
from harness.subjects import selection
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
    for name in ("corpus", "flaky", "held"):
        assert files_of(merged.path / name) == files_of(stored.path / name)
    assert [one.record for one in merged.findings()] == [one.record for one in stored.findings()]
    assert [one.failure for one in merged.findings()] == [one.failure for one in stored.findings()]
    (before,), (after,) = stored.candidates(), merged.candidates()
    assert (before.key, before.path.read_bytes()) == (after.key, after.path.read_bytes())


def test_released_finding_names_its_subject_and_keeps_every_field(stored):
    for finding in stored.findings():
        old = json.loads((finding.folder / "finding.json").read_text())
        assert old["symptom"].items() <= vars(finding.record.symptom).items()
        assert (finding.id, finding.record.hits) == (finding.folder.name, old["hits"])
    subjects = [finding.record.origin.subject for finding in stored.findings()]
    assert subjects == [["--no-known"], ["--no-known"], ["--oracle", "python3.15"]]


def test_released_campaign_resumes(stored, objfuzz):
    before = names(stored.corpus)
    summary = json.loads(objfuzz("fuzz", "--time", "0.1", "--jobs", "1", "--no-seeds", "--json").stdout)
    assert set(IDS) <= {one["id"] for one in summary["findings"]} and before <= names(stored.corpus)


def test_released_ids_stay_with_their_causes(stored, objfuzz):
    """In the campaign, and in a new one that meets a cause which the baseline accepts."""
    with Campaign.acquire(stored.path.with_name("new")) as new, Campaign.acquire(stored.path):
        for campaign in (new, stored):
            for finding in stored.findings()[:2]:
                kind, program = finding.record.symptom.kind, finding.original.read_bytes()
                campaign.inbox("diff", ["--no-known"]).submit(kind, program, finding.id)
    for campaign, ids in ((new, IDS[:2]), (stored, IDS)):
        listed = json.loads(objfuzz("triage", campaign.path, "--baseline", "baseline.json", "--json").stdout)
        assert [(one["id"], one["known"]) for one in listed["findings"]] == [(id, True) for id in ids]
        assert listed["untriaged"] == 0


def test_entry_found_without_the_known_list_is_not_gone_with_it(tool):
    tool("objfuzz-check")
    review = Baseline.load(STORED / "baseline.json").review(selection.from_flags([]))
    assert (review.drifts, review.present) == ([], {})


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
    store_again(stored.findings()[0])  # The first release stored no digest.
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

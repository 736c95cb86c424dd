"""`objfuzz nightly`: three nights around a fault, a night that dies, and what it keeps."""

import dataclasses

import pytest
from reporting import Bench

from harness.campaign.folder import Campaign
from harness.program import programs
from harness.report import changes, evidence, stored
from harness.report.entrants import OUR_RUNTIME
from harness.subjects.verdict import Symptom
from harness.triage.baseline import FORMAT, Baseline, Entry
from harness.triage.findings import Example, Finding, Origin, Record


@pytest.fixture
def bench(tmp_path, oracle_python):
    return Bench(tmp_path, oracle_python)


@pytest.fixture
def night(objfuzz, bench):
    return lambda: objfuzz("nightly", "--time", "0.3s", "--jobs", "1", *bench.flags)


def test_report_leads_with_a_planted_fault_and_then_shows_it_fixed(bench, night):
    first = night()
    assert first.returncode == 0, first.stderr

    bench.plant({"set_member": "echo lost"})
    second = night()
    assert (second.returncode, bench.changes()) == (1, [("new", "set_member", "language")])
    assert (
        second.stdout.startswith("1 new failure since")
        and "A set finds its member." in second.stdout.splitlines()[1]
    )
    for name in ("index.html", "summary.md"):
        text = (bench.out / name).read_text()
        assert text.index("A set finds its member.") < text.index("Scores")

    bench.plant({})
    third = night()
    assert (third.returncode, bench.changes()) == (0, [("fixed", "set_member", "language")])
    document = bench.results()
    assert [(one["broke"], one["fixed"]) for one in document["history"]] == [(0, 0), (1, 0), (0, 1)]
    assert [one["implementation"] for one in document["campaigns"]] == ["cpython-3.14"]


def test_night_that_dies_leaves_the_last_report_whole(objfuzz, bench, night):
    objfuzz("report", *bench.flags)
    before = bench.files()
    bench.plant({"dict_order": "echo lost", "set_member": "kill -KILL $PPID"})
    assert night().returncode == -9
    assert bench.files() == before
    bench.plant({"dict_order": "echo lost"})
    assert (objfuzz("report", *bench.flags).returncode, bench.changes()) == (
        1,
        [("new", "dict_order", "language")],
    )


def test_campaign_that_cannot_run_does_not_cost_the_report(bench, night):
    folder = bench.out / "campaigns/cpython-3.14"
    folder.mkdir(parents=True)
    (folder / "campaign.json").write_text("{")
    assert night().returncode == 2
    document = bench.results()
    assert "campaign.json is corrupt" in document["errors"][0] and document["implementations"][0]["scores"]


def test_findings_are_new_unless_accepted_and_fixed_only_once_replayed(tmp_path):
    campaign, symptom = tmp_path / "campaign", Symptom("crash", "a signature", "a use after free")
    with Campaign.acquire(campaign) as folder:
        record = Record(symptom, Origin("0.1.0", "CPython", "libfuzzer", "diff", 1, []), {"run": 3}, "")
        finding = Finding.create(folder.findings_folder / symptom.id, record, Example(b"", b"", b"crash()\n"))
    seen = evidence.Evidence()
    stored.read_campaign(campaign, [OUR_RUNTIME], Baseline(FORMAT), seen)
    (first,) = seen.differences
    assert (first.category, first.script, first.hits) == ("crash", "crash()\n", 3)
    assert changes.between([], seen, [])[0].is_alarming
    marks = changes.still_open([], seen, "2027-01-01T00:00:00Z")

    accepted = evidence.Evidence()
    stored.read_campaign(
        campaign,
        [OUR_RUNTIME],
        Baseline(FORMAT, {symptom.id: Entry("known", "", "diff", programs.EMPTY.hex())}),
        accepted,
    )
    assert not changes.between([], accepted, [])[0].is_alarming

    # A lost cache takes findings away, and mends nothing.
    assert changes.between(marks, evidence.Evidence(), []) == []

    finding.update(dataclasses.replace(record, fixed=True))
    mended = evidence.Evidence()
    stored.read_campaign(campaign, [OUR_RUNTIME], Baseline(FORMAT), mended)
    assert [(one.kind, one.case) for one in changes.between(marks, mended, [])] == [("fixed", first.case)]

"""`objfuzz nightly`: three nights around a fault, a night that dies, and what it keeps."""

import dataclasses
import json
from unittest import mock

import pytest
from reporting import Bench

from harness.campaign.corpus import Corpus
from harness.campaign.folder import Campaign
from harness.campaign.listing import Listing
from harness.program import programs
from harness.report import changes, evidence, stored
from harness.report.entrants import Entrant
from harness.report.results import Implementation
from harness.subjects.verdict import Cut, Symptom, Verdict
from harness.triage.baseline import Baseline, Entry
from harness.triage.evidence import Rate
from harness.triage.findings import Example, Finding, Origin, Record
from harness.triage.replay import FINDING, KNOWN, Input, Result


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
        second.stdout.startswith("1 regression since")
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


def store(campaign, name, original=b"", category=None, **more):
    symptom = Symptom("crash", name, "a use after free", category=category)
    origin = Origin("0.1.0", "the runtime", "libfuzzer", "diff", 1, [])
    record = Record(symptom.id, symptom, origin, {"run": 3}, "", **more)
    return Finding.create(campaign.findings_folder, record, Example(original, programs.EMPTY, b"crash()\n"))


def read(campaign, baseline=None):
    seen = evidence.Evidence()
    stored.add_campaign(Listing.of(campaign, baseline or Baseline()), "runtime", seen)
    return seen


def test_findings_are_new_unless_accepted_and_fixed_only_once_replayed(tmp_path):
    with Campaign.acquire(tmp_path) as campaign:
        finding = store(campaign, "a signature")
    seen = read(campaign)
    (first,) = seen.differences
    assert (first.category, first.script, first.hits) == ("crash", "crash()\n", 3)
    assert changes.between([], seen, [])[0].is_alarming
    marks = changes.still_open([], seen, "2027-01-01T00:00:00Z", {"runtime": ""})

    baseline = Baseline(accepted={finding.id: Entry("known", "", "diff", programs.EMPTY.hex())})
    assert not changes.between([], read(campaign, baseline), [])[0].is_alarming

    # A lost cache takes findings away, and mends nothing.
    assert changes.between(marks, evidence.Evidence(), []) == []

    finding.update(dataclasses.replace(finding.record, fixed=True))
    mended = changes.between(marks, read(campaign), [])
    assert [(one.kind, one.case) for one in mended] == [("fixed", first.case)]


def test_finding_is_a_regression_only_if_its_program_passed_before(tmp_path):
    passing, racy, waiting, fresh = (programs.EMPTY + bytes([number]) for number in range(4))
    with Campaign.acquire(tmp_path) as campaign:
        for program in (passing, racy, waiting):
            Corpus(campaign).add(program)
        campaign.inbox("diff", []).submit("crash", waiting, "a key")
        returning = store(campaign, "returning", fixed=True)
        passed = stored.passed_so_far(campaign)

        Corpus(campaign).add(fresh)
        returning.update(dataclasses.replace(returning.record, fixed=False))
        broken = store(campaign, "broken", passing)
        store(campaign, "racy", racy, rate=Rate(2, 5))
        store(campaign, "worded", passing, "cpython")
        store(campaign, "waiting", waiting)
        store(campaign, "fresh", fresh)
    regressed = stored.regressions(Listing.of(campaign, Baseline()), "one", passed)
    assert regressed == {("one", f"campaign/{finding.id}") for finding in (returning, broken)}


def test_open_finding_is_a_regression_on_the_night_that_the_corpus_first_shows_it(tmp_path):
    with Campaign.acquire(tmp_path) as campaign:
        entries = [Corpus(campaign).add(programs.EMPTY + bytes([number])) for number in range(2)]
        old = store(campaign, "old")
        for entry, wanted in zip(entries, [{("one", f"campaign/{old.id}")}, set()], strict=True):
            passed = stored.passed_so_far(campaign)
            old.update(dataclasses.replace(old.record, keys=[*old.record.keys, f"in the entry {entry}"]))
            assert stored.regressions(Listing.of(campaign, Baseline()), "one", passed) == wanted


@pytest.mark.parametrize("cut, is_fixed", [(None, True), ("other", True), ("failing", False)])
def test_committed_input_is_fixed_only_if_it_was_compared(tmp_path, monkeypatch, cut, is_fixed):
    for folder, name in (("seeds", "failing"), ("regressions", "other")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / f"{name}.py").write_text("pass\n")
    monkeypatch.setattr("harness.report.inputs.CORPUS", tmp_path)

    def replayed(verdicts, marks):
        subject = mock.Mock(check_script=lambda path: verdicts.get(path.stem, Verdict()))
        past, seen = changes.Past(None), evidence.Evidence()
        past.marks = {mark.key: mark for mark in marks}
        stored.replay_corpus(
            Entrant(Implementation("runtime", "it"), subject, True), past, Baseline(), 1, seen
        )
        return seen

    first = replayed({"failing": Verdict(Symptom("crash", "a signature", "a crash"))}, [])
    marks = changes.still_open([], first, "2027-01-01T00:00:00Z", {"runtime": "old"})
    second = replayed({cut: Verdict(cut=Cut("limit", "steps"))}, marks)
    assert (len(marks), bool(second.cleared), bool(second.notes)) == (1, is_fixed, bool(cut))


def test_subject_with_no_suite_and_no_campaign_is_no_all_clear(objfuzz):
    ended = objfuzz("report", "--module", "_struct", "--out", "out")
    assert ended.returncode == 2 and "nothing was tested" in ended.stderr


def test_finding_that_an_entry_of_another_id_covers_is_accepted(tmp_path):
    with Campaign.acquire(tmp_path) as campaign:
        store(campaign, "a signature", covered_by="crash-00")
    baseline = Baseline(accepted={"crash-00": Entry("known", "", "diff", programs.EMPTY.hex())})
    assert [one.accepted for one in read(campaign, baseline).differences] == ["known"]


def test_accepted_input_hides_no_larger_one_with_its_signature(tmp_path):
    symptom, alike = Symptom("crash", "a signature", "a crash"), []
    for name, status, note in (("small", KNOWN, "accepted"), ("much_larger", FINDING, None)):
        (path := tmp_path / f"{name}.py").write_text(f"{name}()\n")
        alike.append((Result(Input(path), Verdict(symptom), status, note), symptom))
    difference = stored._from_replay("runtime", alike)
    assert (difference.script, difference.accepted) == ("much_larger()\n", None)


def test_report_shows_a_campaign_that_was_copied_without_its_corpus(objfuzz, bench, tmp_path):
    with Campaign.acquire(tmp_path / "copied") as campaign:
        finding = store(campaign, "a signature")
    campaign.corpus.rmdir()
    ended = objfuzz("report", "--campaign", "copied", "--suite", bench.suite, "--out", "out", "--json")
    cases = [one["case"] for one in json.loads(ended.stdout)["differences"]]
    assert (ended.returncode, cases) == (1, [f"campaign/{finding.id}"])

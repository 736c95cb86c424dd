"""The rules of triage, on a subject whose programs say how they fail."""

import itertools
import math
import subprocess
import sys
from dataclasses import replace
from unittest import mock

import pytest

from harness.campaign import union
from harness.campaign.clock import Interruption
from harness.campaign.corpus import Corpus
from harness.campaign.folder import Campaign
from harness.campaign.listing import Listing
from harness.campaign.triage import drain, source_of
from harness.program import programs
from harness.subjects.interface import Sides, Subject
from harness.subjects.verdict import Cut, Reduction, Symptom, Verdict
from harness.system import processes
from harness.triage.baseline import Baseline, accept
from harness.triage.evidence import Rate
from harness.triage.export import as_unittest
from harness.triage.findings import Example, Finding, Origin, Record
from harness.triage.queue import Queue
from harness.triage.replay import Replay, gather

CRASH, OTHER_CRASH = Symptom("crash", "in pop", "in pop"), Symptom("crash", "in push", "in push")
MISMATCH, HANG = Symptom("mismatch", "value", "value"), Symptom("timeout", "hang", "hang", is_hang=True)
ONE, TWO = programs.EMPTY + bytes(10), programs.EMPTY + bytes(11)


class Scripted(Subject):
    """Each program gives its outcomes in turn, over and over. Any other is clean."""

    name, target, engines, compares = "scripted", "diff", (), True

    def __init__(self, outcomes, build="1", flags=()):
        self.outcomes = {program: itertools.cycle(turns) for program, turns in outcomes.items()}
        self.build, self.flags, self.checked = build, list(flags), []

    def identity(self):
        return self.build

    def check(self, batch):
        self.checked += batch
        outcomes = (next(self.outcomes.get(program, iter([None]))) for program in batch)
        return [Verdict(cut=one) if isinstance(one, Cut) else Verdict(one) for one in outcomes]

    def reduce(self, program, seconds):
        symptom = self.check([program])[0].finding
        return symptom and Reduction(program, symptom)

    def sides(self, reduction):
        return Sides([])

    def repro_candidates(self, reduction, sides):
        return iter(())

    ensure = check_script = fuzz_target = with_planted_faults = None


@pytest.fixture
def campaign(tool, tmp_path):
    tool("objfuzz-lift")
    with Campaign.acquire(tmp_path / "campaign") as campaign:
        yield campaign


def triage(campaign, subject, *candidates, baseline=None):
    """Each candidate is a kind, a program and a key."""
    baseline = baseline or Baseline()
    source = source_of(subject, campaign, Origin("", "", "", "", 0, []), baseline)
    for candidate in candidates:
        source.inbox.submit(*candidate)
    source.store.recheck(campaign.findings(), source.inbox)
    with processes.pool(2) as pool:
        drain(Queue([source], campaign.flaky), math.inf, 1, pool, Interruption())
    return Listing.of(campaign, baseline)


def test_crash_that_repeats_only_sometimes_is_a_finding_with_its_rate(campaign):
    listing = triage(campaign, Scripted({ONE: [None, CRASH, None, None, CRASH]}), ("crash", ONE, "key"))
    assert listing.has_news and [one.record.rate for one in listing.findings] == [Rate(2, 5)]


@pytest.mark.parametrize("symptom", [MISMATCH, HANG])
def test_difference_or_hang_must_repeat_every_time(symptom, campaign):
    listing = triage(campaign, Scripted({ONE: [symptom, None, None]}), (symptom.kind, ONE, "key"))
    assert (listing.findings, len(listing.flakes)) == ([], 1)


def test_unconfirmed_death_says_what_stopped_its_check(campaign):
    listing = triage(campaign, Scripted({ONE: [Cut("unsupported", "no script")]}), ("crash", ONE, "key"))
    assert [flake.obstacle for flake in listing.flakes.values()] == ["no script"]


def test_finding_is_fixed_only_after_enough_clean_runs(campaign):
    triage(campaign, Scripted({ONE: [CRASH, None, None, None, None]}), ("crash", ONE, "key"))
    assert not triage(campaign, Scripted({ONE: [None] * 15 + [CRASH]}, build="2")).fixed
    assert triage(campaign, Scripted({}, build="3")).fixed
    assert not triage(campaign, Scripted({ONE: [CRASH]}, build="4")).fixed


@pytest.mark.parametrize("rate", [Rate(1, 1), Rate(5, 5), Rate(4, 5), Rate(1, 5)])
def test_clean_runs_leave_a_false_fix_less_than_a_chance_in_a_thousand(rate):
    assert (1 - rate.repeats / (rate.attempts + 1)) ** rate.runs_to_clear < 0.001


def test_unchanged_build_or_another_subject_fixes_nothing(campaign):
    triage(campaign, Scripted({ONE: [CRASH]}, flags=["--oracle", "mine"]), ("crash", ONE, "key"))
    assert not triage(campaign, Scripted({}, flags=["--oracle", "mine"])).fixed
    assert not triage(campaign, Scripted({}, build="2")).fixed


@pytest.mark.parametrize("now", [Cut("limit", "steps"), OTHER_CRASH, MISMATCH])
def test_finding_that_is_no_longer_reached_is_not_fixed(now, campaign):
    triage(campaign, Scripted({ONE: [CRASH]}), ("crash", ONE, "key"))
    (finding,) = triage(campaign, Scripted({ONE: [now]}, build="2")).findings
    assert finding.record.not_compared


def test_harmless_difference_keeps_no_crash_open(campaign):
    triage(campaign, Scripted({ONE: [CRASH]}), ("crash", ONE, "key"))
    assert triage(campaign, Scripted({ONE: [replace(MISMATCH, kind="version-difference")]}, build="2")).fixed


def test_variant_that_outlives_the_fix_is_a_new_finding_that_nothing_accepts(campaign, tmp_path):
    subject = Scripted({ONE: [CRASH], TWO: [CRASH]})
    triage(campaign, subject, ("crash", ONE, "a key"))
    (first,) = triage(campaign, subject, ("crash", TWO, "another key")).findings
    accept(first, "known", path := tmp_path / "baseline.json")
    listing = triage(campaign, Scripted({TWO: [CRASH]}, build="2"), baseline=Baseline.load(path))
    assert [one.id for one in listing.fixed] == [first.id]
    assert listing.has_news and [one.program.read_bytes() for one in listing.findings] == [TWO]


@pytest.mark.parametrize("is_fixed", [False, True])
def test_accepted_id_goes_to_a_new_campaign_only_while_its_own_program_fails(is_fixed, campaign, tmp_path):
    (first,) = triage(campaign, Scripted({ONE: [CRASH]}), ("crash", ONE, "key")).findings
    accept(first, "known", path := tmp_path / "baseline.json")
    subject = Scripted({ONE: [None if is_fixed else CRASH], TWO: [CRASH]})
    with Campaign.acquire(tmp_path / "new") as new:
        assert triage(new, subject, ("crash", TWO, "key"), baseline=Baseline.load(path)).has_news == is_fixed


def test_finding_that_outlives_the_accepted_bug_loses_its_id(campaign, tmp_path):
    (first,) = triage(campaign, Scripted({ONE: [CRASH]}), ("crash", ONE, "key")).findings
    accept(first, "known", path := tmp_path / "baseline.json")
    baseline = Baseline.load(path)
    with Campaign.acquire(tmp_path / "new") as new:
        both = Scripted({ONE: [CRASH], TWO: [CRASH]})
        assert not triage(new, both, ("crash", TWO, "key"), baseline=baseline).has_news
        assert triage(new, Scripted({TWO: [CRASH]}, build="2"), baseline=baseline).has_news


def test_deaths_of_one_key_are_tried_until_one_repeats(campaign):
    deaths = [programs.EMPTY + bytes(100 + number) for number in range(10)]
    for real in deaths[:3]:
        subject = Scripted({real: [CRASH]}, flags=["--oracle", real.hex()])
        before = len(campaign.findings())
        assert (
            len(triage(campaign, subject, *(("crash", one, "no report") for one in deaths)).findings) > before
        )


def test_crash_is_not_outvoted_by_a_difference(campaign):
    listing = triage(
        campaign, Scripted({ONE: [None, MISMATCH, CRASH, MISMATCH, MISMATCH]}), ("crash", ONE, "key")
    )
    assert [one.record.symptom.kind for one in listing.findings] == ["crash"]


def test_accepted_cause_is_known_under_another_subject_in_the_same_folder(campaign, tmp_path):
    (first,) = triage(campaign, Scripted({ONE: [CRASH]}), ("crash", ONE, "key")).findings
    accept(first, "known", path := tmp_path / "baseline.json")
    other = Scripted({ONE: [CRASH]}, flags=["--no-known"])
    listing = triage(campaign, other, ("crash", ONE, "key"), baseline=Baseline.load(path))
    assert len(listing.findings) == 2 and not listing.has_news


def test_crashes_come_first_and_a_frequent_key_hides_no_other(campaign):
    frequent = [programs.EMPTY + bytes(100 + number) for number in range(20)]
    subject = Scripted({ONE: [CRASH], TWO: [OTHER_CRASH]} | {program: [MISMATCH] for program in frequent})
    candidates = [("mismatch", program, "frequent") for program in frequent]
    listing = triage(campaign, subject, *candidates, ("oracle-crash", ONE, "a"), ("crash", TWO, "b"))
    assert (len(listing.findings), listing.untriaged) == (3, 0)
    assert {ONE, TWO} >= set(list(dict.fromkeys(subject.checked))[:1])
    assert len(set(subject.checked) & set(frequent)) == 1


def test_many_crashes_of_one_type_hold_up_no_difference(campaign):
    crashes = [programs.EMPTY + bytes(100 + number) for number in range(30)]
    subject = Scripted({ONE: [MISMATCH]} | {program: [CRASH] for program in crashes})
    candidates = [("crash", program, f"memory Box.method{len(program)}") for program in crashes]
    triage(campaign, subject, *candidates, ("mismatch", ONE, "twin Box.count"))
    assert 0 < list(dict.fromkeys(subject.checked)).index(ONE) < 20


def test_newer_state_of_a_finding_replaces_the_published_one(campaign, tmp_path):
    (finding,) = triage(campaign, Scripted({ONE: [CRASH]}), ("crash", ONE, "key")).findings
    with Campaign.acquire(tmp_path / "shared") as shared:
        union.add_finding(shared, finding)
        (fixed,) = triage(campaign, Scripted({}, build="2")).fixed
        union.add_finding(shared, fixed)
        assert not shared.findings()[0].record.fixed
        union.add_finding(shared, fixed, is_newer=True)
        assert shared.findings()[0].record.fixed


def test_findings_that_were_stored_apart_are_accepted_apart(campaign, tmp_path):
    subject = Scripted({ONE: [CRASH], TWO: [OTHER_CRASH]})
    first, _ = triage(campaign, subject, ("crash", ONE, "a"), ("crash", TWO, "b")).findings
    accept(first, "known", path := tmp_path / "baseline.json")
    subject.same_cause = lambda one, others: 0
    assert triage(campaign, subject, baseline=Baseline.load(path)).has_news


def test_fourth_failure_of_a_pattern_joins_the_first_unless_that_is_accepted(campaign, tmp_path):
    symptoms = {
        programs.EMPTY + bytes(10 + n): Symptom("crash", name, name, place=name, pattern="p")
        for n, name in enumerate("abcde")
    }
    subject = Scripted({program: [symptom] for program, symptom in symptoms.items()})
    *candidates, last = [("crash", program, symptom.place) for program, symptom in symptoms.items()]
    findings = triage(campaign, subject, *candidates).findings
    assert sorted(len(finding.record.alike) for finding in findings) == [0, 0, 1]
    for finding in findings:
        accept(finding, "known", tmp_path / "baseline.json")
    listing = triage(campaign, subject, last, baseline=Baseline.load(tmp_path / "baseline.json"))
    assert listing.has_news and len(listing.findings) == 4


def stored_finding(folder, target="diff", program=ONE, **more):
    record = Record(CRASH.id, CRASH, Origin("", "", "", target, 0, []), {}, "", **more)
    return Finding.create(folder, record, Example(program, program, b"call()\n"))


def with_side(subject, command="python repro.py"):
    """Gives the subject one faulty side, on which every script passes."""
    side = mock.Mock(command=command, **{"run.return_value": processes.Ended(0, b"", "")})
    subject.sides = lambda reduction: Sides([side])
    return side


@pytest.mark.parametrize("target, is_run", [("module", True), ("against", False)])
def test_repro_that_calls_any_module_runs_only_on_the_kind_of_subject_that_found_it(target, is_run, tmp_path):
    finding = stored_finding(tmp_path, "module", programs.EMPTY + bytes([4, 0, 0]))
    subject = Scripted({})
    subject.target, subject.ensure, side = target, mock.Mock(), with_side(subject)
    (result,) = Replay(lambda flags: subject, Baseline()).results(gather([finding.folder])[0], 1)
    assert (result.status, side.run.called) == ("clean", is_run)


def test_merged_finding_keeps_the_operations_that_joined_either_side(tmp_path):
    with Campaign.acquire(tmp_path / "one") as one, Campaign.acquire(tmp_path / "other") as other:
        stored_finding(one.findings_folder, alike=["Box.pop"])
        union.add_finding(one, stored_finding(other.findings_folder, alike=["Box.get"]))
    assert [finding.record.alike for finding in one.findings()] == [["Box.get", "Box.pop"]]


def test_merge_makes_a_subject_ready_before_it_takes_its_fuzz_target(campaign, monkeypatch):
    subject = mock.Mock(engines=["libfuzzer"], target="diff", flags=[])
    monkeypatch.setattr("harness.subjects.selection.from_flags", lambda flags: subject)
    monkeypatch.setattr(union, "replay_entries", lambda *_: set())
    Corpus(campaign).add(ONE)
    union.minimise(campaign)
    assert [name for name, *_ in subject.method_calls] == ["ensure", "fuzz_target"]


def test_exported_test_finds_a_program_that_was_named_from_the_current_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mended").write_text('#!/bin/sh\ngrep -qx "call()" "$1"\n')
    (tmp_path / "mended").chmod(0o755)
    with_side(subject := Scripted({}), "./mended repro.py")
    (tmp_path / "exported.py").write_text(as_unittest(stored_finding(tmp_path), subject))
    assert "\nOK\n" in subprocess.run([sys.executable, "exported.py"], capture_output=True, text=True).stderr

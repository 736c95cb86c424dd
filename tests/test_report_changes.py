"""When a report calls a script fixed or a regression, on a subject whose every run is chosen by the test."""

import itertools
import random
from argparse import Namespace

import pytest
from reporting import SCRIPTS

from harness.report.folder import Folder
from harness.report.run import Report
from harness.subjects.interface import Profile
from harness.subjects.verdict import Cut, Symptom, Verdict
from harness.triage.baseline import Baseline

PASS, CUT = Verdict(), Verdict(cut=Cut("not-compared", "CPython prints something else each time"))


def failure(category="language", actual="a\nwrong\nc\n", **more):
    return Verdict(Symptom("mismatch", "one", "a cause", category, **more), outputs=("a\nb\nc\n", actual))


class Scripted:
    name, flags, target = "Scripted 1.0", ("--against", "scripted"), "diff"

    def __init__(self, build, verdicts):
        self.identity, self._verdicts = lambda: build, verdicts

    def ensure(self):
        """There is nothing to build."""

    def profile(self):
        return Profile("scripted", runs_suite=True)

    def is_same(self, name, flags):
        return True

    def check_script(self, path):
        return PASS if path.stem == "dict_order" else next(self._verdicts)


@pytest.fixture
def night(tmp_path, monkeypatch):
    """night(BUILD, VERDICT...) gives the topics of that night's news. The verdicts repeat."""
    (suite := tmp_path / "suite").mkdir()
    for name in ("dict_order", "set_member"):
        (suite / f"{name}.py").write_text(SCRIPTS[name])

    def run(build, *verdicts):
        monkeypatch.setattr(
            "harness.subjects.selection.choose", lambda _: Scripted(build, itertools.cycle(verdicts))
        )
        with Folder.acquire(tmp_path / "out") as folder:
            report = Report(folder, [Namespace(against="scripted")], [suite], None, Baseline(), 1)
            report.run_suite()
            run.digest = report.publish()
        return [news.topic for news in run.digest.news]

    run.suite = suite
    return run


@pytest.mark.parametrize(
    "before, after, topics",
    [
        ([PASS], [failure()], ["regression"]),
        ([failure()], [failure(actual="a\nwrong\nwrong\n")], ["regression"]),
        ([failure()], [failure("crash")], ["regression"]),
        ([PASS], [failure(), failure(), PASS], ["newly found"]),
        ([CUT], [failure()], ["newly found"]),
        ([failure("unsupported", "")], [failure("crash")], ["newly found"]),
        ([failure()], [PASS], ["fixed"]),
        ([failure()], [PASS] * 5 + [failure()], []),
        ([failure()], [CUT], []),
        ([failure()], [PASS, CUT], []),
    ],
)
def test_change_between_two_builds(night, before, after, topics):
    night("first", *before)
    assert night("second", *after) == topics


def test_same_build_has_no_regression_and_no_fix(night):
    night("same", PASS)
    assert night("same", failure()) == ["newly found"]
    assert night("same", PASS) == [] and "stay open" in night.digest.results.notes[0]
    assert night("other", PASS) == ["fixed"]


def test_edited_script_is_no_regression(night):
    night("first", PASS)
    (night.suite / "set_member.py").write_text(SCRIPTS["set_member"] + "print('more')\n")
    assert night("second", failure()) == ["newly found"]


@pytest.mark.parametrize("build, rate", [("same", 0.1), ("same", 0.8), ("", 0.2), ("", 0.8)])
def test_six_nights_on_an_unchanged_flaky_interpreter_fix_nothing(night, build, rate):
    chance = random.Random(1)
    night(build, failure(), PASS)
    for _ in range(6):
        assert night(build, *(failure() if chance.random() < rate else PASS for _ in range(100))) == []
    assert [mark.case for mark in night.digest.results.open] == ["set_member"]


def test_flaky_failure_on_an_unknown_build_is_no_regression(night):
    night("", PASS)
    assert night("", *[failure()] * 20, PASS) == ["newly found"]


def test_script_that_is_not_compared_is_counted_and_stays_open(night):
    night("first", failure())
    night("second", CUT)
    results = night.digest.results
    assert (list(results.implementations[0].not_compared), len(results.open)) == (["set_member"], 1)
    assert night.digest.headline.startswith("Nothing that was compared has changed")


def test_interpreter_that_always_hangs_is_given_up(night):
    for number in range(8):
        (night.suite / f"str_{number}.py").write_text(SCRIPTS["dict_probe"])
    night("first", failure("crash", is_hang=True))
    results = night.digest.results
    assert (len(results.differences), len(results.implementations[0].not_compared)) == (4, 5)

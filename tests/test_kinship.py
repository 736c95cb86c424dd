"""Findings that likely have one cause are listed as one, and none is lost by it."""

import json
import shutil

import pytest

from harness import ROOT


@pytest.fixture
def campaign(tmp_path):
    return shutil.copytree(ROOT / "tests/stored/campaign", tmp_path / "campaign")


def ids_in(campaign):
    return sorted(folder.name for folder in (campaign / "findings").iterdir())


def edit(campaign, id, **fields):
    path = campaign / "findings" / id / "finding.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


def listed(objfuzz):
    findings = json.loads(objfuzz("findings", "--json").stdout)["findings"]
    return {one["id"]: [related["id"] for related in one["related"]] for one in findings}


def test_a_related_finding_is_named_under_the_other(objfuzz, campaign):
    first, second, *rest = ids_in(campaign)
    edit(campaign, second, related_to=first)
    assert listed(objfuzz) == {first: [second]} | {id: [] for id in rest}
    assert f"likely the same cause: {second}" in objfuzz("findings").stdout


def test_it_stands_alone_once_the_other_is_fixed(objfuzz, campaign):
    first, second, *_ = ids_in(campaign)
    edit(campaign, second, related_to=first)
    edit(campaign, first, fixed=True)
    assert listed(objfuzz)[second] == []


def test_two_that_a_merge_has_related_to_each_other_are_both_listed(objfuzz, campaign):
    first, second, *_ = ids = ids_in(campaign)
    edit(campaign, second, related_to=first)
    edit(campaign, first, related_to=second)
    assert sorted(listed(objfuzz)) == ids


def test_an_accepted_finding_hides_no_later_one(objfuzz, campaign):
    first, second, *_ = ids_in(campaign)
    objfuzz("accept", first, "--reason", "later")
    edit(campaign, second, related_to=first)
    assert listed(objfuzz)[second] == []


def test_accepting_one_accepts_and_names_those_under_it(objfuzz, campaign, tmp_path):
    first, second, *_ = ids_in(campaign)
    edit(campaign, second, related_to=first)
    assert second in objfuzz("accept", first, "--reason", "later").stdout
    assert sorted(json.loads((tmp_path / "objfuzz-baseline.json").read_text())["accepted"]) == [first, second]

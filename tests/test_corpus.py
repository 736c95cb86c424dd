"""The committed corpus: conformance scripts print what CPython prints, and everything replays clean."""

import json
from pathlib import Path

import pytest

from bench import mutants, seeds
from harness import ROOT
from harness.campaign.corpus import LONGEST_PROGRAM, digest

CONFORMANCE = sorted((ROOT / "corpus/conformance").glob("*.py"))


@pytest.mark.parametrize("script", CONFORMANCE, ids=lambda path: path.stem)
def test_conformance_script_prints_what_cpython_prints(script, objfuzz, cpython):
    ours, theirs = objfuzz("run", script, text=False), cpython(script)
    assert ours.returncode == theirs.returncode, ours.stderr.decode()
    assert ours.stdout.splitlines(keepends=True) == theirs.stdout.splitlines(keepends=True)


@pytest.mark.parametrize("folder", sorted((ROOT / "corpus").glob("*/")), ids=lambda path: path.name)
def test_folder_replays_clean(folder, objfuzz):
    ended = objfuzz("replay", "--json", folder)
    assert ended.stdout, ended.stderr
    results = json.loads(ended.stdout)["results"]
    assert len(results) == sum(1 for path in folder.rglob("[!.]*") if path.is_file())
    # A generated program may run into one of CPython's defects; a conformance script must not.
    allowed = ["clean"] if folder.name == "conformance" else ["clean", "known"]
    assert [result for result in results if result["status"] not in allowed] == []
    assert ended.returncode == 0


def test_corpus_is_under_two_megabytes():
    assert sum(path.stat().st_size for path in (ROOT / "corpus").rglob("*") if path.is_file()) < 2_000_000


def test_seeds_are_named_and_bounded_as_a_campaign_needs():
    programs = {path.name: path.read_bytes() for path in seeds.SEEDS.iterdir()}
    assert programs
    assert [name for name, data in programs.items() if name != digest(data)] == []
    assert max(map(len, programs.values())) <= LONGEST_PROGRAM


def test_each_regression_program_has_a_script_that_states_its_rule():
    stored = list((ROOT / "corpus/regressions").glob("*.program"))
    assert stored
    assert [path.name for path in stored if not path.with_suffix(".py").read_text().startswith("# ")] == []


def test_seeds_are_chosen_by_new_edges_for_their_size():
    wide = seeds.Candidate(b"w", 0b00111)
    wide_but_long = seeds.Candidate(b"l" * 100, 0b00111)
    mostly_covered = seeds.Candidate(b"mm", 0b01011)
    narrow = seeds.Candidate(b"n", 0b11000)
    candidates = [wide_but_long, mostly_covered, narrow, wide]
    assert seeds.cover(candidates, 10) == [wide, narrow]
    assert seeds.cover(candidates, 1) == [wide]


def test_mutants_delete_a_counting_call_or_flip_a_whole_condition():
    source = """    if (f(")") ||\n        c == '(')\n        obj_decref(g(x));\n"""
    assert [mutant.applied_to(source) for mutant in mutants.draw({Path("a.c"): source}, 1)] == [
        """    if (f(")") ||\n        c == '(')\n        (void)(g(x));\n""",
        """    if (!(f(")") ||\n        c == '('))\n        obj_decref(g(x));\n""",
    ]

"""The committed corpus: conformance scripts print what CPython prints, and everything replays clean."""

import ast
import builtins
import io
import json
import re
import sys
from pathlib import Path

import pytest

from bench import mutants, seeds
from harness import ROOT
from harness.campaign.corpus import LONGEST_PROGRAM, digest
from harness.report import sections, suite
from harness.subjects.external.scripts import promised

CONFORMANCE = sorted((ROOT / "corpus/conformance").glob("*.py"))
LONGEST_SCRIPT, LONGEST_RULE = 30, 120
# What tells of lifetimes, counts and addresses.
CPYTHON_ONLY = {"__del__", "gc", "getweakrefcount", "getweakrefs", "refcount"}


def faults_of_form(script):
    case, lines = script.case, script.source.splitlines()
    checks = {
        "the rule is one sentence": case.rule.endswith(".") and not re.search(r";|\w\. ", case.rule),
        "the rule fits a line": len(lines[0]) <= LONGEST_RULE,
        "it is short": len(lines) - 2 <= LONGEST_SCRIPT,
        "its name starts with an area": script.case.area != suite.OTHER_AREA,
        "its section is listed": not case.section or sections.address(case.section),
        "only a language script has remarks": case.section or "##" not in script.source,
    }
    return [name for name, holds in checks.items() if not holds]


def run_with_other_wording(source, wording):
    """What it prints if each exception that the interpreter makes has this message instead."""
    tree, output = ast.parse(source), io.StringIO()
    own = {
        node.value
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }

    def reword(code, offset, error):
        if (
            code.co_filename == "<script>"
            and error.args
            and type(error.args[0]) is str
            and error.args[0] not in own
        ):
            error.args = (wording,)

    def to_output(*values, file=output, **keywords):
        builtins.print(*values, file=file, **keywords)

    monitoring, tool = sys.monitoring, sys.monitoring.PROFILER_ID
    monitoring.use_tool_id(tool, "rewording")
    try:
        monitoring.register_callback(tool, monitoring.events.RAISE, reword)
        monitoring.set_events(tool, monitoring.events.RAISE)
        exec(compile(tree, "<script>", "exec"), {"__name__": "__main__", "print": to_output})
    finally:
        monitoring.free_tool_id(tool)
    return output.getvalue()


def unpromised(source):
    """The ways in which a script's verdict would depend on CPython's details."""
    first, second = (promised(run_with_other_wording(source, wording)) for wording in ("one", "other"))
    checks = {
        "wording": first != second,
        "a default repr": re.search(r"<class | at 0x", first),
        "lifetimes or counts": CPYTHON_ONLY & set(re.findall(r"\w+", source.split("\n", 2)[2])),
        "it prints nothing": not first,
    }
    return [name for name, found in checks.items() if found]


def test_suite_has_short_scripts_of_one_rule_each_in_every_area():
    scripts = suite.load([suite.FOLDER])
    assert len(scripts) >= 300
    assert {script.case.name: faults for script in scripts if (faults := faults_of_form(script))} == {}
    assert len({script.case.rule for script in scripts}) == len(scripts)
    assert {script.case.area for script in scripts} == set(suite.AREAS)


def test_language_scripts_do_not_depend_on_cpython_details():
    cited = [script for script in suite.load([suite.FOLDER]) if script.case.section]
    assert len(cited) >= 100
    assert {script.case.name: found for script in cited if (found := unpromised(script.source))} == {}


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ("try:\n    len(1)\nexcept TypeError as error:\n    print(error)", ["wording"]),
        ("try:\n    len(1)\nexcept TypeError as error:\n    print('refused', '##', error)", []),
        ("print(int)", ["a default repr"]),
        ("import gc\nprint(gc.isenabled())", ["lifetimes or counts"]),
        ("print('##', 1)", ["it prints nothing"]),
    ],
)
def test_dependence_on_cpython_details_is_seen(body, found):
    assert unpromised(f"# A rule.\n# language: A section\n{body}\n") == found


@pytest.mark.parametrize("script", CONFORMANCE, ids=lambda path: path.stem)
def test_conformance_script_prints_what_cpython_prints(script, objfuzz, cpython):
    ours, theirs = objfuzz("run", script, text=False), cpython(script)
    assert ours.returncode == theirs.returncode == 0, ours.stderr.decode()
    assert ours.stdout.splitlines(keepends=True) == theirs.stdout.splitlines(keepends=True)


@pytest.mark.parametrize("folder", sorted((ROOT / "corpus").glob("*/")), ids=lambda path: path.name)
def test_folder_replays_clean(folder, objfuzz):
    ended = objfuzz("replay", "--json", folder)
    assert ended.stdout, ended.stderr
    results = json.loads(ended.stdout)["results"]
    assert len(results) == sum(1 for path in folder.rglob("[!.]*") if path.is_file())
    if known := [result["path"] for result in results if result["status"] == "known"]:
        results = [result for result in results if result["status"] != "known"]
        results += json.loads(objfuzz("replay", "--json", "--no-known", *known).stdout)["results"]
    # One that is cut short no longer tests what it is kept for.
    assert [result for result in results if result["status"] != "clean" or result["cut"]] == []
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

"""The list of CPython's known defects is true, and each predicate is met by its script alone."""

import json
import re
import subprocess

import pytest

from harness import ROOT
from harness.program import programs
from harness.subjects.cpython import defects

every_defect = pytest.mark.parametrize("defect", defects.listed(), ids=lambda defect: defect.name)
oracle_defects = pytest.mark.parametrize("defect", defects.of_oracle(), ids=lambda defect: defect.name)


@pytest.fixture
def departures(tool, tmp_path):
    def of(script):
        command = [tool("objfuzz-run"), "--lines", tmp_path / "lines", "-"]
        subprocess.run(command, input=programs.load(script), capture_output=True, check=True)
        rows = [row.split() for row in (tmp_path / "lines").read_text().splitlines()]
        return {row[1] for row in rows if row[0] == "departure"}

    return of


def test_every_file_belongs_to_an_entry():
    expected = {"defects.toml"}
    expected |= {defect.name + suffix for defect in defects.listed() for suffix in (".py", ".out")}
    expected |= {defect.near_miss.name for defect in defects.of_oracle()}
    assert {path.name for path in defects.FOLDER.iterdir()} == expected


def test_runtime_notes_every_defect_of_the_oracle_and_only_listed_ones():
    source = "".join(path.read_text() for path in (ROOT / "runtime").rglob("*.[ch]"))
    named = set(
        re.findall(r'(?:obj_note_defect\(|obj_pin(?:_held)?\(|_defect\([^)]*\) \{)[^;"]*"(\w+)"', source)
    )
    free_threaded_only = {defect.name for defect in defects.listed() if defect.affects == ["3.14.7t"]}
    assert named >= {defect.name for defect in defects.of_oracle()} | free_threaded_only
    assert named <= {defect.name for defect in defects.listed()}


def test_finalizer_that_reads_a_dict_before_it_is_attached_meets_the_defect(departures, tmp_path):
    (tmp_path / "script.py").write_text("""
class Holder:
    def __del__(self): holder.__dict__
class Name(str): pass
holder = Holder()
holder.old = Holder()
delattr(holder, Name("old"))
""")
    assert departures(tmp_path / "script.py") == {"attr_changed_by_name_hash"}


def test_object_that_stops_being_a_sequence_on_the_way_to_its_iterator_meets_the_defect(departures, tmp_path):
    (tmp_path / "script.py").write_text("""
class Plain: pass
class Changing:
    __iter__ = property()
    __getitem__ = property(lambda self: setattr(self, "__class__", Plain))
iter(Changing())
""")
    assert departures(tmp_path / "script.py") == {"dict_subclass_without_iter"}


@every_defect
def test_runtime_gives_the_right_output(defect, objfuzz):
    ended = objfuzz("run", defect.script, text=False)
    assert (ended.returncode, ended.stdout) == (0, defect.right_output)


@every_defect
def test_oracle_goes_wrong_exactly_where_listed(defect):
    assert defect.reproduces() == (defect in defects.of_oracle())


@oracle_defects
def test_script_meets_its_predicate_and_is_known(defect, objfuzz, departures):
    assert departures(defect.script) == {defect.name}
    ended = objfuzz("replay", "--json", defect.script)
    (result,) = json.loads(ended.stdout)["results"]
    assert (ended.returncode, result["status"], result["cut"]["detail"]) == (0, "known", defect.name)


@oracle_defects
def test_near_miss_meets_no_predicate_and_is_clean(defect, objfuzz, departures):
    assert departures(defect.near_miss) == set()
    ended = objfuzz("replay", "--json", defect.near_miss)
    assert (ended.returncode, json.loads(ended.stdout)["counts"]["clean"]) == (0, 1)


@oracle_defects
def test_bisect_ignores_the_list(defect, objfuzz):
    assert objfuzz("replay", "--bisect", defect.script).returncode == 1
    assert objfuzz("replay", "--bisect", defect.near_miss).returncode == 0

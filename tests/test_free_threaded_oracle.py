"""Where the free-threaded runtime must follow CPython 3.14.7t, and where that has defects of its own."""

import json

import pytest

from harness import ROOT
from harness.program import programs
from harness.program.lower import lower_source
from harness.subjects.cpython import defects
from harness.subjects.cpython.oracle import PINNED, pinned_free_threaded
from harness.subjects.runtime import threads
from harness.subjects.runtime.checker import Checker
from harness.subjects.runtime.sides import OnRuntime

HELPER = (ROOT / "oracle/prelude/helpers/threads.py").read_text()

AGREED = {
    "a_shared_key_with_no_value_is_searched_for_twice": """
class Key:
    def __hash__(self):
        return hash("x")
    def __eq__(self, other):
        print("compared")
        return True
class Owner:
    pass
Owner().x = 1
owner = Owner()
threads.in_turn(lambda: Key() in owner.__dict__)
""",
    "new_bases_queue_the_listing_of_another_threads_class": """
import gc
def define():
    global Made
    class Made:
        pass
threads.in_turn(None, define)
Made.__bases__ = Made.__bases__
Made = None
gc.collect()
print(gc.collect())
""",
    "a_length_hint_only_borrows_the_sequence": """
import operator
class Empty:
    def __del__(self):
        print("dies")
    def __getitem__(self, index):
        raise IndexError
    def __len__(self):
        next(iterator, None)
        return Length()
class Length:
    def __index__(self):
        print("converted")
        return 0
iterator = iter(Empty())
operator.length_hint(iterator)
threads.in_turn(None, lambda: 0)
""",
    "dicts_are_compared_with_one_search_for_each_key": """
class Key:
    def __hash__(self):
        return 0
    def __eq__(self, other):
        print("compared")
table = {0: None}
def fill():
    table[Key()] = None
    table[Key()] = None
threads.in_turn(None, fill)
table != table
""",
    "a_collection_returns_a_dying_object_to_its_maker": """
import gc, weakref
class Slow:
    def __del__(self):
        threads.pass_turn()
def make():
    global first, second, reference
    first = Slow()
    reference = weakref.ref(first, lambda dead: print(threads.number()))
threads.in_turn(None, make)
second = first
def drop_first():
    global first
    first = None
def collect():
    threads.pass_turn()
    threads.pass_turn()
    gc.collect()
def drop_second():
    global second
    threads.pass_turn()
    second = None
threads.in_turn(None, drop_first, collect, drop_second)
""",
    "a_cleared_dict_keeps_the_order_of_shared_keys": """
class Loud:
    def __init__(self, name):
        self.name = name
    def __del__(self):
        print(self.name)
class Owner:
    pass
owner = Owner()
owner.x = None
owner.__dict__.clear()
owner.y = Loud("y")
owner.x = Loud("x")
del owner
""",
    "a_cleared_dict_that_outlives_its_instance_does_not": """
class Loud:
    def __init__(self, name):
        self.name = name
    def __del__(self):
        print(self.name)
class Owner:
    pass
owner = Owner()
owner.x = None
attributes = owner.__dict__
del owner
attributes.clear()
attributes["y"] = Loud("y")
attributes["x"] = Loud("x")
del attributes
""",
    "a_running_function_may_be_collected_while_its_locals_die": """
import gc
class Collects:
    def __del__(self):
        gc.collect()
(lambda argument: None)(Collects())
try:
    (lambda argument=Collects(): None)(Collects(), "a refused call does keep it")
except TypeError:
    pass
""",
    "a_built_in_keeps_its_list_of_subclasses": """
import gc
class Text(str):
    pass
del Text
def collect_twice():
    gc.collect()
    gc.collect()
threads.in_turn(None, collect_twice)
""",
    "what_a_key_clears_out_of_a_table_of_strs_dies_after_the_search": """
class Key:
    def __hash__(self):
        return hash("x")
    def __eq__(self, other):
        table.clear()
    def __del__(self):
        pass
table = {"x": Key()}
table.setdefault(Key())
""",
    "an_iterator_does_not_hold_its_sequence_across_a_hook": """
class Sequence:
    def __del__(self):
        pass
def exhaust(self):
    Sequence.__getitem__ = ().__getitem__
    list(iterator)
    print("exhausted")
    return lambda index: print("called")
Sequence.__getitem__ = property(exhaust)
iterator = iter(Sequence())
next(iterator)
""",
    "a_failed_deletion_adds_to_the_shared_keys": """
class Key:
    def __hash__(self):
        return hash("y")
    def __eq__(self, other):
        pass
owner = Key()
owner.__dict__["x"] = None
try:
    del owner.y
except AttributeError:
    owner.__dict__[Key()] = None
""",
} | {
    f"a_look_up_does_not_start_again_after_{name}": f"""
import types
class Key:
    def __hash__(self):
        return 0
    def __eq__(self, other):
        print(self is keys[0])
table = dict.fromkeys([Key(), Key()])
keys = tuple(table)
first = [keys[0]]
cell = types.CellType(keys[0])
threads.in_turn(None, lambda: {read}, lambda: table.get(0))
"""
    for name, read in {
        "iteration": "next(iter(first)) is None",
        "a_search": "first.count(keys[0])",
        "a_cell": "cell.cell_contents is None",
    }.items()
}

ONLY_WITHOUT_THE_GIL = [defect for defect in defects.listed() if defect.affects == ["3.14.7t"]]


def cross_checked(program):
    oracle = pinned_free_threaded()
    checker = Checker([defect.name for defect in defects.of_oracle(oracle)], oracle)
    (verdict,) = checker.check_in(threads.CROSS_CHECKED, [program])
    return verdict


@pytest.mark.parametrize("name", AGREED)
def test_the_traces_agree_to_the_end(name):
    verdict = cross_checked(lower_source((HELPER + AGREED[name]).encode(), "test.py"))
    assert (verdict.finding, verdict.cut) == (None, None)


@pytest.mark.parametrize("defect", ONLY_WITHOUT_THE_GIL, ids=lambda defect: defect.name)
def test_a_defect_reproduces_and_stops_the_comparison(defect):
    assert defect.reproduces(pinned_free_threaded())
    verdict = cross_checked(programs.load(defect.script))
    assert (verdict.finding, verdict.cut.detail) == (None, defect.name)


def test_a_defect_is_known_when_another_thread_frees_the_accessor():
    body = """
class Key:
    def __hash__(self):
        threads.pass_turn()
        return 0
adder = property(set().add)
threads.in_turn(lambda: adder.__get__(Key()), adder.__init__)
"""
    verdict = cross_checked(lower_source((HELPER + body).encode(), "test.py"))
    assert (verdict.finding, verdict.cut.detail) == (None, "wrapped_object_freed_in_use")


def test_a_deadlock_of_cpython_is_found_and_reduced(objfuzz, tmp_path):
    """It has one thread and uses no CPU time, so no timer would end it."""
    script = (defects.FOLDER / "shared_keys_locked_across_key_eq.py").read_bytes()
    (tmp_path / "input").write_bytes(lower_source(b"print([1, 2])\n" + script, "test.py"))
    flags = ["--no-known", "--oracle", pinned_free_threaded().executable]
    assert objfuzz("reduce", *flags, "input", "--out", "reduced").returncode == 0
    assert "[1, 2]" not in objfuzz("show", "reduced").stdout
    (result,) = json.loads(objfuzz("replay", *flags, "--json", "reduced").stdout)["results"]
    assert result["finding"]["signature"] == "oracle-crash hang"


def replayed(objfuzz, script):
    ended = objfuzz("replay", "--json", "--oracle", pinned_free_threaded().executable, script)
    (result,) = json.loads(ended.stdout)["results"]
    return result["status"], result["cut"] and result["cut"]["reason"]


def test_a_script_that_shows_the_order_of_a_collection_is_no_false_alarm(objfuzz):
    assert replayed(objfuzz, ROOT / "corpus/conformance/gc_survivor_order.py") == (
        "not-compared",
        "unspecified",
    )


def test_the_body_of_a_local_class_is_left_to_the_collector(objfuzz, tmp_path):
    (tmp_path / "local.py").write_text("""
import gc
def define():
    class Local:
        pass
    return Local
gc.collect()
kept = define()
print(gc.collect())
""")
    assert replayed(objfuzz, "local.py") == ("clean", None)


def test_a_repro_with_no_threads_is_verified_on_the_free_threaded_runtime():
    """Only there does an exhausted iterator keep its list."""
    source = b"""
import weakref
class Items(list):
    pass
items = Items()
kept = weakref.ref(items)
iterator = iter(items)
del items
next(iterator, None)
assert kept() is not None
"""
    assert OnRuntime(pinned_free_threaded()).run(source).status == 0
    assert OnRuntime(PINNED).run(source).status == 1

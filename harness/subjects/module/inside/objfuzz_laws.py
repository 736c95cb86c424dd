"""Rules that Python's documentation states for every type.

Each holds for any arguments, so reducing a program cannot make one false. A repro gets a copy of the one that
it breaks.
"""

import gc
import sys
import weakref
from typing import Any


def equal_objects_hash_alike(one: Any, other: Any) -> None:
    if one.__eq__(other) is True and (other == one) is True:
        assert hash(one) == hash(other), "equal objects hash differently"


def iterator_is_its_own_iterator(one: Any) -> None:
    if hasattr(type(one), "__next__") and type(getattr(type(one), "__iter__", None)) is type(list.__iter__):
        other = iter(one)
        forwards = one.__class__ is not type(one) or id(other) in map(id, gc.get_referents(one))
        assert other is one or forwards, "an iterator's __iter__ returns another object"


def traversal_reports_only_owned_references(one: Any) -> None:
    referents = [object(), *gc.get_referents(one)]
    # The first has only the list's reference, and so shows what counting itself adds.
    own, *counts = map(sys.getrefcount, referents)
    for referent, count in zip(referents[1:], counts, strict=True):
        visits = [*map(id, referents)].count(id(referent))
        assert count - own + 1 >= 2 * visits, "tp_traverse reports a reference that is not owned"


def weak_references_die_with_their_target(holder: Any) -> None:
    calls: list[object] = []
    if type(holder) is list and sys.getrefcount(holder[0]) == 2 and not hasattr(type(holder[0]), "__del__"):
        reference = weakref.ref(holder[0], calls.append)
        holder.clear()
        assert calls == [reference], "a weak reference outlives its target"


def outcome(value: Any, was_raised: bool = False) -> str | None:
    """What a twin must agree on: the nearest built-in class of an exception, or plain data."""
    if was_raised:
        return "raises " + next(one for one in type(value).__mro__ if one.__module__ == "builtins").__name__
    items = [*value.items()] if type(value) is dict else value if type(value) in (list, tuple) else None
    if items is not None:
        return f"{type(value).__name__}({', '.join(outcome(item) or '...' for item in items[:8])})"
    if value is None or type(value) in (bool, int, float, str, bytes):
        return None if " at 0x" in ascii(value) else ascii(value)[:100]
    return None if value is NotImplemented else "an object"

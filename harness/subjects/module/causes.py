"""Which faults of a module have one cause."""

import re

from harness.subjects.stacks import read_stacks
from harness.subjects.verdict import Symptom

# CPython's functions in which the faults of many callers show.
_SERVES_ALL = re.compile(
    r"_*(Py|list|tuple|dict|insert|set|unicode|long|bytes|object|(sub)?type|visit|gc|bin|find)"
)


def is_same(one: Symptom, other: Symptom) -> bool:
    """Where a use after free crashes is partly chance, and one function can be reached by several methods."""
    if one.kind != other.kind or one.category != other.category:
        return False
    if one.signature == other.signature or one.summary == other.summary:
        return True
    if one.kind not in ("crash", "error"):
        return False
    (owner, _, member), (other_owner, _, other_member) = (
        (each.place or "").rpartition(".") for each in (one, other)
    )
    if one.kind == "crash" and one.place == other.place and one.cause == other.cause:
        lacks_function = not (one.function and other.function)
        if (one.cause or "").startswith("hook") or (one.cause == "call" and lacks_function):
            return True
    if one.function or other.function:
        is_related = owner == other_owner or member == other_member or one.category == "allocation"
        # Only a public function that drops errors is its caller's choice.
        is_related |= one.category == "swallowed" and (one.function or "").startswith("_Py")
        return one.function == other.function and (is_related or not _SERVES_ALL.match(one.function or ""))
    return (
        one.kind == "crash"
        and member == other_member
        and _innermost(one) == _innermost(other)
        and one.cause == other.cause
    )


def _innermost(symptom: Symptom) -> list[str]:
    """Tells apart the crashes that have no function at fault, such as those after a tail call."""
    return [
        frame.function or frame.binary for stack in read_stacks(symptom.log or "")[:1] for frame in stack[:4]
    ]

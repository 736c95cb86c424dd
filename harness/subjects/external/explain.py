"""Gives the difference in a reduced program its cause. The cause depends on nothing that was found before."""

import ast
import os
import re
from collections.abc import Sequence
from dataclasses import replace

from harness.subjects.external import causes
from harness.subjects.external.cases import HOOK
from harness.subjects.external.causes import (
    CPYTHON,
    CRASH,
    LANGUAGE,
    UNCLASSIFIED,
    UNSUPPORTED,
    VERSION,
    Cause,
)
from harness.subjects.external.difference import Difference
from harness.subjects.external.implementation import Implementation
from harness.subjects.external.plain import plain_source
from harness.subjects.external.trace import Event, events_of

_LONGEST_SIDE = 80
_ACTIONS = (ast.Call, ast.Assign, ast.AugAssign, ast.Delete)
_NAMING = Cause(CPYTHON, "naming", "a default repr, or the name of an internal type, is different")
_AS_ITS_VERSION = Cause(VERSION, "other", "it does as the CPython of its own language version does")
_CALL_COUNTS = Cause(CPYTHON, "call-counts", "a hook is called more or less often, or in another order")


def explain(difference: Difference, implementation: Implementation, *, is_version: bool) -> Cause:
    source = plain_source(difference.case)
    if difference.death:
        return _crash(difference, source)
    if difference.trace.rejection:
        return causes.SYNTAX
    if difference.is_wording:
        return causes.WORDING if difference.expected.exception else _NAMING
    fitting = [probe for probe in implementation.failing if probe.explains(source, difference.brief)]
    probes = {probe.category: probe for probe in reversed(fitting)}
    if feature := probes.get(UNSUPPORTED):
        return feature.cause
    if difference.missing_name:
        return causes.lack_of(difference.missing_name)
    if (rule := probes.get(LANGUAGE)) and rule in implementation.newer:
        return replace(rule.cause, category=VERSION)
    if is_version:
        # For another implementation these are no faults, so one cause will do.
        is_its_own = implementation.peer is implementation.interpreter
        return replace(_unexplained(difference), category=VERSION) if is_its_own else _AS_ITS_VERSION
    if probe := rule or probes.get(CPYTHON):
        return probe.cause
    return _unexplained(difference)


def _unexplained(difference: Difference) -> Cause:
    """It is known by its operation and the way it differs. A message may change from release to release."""
    expected, actual = _functions(events_of(difference.case.trace)), _functions(difference.trace.events)
    if any(difference.hooks) and not difference.actual.exception and expected == actual:
        return _CALL_COUNTS
    operation = difference.operation.removeprefix("after ")
    key = f"`{operation}` {difference.shape.partition(':')[0]}"
    wanted, shown = _brief(*difference.sides)
    return Cause(UNCLASSIFIED, key, f"`{operation}` {shown}, where CPython {wanted}")


def _functions(events: Sequence[Event]) -> set[int]:
    return {event.site for event in events if event.function}


def _brief(wanted: str, shown: str) -> tuple[str, str]:
    """Long ones are cut around the place where they part."""
    verb, shared = wanted.partition(" ")[0], len(os.path.commonprefix([wanted, shown]))
    if shared > _LONGEST_SIDE // 2 and max(len(wanted), len(shown)) > _LONGEST_SIDE:
        wanted, shown = (f"{verb} ...{side[shared - _LONGEST_SIDE // 4 :]}" for side in (wanted, shown))
    wanted, shown = (side[:_LONGEST_SIDE] + "..." * (len(side) > _LONGEST_SIDE) for side in (wanted, shown))
    return wanted, shown


def _crash(difference: Difference, source: str) -> Cause:
    """With no stack, it is known by its operation, or by the hook that interferes and what it disturbs."""
    crash = difference.trace.crash
    if crash and (crash.function or ":" in crash.what):
        return Cause(CRASH, crash.signature, crash.title)
    meddlers = {
        difference.case.role_of(node.name, 0)
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.FunctionDef) and any(isinstance(inner, _ACTIONS) for inner in ast.walk(node))
    }
    place = f"`{difference.operation.removeprefix('after ')}`"
    if hooks := sorted(name for name in meddlers if re.fullmatch(HOOK, name)):
        hook = "`__hash__` or `__eq__`" if meddlers & {"__hash__", "__eq__"} else f"`{hooks[0]}`"
        container = re.search(r"\b(dict|list|set|frozenset|tuple)\b", place)
        place = f"{f'a {container[1]}' if container else place}, when {hook} interferes"
    title = f"{difference.death}, in {place}"
    return Cause(CRASH, title, title)

"""Gives the difference in a reduced program its cause. The cause depends on nothing that was found before."""

import ast
import functools
import re
import tomllib
from dataclasses import replace
from pathlib import Path

from harness.subjects.external.cases import HOOK
from harness.subjects.external.causes import (
    CPYTHON,
    CRASH,
    LANGUAGE,
    UNCLASSIFIED,
    UNSUPPORTED,
    VERSION,
    WORDING,
    Cause,
)
from harness.subjects.external.difference import Difference
from harness.subjects.external.plain import plain_source
from harness.subjects.external.subject import Subject

_HOOK = re.compile(HOOK)
_ACTIONS = (ast.Call, ast.Assign, ast.AugAssign, ast.Delete)
_NAMING = Cause(CPYTHON, "naming", "a default repr, or the name of an internal type, is different")
_AS_ITS_VERSION = Cause(VERSION, "other", "it does as the CPython of its own language version does")
_CALL_COUNTS = Cause(CPYTHON, "call-counts", "a hook is called more or less often, or in another order")


def explain(difference: Difference, subject: Subject, *, is_version: bool) -> Cause:
    source = plain_source(difference.case)
    if difference.death:
        return _crash(difference, source)
    topic = _topic(source)
    if difference.is_wording:
        return WORDING if difference.expected.exception else _NAMING
    fitting = [probe for probe in subject.failing if probe.explains(source, difference.brief)]
    probes = {probe.category: probe for probe in reversed(fitting)}
    if feature := probes.get(UNSUPPORTED):
        return feature.cause
    if (rule := probes.get(LANGUAGE)) in subject.newer and rule:
        return replace(rule.cause, category=VERSION)
    if is_version:
        # For another implementation these are no faults, so one cause will do.
        return Cause(VERSION, topic, topic) if subject.peer is subject.interpreter else _AS_ITS_VERSION
    if probe := rule or probes.get(CPYTHON):
        return probe.cause
    return _unexplained(difference, topic)


def _unexplained(difference: Difference, topic: str) -> Cause:
    expected, actual = ({event.function for event in trace.events} for trace in difference.traces)
    if any(difference.hooks) and not difference.actual.exception and expected == actual:
        return _CALL_COUNTS
    hook = difference.hooks[0]
    if (
        _HOOK.fullmatch(hook)
        and difference.expected.function not in actual
        and not difference.actual.exception
    ):
        topic = f"`{hook}` is not called"
    return Cause(UNCLASSIFIED, topic, topic)


def _crash(difference: Difference, source: str) -> Cause:
    """It is known by the hook that interferes, if one does, and by what the top level works on."""
    module, meddlers = ast.parse(source), set()
    for node in ast.walk(module):
        if isinstance(node, ast.FunctionDef):
            if any(isinstance(inner, _ACTIONS) for inner in ast.walk(node)):
                meddlers.add(difference.case.role_of(node.name))
            node.body = [ast.Pass()]
    how = ""
    if hooks := sorted(filter(_HOOK.fullmatch, meddlers)):
        module.body = [kept for one in module.body for kept in _without_class(one)]
        hook = "`__hash__` or `__eq__`" if meddlers & {"__hash__", "__eq__"} else f"`{hooks[0]}`"
        how = f", when {hook} interferes"
    what = ": ".join(filter(None, [difference.death, difference.last_words]))
    title = f"{what}, in {_topic(ast.unparse(module))}{how}"
    return Cause(CRASH, title, title)


def _without_class(statement: ast.stmt) -> list[ast.stmt]:
    """Of a class, only a container among its bases says what a hook disturbs."""
    if not isinstance(statement, ast.ClassDef):
        return [statement]
    return [ast.Expr(base) for base in statement.bases if ast.unparse(base) in ("dict", "list", "set")]


def _topic(source: str) -> str:
    return next(topic for topic, pattern in _topics().items() if re.search(pattern, source, re.MULTILINE))


@functools.cache
def _topics() -> dict[str, str]:
    return tomllib.loads((Path(__file__).parent / "probes/topics.toml").read_text())

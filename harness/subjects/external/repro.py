"""Plain scripts that pass on CPython, and may fail on the interpreter for the reason that a program does."""

import ast
import builtins
from collections.abc import Iterator, Sequence

from harness.program.lifted import Script
from harness.subjects.external.cases import Case
from harness.subjects.external.difference import SYSTEM_ERROR, Difference
from harness.subjects.external.interpreter import ORACLE, Outcome
from harness.subjects.external.plain import Plan, plain_script, whole_source
from harness.subjects.external.runner import PRELUDE, framed
from harness.subjects.external.trace import Event, events_of

_TYPE = "type({}).__name__"
_VIEWS = ("{}", _TYPE, "repr({})", "[type(item).__name__ for item in {}]", "repr({}).split(' at ')[0]")


def candidates(difference: Difference) -> Iterator[str]:
    """The plainest first."""
    case = difference.case
    for script in (
        _deadly(difference) if difference.death or difference.trace.rejection else _checking(difference)
    ):
        yield whole_source(case, script)
    # It may take the tracer's own way of looking at a value, or just this state of the heap.
    yield PRELUDE.replace("    print(", "    t_seen.extend(t_lines)\n    t_ignore(") + _traced(difference)


def _traced(difference: Difference) -> str:
    """Each side's event is in that side's trace more often than in the other's."""
    source, event = f"t_seen = []\n{framed(difference.case.source)}", difference.actual
    if difference.trace.death or difference.trace.rejection:
        return source
    event = event if event.kind else difference.expected
    start = f"{event.site} {event.kind} {event.detail if event is difference.actual else ''}"
    count = sum(line.startswith(start) for line in difference.case.trace.splitlines())
    return f"{source}assert len([line for line in t_seen if line.startswith({start!r})]) == {count}\n"


def _deadly(difference: Difference) -> Iterator[Script]:
    case, expected = difference.case, events_of(difference.case.trace)
    yield plain_script(case, Plan(_guards(expected)))
    if difference.death == SYSTEM_ERROR:
        guards = _broad_guards(expected + difference.trace.events)
        yield plain_script(case, Plan({**guards, difference.actual.site: ""}))
        yield from _asserting(case, Plan(guards, logs_errors=True, view=_TYPE))
        return
    guards = _broad_guards(expected + difference.trace.events)
    yield plain_script(case, Plan(guards))
    yield plain_script(case, Plan(guards, logs_calls=True))  # A function may need a body.
    yield plain_script(case, Plan(dict.fromkeys(case.guard_sites, "BaseException")))
    # What the interpreter made may be harmless until it is looked at.
    for event in [one for one in expected if one.kind == "value"][-2:]:
        for view in _VIEWS[1:4]:
            yield plain_script(case, Plan(guards, logged_value=event.site, view=view))


def _checking(difference: Difference) -> Iterator[Script]:
    case, expected, actual = difference.case, difference.expected, difference.actual
    events = events_of(case.trace)
    exact, broad = _guards(events), _broad_guards(events + difference.trace.events)
    if actual.exception and not difference.is_wording:
        yield plain_script(case, Plan(exact))
        if expected.kind == "value":  # It may have made something that is no value at all.
            yield plain_script(
                case, Plan(exact, logged_value=expected.site, view="(lambda value: value)({})")
            )
    if expected.function or actual.function:
        yield from _asserting(case, Plan(broad, logs_calls=True))
        for view in _VIEWS:
            yield from _asserting(case, Plan(broad, logs_calls=True, logs_arguments=True, view=view))
    elif expected.exception or actual.exception:
        if expected.exception and not difference.is_wording:
            yield plain_script(case, Plan(exact, must_raise=expected.site))
        for view in (_TYPE, "str({})"):
            yield from _asserting(case, Plan(broad, logs_errors=True, view=view))
    else:
        site = expected.site if expected.kind == "value" else actual.site
        for view in _VIEWS:
            yield from _asserting(case, Plan(broad, logged_value=site, view=view))


def _guards(events: Sequence[Event]) -> dict[int, str]:
    """Each catches what it caught in the trace, and no more."""
    names: dict[int, set[str]] = {}
    for event in events:
        if name := event.exception:
            names.setdefault(event.site, set()).add(name if hasattr(builtins, name) else "BaseException")
    return {site: ", ".join(sorted(caught)) for site, caught in names.items()}


def _broad_guards(events: Sequence[Event]) -> dict[int, str]:
    return dict.fromkeys(_guards(events), "BaseException")


def _asserting(case: Case, plan: Plan) -> Iterator[Script]:
    """The script, asserting that it logs what it does on CPython, if that is a literal."""
    script, observed = _without_needless_log(plain_script(case, plan), "seen")
    printing = script.then(f"print()\nprint(ascii({observed}))")
    outcome = Outcome.of(ORACLE.run_source(whole_source(case, printing)))
    literal = outcome.output.rstrip("\n").rpartition("\n")[2]
    try:
        value = ast.literal_eval(literal)
    except ValueError, SyntaxError, TypeError:
        return
    if not outcome.ending:
        operator = "is" if value is None or isinstance(value, bool) else "=="
        yield script.then(f"assert {observed} {operator} {literal}, {observed}")


def _without_needless_log(script: Script, observed: str) -> tuple[Script, str]:
    """If the last statement alone logs, its value gets a name."""
    uses = sum(isinstance(node, ast.Name) and node.id == observed for node in script.nodes())
    match script.body[-1:]:
        case [ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"), [value]))] if (name, uses) == (
            observed,
            2,
        ):
            return script.with_body(script.body[1:-1]).then(f"result = {ast.unparse(value)}"), "result"
    return script, observed

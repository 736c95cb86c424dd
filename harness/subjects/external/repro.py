"""repro.py: a plain script that was seen to pass on CPython and to fail on the interpreter."""

import ast
import builtins
from collections.abc import Iterator

from harness.program.lifted import Script
from harness.subjects.external.difference import SYSTEM_ERROR, Difference
from harness.subjects.external.interpreter import HANG, ORACLE, SETTINGS, Interpreter, Outcome
from harness.subjects.external.plain import Plan, plain_script
from harness.subjects.external.session import standalone
from harness.subjects.external.trace import Trace
from harness.system.processes import describe_status

_TYPE = "type({}).__name__"
_VIEWS = ("{}", _TYPE, "repr({})", "[type(item).__name__ for item in {}]", "repr({}).partition(' at ')[0]")
_HASH_SEEDS = [str(seed) for seed in range(16)]  # A pair of strings keeps its order under every other one.


def repro_source(difference: Difference, interpreter: Interpreter) -> str | None:
    """None if no script shows the difference every time."""
    seeds = _HASH_SEEDS[: 1 if difference.death == HANG else 2]
    for source in _deadly(difference) if difference.death else _checking(difference):
        fails = (_fails_alike(_run(interpreter, source, seed), difference) for seed in seeds)
        if all(fails) and not any(_run(ORACLE, source, seed).ending for seed in _HASH_SEEDS):
            return source
    return None


def _run(interpreter: Interpreter, source: str, hash_seed: str) -> Outcome:
    return interpreter.run_source(source, SETTINGS | {"PYTHONHASHSEED": hash_seed})


def _fails_alike(outcome: Outcome, difference: Difference) -> bool:
    """A script could also fail for want of something that only its check uses."""
    if not outcome.ending:
        return False
    if difference.death:
        return difference.death in outcome.ending  # One that only takes much memory may well end.
    raised = [event.exception for event in difference.traces[1].events if event.exception]
    return any(name in outcome.ending for name in ("AssertionError", *raised))


def _deadly(difference: Difference) -> Iterator[str]:
    case, expected = difference.case, difference.traces[0]
    yield _text(plain_script(case, Plan(_guards(expected))))
    if difference.death == SYSTEM_ERROR:
        guards = _broad_guards(*difference.traces)
        yield _text(plain_script(case, Plan({**guards, difference.actual.site: ""})))
        yield from _asserting(plain_script(case, Plan(guards, logs_errors=True, view=_TYPE)), "seen")
    else:
        yield _text(plain_script(case, Plan(dict.fromkeys(case.guard_sites, "BaseException"))))
        # It may take looking at the values, or just this state of the heap; unless the tracer itself raised.
        if difference.death != describe_status(1):
            yield standalone(case.source)


def _checking(difference: Difference) -> Iterator[str]:
    """The plainest first."""
    case, expected, actual = difference.case, difference.expected, difference.actual
    exact, broad = _guards(difference.traces[0]), _broad_guards(*difference.traces)
    if actual.exception and not expected.function and not difference.is_wording:
        yield _text(plain_script(case, Plan(exact)))
    if expected.function or actual.function:
        yield from _asserting(plain_script(case, Plan(broad, logs_calls=True)), "seen")
        for view in _VIEWS:
            plan = Plan(broad, logs_calls=True, logs_arguments=True, view=view)
            yield from _asserting(plain_script(case, plan), "seen")
    elif expected.exception or actual.exception:
        if expected.exception and not difference.is_wording:
            yield _text(plain_script(case, Plan(exact, must_raise=expected.site)))
        for view in (_TYPE, "str({})"):
            yield from _asserting(plain_script(case, Plan(broad, logs_errors=True, view=view)), "seen")
    elif expected.kind == "final":
        for view in _VIEWS:
            variable = expected.detail.partition(" ")[0]
            yield from _asserting(plain_script(case, Plan(broad)), view.format(variable))
    else:
        for view in _VIEWS:
            site = expected.site if expected.kind == "value" else actual.site
            yield from _asserting(plain_script(case, Plan(broad, logged_value=site, view=view)), "seen")


def _guards(trace: Trace) -> dict[int, str]:
    """Each catches what it caught in the trace, and no more."""
    names: dict[int, set[str]] = {}
    for event in trace.events:
        if name := event.exception:
            names.setdefault(event.site, set()).add(name if hasattr(builtins, name) else "BaseException")
    return {site: ", ".join(sorted(caught)) for site, caught in names.items()}


def _broad_guards(*traces: Trace) -> dict[int, str]:
    return {site: "BaseException" for trace in traces for site in _guards(trace)}


def _asserting(script: Script, observed: str) -> Iterator[str]:
    """The script, asserting the value that CPython gives the expression, if that is a literal."""
    script, observed = _without_needless_log(script, observed)
    outcome = ORACLE.run_source(_text(script.then(f"print()\nprint(ascii({observed}))")))
    literal = outcome.output.rstrip("\n").rpartition("\n")[2]
    try:
        value = ast.literal_eval(literal)
    except ValueError, SyntaxError, TypeError:
        return
    if not outcome.ending:
        operator = "is" if value is None or isinstance(value, bool) else "=="
        yield _text(script.then(f"assert {observed} {operator} {literal}, {observed}"))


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


def _text(script: Script) -> str:
    return script.source().decode()

"""Finds out what can be asked of an interpreter: whether the tracer is right there, and what it can parse."""

import textwrap
from dataclasses import dataclass

from harness.subjects.external import cases
from harness.subjects.external.cases import Case
from harness.subjects.external.plain import plain_source
from harness.subjects.external.probes import LINES_PER_FILE
from harness.subjects.external.runner import Runner
from harness.subjects.external.trace import Trace, essence
from harness.system.errors import UserError
from harness.system.processes import last_line

_BASICS, _RAISES = "basics", "IndexError"
# Values, and how the tracer must show them. The other names are those of trace.MASKS.
_VALUES = {
    _BASICS: {
        "None": "None",
        "[True, -7, (1, 'a b')]": "list(True, -7, tuple(1, 'a b'))",
        "{'k': [[]]}": "dict('k': list(list))",
        "[][0]": _RAISES,
    },
    "type": {"int": "type('int')"},
    "float": {"0.1": "0.1f", "-1.5e300": "-1.5e300f", "0.1 + 0.2": "0.30000000000000004f", "2.0": "2f"},
    "bytes": {"b'a\\xff'": "b'a\\ff;'"},
    "str": {"chr(233) + chr(8364) + chr(128512) + chr(10)": "'\\e9;\\20ac;\\1f600;\\a;'"},
    "int": {"9007199254740993": "9007199254740993", "-9223372036854775807": "-9223372036854775807"},
    "set": {"{2, 1}": "set(1, 2)"},
}


@dataclass(frozen=True)
class Syntax:
    forms: list[int]  # that it cannot parse
    examples: list[str]  # a small script for each of them, though one may serve for several


def misprinted_kinds(runner: Runner) -> list[str]:
    """The kinds of value that the tracer cannot show there. It is a UserError if it can show none."""
    sources = [
        "t_start(1)\ntry:\n" + "".join(f"    t_value(1, {value})\n" for value in values) + _HANDLER
        for values in _VALUES.values()
    ]
    traces = dict(zip(_VALUES, runner.run(sources, LINES_PER_FILE), strict=True))
    wrong = [kind for kind, trace in traces.items() if _shown(trace) != _wanted(kind)]
    if _BASICS in wrong:
        trace = traces[_BASICS]
        shown = ", ".join(map(str, trace.events)) or "nothing"
        death = trace.death and f"{trace.death}: {last_line(trace.log)}".removesuffix(": ")
        cause = trace.rejection or death or f"it misprints plain values: {shown}"
        raise UserError(f"{runner.interpreter.name} cannot run the tracer of programs: {cause}")
    return wrong


_HANDLER = "except BaseException as t_error: t_caught(1, t_error)\nt_end()\n"


def _shown(trace: Trace) -> list[str]:
    return [essence(event.kind, event.detail, ()) for event in trace.events]


def _wanted(kind: str) -> list[str]:
    return [essence("raise" if shown == _RAISES else "value", shown, ()) for shown in _VALUES[kind].values()]


def unparsable_syntax(runner: Runner) -> Syntax:
    """A form is at fault if a sample that has it is refused, and no sample that has it is taken."""
    samples = cases.samples()
    taken = _forms_taken(runner, samples, set())
    if suspects := {form for _, forms in samples for form in forms - taken}:
        taken = _forms_taken(runner, cases.samples(suspects), taken)
    faulty: set[int] = set()
    examples = []
    for case, forms in sorted(samples, key=lambda sample: len(sample[1] - taken)):
        if (own := forms - taken) and not own & faulty:
            faulty |= own
            examples.append(plain_source(case))
    return Syntax(sorted(faulty), examples)


def _forms_taken(runner: Runner, samples: list[tuple[Case, set[int]]], known: set[int]) -> set[int]:
    """Each refusal costs a process, so the samples that have all of its new forms go with it."""
    # Some refusals come after parsing. But a compiler to C would take long over code that it cannot drop.
    never = "False" if runner.interpreter.is_compiler else "t_eager is None"
    left = [
        (_under(never, case), forms) for case, forms in sorted(samples, key=lambda sample: len(sample[1]))
    ]
    while left and (index := runner.first_refused([source for source, _ in left])) is not None:
        new = left[index][1].difference(known, *(forms for _, forms in left[:index]))
        left = left[:index] + [
            (source, forms) for source, forms in left[index + 1 :] if not new or new - forms
        ]
    return known.union(*(forms for _, forms in left))


def _under(condition: str, case: Case) -> str:
    return (
        f"if {condition}:\n    pass\n{textwrap.indent(case.source.partition('t_end()')[0], '    ')}t_end()\n"
    )

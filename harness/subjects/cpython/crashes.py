"""A crash of CPython as a finding, whichever way the input reached it."""

import ast
from collections.abc import Iterator

from harness.program.lifted import Script, guarded, statements
from harness.subjects.crash import Crash, read_crash
from harness.subjects.verdict import Symptom
from harness.system.processes import Ended

KIND = "oracle-crash"


def crash_of(ended: Ended) -> Crash | None:
    return None if ended.limit else read_crash(ended.status, ended.stderr)


def symptom_of(crash: Crash) -> Symptom:
    return Symptom(KIND, crash.signature, crash.title, log=crash.report, function=crash.function)


def closer_looks(lifted: Script) -> Iterator[Script]:
    """For a crash that the plain script survives: the checker also reads every value, and frees at once."""
    script = lifted.quiet()
    settled = script.with_body([*map(guarded, script.body)])
    for name in script.variables():
        yield from (form.then(f"repr({name})") for form in (script, settled))
    yield settled.rewritten(_EmptyFreeLists()).then("gc.collect()")


class _EmptyFreeLists(ast.NodeTransformer):
    """A script has CPython's free lists open, where a dead dict looks alive until a collection."""

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        self.generic_visit(node)
        node.body = [ast.Try(node.body, finalbody=statements("gc.collect()"))]
        return node

"""Ways for plain Python to see what a trace saw. They are guesses: repro.py keeps one only if it verifies."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass

from harness.program.lifted import Script, statements
from harness.subjects.verdict import Symptom

_VIEWS = ("{}", "ascii({})", "type({}).__name__", "len({})", "{}() is None")
_COMPARISONS = ("{} is NAME", "list({}).index(NAME)")  # for objects that look alike
_MOST_VARIABLES = 4


@dataclass(frozen=True)
class Probe:
    """After the script, the expression may differ between the two sides."""

    script: Script
    expression: str

    def printing(self) -> Script:
        return self.script.then(f"print(ascii({self.expression}))")

    def without(self, line: int) -> Probe:
        """Leaves out a top-level statement."""
        body = [statement for statement in self.script.body if getattr(statement, "lineno", 0) != line]
        return Probe(self.script.with_body(body), self.expression)

    def asserting(self, literal: str) -> Script:
        if self.expression.endswith(" is None"):
            negation = "not " if literal == "False" else ""
            return self.script.then(f"assert {self.expression.removesuffix('None')}{negation}None")
        return self.script.then(f"assert ({self.expression}) == {literal}")


def probes(script: Script, settled: Script, symptom: Symptom) -> Iterator[Probe]:
    """`settled` is the script with its last statement guarded, if that raises."""
    if script.body and isinstance(last := script.body[-1], ast.Expr):
        for view in _VIEWS:
            yield Probe(script.with_body(script.body[:-1]), view.format(f"({ast.unparse(last.value)})"))
    line = symptom.line or (script.body[-1].lineno if script.body else 0)
    yield Probe(script.rewritten(_LogException(line)).after("log = []"), "log")
    teardown = settled.teardown()
    suspects = _suspects(settled, symptom)
    views = [*_VIEWS[1:], *(view.replace("NAME", name) for name in suspects[:1] for view in _COMPARISONS)]
    logs = [_LogValue(line, view) for view in views] + [_LogEntries(), _LogEntries(with_class=True)]
    for logged in (settled.rewritten(log).after("log = []") for log in logs):
        yield Probe(logged, "log")
        yield Probe(logged.then(teardown).then("gc.collect()"), "log")
    yield Probe(settled.then(teardown).after("gc.collect()"), "gc.collect()")
    # Garbage that cannot be freed is found again.
    yield Probe(settled.then(teardown).then("gc.collect()\ngc.collect()"), "gc.collect()")
    for name in suspects:
        yield from (Probe(settled, view.format(name)) for view in (*_VIEWS[1:], "refcount({})"))
        watched = settled.then(f"watcher = weakref.ref({name})")
        yield Probe(watched.then(teardown).then("gc.collect()"), "watcher() is None")


def _suspects(script: Script, symptom: Symptom) -> list[str]:
    """The globals, those in the differing trace lines first."""
    words = re.findall(r"\w+", f"{symptom.runtime} {symptom.oracle}")
    return sorted(script.variables(), key=lambda name: name not in words)[:_MOST_VARIABLES]


class _LogException(ast.NodeTransformer):
    """Catches what the statement on a line raises. A guard there is replaced."""

    def __init__(self, line: int) -> None:
        self._line = line

    def visit(self, node: ast.AST) -> ast.AST:
        if not isinstance(node, ast.stmt) or node.lineno != self._line:
            return self.generic_visit(node)
        handler = ast.ExceptHandler(
            ast.Name("BaseException"), "error", statements("log.append(ascii(error))")
        )
        return ast.copy_location(ast.Try(node.body if isinstance(node, ast.Try) else [node], [handler]), node)


class _LogValue(ast.NodeTransformer):
    def __init__(self, line: int, view: str) -> None:
        self._line, self._view = line, view

    def visit(self, node: ast.AST) -> ast.AST | list[ast.stmt]:
        if not isinstance(node, ast.Expr | ast.Assign | ast.Return) or node.lineno != self._line:
            return self.generic_visit(node)
        value = f"({ast.unparse(node.value or ast.Constant(None))})"
        if isinstance(node, ast.Expr):
            return statements(f"log.append({self._view.format(value)})")
        node.value = ast.Name("result")
        return [*statements(f"result = {value}\nlog.append({self._view.format('result')})"), node]


class _LogEntries(ast.NodeTransformer):
    """Each function logs its qualified name, and if asked to the class of its first argument."""

    def __init__(self, *, with_class: bool = False) -> None:
        self._with_class = with_class
        self._prefix = ""

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        outer, self._prefix = self._prefix, f"{node.name}."
        self.generic_visit(node)
        self._prefix = outer
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        self.generic_visit(node)
        kept = [statement for statement in node.body if ast.unparse(statement) not in ("...", "pass")]
        entry = repr(self._prefix + node.name)
        if self._with_class and node.args.args:
            entry = f"({entry}, type({node.args.args[0].arg}).__name__)"
        node.body = statements(f"log.append({entry})") + kept
        return node

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        self.generic_visit(node)
        node.body = ast.BoolOp(ast.Or(), [ast.parse("log.append('lambda')", mode="eval").body, node.body])
        return node

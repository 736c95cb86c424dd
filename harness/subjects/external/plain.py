"""Turns a traced script back into plain Python, with checks in place of chosen calls of the tracer."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, field

from harness.program.lifted import Script, statements
from harness.subjects.external.cases import Case

_LOG = "seen"


@dataclass(frozen=True)
class Plan:
    """By site. The script logs to the list `seen`."""

    guards: Mapping[int, str] = field(default_factory=dict)  # what each catches; the other guards go
    must_raise: int | None = None  # a guard
    logs_errors: bool = False  # the type that each guard catches
    logs_calls: bool = False
    logs_arguments: bool = False
    logged_value: int | None = None
    view: str = "{}"  # of that value, and of each argument


def plain_script(case: Case, plan: Plan) -> Script:
    script = Script([], _Untracer(plan, case.tracer).visit(ast.parse(case.body)).body)
    return script.after(f"{_LOG} = []") if _LOG in _names(script) else script


def plain_source(case: Case) -> str:
    """Its statements alone."""
    return plain_script(case, Plan()).source().decode(errors="replace")


def whole_source(case: Case, script: Script) -> str:
    """With the modules and helpers that it names."""
    names = _names(script)
    head = [source for name, source in case.helpers.items() if name in names]
    return "".join(head) + script.source().decode(errors="replace")


def _names(script: Script) -> set[str]:
    return {node.id for node in script.nodes() if isinstance(node, ast.Name)}


def _expression(source: str) -> ast.expr:
    return ast.parse(source, mode="eval").body


class _Untracer(ast.NodeTransformer):
    def __init__(self, plan: Plan, tracer: str) -> None:
        self._plan, self._tracer = plan, tracer

    def _call(self, node: ast.AST) -> tuple[str, int, list[ast.expr]] | None:
        """The method of the tracer that it calls, the site and the other arguments."""
        match node:
            case ast.Call(ast.Attribute(ast.Name(name), method), [ast.Constant(int(site)), *rest]):
                return (method, site, rest) if name == self._tracer else None
        return None

    def _log(self, value: ast.expr) -> str:
        return f"{_LOG}.append({self._plan.view.format(f'({ast.unparse(value)})')})"

    def _log_entry(self, arguments: list[ast.expr]) -> ast.expr:
        name = repr(ast.literal_eval(arguments[0]).rpartition(".")[2])
        if not self._plan.logs_arguments:
            return _expression(f"{_LOG}.append({name})")
        views = [self._plan.view.format(ast.unparse(argument)) for argument in arguments[1:]]
        return _expression(f"{_LOG}.append([{', '.join([name, *views])}])")

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        if getattr(node, "body", None) == [] and not isinstance(node, ast.Module):
            node.body = [ast.Pass()]  # type: ignore[attr-defined]
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        if isinstance(node.value, ast.Constant) and node.value.value is ...:
            return None
        match self._call(node.value):
            case "start", _, _:
                return None
            case "enter", _, arguments:
                return ast.Expr(self._log_entry(arguments)) if self._plan.logs_calls else None
            case "value", site, [value] if site == self._plan.logged_value:
                return statements(self._log(self.visit(value)))[0]
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match self._call(node):
            case "value", site, [value] if site == self._plan.logged_value:
                logging = f"lambda value: {self._log(ast.Name('value'))} or value"
                return ast.Call(_expression(logging), [value])
            case "value", _, [value]:
                return value
        return node

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        if isinstance(node.body, ast.BoolOp) and (entry := self._call(node.body.values[0])):
            values = [self._log_entry(entry[2])] * self._plan.logs_calls + node.body.values[1:]
            node.body = ast.BoolOp(ast.Or(), values) if len(values) > 1 else values[0]
        return self.generic_visit(node)

    def visit_Try(self, node: ast.Try) -> ast.AST | list[ast.stmt]:
        report = node.handlers[0].body[0] if node.handlers else None
        guard = self._call(report.value) if isinstance(report, ast.Expr) else None
        self.generic_visit(node)
        if not guard or guard[0] not in ("caught", "uncaught"):
            return node
        if not (caught := self._plan.guards.get(guard[1])):
            return node.body
        node.handlers = [ast.ExceptHandler(_expression(caught), body=[ast.Pass()])]
        if self._plan.logs_errors:
            node.handlers[0].name = "error"
            node.handlers[0].body = statements(f"{_LOG}.append({self._plan.view.format('error')})")
        if guard[1] == self._plan.must_raise:
            node.orelse = statements(f"raise AssertionError({f'no {caught}'!r})")
        return node

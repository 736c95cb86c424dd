"""A lifted script as a syntax tree, to be rewritten into a repro or a loop. Rewrites give new trees."""

import ast
import builtins
import copy
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from harness import ROOT
from harness.program import programs
from harness.program.lower import lower_source
from harness.program.lower.helpers import helper_defined_by

_LOOP_TURNS = 6  # CPython specialises an instruction on its second run.
_SPARE_HEAD = f"import gc\nimport weakref\n{(ROOT / 'oracle/prelude/helpers/refcount.py').read_text()}"
_LONE_STATEMENT = re.compile(
    r"^( *)((?:try|except|class|def|for|if)\b.*:)\n\1    (\S.*[^:\n])\n(?!\1 )", re.MULTILINE
)


def statements(source: str) -> list[ast.stmt]:
    """They are on line 0, so that a line number only ever means a statement of the lifted script."""
    module = ast.parse(source)
    for node in ast.walk(module):
        if isinstance(node, ast.stmt):
            node.lineno = 0
    return module.body


def guarded(statement: ast.stmt) -> ast.stmt:
    if isinstance(statement, ast.Try):
        return statement
    return ast.copy_location(ast.Try([statement], [ast.ExceptHandler(body=[ast.Pass()])]), statement)


def lowered(source: bytes) -> bytes:
    return lower_source(source, "the script")


@dataclass(frozen=True)
class Script:
    head: Sequence[ast.stmt]  # imports and helpers; those that the body does not name are not written
    body: Sequence[ast.stmt]

    @classmethod
    def of(cls, program: bytes) -> Script:
        whole = ast.parse(programs.lift(program)).body
        size = next((index for index, one in enumerate(whole) if not _head_name(one)), len(whole))
        head = {_head_name(one): one for one in statements(_SPARE_HEAD) + whole[:size]}
        return cls(sorted(head.values(), key=lambda one: bool(helper_defined_by(one))), whole[size:])

    def source(self) -> bytes:
        named = {node.id for node in self.nodes() if isinstance(node, ast.Name)}
        head = [statement for statement in self.head if _head_name(statement) in named]
        text = ast.unparse(ast.fix_missing_locations(ast.Module([*head, *self.body]))) + "\n"
        text = re.sub(r"\n\n(?= *(?:def |class |@))", "\n", text).lstrip("\n")
        return _LONE_STATEMENT.sub(r"\1\2 \3\n", text).encode()

    def nodes(self) -> Iterator[ast.AST]:
        return (node for statement in self.body for node in ast.walk(statement))

    def variables(self) -> list[str]:
        """The globals that it binds, in order."""
        names = []
        for node in _at_top_level(self.body):
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                names.append(node.name)
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                names.append(node.id)
        names += [name for node in self.nodes() if isinstance(node, ast.Global) for name in node.names]
        return list(dict.fromkeys(names))

    def with_body(self, body: Sequence[ast.stmt]) -> Script:
        return replace(self, body=body)

    def after(self, source: str) -> Script:
        return self.with_body([*statements(source), *self.body])

    def then(self, source: str) -> Script:
        return self.with_body([*self.body, *statements(source)])

    def rewritten(self, transformer: ast.NodeTransformer) -> Script:
        return self.with_body(transformer.visit(ast.Module(copy.deepcopy(list(self.body)))).body)

    def quiet(self) -> Script:
        """Without the long helpers that only serve its output."""
        return self.rewritten(_Quiet())

    def indirect(self) -> Script:
        """Its calls of built-ins stay calls. Lowering turns many a plain one into its op."""
        return self.rewritten(_Indirect())

    def teardown(self) -> str:
        """A statement that lets go of its globals."""
        return " = ".join([*self.variables(), "None"])

    def looped(self) -> Script:
        """Classes are made on the first turn alone, or no specialisation for one would ever be used."""
        body = [
            ast.If(ast.parse("not lap", mode="eval").body, [one]) if _defines_class(one) else one
            for one in map(guarded, self.body)
        ]
        (loop,) = statements(f"for lap in range({_LOOP_TURNS}): pass")
        return self.with_body([copy.replace(loop, body=body or [ast.Pass()])])


class _Quiet(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        match node.value:
            case ast.Call(ast.Name("show"), [ast.Call(ast.Name("caught"), [])]):
                return ast.copy_location(ast.Pass(), node)
            case ast.Call(ast.Name("show"), [shown]):
                return ast.copy_location(ast.Expr(shown), node)
            case ast.Call(ast.Name("pause_collector"), []):
                return statements("gc.collect()")[0]
        return node


class _Indirect(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.func, ast.Name) and hasattr(builtins, node.func.id) and node.func.id != "super":
            node.func = ast.Subscript(ast.List([node.func]), ast.Constant(0))
        return node


def _head_name(statement: ast.stmt) -> str | None:
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return statement.names[0].asname or statement.names[0].name
    if isinstance(statement, ast.FunctionDef | ast.ClassDef) and helper_defined_by(statement):
        return statement.name
    return None


def _at_top_level(nodes: Sequence[ast.AST]) -> Iterator[ast.AST]:
    for node in nodes:
        yield node
        if not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda):
            yield from _at_top_level(list(ast.iter_child_nodes(node)))


def _defines_class(statement: ast.stmt) -> bool:
    return any(isinstance(node, ast.ClassDef) for node in _at_top_level([statement]))

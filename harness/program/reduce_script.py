"""Reduces any Python script on its syntax tree.

A run costs far more than an edit. So a candidate is run only if it is smaller, compiles, has not been tried,
and still binds the names that it uses.
"""

import ast
import contextlib
import copy
import functools
import os
import re
import warnings
from collections.abc import Callable, Iterator
from typing import Any

_BLOCKS = ("body", "orelse", "finalbody")
# Lists from which an item can go without another list having to change.
_SEQUENCES = ("handlers", "cases", "decorator_list", "bases", "names", "items", "targets", "ifs")
_OPERANDS = ("args", "keywords", "elts")


class _OutOfTime(Exception):
    pass


def reduce_script(source: bytes, still_fails: Callable[[bytes], bool], seconds: float | None) -> bytes:
    """The smallest script that still fails and that there is CPU time for, or else `source`."""
    reducer = _Reducer(source, still_fails, seconds)
    with contextlib.suppress(_OutOfTime, RecursionError), warnings.catch_warnings(action="ignore"):
        try:
            tree = ast.parse(source)
        except SyntaxError, ValueError:  # It may be of a later version of Python.
            tree = None
        if tree is None or not reducer.reduce_tree(tree):
            reducer.reduce_lines()
    return reducer.best


class _Reducer:
    def __init__(self, source: bytes, still_fails: Callable[[bytes], bool], seconds: float | None) -> None:
        self.best = source
        self._still_fails = still_fails
        self._deadline = None if seconds is None else _cpu_seconds() + seconds
        self._tried: set[bytes] = set()
        self._tree = ast.Module()
        self._unbound: set[str] = set()  # such as the built-ins

    def reduce_lines(self) -> None:
        def keep(lines: list[bytes]) -> bool:
            return self._accept(b"".join(lines))

        _drop_runs(self.best.splitlines(keepends=True), keep)

    def reduce_tree(self, tree: ast.Module) -> bool:
        """False if the failure rests on how the script is laid out."""
        original, self._tree, self._unbound = self.best, tree, _unbound_names(tree)
        if (rewritten := _source_of(tree)) != original and not self._accept(rewritten):
            return False
        passes = (
            self._drop_statements,
            self._unwrap_statements,
            self._inline_calls,
            self._drop_parts,
            self._simplify_expressions,
        )
        # The costly passes wait until the cheap ones have nothing left to take.
        while any(self._makes_progress(one) for one in passes):
            pass
        self.best = min(original, self.best, key=_size)
        return True

    def _makes_progress(self, one_pass: Callable[[ast.AST], None]) -> bool:
        before, waiting = self.best, list[ast.AST]([self._tree])
        while waiting:
            one_pass(node := waiting.pop())
            waiting += ast.iter_child_nodes(node)
        return self.best != before

    def _drop_statements(self, node: ast.AST) -> None:
        self._drop_from(node, _BLOCKS)

    def _drop_parts(self, node: ast.AST) -> None:
        self._drop_from(node, _SEQUENCES if isinstance(node, ast.arguments) else _SEQUENCES + _OPERANDS)

    def _drop_from(self, node: ast.AST, fields: tuple[str, ...]) -> None:
        for field, items in _lists(node, fields):
            _drop_runs(items, functools.partial(self._edit_list, node, field))

    def _edit_list(self, node: ast.AST, field: str, items: list[Any]) -> bool:
        needs_one = field == "body" and node is not self._tree
        return self._edit(node, field, [ast.Pass()] if needs_one and not items else items)

    def _unwrap_statements(self, node: ast.AST) -> None:
        for field, block in _lists(node, _BLOCKS):
            for index in reversed(range(len(block))):
                now = getattr(node, field)
                wholes = ([*now[:index], *inner, *now[index + 1 :]] for inner in _insides(now[index]))
                any(self._edit(node, field, whole) for whole in wholes)

    def _inline_calls(self, node: ast.AST) -> None:
        for field, block in _lists(node, _BLOCKS):
            any(self._edit(node, field, inlined) for inlined in _with_a_call_inlined(block))

    def _simplify_expressions(self, node: ast.AST) -> None:
        if isinstance(node, ast.JoinedStr):  # Its parts are no free expressions.
            return
        for field, value in ast.iter_fields(node):
            if field in ("annotation", "returns", "msg") and value and self._edit(node, field, None):
                continue
            if isinstance(value, ast.expr) and field != "func":
                any(self._edit(node, field, simpler) for simpler in _simpler(value))
            elif isinstance(value, list):
                for index, item in enumerate(value):
                    now = getattr(node, field)
                    any(
                        self._edit(node, field, [*now[:index], one, *now[index + 1 :]])
                        for one in _simpler(item)
                    )

    def _edit(self, node: ast.AST, field: str, value: object) -> bool:
        """Keeps the change if the script still fails."""
        before = getattr(node, field)
        setattr(node, field, value)
        if not (is_kept := self._is_progress()):
            setattr(node, field, before)
        return is_kept

    def _is_progress(self) -> bool:
        self._check_time()
        try:
            source = _source_of(self._tree)
            if _size(source) >= _size(self.best) or source in self._tried:
                return False
            compile(source, "<script>", "exec", dont_inherit=True)
        except SyntaxError, ValueError, AttributeError:  # The edit left no valid tree.
            return False
        return _unbound_names(self._tree) <= self._unbound and self._accept(source)

    def _accept(self, source: bytes) -> bool:
        self._check_time()
        self._tried.add(source)
        if fails := self._still_fails(source):
            self.best = source
        return fails

    def _check_time(self) -> None:
        if self._deadline is not None and _cpu_seconds() > self._deadline:
            raise _OutOfTime


def _drop_runs[T](items: list[T], keep: Callable[[list[T]], bool]) -> None:
    """Offers the list without each run of its items: ever shorter runs, and uses before definitions."""
    run = len(items)
    while run:
        for end in range(len(items), 0, -run):
            if keep(rest := [*items[: max(0, end - run)], *items[end:]]):
                items = rest
        run = min(run // 2, len(items))


def _lists(node: ast.AST, fields: tuple[str, ...]) -> list[tuple[str, list[Any]]]:
    return [(field, items) for field in fields if isinstance(items := getattr(node, field, None), list)]


def _insides(statement: ast.stmt) -> Iterator[list[ast.stmt]]:
    """What can stand in the place of a statement. The body of a test can stand for its whole class."""
    for node in ast.walk(statement):
        for _, block in _lists(node, _BLOCKS):
            if block and (node is statement or isinstance(node, ast.FunctionDef)):
                yield from _moved_out(block)
    if isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign) and statement.value:
        yield [ast.Expr(statement.value)]
    if isinstance(statement, ast.Assert | ast.If | ast.While):
        yield [ast.Expr(statement.test)]


def _with_a_call_inlined(block: list[ast.stmt]) -> Iterator[list[ast.stmt]]:
    """The body of a function takes the place of a statement that calls it, and its definition goes."""
    functions = {one.name: one for one in block if isinstance(one, ast.FunctionDef)}
    for index, statement in enumerate(block):
        match statement:
            case ast.Expr(ast.Call(ast.Name(name))) if name in functions:
                for body in _moved_out(functions[name].body):
                    whole = [*block[:index], *body, *block[index + 1 :]]
                    yield [one for one in whole if one is not functions[name]]


def _moved_out(block: list[ast.stmt]) -> Iterator[list[ast.stmt]]:
    yield block
    yield [
        _ToGlobal().visit(copy.deepcopy(one))
        for one in block
        if not isinstance(one, ast.Global | ast.Nonlocal)
    ]


class _ToGlobal(ast.NodeTransformer):
    """The variables of a function whose body moves to the top level become globals."""

    def visit_Nonlocal(self, node: ast.Nonlocal) -> ast.AST:
        return ast.Global(node.names)


def _simpler(node: object) -> Iterator[ast.expr]:
    if not isinstance(node, ast.expr) or isinstance(node, ast.Name | ast.Constant | ast.FormattedValue):
        return
    if isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        for part in ast.iter_child_nodes(node):
            is_wrapper = isinstance(part, ast.FormattedValue | ast.keyword) or part is getattr(
                node, "func", None
            )
            if isinstance(inner := getattr(part, "value", None) if is_wrapper else part, ast.expr):
                yield inner
        yield ast.Constant(None)


def _unbound_names(tree: ast.AST) -> set[str]:
    """Those that are read, and bound in no scope."""
    read, bound = set[str](), set[object]()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            (read if isinstance(node.ctx, ast.Load) else bound).add(node.id)
        elif isinstance(node, ast.alias):
            bound.add(node.asname or node.name.partition(".")[0])
        elif not isinstance(node, ast.keyword):
            bound.update(getattr(node, field, None) for field in ("name", "arg", "rest"))
    return read - bound


def _source_of(tree: ast.Module) -> bytes:
    """With no blank line before a definition, unless a string holds one."""
    text = ast.unparse(ast.fix_missing_locations(tree)) + "\n"
    has_long_string = '"""' in text or "'''" in text
    return (text if has_long_string else re.sub(r"^\n", "", text, flags=re.MULTILINE)).encode()


def _size(source: bytes) -> tuple[int, int]:
    return sum(bool(line.strip()) for line in source.splitlines()), len(source)


def _cpu_seconds() -> float:
    """With those of the children that have ended."""
    return sum(os.times()[:4])

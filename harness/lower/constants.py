"""Constants as CPython 3.14's compiler makes them: folded, and merged when they are of one type and value.

Both show: in `is`, in reference counts, in what the collector tracks, and in the order of a set display.
"""

import ast
from collections.abc import Hashable
from contextlib import suppress
from typing import Any, NamedTuple

from harness.lower.interning import already_interned, is_internable
from harness.lower.subset import outside
from harness.lower.tree import NUMBERS, Node

_SMALL_INTS = range(-5, 257)


class Known(NamedTuple):
    value: Any


class _SetDisplay(NamedTuple):
    compiled: int  # the turn of its scope in the compiler
    items: tuple[Any, ...]
    constant: Node


def clean_docstring(text: str) -> str:
    module = ast.fix_missing_locations(ast.Module([ast.Expr(ast.Constant(text))]))
    cleaned: str = compile(module, "<docstring>", "exec", optimize=0).co_consts[0]
    return cleaned


def _merge_key(value: object) -> Hashable:
    match value:
        case tuple() | frozenset():
            return type(value), type(value)(map(_merge_key, value))
        case slice():
            return slice, _merge_key((value.start, value.stop, value.step))
        case float():
            return float, value.hex()
    return type(value), value


def _call(line: int, builtin: str, argument: Node) -> Node:
    return Node("CALL", line, Node("BUILTIN", line, payload=builtin), argument)


class Constants:
    def __init__(self) -> None:
        self._folded: dict[ast.expr, Known | None] = {}
        self._numbers: dict[Hashable, int] = {}
        self._scalars: dict[Hashable, list[Node]] = {}
        self._sets: list[_SetDisplay] = []

    def fold(self, node: ast.expr) -> Known | None:
        if node not in self._folded:
            self._folded[node] = self._fold(node)
        return self._folded[node]

    def fold_all(self, nodes: list[ast.expr]) -> tuple[Any, ...] | None:
        known = [each for node in nodes if (each := self.fold(node))]
        return tuple(each.value for each in known) if len(known) == len(nodes) else None

    def _fold(self, node: ast.expr) -> Known | None:
        match node:
            case ast.Constant(value):
                if value is ... or isinstance(value, complex):
                    raise outside(node.lineno, "'...' as a value" if value is ... else "a complex number")
                return Known(value)
            case ast.Tuple(items) if (values := self.fold_all(items)) is not None:
                return Known(values)
            case ast.Slice(start, stop, step):
                parts = [part or ast.Constant(None) for part in (start, stop, step)]
                if all(isinstance(part, ast.Constant) for part in parts) and (values := self.fold_all(parts)):
                    return Known(slice(*values))
            case ast.UnaryOp(sign, operand) if known := self.fold(operand):
                if isinstance(sign, ast.Not):
                    return Known(not known.value)
                if isinstance(known.value, int | float) and not isinstance(sign, ast.Invert):
                    return Known(-known.value if isinstance(sign, ast.USub) else +known.value)
            case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
                match self.fold_all([left, right]):
                    case (int(a), int(b)):
                        return Known(a + b if isinstance(sign, ast.Add) else a - b)
            case ast.Subscript(container, key, ast.Load()) if values := self.fold_all([container, key]):
                with suppress(TypeError, ValueError, IndexError):
                    return Known(values[0][values[1]])
        return None

    def node(self, line: int, value: object) -> Node:
        match value:
            case None | bool():
                return Node(str(value).upper(), line)
            case str():
                return Node("STR", line, payload=value)
            case int() if value in _SMALL_INTS:
                return Node("INT", line, payload=value)
            case () if isinstance(value, tuple):
                return Node("TUPLE", line)
            case tuple():
                return self.shared(value, self._display("TUPLE", line, value))
            case slice():
                return self.shared(value, self._display("SLICE", line, (value.start, value.stop, value.step)))
            case int() if value not in NUMBERS:
                scalar = Node("BIG_INT", line, payload=f"{value:x}")
            case int() | float() | bytes():
                scalar = Node(type(value).__name__.upper(), line, payload=value)
        self._scalars.setdefault(_merge_key(value), []).append(scalar)
        return scalar

    def frozenset_node(self, line: int, items: tuple[object, ...], compiled: int) -> Node:
        """Its child comes with `finish`."""
        constant = Node("CONSTANT", line, payload=self._number(_merge_key(frozenset(items))))
        self._sets.append(_SetDisplay(compiled, items, constant))
        return constant

    def set_node(self, line: int, items: tuple[object, ...], compiled: int) -> Node:
        return _call(line, "set", self.frozenset_node(line, items, compiled))

    def shared(self, value: object, node: Node) -> Node:
        return self.numbered(_merge_key(value), node)

    def numbered(self, key: Hashable, node: Node) -> Node:
        return Node("CONSTANT", node.line, node, payload=self._number(key))

    def finish(self, module: ast.Module) -> None:
        self._merge_sets(module)
        self._merge_scalars()

    def _merge_sets(self, module: ast.Module) -> None:
        """Equal sets all take the order of the one that is compiled first."""
        words = {item for display in self._sets for item in display.items if is_internable(item)}
        interned = already_interned(words, module)
        first: dict[object, tuple[object, ...]] = {}
        for _, written, constant in sorted(self._sets, key=lambda display: display.compiled):
            line, items = constant.line, first.setdefault(constant.payload, written)
            value = _call(line, "frozenset", self._display("LIST", line, items))
            if not interned.isdisjoint(items):
                value = _call(line, "frozenset", _call(line, "tuple", value))
            constant.children = (value,)

    def _merge_scalars(self) -> None:
        """Makes each repeated literal one object. A lone one is that already."""
        for key, nodes in self._scalars.items():
            for node in nodes if len(nodes) > 1 else ():
                node.children = (Node(node.op, node.line, payload=node.payload),)
                node.op, node.payload = "CONSTANT", self._number(key)

    def _display(self, op: str, line: int, items: tuple[object, ...]) -> Node:
        return Node(op, line, *[self.node(line, item) for item in items])

    def _number(self, key: Hashable) -> int:
        return self._numbers.setdefault(key, len(self._numbers))

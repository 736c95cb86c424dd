"""Constants as CPython 3.14's compiler makes them: folded, and merged when they are of one type and value.

Both show: in `is`, in reference counts, in what the collector tracks, and in the order of a set display.
"""

import _ast as ast

from harness.program.lower.folding import Known, fold_operator
from harness.program.lower.interning import already_interned, is_internable
from harness.program.lower.spellings import OPERATORS
from harness.program.lower.subset import outside
from harness.program.lower.tree import NUMBERS, Node

_SMALL_INTS = range(-5, 257)
_FOLDABLE = {ast.Constant, ast.Tuple, ast.Slice, ast.UnaryOp, ast.BinOp, ast.Subscript, ast.JoinedStr}


def clean_docstring(text: str) -> str:
    cleaned: str = compile(ascii(text), "<docstring>", "exec", optimize=0).co_consts[0]
    return cleaned


def _call(line: int, builtin: str, argument: Node) -> Node:
    return Node("CALL", line, Node("BUILTIN", line, payload=builtin), argument)


class Constants:
    def __init__(self) -> None:
        self._folded: dict[ast.expr, Known] = {}
        self._numbers: dict[object, int] = {}
        self._tuple_keys: dict[int, tuple[object, object]] = {}  # by id, with the tuple to keep it alive
        self._distinct_tuples: dict[object, object] = {}
        self._scalars: dict[object, list[Node]] = {}
        # Set displays with their items, by scope, and the scopes in the order of their compilation.
        self._open_sets: dict[object, list[tuple[tuple[object, ...], Node]]] = {}
        self._sets: list[tuple[tuple[object, ...], Node]] = []

    def fold(self, node: ast.expr) -> Known:
        if isinstance(node, ast.Constant):
            if node.value is ... or isinstance(node.value, complex):
                raise outside(node.lineno, "'...' as a value" if node.value is ... else "a complex number")
            return (node.value,)
        if type(node) not in _FOLDABLE:
            return ()
        if node not in self._folded:
            self._folded[node] = self._fold(node)
        return self._folded[node]

    def fold_all(self, nodes: list[ast.expr]) -> tuple[object, ...] | None:
        values: list[object] = []
        for node in nodes:
            if not (known := self.fold(node)):
                return None
            values += known
        return tuple(values)

    def _fold(self, node: ast.expr) -> Known:
        match node:
            case ast.Subscript(ctx=ast.Load()) if values := self.fold_all([node.value, node.slice]):
                return fold_operator("ITEM", values)
            case ast.BinOp() if values := self.fold_all([node.left, node.right]):
                return fold_operator(OPERATORS[type(node.op)], values)
            case ast.UnaryOp() if known := self.fold(node.operand):
                return fold_operator(OPERATORS[type(node.op)], known)
            case ast.Tuple() if (values := self.fold_all(node.elts)) is not None:
                return (values,)
            case ast.JoinedStr(values=[]):
                return ("",)
            case ast.JoinedStr(values=[ast.Constant(text)]):
                return (text,)
            case ast.Slice():
                parts = [part or ast.Constant(None) for part in (node.lower, node.upper, node.step)]
                if all(isinstance(part, ast.Constant) for part in parts) and (values := self.fold_all(parts)):
                    return (slice(*values),)
        return ()

    def node(self, line: int, value: object) -> Node:
        match value:
            case str():
                return Node("STR", line, payload=value)
            case None | bool():
                return Node(str(value).upper(), line)
            case int() if value in _SMALL_INTS:
                return Node("INT", line, payload=value)
            case tuple() if not value:
                return Node("TUPLE", line)
            case tuple():
                return self.shared(value, self._display("TUPLE", line, value))
            case slice():
                return self.shared(value, self._display("SLICE", line, (value.start, value.stop, value.step)))
            case int() if value not in NUMBERS:
                scalar = Node("BIG_INT", line, payload=f"{value:x}")
            case int() | float() | bytes():
                scalar = Node(type(value).__name__.upper(), line, payload=value)
        self._scalars.setdefault(self._merge_key(value), []).append(scalar)
        return scalar

    def frozenset_node(self, line: int, items: tuple[object, ...], scope: object) -> Node:
        """Its child comes with `finish`."""
        key = frozenset, frozenset(map(self._merge_key, frozenset(items)))
        constant = Node("CONSTANT", line, payload=self._number(key))
        self._open_sets.setdefault(scope, []).append((items, constant))
        return constant

    def set_node(self, line: int, items: tuple[object, ...], scope: object) -> Node:
        return _call(line, "set", self.frozenset_node(line, items, scope))

    def close_scope(self, scope: object) -> None:
        """The compiler makes a scope's constants when it reaches its end."""
        self._sets += self._open_sets.pop(scope, ())

    def shared(self, value: object, node: Node) -> Node:
        return self.numbered(self._merge_key(value), node)

    def numbered(self, key: object, node: Node) -> Node:
        return Node("CONSTANT", node.line, node, payload=self._number(key))

    def finish(self, module: ast.Module) -> None:
        self._merge_sets(module)
        self._merge_scalars()

    def _merge_sets(self, module: ast.Module) -> None:
        """Equal sets all take the order of the one that is compiled first."""
        words = {str(item) for items, _ in self._sets for item in items if is_internable(item)}
        interned = already_interned(words, module)
        first: dict[object, tuple[object, ...]] = {}
        for written, constant in self._sets:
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

    def _merge_key(self, value: object) -> object:
        match value:
            case tuple():
                return self._tuple_key(value)
            case slice():
                return slice, self._tuple_key((value.start, value.stop, value.step))
            case float():
                return float, value.hex()
        return type(value), value

    def _tuple_key(self, value: tuple[object, ...]) -> object:
        """A token, so that a nested tuple is walked once and not once for each level above it."""
        if id(value) not in self._tuple_keys:
            keys = tuple([self._merge_key(item) for item in value])
            self._tuple_keys[id(value)] = value, self._distinct_tuples.setdefault(keys, object())
        return self._tuple_keys[id(value)][1]

    def _display(self, op: str, line: int, items: tuple[object, ...]) -> Node:
        return Node(op, line, *[self.node(line, item) for item in items])

    def _number(self, key: object) -> int:
        return self._numbers.setdefault(key, len(self._numbers))

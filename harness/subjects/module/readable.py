"""Rewrites a lifted program as a person would write it. Each rewrite keeps its meaning, or nearly so."""

import ast
import re
from collections import Counter

_OPERATORS: dict[str, ast.operator] = {
    "add": ast.Add(),
    "sub": ast.Sub(),
    "mul": ast.Mult(),
    "matmul": ast.MatMult(),
    "truediv": ast.Div(),
    "floordiv": ast.FloorDiv(),
    "mod": ast.Mod(),
    "pow": ast.Pow(),
    "lshift": ast.LShift(),
    "rshift": ast.RShift(),
    "and": ast.BitAnd(),
    "or": ast.BitOr(),
    "xor": ast.BitXor(),
}
_COMPARISONS: dict[str, ast.cmpop] = {
    "eq": ast.Eq(),
    "ne": ast.NotEq(),
    "lt": ast.Lt(),
    "le": ast.LtE(),
    "gt": ast.Gt(),
    "ge": ast.GtE(),
}
_FUNCTIONS = ("len", "repr", "str", "hash", "iter", "next", "bool", "int", "float", "bytes", "abs", "round")
_STEMS = {"v": "obj", "K": "Spy", "f": "callback"}


def _special_call(node: ast.AST) -> tuple[ast.Name, str, list[ast.expr]] | None:
    """The receiver, the name without its underscores, and the arguments."""
    match node:
        case ast.Call(ast.Attribute(ast.Name() as receiver, name), arguments, []) if name.startswith("__"):
            is_plain = re.fullmatch(r"v\d+", receiver.id) and not any(
                isinstance(one, ast.Starred) for one in arguments
            )
            return (receiver, name.strip("_"), arguments) if is_plain else None
    return None


class Operators(ast.NodeTransformer):
    """`v.__add__(x)` becomes `v + x`."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        match _special_call(node.value):
            case receiver, "setitem", [key, value]:
                return ast.Assign([ast.Subscript(receiver, key)], value, lineno=0)
            case receiver, "delitem", [key]:
                return ast.Delete([ast.Subscript(receiver, key)])
            case receiver, name, [value] if (
                name.startswith("i") and name[1:] in _OPERATORS and not node.col_offset
            ):
                return ast.AugAssign(receiver, _OPERATORS[name[1:]], value)
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match _special_call(node):
            case receiver, "getitem", [key]:
                return ast.Subscript(receiver, key)
            case receiver, "contains", [item]:
                return ast.Compare(item, [ast.In()], [receiver])
            case receiver, "call", arguments:
                return ast.Call(receiver, arguments)
            case receiver, name, [other] if name in _OPERATORS:
                return ast.BinOp(receiver, _OPERATORS[name], other)
            case receiver, name, [other] if name in _COMPARISONS:
                return ast.Compare(receiver, [_COMPARISONS[name]], [other])
            case receiver, name, arguments if (name in _FUNCTIONS and not arguments) or name == "pow":
                return ast.Call(ast.Name(name), [receiver, *arguments])
        return node


class UnusedResults(ast.NodeTransformer):
    """`v = f()` becomes `f()` if nothing reads `v`."""

    def __init__(self, tree: ast.AST) -> None:
        self._uses = Counter(node.id for node in ast.walk(tree) if isinstance(node, ast.Name))

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        match node.targets:
            case [ast.Name(name)] if self._uses[name] == 1:
                return ast.copy_location(ast.Expr(node.value), node)
        return node

    def visit_Global(self, node: ast.Global) -> ast.AST | None:
        node.names = [name for name in node.names if self._uses[name] > 1]
        return node if node.names else None


class Turns(ast.NodeTransformer):
    """`if turn(place, mask)` becomes `if next(turns, 0)`, which needs no helper."""

    def __init__(self) -> None:
        self.definitions: list[str] = []

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(ast.Name("turn"), [_, ast.Constant(int(mask))]):
                name = f"turns{len(self.definitions) + 1 if self.definitions else ''}"
                self.definitions.append(
                    f"{name} = iter({[mask >> bit & 1 for bit in range(mask.bit_length())]})"
                )
                return ast.Call(ast.Name("next"), [ast.Name(name), ast.Constant(0)])
        return self.generic_visit(node)


class ListSubclass(ast.NodeTransformer):
    """`[x]` becomes `List([x])`."""

    def visit_List(self, node: ast.List) -> ast.AST:
        self.generic_visit(node)
        return ast.Call(ast.Name("List"), [node])


def with_plain_names(source: str) -> str:
    """`v3` and `K7` become `obj` and `Spy`."""
    names: dict[str, str] = {}

    def plain(old: re.Match[str]) -> str:
        count = sum(name[0] == old[0][0] for name in names)
        return names.setdefault(old[0], f"{_STEMS[old[0][0]]}{count + 1 if count else ''}")

    return re.sub(r"""(?<![\w.'"\\])[vKf]\d+\b(?!['"])""", plain, source)

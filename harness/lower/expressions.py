"""Lowers the expressions of one scope."""

import ast
from functools import reduce

from harness.lower.constants import Constants
from harness.lower.scopes import Scope, Static
from harness.lower.spellings import ATTRIBUTES, CALLS, OPERATORS
from harness.lower.subset import PREDEFINED, builtin_path, outside
from harness.lower.tree import NUMBERS, OPS, Node

# A set display of this many constants starts as a copy of a frozenset.
_FOLDED_SET_SIZES = range(3, 31)
_GENERATIONS = range(3)


class Expressions:
    def __init__(self, scope: Scope, constants: Constants) -> None:
        self.scope = scope
        self.constants = constants

    def expression(self, node: ast.expr) -> Node:
        line = node.lineno
        if known := self.constants.fold(node):
            return self.constants.node(line, known.value)
        if meaning := self.static(node):
            if meaning.kind != "builtin":
                raise outside(line, f"the {meaning.kind} '{meaning.name}' as a value")
            return Node("BUILTIN", line, payload=meaning.name)
        match node:
            case ast.Name("__name__", ast.Load()) if self._is_unbound_global("__name__"):
                return Node("STR", line, payload="__main__")
            case ast.Name(name):
                return self.variable(line, name)
            case ast.Attribute():
                return self._attribute(node)
            case ast.Subscript(container, key):
                return self._shared_constant(node) or self.build("ITEM", line, container, key)
            case ast.Slice(start, stop, step):
                parts = [self.optional(line, part, "NONE") for part in (start, stop, step)]
                return Node("SLICE", line, *parts)
            case ast.Call():
                return self._call(node)
            case ast.Tuple() | ast.List() | ast.Set() | ast.Dict():
                return self._display(node)
            case ast.Lambda(arguments, body):
                inner = Expressions(self.scope.inner[node], self.constants)
                return Node("LAMBDA", line, self.parameters(line, arguments), inner.expression(body))
            case ast.IfExp(test, body, orelse):
                return self.build("CHOOSE", line, test, body, orelse)
            case ast.UnaryOp() | ast.BinOp() | ast.BoolOp() | ast.Compare():
                return self._operation(node)
        raise outside(line, node)

    def build(self, op: str, line: int, *operands: ast.expr | None) -> Node:
        return Node(op, line, *[self.optional(line, operand) for operand in operands])

    def optional(self, line: int, node: ast.expr | None, missing: str = "ABSENT") -> Node:
        return self.expression(node) if node else Node(missing, line)

    def target(self, node: ast.expr) -> Node:
        if isinstance(node, ast.Tuple | ast.List):
            raise outside(node.lineno, "unpacking into several targets")
        if isinstance(node, ast.Attribute) and self.static(node):
            raise outside(node.lineno, "changing a module's attribute")
        return self.expression(node)

    def variable(self, line: int, name: str) -> Node:
        name = self.scope.mangle(name)
        owner = self.scope.owner(name)
        if owner is not self.scope.top:
            return Node("LOCAL" if owner is self.scope else "FREE", line, payload=name)
        if name in PREDEFINED and name.startswith("__"):
            raise outside(line, f"the module's variable '{name}'")
        return Node("LOCAL" if self.scope.looks_in_namespace(name) else "GLOBAL", line, payload=name)

    def iterable(self, node: ast.expr) -> Node:
        """The operand of `for` or `in`, where the compiler makes a display immutable."""
        if isinstance(node, ast.List):
            return self.expression(ast.copy_location(ast.Tuple(node.elts), node))
        if isinstance(node, ast.Set) and (items := self.constants.fold_all(node.elts)):
            return self.constants.frozenset_node(node.lineno, items, self.scope.compiled)
        return self.expression(node)

    def parameters(self, line: int, arguments: ast.arguments) -> Node:
        for present, construct in (
            (arguments.vararg, "a '*' parameter"),
            (arguments.kwarg, "a '**' parameter"),
            (arguments.kwonlyargs, "a keyword-only parameter"),
            (any(each.annotation for each in arguments.posonlyargs + arguments.args), "an annotation"),
        ):
            if present:
                raise outside(line, construct)
        names = [self.scope.mangle(each.arg) for each in arguments.posonlyargs + arguments.args]
        defaults = [None] * (len(names) - len(arguments.defaults)) + arguments.defaults
        parameters = [
            Node("PARAMETER", line, self.optional(line, default), payload=name)
            for name, default in zip(names, defaults, strict=True)
        ]
        return Node("PARAMETERS", line, *parameters)

    def static(self, node: ast.expr) -> Static | None:
        """The module, built-in or helper that a name, or a module's attribute, always means."""
        match node:
            case ast.Name(name):
                name = self.scope.mangle(name)
                if name in PREDEFINED and name != "__name__" and self._is_unbound_global(name):
                    path = builtin_path(node.lineno, "builtins", name)
                    is_watched = self.scope.top.prepares_namespaces and self.scope.looks_in_namespace(name)
                    return None if is_watched else Static("builtin", path)
                return self.scope.owner(name).static(name)
            case ast.Attribute(ast.Name() as base, name):
                if (module := self.static(base)) and module.kind == "module":
                    return Static("builtin", builtin_path(node.lineno, module.name, self.scope.mangle(name)))
        return None

    def helper_call(self, node: ast.expr, helper: str) -> list[ast.expr] | None:
        """The arguments, if the node calls that helper."""
        if not isinstance(node, ast.Call) or node.keywords:
            return None
        return node.args if self.static(node.func) == Static("helper", helper) else None

    def dedicated(self, line: int, op: str, arguments: list[ast.expr]) -> Node | None:
        """The op that is spelled as this call, if the arguments fit its operands."""
        letters = OPS[op].operands
        number = None
        if OPS[op].payload == "NUMBER":
            number = self.number(arguments[len(letters) :], default=0)
            if number is None:
                return None
            arguments = arguments[: len(letters)]
        if not letters.count("e") <= len(arguments) <= len(letters):
            return None
        node = self.build(op, line, *arguments, *[None] * (len(letters) - len(arguments)))
        node.payload = number
        return node

    def number(self, arguments: list[ast.expr], default: int | None = None) -> int | None:
        """A lone literal that fits a payload."""
        match self.constants.fold_all(arguments):
            case ():
                return default
            case (int(number),) if type(number) is int and number in NUMBERS:
                return number
        return None

    def _is_unbound_global(self, name: str) -> bool:
        return self.scope.owner(name) is self.scope.top and not self.scope.top.binds(name)

    def _shared_constant(self, node: ast.Subscript) -> Node | None:
        """`(constant(N) or constant(N, VALUE))[0]`."""
        match node:
            case ast.Subscript(ast.BoolOp(ast.Or(), [known, made]), ast.Constant(0), ast.Load()):
                match self.helper_call(known, "constant"), self.helper_call(made, "constant"):
                    case [first], [second, value] if (
                        self.number([first]) == self.number([second]) is not None
                    ):
                        return self.constants.numbered(self.number([first]), self.expression(value))
        return None

    def _attribute_parts(self, node: ast.Attribute) -> tuple[int, Node, str]:
        line = node.end_lineno or node.lineno
        match node.attr, self.helper_call(node.value, "attribute"):
            case "value", [base, ast.Constant(str(name))] if name.isidentifier():
                return line, self.expression(base), name
        return line, self.expression(node.value), self.scope.mangle(node.attr)

    def _attribute(self, node: ast.Attribute) -> Node:
        line, base, name = self._attribute_parts(node)
        if name in ATTRIBUTES:
            return Node(ATTRIBUTES[name], line, base)
        return Node("ATTR", line, base, payload=name)

    def _call(self, node: ast.Call) -> Node:
        line = node.lineno
        if node.keywords:
            raise outside(node.keywords[0].lineno, "a keyword argument")
        if callee := self.static(node.func):
            return self._static_call(line, callee, node.args) or self.build(
                "CALL", line, node.func, *node.args
            )
        if isinstance(node.func, ast.Attribute):
            line, base, name = self._attribute_parts(node.func)
            return Node(
                "CALL_METHOD", line, base, *[self.expression(each) for each in node.args], payload=name
            )
        return self.build("CALL", line, node.func, *node.args)

    def _static_call(self, line: int, callee: Static, arguments: list[ast.expr]) -> Node | None:
        if callee.name == "super" and not arguments:
            return self._bare_super(line)
        match callee.name, arguments:
            case "global_value", [ast.Constant(str(name))] if name.isidentifier():
                return Node("GLOBAL", line, payload=name)
        if callee.name == "gc.collect":
            generation = self.number(arguments, default=_GENERATIONS[-1])
            return Node("COLLECT", line, payload=generation) if generation in _GENERATIONS else None
        op = CALLS.get(callee.name)
        node = self.dedicated(line, op, arguments) if op and OPS[op].role == "EXPRESSION" else None
        if callee.kind == "helper" and not node:
            raise outside(line, f"this use of the helper '{callee.name}'")
        return node

    def _bare_super(self, line: int) -> Node | None:
        if not self.scope.parameters or not self.scope.owner("__class__").is_class:
            return None
        arguments = [self.variable(line, name) for name in ("__class__", self.scope.parameters[0])]
        return Node("CALL", line, Node("BUILTIN", line, payload="super"), *arguments)

    def _display(self, node: ast.Tuple | ast.List | ast.Set | ast.Dict) -> Node:
        line = node.lineno
        if isinstance(node, ast.Dict):
            if None in node.keys:
                raise outside(line, "unpacking with '**'")
            pairs = zip(node.keys, node.values, strict=True)
            return Node("DICT", line, *[self.build("ENTRY", line, key, value) for key, value in pairs])
        folds = isinstance(node, ast.Set) and len(node.elts) in _FOLDED_SET_SIZES
        if folds and (items := self.constants.fold_all(node.elts)):
            return self.constants.set_node(line, items, self.scope.compiled)
        return self.build(type(node).__name__.upper(), line, *node.elts)

    def _operation(self, node: ast.UnaryOp | ast.BinOp | ast.BoolOp | ast.Compare) -> Node:
        line = node.lineno
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                return self.build("NOT", line, operand)
            case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
                return self.build(OPERATORS[type(sign)], line, left, right)
            case ast.BoolOp(word, values):
                # Nested to the right, each operand is tested at most once.
                operands = [self.expression(value) for value in values]
                return reduce(
                    lambda rest, first: Node(OPERATORS[type(word)], line, first, rest), operands[::-1]
                )
            case ast.Compare(left, [ast.In() | ast.NotIn() as test], [right]):
                return Node(OPERATORS[type(test)], line, self.expression(left), self.iterable(right))
            case ast.Compare(left, [test], [right]):
                return self.build(OPERATORS[type(test)], line, left, right)
            case ast.Compare():
                raise outside(line, "a chained comparison")
        raise outside(line, node.op)

"""Lowers the expressions of one scope."""

import _ast as ast

from harness.program.lower.annotations import Annotations
from harness.program.lower.constants import Constants, clean_docstring
from harness.program.lower.scopes import Comprehension, Scope, Static, docstring, parameters_of
from harness.program.lower.spellings import ATTRIBUTES, CALLS, CONVERSIONS, OPERATORS
from harness.program.lower.subset import PREDEFINED, Refusal, builtin_path, outside
from harness.program.lower.tree import NUMBERS, OPS, Node

# A set display of this many constants starts as a copy of a frozenset.
_FOLDED_SET_SIZES = range(3, 31)
_GENERATIONS = range(3)


def has_star(items: list[ast.expr]) -> bool:
    return ast.Starred in map(type, items)


class Script:
    """What all scopes share."""

    def __init__(self, module: ast.Module, source: bytes) -> None:
        self.prepares_namespaces = b"__prepare__" in source  # A class's namespace may see each lookup.
        text = docstring(module)
        self.variables = {"__name__": "__main__", "__doc__": text and clean_docstring(text)}
        self.constants = Constants()
        self.annotations = Annotations(source)
        self.may_not_compile = False  # an expression has something that the parser does not check


class Expressions:
    def __init__(self, scope: Scope, script: Script) -> None:
        self.scope = scope
        self.script = script
        self.constants = script.constants
        self._statics: dict[str, Static | None] = {}
        self._variables: dict[str, tuple[str, str]] = {}
        self._super: Node | None = None
        self.deleted: set[str] = set()  # the variables of the `del` statements so far

    def expression(self, node: ast.expr) -> Node:
        """The commonest come first."""
        line = node.lineno
        match node:
            case ast.Name():
                return self._name(node)
            case ast.Call():
                return self._call(node)
            case ast.Attribute():
                meaning = self.static(node)
                return self._builtin(line, meaning) if meaning else self._attribute(node)
        if known := self.constants.fold(node):
            return self.constants.node(line, known[0])
        match node:
            case ast.Compare() | ast.BinOp() | ast.UnaryOp() | ast.BoolOp():
                return self._operation(node)
            case ast.Tuple() | ast.List() | ast.Set() | ast.Dict():
                return self._display(node)
            case ast.Subscript():
                return self._shared_constant(node) or self.build("ITEM", line, node.value, node.slice)
            case ast.Slice():
                parts = [self.optional(line, part, "NONE") for part in (node.lower, node.upper, node.step)]
                return Node("SLICE", line, *parts)
            case ast.Lambda():
                return self._lambda(node)
            case ast.IfExp():
                return self.build("CHOOSE", line, node.test, node.body, node.orelse)
            case ast.JoinedStr():
                return self._f_string(node)
            case ast.ListComp() | ast.SetComp() | ast.DictComp():
                return self._comprehension(node)
        raise outside(line, node)

    def finish(self) -> None:
        """Ends the scope. The mere word `super` makes a method hold its class, as if it named `__class__`."""
        self.constants.close_scope(self.scope)
        if (node := self._super) and "__class__" not in self._variables and self._is_in_method():
            builtin = Node(node.op, node.line, payload=node.payload)
            node.children = Node("TRUE", node.line), builtin, self.variable(node.line, "__class__")
            node.op, node.payload = "CHOOSE", None

    def build(self, op: str, line: int, *operands: ast.expr | None) -> Node:
        return Node(op, line, *[self.expression(each) if each else Node("ABSENT", line) for each in operands])

    def optional(self, line: int, node: ast.expr | None, missing: str = "ABSENT") -> Node:
        return self.expression(node) if node else Node(missing, line)

    def target(self, node: ast.expr) -> Node:
        if isinstance(node, ast.Name):
            return self.variable(node.lineno, node.id)
        if isinstance(node, ast.Tuple | ast.List):
            return Node("UNPACK", node.lineno, *map(self.target, node.elts))
        if isinstance(node, ast.Starred):
            self.script.may_not_compile = True
            return Node("REST", node.lineno, self.target(node.value))
        if isinstance(node, ast.Attribute) and self.static(node):
            raise outside(node.lineno, "changing a module's attribute")
        return self.expression(node)

    def variable(self, line: int, name: str) -> Node:
        if name not in self._variables:
            self._variables[name] = self._resolve(line, self.scope.mangle(name))
        op, mangled = self._variables[name]
        return Node(op, line, payload=mangled)

    def iterable(self, node: ast.expr) -> Node:
        """The operand of `for` or `in`, where the compiler makes a display immutable."""
        if isinstance(node, ast.List) and not has_star(node.elts):
            return self.expression(ast.Tuple(node.elts, lineno=node.lineno))
        if isinstance(node, ast.Set) and (items := self.constants.fold_all(node.elts)):
            return self.constants.frozenset_node(node.lineno, items, self.scope.frame)
        return self.expression(node)

    def parameters(self, line: int, arguments: ast.arguments) -> Node:
        nodes = []
        for op, parameter, default in parameters_of(arguments):
            self.drop_annotation(parameter.annotation)
            children = [self.optional(line, default)] if OPS[op].operands else []
            nodes.append(Node(op, line, *children, payload=self.scope.mangle(parameter.arg)))
        if len({node.payload for node in nodes}) < len(nodes):
            raise Refusal(line, "SyntaxError: duplicate argument in function definition")
        return Node("PARAMETERS", line, *nodes)

    def drop_annotation(self, annotation: ast.expr | None, *, of_variable: bool = False) -> None:
        if annotation:
            self.script.may_not_compile |= not isinstance(annotation, ast.Name | ast.Constant)
            self.script.annotations.drop(annotation, self.scope, of_variable=of_variable)

    def arguments(self, positional: list[ast.expr], keywords: list[ast.keyword]) -> list[Node]:
        """Those of a call or a class statement, or the items of a display."""
        nodes = [
            self.build("STAR", each.lineno, each.value)
            if isinstance(each, ast.Starred)
            else self.expression(each)
            for each in positional
        ]
        names = set()
        for keyword in keywords:
            if keyword.arg and keyword.arg in names:
                raise Refusal(keyword.lineno, f"SyntaxError: keyword argument repeated: {keyword.arg}")
            names.add(keyword.arg)
            op = "KEYWORD" if keyword.arg else "DOUBLE_STAR"
            nodes.append(Node(op, keyword.lineno, self.expression(keyword.value), payload=keyword.arg))
        return nodes

    def static(self, node: ast.expr) -> Static | None:
        """The module, built-in or helper that a name, or a module's attribute, always means."""
        if isinstance(node, ast.Name):
            if node.id not in self._statics:
                self._statics[node.id] = self._static_name(node.lineno, self.scope.mangle(node.id))
            return self._statics[node.id]
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            match self.static(node.value):
                case "module", module:
                    return "builtin", builtin_path(node.lineno, module, self.scope.mangle(node.attr))
                case "helper", helper:
                    return "helper", f"{helper}.{node.attr}"
        return None

    def helper_call(self, node: ast.expr, helper: str) -> list[ast.expr] | None:
        """The arguments, if the node calls that helper."""
        if not isinstance(node, ast.Call) or node.keywords or has_star(node.args):
            return None
        return node.args if self.static(node.func) == ("helper", helper) else None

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

    def _resolve(self, line: int, name: str) -> tuple[str, str]:
        owner = self.scope.owner(name)
        if owner is not self.scope.top:
            return "LOCAL" if owner is self.scope else "FREE", name
        if name in PREDEFINED and name.startswith("__"):
            raise outside(line, f"the module's variable '{name}'")
        return "LOCAL" if self.scope.looks_in_namespace(name) else "GLOBAL", name

    def _static_name(self, line: int, name: str) -> Static | None:
        if name in PREDEFINED and name not in self.script.variables and self._is_unbound_global(name):
            path = builtin_path(line, "builtins", name)
            is_watched = self.script.prepares_namespaces and self.scope.looks_in_namespace(name)
            return None if is_watched else ("builtin", path)
        meaning = self.scope.owner(name).static(name)
        if meaning and line < self.scope.import_lines.get(name, 0):
            raise outside(line, f"using '{name}' before its import")
        return meaning

    def _name(self, node: ast.Name) -> Node:
        line, name = node.lineno, node.id
        if meaning := self.static(node):
            builtin = self._builtin(line, meaning)
            if name == "super":
                self._super = builtin
            return builtin
        if name in self.script.variables and self._is_unbound_global(name):
            return self.constants.node(line, self.script.variables[name])
        return self.variable(line, name)

    def _builtin(self, line: int, meaning: Static) -> Node:
        kind, name = meaning
        if kind != "builtin":
            raise outside(line, f"the {kind} '{name}' as a value")
        self.script.annotations.counts_garbage |= name in ("gc.collect", "gc.get_referents")
        return Node("BUILTIN", line, payload=name)

    def _lambda(self, node: ast.Lambda) -> Node:
        parameters = self.parameters(node.lineno, node.args)
        inner = Expressions(Scope(node, self.scope), self.script)
        body = inner.expression(node.body)
        inner.finish()
        return Node("LAMBDA", node.lineno, parameters, body)

    def _is_in_method(self) -> bool:
        return not self.scope.frame.is_class and self.scope.owner("__class__").is_class

    def _is_unbound_global(self, name: str) -> bool:
        return self.scope.owner(name) is self.scope.top and not self.scope.top.binds(name)

    def _shared_constant(self, node: ast.Subscript) -> Node | None:
        """`(constant(N) or constant(N, VALUE))[0]`."""
        match node.value, node.slice, node.ctx:
            case ast.BoolOp(ast.Or(), [known, made]), ast.Constant(0), ast.Load():
                match self.helper_call(known, "constant"), self.helper_call(made, "constant"):
                    case [first], [second, value] if (
                        self.number([first]) == self.number([second]) is not None
                    ):
                        return self.constants.numbered(self.number([first]), self.expression(value))
        return None

    def _attribute_parts(self, node: ast.Attribute) -> tuple[int, Node, str]:
        line = node.end_lineno or node.lineno
        match node.attr == "value" and self.helper_call(node.value, "attribute"):
            case [base, ast.Constant(str(name))] if name.isidentifier():
                return line, self.expression(base), name
        return line, self.expression(node.value), self.scope.mangle(node.attr)

    def _attribute(self, node: ast.Attribute) -> Node:
        line, base, name = self._attribute_parts(node)
        if name in ATTRIBUTES:
            return Node(ATTRIBUTES[name], line, base)
        return Node("ATTR", line, base, payload=name)

    def _call(self, node: ast.Call) -> Node:
        line, callee = node.lineno, self.static(node.func)
        is_plain = not node.keywords and not has_star(node.args)
        if callee and is_plain and (dedicated := self._static_call(line, callee, node.args)):
            return dedicated
        if isinstance(node.func, ast.Attribute) and not callee:
            line, base, name = self._attribute_parts(node.func)
            return Node("CALL_METHOD", line, base, *self.arguments(node.args, node.keywords), payload=name)
        return Node("CALL", line, self.expression(node.func), *self.arguments(node.args, node.keywords))

    def _static_call(self, line: int, callee: Static, arguments: list[ast.expr]) -> Node | None:
        kind, name = callee
        if name == "super" and not arguments:
            return self._bare_super(line)
        match name, arguments:
            case "global_value", [ast.Constant(str(variable))] if variable.isidentifier():
                return Node("GLOBAL", line, payload=variable)
        if name == "gc.collect":
            self.script.annotations.counts_garbage = True
            generation = self.number(arguments, default=_GENERATIONS[-1])
            return Node("COLLECT", line, payload=generation) if generation in _GENERATIONS else None
        op = CALLS.get(name)
        node = self.dedicated(line, op, arguments) if op and OPS[op].role == "EXPRESSION" else None
        if kind == "helper" and not node:
            raise outside(line, f"this use of the helper '{name}'")
        return node

    def _bare_super(self, line: int) -> Node | None:
        first = self.scope.frame.first_positional
        if not first or not self._is_in_method():
            return None
        names = "__class__", first
        if self.scope.owner(first) is not self.scope.frame:
            raise outside(line, "'super()' in a comprehension that rebinds its implicit argument")
        if not self.deleted.isdisjoint(names):
            raise outside(line, "'super()' after 'del' of its implicit argument")
        arguments = [self.variable(line, name) for name in names]
        return Node("CALL", line, Node("BUILTIN", line, payload="super"), *arguments)

    def _display(self, node: ast.Tuple | ast.List | ast.Set | ast.Dict) -> Node:
        line = node.lineno
        if isinstance(node, ast.Dict):
            entries = [
                self.build("ENTRY", line, key, value) if key else self.build("DOUBLE_STAR", line, value)
                for key, value in zip(node.keys, node.values, strict=True)
            ]
            return Node("DICT", line, *entries)
        if isinstance(node, ast.Set) and len(node.elts) in _FOLDED_SET_SIZES:
            return self._set(line, node.elts)
        return Node(type(node).__name__.upper(), line, *self.arguments(node.elts, []))

    def _set(self, line: int, items: list[ast.expr]) -> Node:
        """What comes before the first `*` is folded as a whole display is."""
        end = next((index for index, item in enumerate(items) if isinstance(item, ast.Starred)), len(items))
        if end not in _FOLDED_SET_SIZES or not (constants := self.constants.fold_all(items[:end])):
            return Node("SET", line, *self.arguments(items, []))
        if end == len(items):
            return self.constants.set_node(line, constants, self.scope.frame)
        frozen = self.constants.frozenset_node(line, constants, self.scope.frame)
        return Node("SET", line, Node("STAR", line, frozen), *self.arguments(items[end:], []))

    def _f_string(self, node: ast.JoinedStr | ast.Constant) -> Node:
        line, pieces = max(node.lineno, 0), []  # What the compiler makes of a `%` has no position.
        for piece in node.values if isinstance(node, ast.JoinedStr) else [node]:
            match piece:
                case ast.Constant(str(text)):
                    pieces.append(Node("STR", line, payload=text))
                case ast.FormattedValue(value, conversion, ast.JoinedStr() | ast.Constant() | None as given):
                    operands = (
                        self.expression(value),
                        self._f_string(given) if given else Node("ABSENT", line),
                    )
                    pieces.append(Node("FIELD", piece.lineno, *operands, payload=CONVERSIONS[conversion]))
                case _:
                    raise outside(line, piece)
        return Node("F_STRING", line, *pieces)

    def _comprehension(self, node: Comprehension) -> Node:
        line = node.lineno
        clauses: list[Node] = []
        first = self.iterable(node.generators[0].iter)
        outside_names = self.scope, self._statics, self._variables
        self.scope, self._statics, self._variables = Scope(node, self.scope), {}, {}
        for clause in node.generators:
            if clause.is_async:
                raise outside(line, "'async for'")
            head = self.iterable(clause.iter) if clauses else first, self.target(clause.target)
            clauses.append(Node("CLAUSE", line, *head, *map(self.expression, clause.ifs)))
        elements = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        op = type(node).__name__.upper().replace("COMP", "_COMP")
        lowered = Node(op, line, *map(self.expression, elements), *clauses)
        self.scope, self._statics, self._variables = outside_names
        return lowered

    def _comparison(self, node: ast.Compare) -> Node:
        line, left, links = node.lineno, self.expression(node.left), []
        for operator, right in zip(node.ops, node.comparators, strict=True):
            is_searched = isinstance(operator, ast.In | ast.NotIn) and right is node.comparators[-1]
            operand = self.iterable(right) if is_searched else self.expression(right)
            if len(node.ops) == 1:
                return Node(OPERATORS[type(operator)], line, left, operand)
            links.append(Node("LINK", line, operand, payload=OPERATORS[type(operator)]))
        return Node("CHAIN", line, left, *links)

    def _operation(self, node: ast.UnaryOp | ast.BinOp | ast.BoolOp | ast.Compare) -> Node:
        line = node.lineno
        match node:
            case ast.Compare():
                return self._comparison(node)
            case ast.BinOp():
                operands = [self.expression(node.left), self.expression(node.right)]
                return Node("BINARY", line, *operands, payload=OPERATORS[type(node.op)])
            case ast.UnaryOp(op=ast.Not()):
                return self.build("NOT", line, node.operand)
            case ast.UnaryOp():
                return Node("UNARY", line, self.expression(node.operand), payload=OPERATORS[type(node.op)])
            case ast.BoolOp():
                # Nested to the right, each operand is tested at most once.
                *operands, result = [self.expression(value) for value in node.values]
                for operand in reversed(operands):
                    result = Node(OPERATORS[type(node.op)], line, operand, result)
                return result

"""Lowers statements. What only serves the lifted form gives no node, so a lifted program keeps its sites."""

import ast

from harness.lower.constants import Constants, clean_docstring
from harness.lower.expressions import Expressions
from harness.lower.helpers import helper_defined_by
from harness.lower.scopes import Scope, imported
from harness.lower.spellings import AUGMENTED, CALLS
from harness.lower.subset import outside
from harness.lower.tree import OPS, Node, check_depth


def lower_module(module: ast.Module) -> Node:
    check_depth(module)
    constants = Constants()
    body = Statements(Scope(module), constants).block(1, module.body)
    constants.finish(module)
    return body


class Statements(Expressions):
    def block(self, line: int, statements: list[ast.stmt]) -> Node:
        return Node("BLOCK", line, *[node for statement in statements for node in self._nodes(statement)])

    def _nodes(self, node: ast.stmt) -> list[Node]:
        line = node.lineno
        match node:
            case ast.Global() | ast.Nonlocal():
                return []
            case ast.Expr(ast.Constant(value)) if value is ...:
                return []
            case ast.Expr(value) if self.helper_call(value, "pause_collector") == []:
                return []
            case ast.Import() | ast.ImportFrom():
                return self._import(node)
            case ast.Delete(targets):
                return [Node("DELETE", line, self.target(target)) for target in targets]
            case ast.FunctionDef(name) | ast.ClassDef(name) if node not in self.scope.inner:
                if not self.scope.static(name):
                    raise outside(line, f"rebinding the helper '{helper_defined_by(node)}'")
                return []
        return [self._statement(node)]

    def _statement(self, node: ast.stmt) -> Node:
        line = node.lineno
        match node:
            case ast.Pass() | ast.Break() | ast.Continue():
                return Node(type(node).__name__.upper(), line)
            case ast.Expr(value):
                return self._helper_statement(value) or self.build("EXPRESSION", line, value)
            case ast.Assign(targets, value):
                return Node("ASSIGN", line, self.expression(value), *[self.target(each) for each in targets])
            case ast.AugAssign(target, sign, value):
                if type(sign) not in AUGMENTED:
                    raise outside(line, sign)
                return Node(AUGMENTED[type(sign)], line, self.target(target), self.expression(value))
            case ast.Return(value):
                return Node("RETURN", line, self.optional(line, value, "NONE"))
            case ast.Raise(exception, cause):
                return self.build("RAISE", line, exception, cause)
            case ast.Assert(test, message):
                return self.build("ASSERT", line, test, message)
            case ast.If(test, body, []) if arguments := self.helper_call(test, "turn"):
                return self._turn(line, arguments, body)
            case ast.If(test, body, orelse) | ast.While(test, body, orelse):
                op = type(node).__name__.upper()
                return Node(op, line, self.expression(test), self.block(line, body), self.block(line, orelse))
            case ast.For(target, iterable, body, orelse):
                head = self.iterable(iterable), self.target(target)
                return Node("FOR", line, *head, self.block(line, body), self.block(line, orelse))
            case ast.Try():
                return self._guard(node) or self._try(node)
            case ast.FunctionDef():
                return self._function(node)
            case ast.ClassDef():
                return self._class(node)
        raise outside(line, node)

    def _import(self, node: ast.Import | ast.ImportFrom) -> list[Node]:
        line = node.lineno
        assignments = []
        for name, meaning in imported(node):
            if self.scope.owner(self.scope.mangle(name)).static(self.scope.mangle(name)):
                continue
            if meaning.kind == "module":
                raise outside(line, f"the module '{meaning.name}' as a value (its name is a variable too)")
            value = Node("BUILTIN", line, payload=meaning.name)
            assignments.append(Node("ASSIGN", line, value, self.variable(line, name)))
        return assignments

    def _helper_statement(self, node: ast.expr) -> Node | None:
        if not isinstance(node, ast.Call) or node.keywords:
            return None
        callee = self.static(node.func)
        op = CALLS.get(callee.name) if callee else None
        return self.dedicated(node.lineno, op, node.args) if op and OPS[op].role == "STATEMENT" else None

    def _turn(self, line: int, arguments: list[ast.expr], body: list[ast.stmt]) -> Node:
        place, mask = self.number(arguments[:1]), self.number(arguments[1:])
        if place is None or mask is None:
            raise outside(line, "this use of the helper 'turn'")
        return Node("TURN", line, self.block(line, body), payload=mask)

    def _guard(self, node: ast.Try) -> Node | None:
        """`try: STATEMENT` with nothing but `except: show(caught())`."""
        match node:
            case ast.Try([statement], [ast.ExceptHandler(None, None, [ast.Expr(report)])], [], []):
                match self.helper_call(report, "show"):
                    case [shown] if self.helper_call(shown, "caught") == []:
                        match self._nodes(statement):
                            case [guarded]:
                                return Node("GUARD", node.lineno, guarded)
        return None

    def _try(self, node: ast.Try) -> Node:
        line = node.lineno
        body = self.block(line, node.body)
        if node.handlers:
            handlers = [self._handler(handler) for handler in node.handlers]
            attempt = Node("TRY_EXCEPT", line, body, self.block(line, node.orelse), *handlers)
            if not node.finalbody:
                return attempt
            body = Node("BLOCK", line, attempt)
        return Node("TRY_FINALLY", line, body, self.block(line, node.finalbody))

    def _handler(self, node: ast.ExceptHandler) -> Node:
        line = node.lineno
        variable = self.variable(line, node.name) if node.name else Node("ABSENT", line)
        return Node("HANDLER", line, self.optional(line, node.type), variable, self.block(line, node.body))

    def _function(self, node: ast.FunctionDef) -> Node:
        if node.returns:
            raise outside(node.lineno, "an annotation")
        return self._definition("DEF", node, self.parameters(node.lineno, node.args))

    def _class(self, node: ast.ClassDef) -> Node:
        metaclass = None
        for keyword in node.keywords:
            if keyword.arg != "metaclass":
                raise outside(keyword.lineno, "a class keyword other than 'metaclass'")
            metaclass = keyword.value
        bases = self.build("GROUP", node.lineno, *node.bases)
        return self._definition("CLASS", node, bases, self.optional(node.lineno, metaclass))

    def _definition(self, op: str, node: ast.FunctionDef | ast.ClassDef, *head: Node) -> Node:
        if node.type_params:
            raise outside(node.lineno, "a type parameter")
        line = node.decorator_list[0].lineno if node.decorator_list else node.lineno
        name, decorators = node.name, node.decorator_list
        match decorators and self.helper_call(decorators[-1], "named"):
            case [ast.Constant(str(given)), ast.Constant(str())] if given.isidentifier():
                name, decorators = given, decorators[:-1]
        head = self.build("GROUP", line, *decorators), *head
        body = Statements(self.scope.inner[node], self.constants).block(line, node.body)
        self._settle_docstring(node, body)
        return Node(op, line, *head, body, self.variable(line, node.name), payload=name)

    def _settle_docstring(self, node: ast.FunctionDef | ast.ClassDef, body: Node) -> None:
        """A first EXPRESSION(STR) is the docstring, so no other statement may come to look like one."""
        first = body.children[0] if body.children else None
        if not first or first.op != "EXPRESSION" or (text := first.children[0]).op != "STR":
            return
        if (docstring := ast.get_docstring(node, clean=False)) is None:
            first.children = (self.constants.shared(text.payload, text),)
        else:
            text.payload = clean_docstring(docstring)

"""Lowers statements. What only serves the lifted form gives no node, so a lifted program keeps its sites."""

import _ast as ast

from harness.program.lower.constants import clean_docstring
from harness.program.lower.expressions import Expressions, Script, has_star
from harness.program.lower.helpers import helper_defined_by
from harness.program.lower.scopes import Scope, docstring, imported
from harness.program.lower.spellings import CALLS, OPERATORS
from harness.program.lower.subset import outside
from harness.program.lower.tree import OPS, Node, too_deep
from harness.program.lower.validity import ask_compiler, check_validity


def lower_module(module: ast.Module, source: bytes) -> Node:
    top, script = Scope(module), Script(module, source)
    check_validity(module, top, source)
    body = Statements(top, script).body(1, module.body)
    if script.may_not_compile:
        ask_compiler(module)
    script.annotations.finish()
    script.constants.finish(module)
    return body


def _never(line: int, statement: Node) -> Node:
    return Node("IF", line, Node("FALSE", line), Node("BLOCK", line, statement), Node("BLOCK", line))


class Statements(Expressions):
    def body(self, line: int, statements: list[ast.stmt]) -> Node:
        """All of the scope."""
        block = self.block(line, statements)
        # A declaration alone puts a variable in the closure. A program needs a use, which need not run.
        unused = []
        for name in self.scope.nonlocals():
            if name not in self._variables:
                unused.append(_never(line, Node("EXPRESSION", line, self.variable(line, name))))
        block.children += tuple(unused)
        self.finish()
        return block

    def block(self, line: int, statements: list[ast.stmt]) -> Node:
        nodes: list[Node] = []
        for statement in statements:
            try:
                nodes += self._nodes(statement)
            except RecursionError:
                raise too_deep(statement.lineno) from None
        return Node("BLOCK", line, *nodes)

    def _nodes(self, node: ast.stmt) -> list[Node]:
        """The commonest come first."""
        line = node.lineno
        match node:
            case ast.Expr():
                return self._expression_statement(line, node.value)
            case ast.Assign():
                value = self.expression(node.value)
                return [Node("ASSIGN", line, value, *[self.target(each) for each in node.targets])]
            case ast.FunctionDef() | ast.ClassDef() if node not in self.scope.inner:
                if not self.scope.static(node.name):
                    raise outside(line, f"rebinding the helper '{helper_defined_by(node)}'")
                return []
            case ast.AnnAssign():
                return self._annotated(node)
            case ast.Delete():
                return self._deletions(line, node.targets)
            case ast.Global() | ast.Nonlocal():
                return []
            case ast.Import() | ast.ImportFrom():
                return self._import(node)
        return [self._statement(node)]

    def _statement(self, node: ast.stmt) -> Node:
        line = node.lineno
        match node:
            case ast.FunctionDef():
                return self._function(node)
            case ast.Return():
                return Node("RETURN", line, self.optional(line, node.value, "NONE"))
            case ast.Try():
                return self._guard(node) or self._try(node)
            case ast.ClassDef():
                return self._class(node)
            case ast.Pass() | ast.Break() | ast.Continue():
                return Node(type(node).__name__.upper(), line)
            case ast.If() if not node.orelse and (arguments := self.helper_call(node.test, "turn")):
                return self._turn(line, arguments, node.body)
            case ast.If() | ast.While():
                op, test = type(node).__name__.upper(), self.expression(node.test)
                return Node(op, line, test, self.block(line, node.body), self.block(line, node.orelse))
            case ast.For():
                head = self.iterable(node.iter), self.target(node.target)
                return Node("FOR", line, *head, self.block(line, node.body), self.block(line, node.orelse))
            case ast.AugAssign():
                target, change = self.target(node.target), self.expression(node.value)
                return Node("UPDATE", line, target, change, payload=OPERATORS[type(node.op)])
            case ast.With():
                return self._with(line, node.items, node.body)
            case ast.Raise():
                return self.build("RAISE", line, node.exc, node.cause)
            case ast.Assert():
                return self.build("ASSERT", line, node.test, node.msg)
        raise outside(line, node)

    def _expression_statement(self, line: int, value: ast.expr) -> list[Node]:
        if isinstance(value, ast.Constant) and value.value is ...:
            return []
        is_plain_call = isinstance(value, ast.Call) and not value.keywords and not has_star(value.args)
        if isinstance(value, ast.Call) and is_plain_call and (callee := self.static(value.func)):
            if callee == ("builtin", "gc.collect") and not value.args:  # and nothing looks at the count
                return [Node("EXPRESSION", line, Node("COLLECT", value.lineno, payload=2))]
            if callee == ("helper", "pause_collector") and not value.args:
                return []
            op = CALLS.get(callee[1])
            if op and OPS[op].role == "STATEMENT" and (node := self.dedicated(value.lineno, op, value.args)):
                return [node]
        return [Node("EXPRESSION", line, self.expression(value))]

    def _annotated(self, node: ast.AnnAssign) -> list[Node]:
        line = node.lineno
        if node.simple:
            self.drop_annotation(node.annotation, of_variable=True)
        elif not node.value or not self.scope.is_function:
            raise outside(line, "this annotation of an attribute or an item")
        if node.value:
            return [Node("ASSIGN", line, self.expression(node.value), self.target(node.target))]
        # The annotation alone makes the name local. A program needs a binding, which need not run.
        return (
            [_never(line, Node("DELETE", line, self.target(node.target)))] if self.scope.is_function else []
        )

    def _with(self, line: int, items: list[ast.withitem], body: list[ast.stmt]) -> Node:
        manager, bound = self.expression(items[0].context_expr), items[0].optional_vars
        target = self.target(bound) if bound else Node("ABSENT", line)
        block = (
            Node("BLOCK", line, self._with(line, items[1:], body)) if items[1:] else self.block(line, body)
        )
        return Node("WITH", line, manager, target, block)

    def _deletions(self, line: int, targets: list[ast.expr]) -> list[Node]:
        nodes = []
        for target in targets:
            if isinstance(target, ast.Tuple | ast.List):
                nodes += self._deletions(line, target.elts)
                continue
            if isinstance(target, ast.Name):
                self.deleted.add(self.scope.mangle(target.id))
            nodes.append(Node("DELETE", line, self.target(target)))
        return nodes

    def _import(self, node: ast.Import | ast.ImportFrom) -> list[Node]:
        line = node.lineno
        assignments = []
        for name, (kind, path) in imported(node):
            if self.scope.owner(self.scope.mangle(name)).static(self.scope.mangle(name)):
                continue
            if kind == "module":
                raise outside(line, f"the module '{path}' as a value (its name is a variable too)")
            value = Node("BUILTIN", line, payload=path)
            assignments.append(Node("ASSIGN", line, value, self.variable(line, name)))
        return assignments

    def _turn(self, line: int, arguments: list[ast.expr], body: list[ast.stmt]) -> Node:
        place, mask = self.number(arguments[:1]), self.number(arguments[1:])
        if place is None or mask is None:
            raise outside(line, "this use of the helper 'turn'")
        return Node("TURN", line, self.block(line, body), payload=mask)

    def _guard(self, node: ast.Try) -> Node | None:
        """`try: STATEMENT` with nothing but `except: show(caught())`."""
        match node.body, node.handlers, node.orelse, node.finalbody:
            case [statement], [ast.ExceptHandler(type=None, name=None, body=[ast.Expr(report)])], [], []:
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
        self.drop_annotation(node.returns)
        return self._definition("DEF", node, self.parameters(node.lineno, node.args))

    def _class(self, node: ast.ClassDef) -> Node:
        line, keywords, metaclass = node.lineno, node.keywords, None
        if [keyword.arg for keyword in keywords] == ["metaclass"] and not has_star(node.bases):
            keywords, metaclass = [], keywords[0].value
        bases = Node("GROUP", line, *self.arguments(node.bases, keywords))
        return self._definition("CLASS", node, bases, self.optional(line, metaclass))

    def _definition(self, op: str, node: ast.FunctionDef | ast.ClassDef, *head: Node) -> Node:
        if node.type_params:
            raise outside(node.lineno, "a type parameter")
        line = node.decorator_list[0].lineno if node.decorator_list else node.lineno
        name, decorators = node.name, node.decorator_list
        match decorators and self.helper_call(decorators[-1], "named"):
            case [ast.Constant(str(given)), ast.Constant(str())] if given.isidentifier():
                name, decorators = given, decorators[:-1]
        head = self.build("GROUP", line, *decorators), *head
        body = Statements(self.scope.inner[node], self.script).body(line, node.body)
        self._settle_docstring(node, body)
        return Node(op, line, *head, body, self.variable(line, node.name), payload=name)

    def _settle_docstring(self, node: ast.FunctionDef | ast.ClassDef, body: Node) -> None:
        """A first EXPRESSION(STR) is the docstring, so no other statement may come to look like one."""
        first = body.children[0] if body.children else None
        if not first or first.op != "EXPRESSION" or (text := first.children[0]).op != "STR":
            return
        if (written := docstring(node)) is None:
            first.children = (self.constants.shared(text.payload, text),)
        else:
            text.payload = clean_docstring(written)

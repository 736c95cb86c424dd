"""Decides, as Python's compiler does, which scope each name belongs to, and which names are static."""

import _ast as ast

from harness.program.lower.helpers import helper_defined_by
from harness.program.lower.subset import MODULES, builtin_path, outside

# A class body binds these before its first statement.
_CLASS_PRELUDE = ("__module__", "__qualname__", "__firstlineno__")

# A meaning that is known without running the script: "module", "builtin" or "helper", and its name.
type Static = tuple[str, str]


type Comprehension = ast.ListComp | ast.SetComp | ast.DictComp


def parameters_of(arguments: ast.arguments) -> list[tuple[str, ast.arg, ast.expr | None]]:
    """Each parameter in the order of the source, with its op and its default."""
    positional = arguments.posonlyargs + arguments.args
    ops = ["POSITIONAL_ONLY"] * len(arguments.posonlyargs) + ["PARAMETER"] * len(arguments.args)
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    found = list(zip(ops, positional, defaults, strict=True))
    if arguments.vararg:
        found.append(("STAR_PARAMETER", arguments.vararg, None))
    found += [
        ("KEYWORD_ONLY", *each) for each in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
    ]
    if arguments.kwarg:
        found.append(("DOUBLE_STAR_PARAMETER", arguments.kwarg, None))
    return found


def imported(statement: ast.Import | ast.ImportFrom) -> list[tuple[str, Static]]:
    """Each name that the statement binds, with its meaning."""
    line, bound = statement.lineno, []
    match statement:
        case ast.ImportFrom("__future__", [ast.alias("annotations")]):
            return []
    for alias in statement.names:
        if isinstance(statement, ast.Import):
            meaning = "module", _module(line, alias.name)
        else:
            module = _module(line, "." * statement.level + (statement.module or ""))
            if alias.name == "*":
                raise outside(line, "'import *'")
            meaning = "builtin", builtin_path(line, module, alias.name)
        bound.append((alias.asname or alias.name, meaning))
    return bound


def docstring(node: ast.Module | ast.FunctionDef | ast.ClassDef) -> str | None:
    match node.body[:1]:
        case [ast.Expr(ast.Constant(str(text)))]:
            return text
    return None


def _module(line: int, name: str) -> str:
    if name not in MODULES:
        raise outside(line, f"importing '{name}'")
    return name


class Scope:
    """The top level, a function, a class body or a comprehension.

    Making the top level makes all that are no expressions.
    """

    def __init__(
        self,
        node: ast.Module | ast.FunctionDef | ast.Lambda | ast.ClassDef | Comprehension,
        parent: Scope | None = None,
    ) -> None:
        self.parent = parent
        self.top: Scope = parent.top if parent else self
        self.is_class = isinstance(node, ast.ClassDef)
        self.is_function = isinstance(node, ast.FunctionDef | ast.Lambda)
        self.frame = self  # the scope whose frame it runs in
        self.inner: dict[ast.AST, Scope] = {}
        self.parameters: list[str] = []
        self.first_positional: str | None = None
        self.import_lines: dict[str, int] = {}
        self._class_name: str = parent._class_name if parent else ""
        self._declared: dict[str, type[ast.stmt]] = {}
        # The one meaning that a name is ever bound to, or None for any value.
        self._bindings: dict[str, Static | None] = {}

        if isinstance(node, ast.ClassDef):
            self._class_name = node.name.lstrip("_")
            self._bindings = dict.fromkeys(_CLASS_PRELUDE)
            if docstring(node) is not None:
                self._bindings["__doc__"] = None
        elif isinstance(node, ast.FunctionDef | ast.Lambda):
            self.parameters = [self.mangle(each.arg) for _, each, _ in parameters_of(node.args)]
            self.first_positional = self.parameters[0] if node.args.posonlyargs or node.args.args else None
            self._bindings = dict.fromkeys(self.parameters)
        elif parent and not isinstance(node, ast.Module):
            self.frame = parent.frame
            self._bind_targets([clause.target for clause in node.generators])
        if not isinstance(node, ast.expr):
            definitions: list[ast.FunctionDef | ast.ClassDef] = []
            self._scan(node.body, definitions)
            self.inner = {definition: Scope(definition, self) for definition in definitions}

    def mangle(self, name: str) -> str:
        if self._class_name and name.startswith("__") and not name.endswith("__"):
            return f"_{self._class_name}{name}"
        return name

    def owner(self, name: str) -> Scope:
        """The scope that holds the variable of a mangled name."""
        scope: Scope | None = self
        while scope:
            if scope is self or not scope.is_class:
                if scope._declared.get(name) is ast.Global:
                    break
                if name in scope._bindings:
                    return scope
            elif name == "__class__":
                return scope
            scope = scope.parent
        return self.top

    def looks_in_namespace(self, name: str) -> bool:
        """Whether a class body tries its own namespace before this global."""
        if not self.is_class or name in self._declared:
            return False
        outer = self.parent
        while outer and (outer.is_class or outer is self.top or not outer.binds(name)):
            outer = outer.parent
        return not outer

    def nonlocals(self) -> list[str]:
        return [name for name, declaration in self._declared.items() if declaration is ast.Nonlocal]

    def binds(self, name: str) -> bool:
        return name in self._bindings

    def static(self, name: str) -> Static | None:
        """The one meaning that this scope ever gives a name. A class needs real attributes, so has none."""
        return None if self.is_class else self._bindings.get(name)

    def _bind(self, name: str, meaning: Static | None = None) -> None:
        name = self.mangle(name)
        owner = self.owner(name) if name in self._declared else self
        if owner._bindings.setdefault(name, meaning) != meaning:
            owner._bindings[name] = None

    def _bind_targets(self, targets: list[ast.expr]) -> None:
        for target in targets:
            if isinstance(target, ast.Name):
                self._bind(target.id)
            elif isinstance(target, ast.Tuple | ast.List):
                self._bind_targets(target.elts)
            elif isinstance(target, ast.Starred):
                self._bind_targets([target.value])

    def _scan(self, statements: list[ast.stmt], definitions: list[ast.FunctionDef | ast.ClassDef]) -> None:
        """No expression of the subset binds a name, and a declaration comes before any binding."""
        for node in statements:
            match node:
                case ast.Expr() | ast.Return():
                    pass
                case ast.Assign() | ast.Delete():
                    self._bind_targets(node.targets)
                case ast.FunctionDef() | ast.ClassDef():
                    if self is self.top and (helper := helper_defined_by(node)):
                        self._bind(node.name, ("helper", helper))
                    else:
                        self._bind(node.name)
                        definitions.append(node)
                case ast.If() | ast.While():
                    self._scan(node.body + node.orelse, definitions)
                case ast.Try():
                    self._scan(node.body + node.orelse, definitions)
                    for handler in node.handlers:
                        if handler.name:
                            self._bind(handler.name)
                        self._scan(handler.body, definitions)
                    self._scan(node.finalbody, definitions)
                case ast.For():
                    self._bind_targets([node.target])
                    self._scan(node.body + node.orelse, definitions)
                case ast.With():
                    self._bind_targets([item.optional_vars for item in node.items if item.optional_vars])
                    self._scan(node.body, definitions)
                case ast.AnnAssign(value=None) if not self.is_function:
                    pass
                case ast.AugAssign() | ast.AnnAssign():
                    self._bind_targets([node.target])
                case ast.Global() | ast.Nonlocal():
                    self._declared |= dict.fromkeys(map(self.mangle, node.names), type(node))
                case ast.Import() | ast.ImportFrom():
                    for name, meaning in imported(node):
                        self._bind(name, meaning)
                        self.import_lines.setdefault(name, node.lineno)

"""Decides, as Python's compiler does, which scope each name belongs to, and which names are static."""

import ast
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from harness.lower.helpers import helper_defined_by
from harness.lower.subset import MODULES, builtin_path, outside

type Definition = ast.FunctionDef | ast.Lambda | ast.ClassDef

# A class body binds these before its first statement.
_CLASS_PRELUDE = ("__module__", "__qualname__", "__firstlineno__")


class Static(NamedTuple):
    """A meaning that is known without running the script."""

    kind: str  # "module", "builtin" or "helper"
    name: str


def imported(statement: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, Static]]:
    """Each name that the statement binds, with its meaning."""
    line = statement.lineno
    for alias in statement.names:
        if isinstance(statement, ast.Import):
            meaning = Static("module", _module(line, alias.name))
        else:
            module = _module(line, "." * statement.level + (statement.module or ""))
            if alias.name == "*":
                raise outside(line, "'import *'")
            meaning = Static("builtin", builtin_path(line, module, alias.name))
        yield alias.asname or alias.name, meaning


def _module(line: int, name: str) -> str:
    if name not in MODULES:
        raise outside(line, f"importing '{name}'")
    return name


class Scope:
    """The top level, a function or a class body. Making the top level makes them all."""

    def __init__(self, node: ast.Module | Definition, parent: Scope | None = None) -> None:
        self.parent = parent
        self.top: Scope = parent.top if parent else self
        self.is_class = isinstance(node, ast.ClassDef)
        self.inner: dict[ast.AST, Scope] = {}
        self.parameters: list[str] = []
        # Of the top level: whether a class's namespace may be a mapping that sees each lookup.
        self.prepares_namespaces = False
        self._scopes_compiled = 0
        self._class_name: str = parent._class_name if parent else ""
        self._declared: dict[str, str] = {}
        # What each name is bound to, anywhere in the script; None stands for any value.
        self._bindings: dict[str, set[Static | None]] = {}

        if isinstance(node, ast.ClassDef):
            self._class_name = node.name.lstrip("_")
            self._bindings = {name: {None} for name in _CLASS_PRELUDE}
        elif not isinstance(node, ast.Module):
            self.parameters = [self.mangle(each.arg) for each in node.args.posonlyargs + node.args.args]
            self._bindings = {name: {None} for name in self.parameters}
        definitions: list[Definition] = []
        self._scan([node.body] if isinstance(node, ast.Lambda) else node.body, definitions)
        for definition in definitions:
            self.inner[definition] = Scope(definition, self)
        self.compiled = self.top._scopes_compiled  # inner scopes come first
        self.top._scopes_compiled += 1

    def mangle(self, name: str) -> str:
        if self._class_name and name.startswith("__") and not name.endswith("__"):
            return f"_{self._class_name}{name}"
        return name

    def owner(self, name: str) -> Scope:
        """The scope that holds the variable of a mangled name."""
        scope: Scope | None = self
        while scope:
            if scope is self or not scope.is_class:
                if scope._declared.get(name) == "global":
                    break
                if name in scope._bindings:
                    return scope
            elif name == "__class__":
                return scope
            scope = scope.parent
        return self.top

    def looks_in_namespace(self, name: str) -> bool:
        """Whether a class body tries its own namespace before this global."""
        outer = self.parent
        while outer and (outer.is_class or outer is self.top or not outer.binds(name)):
            outer = outer.parent
        return self.is_class and name not in self._declared and not outer

    def binds(self, name: str) -> bool:
        return name in self._bindings

    def static(self, name: str) -> Static | None:
        """The one meaning that this scope ever gives a name. A class needs real attributes, so has none."""
        meanings = self._bindings.get(name, set())
        return next(iter(meanings)) if len(meanings) == 1 and not self.is_class else None

    def _bind(self, name: str, meaning: Static | None = None) -> None:
        name = self.mangle(name)
        owner = self.owner(name) if name in self._declared else self
        owner._bindings.setdefault(name, set()).add(meaning)

    def _scan(self, nodes: Iterable[ast.AST], definitions: list[Definition]) -> None:
        """Python wants a declaration to come before any binding, so one pass is enough."""
        for node in nodes:
            children: Iterable[ast.AST] = ast.iter_child_nodes(node)
            if any(field == "__prepare__" for _, field in ast.iter_fields(node)):
                self.top.prepares_namespaces = True
            match node:
                case ast.Name(name, ast.Store() | ast.Del()) | ast.ExceptHandler(name=str(name)):
                    self._bind(name)
                case ast.Global(names) | ast.Nonlocal(names):
                    self._declared |= dict.fromkeys(map(self.mangle, names), type(node).__name__.lower())
                case ast.Import() | ast.ImportFrom():
                    for name, meaning in imported(node):
                        self._bind(name, meaning)
                case ast.Lambda():
                    definitions.append(node)
                    children = [node.args]
                case ast.FunctionDef() | ast.ClassDef():
                    if self is self.top and (helper := helper_defined_by(node)):
                        self._bind(node.name, Static("helper", helper))
                        continue
                    self._bind(node.name)
                    definitions.append(node)
                    children = [child for child in children if not isinstance(child, ast.stmt)]
            self._scan(children, definitions)

"""The built-ins that a script may name, and how the rest of Python is refused."""

import _ast as ast
import builtins

from harness import TREE


def project_file(relative: str) -> bytes:
    with open(f"{TREE}/{relative}", "rb") as file:
        return file.read()


_BUILTINS = frozenset(project_file("oracle/prelude/builtins.txt").decode().split())
MODULES = {"builtins"} | {path.partition(".")[0] for path in _BUILTINS if "." in path}

# What CPython finds under a name that a script never binds. `site` may not have run in this process.
_FROM_SITE = {"copyright", "credits", "exit", "help", "license", "quit"}
PREDEFINED = {*vars(builtins), *_FROM_SITE, "__builtins__", "__cached__", "__file__"}

_CONSTRUCTS = {
    "AsyncFor": "'async for'",
    "AsyncFunctionDef": "'async def'",
    "AsyncWith": "'async with'",
    "Await": "'await'",
    "GeneratorExp": "a generator expression",
    "Match": "'match'",
    "NamedExpr": "the operator ':='",
    "Starred": "this use of '*'",
    "TemplateStr": "a t-string",
    "TryStar": "'except*'",
    "TypeAlias": "a 'type' statement",
    "Yield": "'yield' (a generator)",
    "YieldFrom": "'yield from' (a generator)",
}


class Refusal(Exception):
    def __init__(self, line: int, reason: str) -> None:
        super().__init__(line, reason)
        self.line = line
        self.reason = reason


def parse(source: bytes) -> ast.Module:
    """The tree as the compiler gets it, in which `"%s" % (x,)` has become an f-string."""
    module = compile(source, "<script>", "exec", ast.PyCF_OPTIMIZED_AST, dont_inherit=True, optimize=0)
    assert isinstance(module, ast.Module)
    return module


def outside(line: int, construct: str | ast.AST) -> Refusal:
    if isinstance(construct, ast.AST):
        kind = type(construct).__name__
        construct = _CONSTRUCTS.get(kind, kind)
    return Refusal(line, f"{construct} is outside the supported subset of Python")


def builtin_path(line: int, module: str, name: str) -> str:
    """The payload of the BUILTIN op for a module's attribute."""
    path = name if module == "builtins" else f"{module}.{name}"
    if path not in _BUILTINS:
        raise outside(line, f"the built-in '{path}'")
    return path

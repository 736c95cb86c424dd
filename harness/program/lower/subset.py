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
    "AnnAssign": "an annotation",
    "AsyncFunctionDef": "'async def'",
    "BitAnd": "the operator '&'",
    "BitOr": "the operator '|'",
    "BitXor": "the operator '^'",
    "DictComp": "a dict comprehension",
    "Div": "the operator '/'",
    "FloorDiv": "the operator '//'",
    "GeneratorExp": "a generator expression",
    "Invert": "the operator '~'",
    "JoinedStr": "an f-string",
    "LShift": "the operator '<<'",
    "ListComp": "a list comprehension",
    "MatMult": "the operator '@'",
    "Match": "'match'",
    "Mod": "the operator '%'",
    "Mult": "the operator '*'",
    "NamedExpr": "the operator ':='",
    "Pow": "the operator '**'",
    "RShift": "the operator '>>'",
    "SetComp": "a set comprehension",
    "Starred": "unpacking with '*'",
    "TemplateStr": "a t-string",
    "TryStar": "'except*'",
    "TypeAlias": "a 'type' statement",
    "UAdd": "unary '+' on anything but a number literal",
    "USub": "unary '-' in a script that names `__neg__`",
    "With": "'with'",
    "Yield": "'yield' (a generator)",
    "YieldFrom": "'yield from' (a generator)",
}


class Refusal(Exception):
    def __init__(self, line: int, reason: str) -> None:
        super().__init__(line, reason)
        self.line = line
        self.reason = reason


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

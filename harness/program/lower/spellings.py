"""Which op a piece of Python stands for. Calls and attributes derive from the spellings in ops.def."""

import _ast as ast

from harness.program.lower.tree import OPS


def _ops_named_between(before: str, after: str) -> dict[str, str]:
    """From each dotted name that makes up a spelling between these two texts, to the op."""
    names = {
        op.spelling.removeprefix(before).partition(after)[0]: op.name
        for op in OPS.values()
        if op.spelling.startswith(before) and after in f"{op.spelling}\n"
    }
    return {name: op for name, op in names.items() if name.replace(".", "_").isidentifier()}


CALLS = _ops_named_between("", "(")
ATTRIBUTES = _ops_named_between("{0}.", "\n")
# The name of each operator in operators.def. For a comparison, `and`, `or` or `not` it is that of an op.
OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "ADD",
    ast.And: "AND",
    ast.BitAnd: "AND",
    ast.BitOr: "OR",
    ast.BitXor: "XOR",
    ast.Div: "TRUE_DIVIDE",
    ast.Eq: "EQ",
    ast.FloorDiv: "FLOOR_DIVIDE",
    ast.Gt: "GT",
    ast.GtE: "GE",
    ast.In: "IN",
    ast.Invert: "INVERT",
    ast.Is: "IS",
    ast.IsNot: "IS_NOT",
    ast.LShift: "LSHIFT",
    ast.Lt: "LT",
    ast.LtE: "LE",
    ast.MatMult: "MATRIX_MULTIPLY",
    ast.Mod: "REMAINDER",
    ast.Mult: "MULTIPLY",
    ast.Not: "NOT",
    ast.NotEq: "NE",
    ast.NotIn: "NOT_IN",
    ast.Or: "OR",
    ast.Pow: "POWER",
    ast.RShift: "RSHIFT",
    ast.Sub: "SUBTRACT",
    ast.UAdd: "POSITIVE",
    ast.USub: "NEGATIVE",
}
CONVERSIONS = {-1: "AS_IS", ord("s"): "STR", ord("r"): "REPR", ord("a"): "ASCII"}

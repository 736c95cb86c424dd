"""The op table, read from ops.def, and trees of ops with their encoding (docs/format.md)."""

import ast
import re
import struct
from typing import NamedTuple

from harness.lower.subset import ROOT, Refusal

MAX_DEPTH = 990  # the decoder reads only leaves below 1,000 levels
NUMBERS = range(-(1 << 63), 1 << 63)

_HEADER = b"\x89OBJFUZZ\x01"
_FROM_SCRIPT = 1
_ROW = re.compile(r'^OP\((\d+), +(\w+), +(\w+), +\w+, +(\w+), +"(.*?)", +"(.*)"\)$', re.MULTILINE)

type Payload = int | float | str | bytes | None


class Op(NamedTuple):
    number: int
    role: str
    payload: str
    operands: str
    spelling: str


OPS = {
    name: Op(int(number), *columns)
    for number, name, *columns in _ROW.findall((ROOT / "fuzzers/program/ops.def").read_text())
}


class Node:
    __slots__ = ("children", "line", "op", "payload")

    def __init__(self, op: str, line: int, *children: Node, payload: Payload = None) -> None:
        self.op = op
        self.line = line
        self.children = children
        self.payload = payload


def too_deep(line: int) -> Refusal:
    return Refusal(line, f"the script is nested more than {MAX_DEPTH} levels deep")


def check_depth(module: ast.Module) -> None:
    """Bounds the recursion of every later pass."""
    level: list[ast.AST] = [module]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise too_deep(max(getattr(node, "lineno", 1) for node in level))


def encode(body: Node) -> bytes:
    out = bytearray(_HEADER)
    _varint(out, _FROM_SCRIPT)
    _varint(out, 0)  # no failing allocation
    _symbol(out, b"")  # one thread
    for statement in body.children:
        _node(out, statement, 1)
    return bytes(out)


def _varint(out: bytearray, value: int) -> None:
    while value > 0x7F:
        out.append(value & 0x7F | 0x80)
        value >>= 7
    out.append(value)


def _symbol(out: bytearray, text: bytes) -> None:
    _varint(out, len(text) * 2 + 1)
    out += text


def _node(out: bytearray, node: Node, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise too_deep(node.line)
    op = OPS[node.op]
    _varint(out, op.number)
    _varint(out, node.line)
    match node.payload:
        case int(number):
            _varint(out, number << 1 ^ number >> 63)
        case float(real):
            out += struct.pack("<d", real)
        case str(text):
            _symbol(out, text.encode(errors="surrogatepass"))
        case bytes(data):
            _symbol(out, data)
    repeats = op.operands.endswith("*")
    fixed = len(op.operands) - 2 * repeats
    for child in node.children[:fixed]:
        _node(out, child, depth + 1)
    if repeats:
        _varint(out, len(node.children) - fixed)
        for child in node.children[fixed:]:
            _node(out, child, depth + 1)

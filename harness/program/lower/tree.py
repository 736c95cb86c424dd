"""The op table, read from ops.def, and trees of ops with their encoding (docs/format.md)."""

from harness.program.lower.subset import Refusal, project_file
from harness.program.programs import EMPTY, FLAG_SCRIPT

MAX_DEPTH = 990  # the decoder reads only leaves below 1,000 levels
NUMBERS = range(-(1 << 63), 1 << 63)

type Payload = int | float | str | bytes | None


class Op:
    def __init__(self, row: str) -> None:
        columns, self.operands, _, self.spelling, _ = row.removeprefix("OP(").split('"')
        number, self.name, self.role, self.family, self.payload, flags = columns.replace(",", " ").split()
        self.needs_threads = "THREADS" in flags
        self.number = int(number)
        # How many children come before those that repeat, if some do.
        self.repeats_from = len(self.operands) - 2 if self.operands.endswith("*") else None


_ROWS = project_file("fuzzers/program/ops.def").decode().splitlines()
OPS = {op.name: op for op in [Op(row) for row in _ROWS if row.startswith("OP(")]}

# The name of each row of operators.def, to its number.
_OPERATOR_ROWS = project_file("fuzzers/program/operators.def").decode().split("\nOPERATOR(")[1:]
OPERATORS = {row.partition(",")[0]: number for number, row in enumerate(_OPERATOR_ROWS)}
OPERATOR_PAYLOADS = "BINARY", "UNARY", "COMPARISON", "CONVERSION"


class Node:
    __slots__ = ("children", "line", "op", "payload")

    def __init__(self, op: str, line: int, *children: Node, payload: Payload = None) -> None:
        self.op = op
        self.line = line
        self.children = children
        self.payload = payload


def too_deep(line: int) -> Refusal:
    return Refusal(line, f"the script is nested more than {MAX_DEPTH} levels deep")


def encode(body: Node) -> bytes:
    varints, payloads = _Varints(), _Payloads()
    out, used = bytearray(), set()

    def write(nodes: tuple[Node, ...], depth: int) -> None:
        nonlocal out
        if depth > MAX_DEPTH:
            raise too_deep(nodes[0].line)
        for node in nodes:
            op, payload, children = OPS[node.op], node.payload, node.children
            used.add(node.op)
            out += varints[op.number]
            out += varints[node.line]
            if op.payload in OPERATOR_PAYLOADS:
                out += varints[OPERATORS[str(payload)]]
            elif payload is not None:
                out += _real(payload) if isinstance(payload, float) else payloads[payload]
            if (fixed := op.repeats_from) is not None:
                if fixed:
                    write(children[:fixed], depth + 1)
                    children = children[fixed:]
                out += varints[len(children)]
            if children:
                write(children, depth + 1)

    write(body.children, 1)
    no_failing_allocation = varints[0]
    return EMPTY + varints[FLAG_SCRIPT] + no_failing_allocation + payloads[_schedule(used)] + out


def _schedule(ops: set[str]) -> str:
    if "PREEMPT" in ops:
        return "scheduled"
    if "AT_ONCE" in ops:
        return "free"
    return "cross-checked" if any(OPS[op].needs_threads for op in ops) else ""


def _varint(value: int) -> bytes:
    out = bytearray()
    while value > 0x7F:
        out.append(value & 0x7F | 0x80)
        value >>= 7
    out.append(value)
    return bytes(out)


def _real(value: float) -> bytes:
    from _struct import pack  # a shared library, which most scripts can do without

    return pack("<d", value)


class _Varints(dict[int, bytes]):
    def __missing__(self, value: int) -> bytes:
        return self.setdefault(value, _varint(value))


class _Payloads(dict[int | str | bytes, bytes]):
    def __missing__(self, payload: int | str | bytes) -> bytes:
        if isinstance(payload, int):
            return self.setdefault(payload, _varint(payload << 1 ^ payload >> 63))
        text = payload.encode(errors="surrogatepass") if isinstance(payload, str) else payload
        return self.setdefault(payload, _varint(len(text) * 2 + 1) + text)

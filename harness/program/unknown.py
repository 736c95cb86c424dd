"""Finds what a stored program has that this version does not know. docs/format.md has the layout."""

from harness.program.lower.subset import project_file
from harness.program.lower.tree import OPERATOR_PAYLOADS, OPERATORS, OPS
from harness.program.programs import ALL_FLAGS, FLAG_SCRIPT, read_varint

_REAL_SIZE = 8
_OPS_BY_NUMBER = {op.number: op for op in OPS.values()}
_WORD_COUNT = project_file("fuzzers/program/vocabulary.def").count(b"\nWORD(")


class _Reader:
    def __init__(self, body: bytes) -> None:
        self.body = body
        self.position = 0

    def varint(self) -> int:
        value, self.position = read_varint(self.body, self.position)
        return value

    def unknown_in_payload(self, payload: str) -> str | None:
        if payload == "NONE":
            return None
        if payload == "REAL":
            self.position += _REAL_SIZE
            return None
        value = self.varint()
        if payload == "NUMBER":
            return None
        if payload in OPERATOR_PAYLOADS:
            return "an operator" if value >= len(OPERATORS) else None
        if value % 2:
            self.position += value // 2
            return None
        return "a word" if value // 2 >= _WORD_COUNT else None


def first_unknown(body: bytes) -> str | None:
    """Gives "a flag", "an op", "an operator" or "a word", for the bytes after the version."""
    reader = _Reader(body)
    flags, _ = reader.varint(), reader.varint()
    unknown = "a flag" if flags > ALL_FLAGS else reader.unknown_in_payload("TEXT")
    # What is still to read, innermost last: a number of nodes, or None for the count of a repeated operand.
    pending: list[int | None] = [len(body)]
    while not unknown and reader.position < len(body):
        count = pending.pop()
        if count is None:
            pending.append(reader.varint())
        elif count:
            op = _OPS_BY_NUMBER.get(reader.varint())
            if not op:
                return "an op"
            if flags & FLAG_SCRIPT:
                reader.varint()
            unknown = reader.unknown_in_payload(op.payload)
            children = [len(op.operands)] if op.repeats_from is None else [None, op.repeats_from]
            pending += [count - 1, *children]
    return unknown

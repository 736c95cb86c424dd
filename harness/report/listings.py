"""Scripts and outputs cut into the pieces that the page marks up."""

import difflib
import functools
import itertools
import keyword
import os
import re
from dataclasses import dataclass

_CONTEXT = 3
_TOKEN = re.compile(
    r"""(?P<comment>#.*)|(?P<string>"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+')"""
    rf"|\b(?P<keyword>{'|'.join(keyword.kwlist)})\b"
)


@dataclass(frozen=True)
class Cell:
    before: str
    marked: str = ""
    after: str = ""


@dataclass(frozen=True)
class Row:
    is_same: bool
    expected: Cell | None = None
    actual: Cell | None = None
    left_out: int = 0  # lines that are the same, for which this row stands


@functools.lru_cache(maxsize=1024)
def tokens(source: str) -> list[tuple[str | None, str]]:
    """The whole source, as the kind and the text of each piece."""
    pieces: list[tuple[str | None, str]] = []
    position = 0
    for match in _TOKEN.finditer(source):
        pieces += [(None, source[position : match.start()]), (match.lastgroup, match[0])]
        position = match.end()
    return [*pieces, (None, source[position:].rstrip("\n"))]


def side_by_side(expected: str, actual: str) -> list[Row]:
    sides = [text.removesuffix("\n").split("\n") if text else [] for text in (expected, actual)]
    if sides[0] == sides[1]:  # Only a last newline differs.
        sides = [text.split("\n") for text in (expected, actual)]
    left, right = sides
    rows: list[Row] = []
    for tag, start, end, other_start, other_end in _alignment(left, right):
        if tag == "equal":
            rows += _same_rows(left[start:end])
        else:
            rows += itertools.starmap(
                _row, itertools.zip_longest(left[start:end], right[other_start:other_end])
            )
    return rows


def _alignment(left: list[str], right: list[str]) -> list[tuple[str, int, int, int, int]]:
    """Outputs of one length nearly always match line for line, and repeated lines would mislead difflib."""
    if len(left) != len(right):
        return list(difflib.SequenceMatcher(None, left, right, autojunk=False).get_opcodes())
    spans = []
    for is_same, run in itertools.groupby(range(len(left)), lambda index: left[index] == right[index]):
        indices = list(run)
        start, end = indices[0], indices[-1] + 1
        spans.append(("equal" if is_same else "replace", start, end, start, end))
    return spans


def _same_rows(lines: list[str]) -> list[Row]:
    rows = [Row(True, Cell(line), Cell(line)) for line in lines]
    if len(rows) > 2 * _CONTEXT + 1:
        rows[_CONTEXT:-_CONTEXT] = [Row(True, left_out=len(rows) - 2 * _CONTEXT)]
    return rows


def _row(expected: str | None, actual: str | None) -> Row:
    """Marks what lies between the words that the two lines start and end with."""
    if expected is None or actual is None:
        return Row(
            False, None if expected is None else Cell(expected), None if actual is None else Cell(actual)
        )
    head = re.sub(r"\w+$", "", os.path.commonprefix([expected, actual]))
    rests = [line[len(head) :] for line in (expected, actual)]
    tail = re.sub(r"^\w+", "", os.path.commonprefix([rest[::-1] for rest in rests])[::-1])
    left, right = (Cell(head, rest.removesuffix(tail), tail) for rest in rests)
    return Row(False, left, right)

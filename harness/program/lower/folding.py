"""The operators that CPython 3.14's compiler applies to constants, and the sizes at which it stops."""

import _operator as operator  # `operator` itself is slower to import

_MOST_BITS, _MOST_ITEMS, _MOST_NESTED_ITEMS, _MOST_CHARACTERS = 128, 256, 1024, 4096

_FUNCTIONS = {
    "ADD": operator.add,
    "AND": operator.and_,
    "FLOOR_DIVIDE": operator.floordiv,
    "LSHIFT": operator.lshift,
    "MATRIX_MULTIPLY": operator.matmul,
    "MULTIPLY": operator.mul,
    "REMAINDER": operator.mod,
    "OR": operator.or_,
    "POWER": operator.pow,
    "RSHIFT": operator.rshift,
    "SUBTRACT": operator.sub,
    "TRUE_DIVIDE": operator.truediv,
    "XOR": operator.xor,
    "NEGATIVE": operator.neg,
    "POSITIVE": operator.pos,
    "INVERT": operator.invert,
    "NOT": operator.not_,
    "ITEM": operator.getitem,
}

# The one value of an expression that folds, or else nothing.
type Known = tuple[object] | tuple[()]


def fold_operator(name: str, operands: tuple[object, ...]) -> Known:
    if _is_left_for_later(name, operands):
        return ()
    try:
        value = _FUNCTIONS[name](*operands)  # type: ignore[operator]
    except ArithmeticError, LookupError, TypeError, ValueError:
        return ()
    has_no_literal = isinstance(value, complex) or value != value
    return () if has_no_literal else (value,)


def _is_left_for_later(name: str, operands: tuple[object, ...]) -> bool:
    match name, operands:
        case "REMAINDER", (str() | bytes(), _):
            return True
        case "MULTIPLY", (int(a), int(b)) if a and b:
            return a.bit_length() + b.bit_length() > _MOST_BITS
        case "POWER", (int(a), int(b)) if a and b > 0:
            return a.bit_length() > _MOST_BITS // b
        case "LSHIFT", (int(a), int(b)) if a and b:
            return a.bit_length() + b > _MOST_BITS
        case "MULTIPLY", (int(count), sequence) | (sequence, int(count)):
            return _is_long_repetition(sequence, count)
    return False


def _is_long_repetition(sequence: object, count: int) -> bool:
    if not isinstance(sequence, tuple | str | bytes) or not sequence:
        return False
    if not isinstance(sequence, tuple):
        return not 0 <= count <= _MOST_CHARACTERS // len(sequence)
    if not 0 <= count <= _MOST_ITEMS // len(sequence):
        return True
    return count > 0 and _nested_items(sequence) > _MOST_NESTED_ITEMS // count


def _nested_items(value: object) -> int:
    return len(value) + sum(map(_nested_items, value)) if isinstance(value, tuple) else 0

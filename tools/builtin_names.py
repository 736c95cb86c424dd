"""Prints the attribute names of CPython's built-in types, for the runtime to order and complete its own.

Run it on CPython 3.14.8: python3.14 tools/builtin_names.py > runtime/classes/builtin_names.inc
"""

import builtins
import sys
import types
import weakref
from collections.abc import Iterable, Iterator
from typing import Any

WIDTH = 110
BINDINGS: dict[type, str] = {
    types.MethodDescriptorType: "INSTANCE",
    types.ClassMethodDescriptorType: "CLASS",
    staticmethod: "NOTHING",
}
KINDS: dict[type, str] = {
    types.BuiltinFunctionType: "NEW",
    types.WrapperDescriptorType: "WRAPPER",
    types.MemberDescriptorType: "MEMBER",
    types.GetSetDescriptorType: "GETSET",
    str: "DOC",
    types.NoneType: "NONE",
}
HEAP_TYPE_FLAG = 1 << 9


class Indexable:
    def __getitem__(self, index: int) -> None:
        pass


def iterator_types() -> Iterator[type]:
    mapping: dict[None, None] = {}
    views = [mapping.keys(), mapping.values(), mapping.items()]
    reversibles: list[Any] = [[], *views]
    others: list[Any] = [(), "", "\xe9", b"", set(), range(0), range(1 << 64), Indexable()]
    yield from map(type, views)
    yield from (type(iter(iterable)) for iterable in reversibles + others)
    yield from (type(reversed(iterable)) for iterable in reversibles)
    yield type(iter(int, 0))


def runtime_types() -> list[type]:
    exceptions = [
        value
        for value in vars(builtins).values()
        if isinstance(value, type) and issubclass(value, BaseException)
    ]
    found: list[type] = [
        *(object, type, super, bool, int, float, str, bytes, tuple, list, dict, set, frozenset),
        *(slice, range, reversed, enumerate, zip, map, filter, property, staticmethod, classmethod),
        *(types.NoneType, types.NotImplementedType, types.CellType, types.MappingProxyType),
        *(types.FunctionType, types.MethodType, types.FrameType, types.TracebackType),
        *(types.BuiltinFunctionType, types.MethodWrapperType, types.WrapperDescriptorType),
        *(types.MethodDescriptorType, types.ClassMethodDescriptorType),
        *(types.MemberDescriptorType, types.GetSetDescriptorType),
        *(weakref.ref, weakref.ProxyType, weakref.CallableProxyType),
        *iterator_types(),
        *exceptions,
    ]
    return [cls for cls in dict.fromkeys(found) if not cls.__flags__ & HEAP_TYPE_FLAG]


def c_name(cls: type) -> str:
    return cls.__name__ if cls.__module__ == "builtins" else f"{cls.__module__}.{cls.__name__}"


def row(name: str, value: object) -> str:
    kind = type(value)
    return f"METHOD({BINDINGS[kind]}, {name})" if kind in BINDINGS else f"ENTRY({KINDS[kind]}, {name})"


def fill(items: Iterable[str], indent: str) -> str:
    """Joins the items with spaces, and breaks lines only between them."""
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + 1 + len(item) <= WIDTH:
            lines[-1] += " " + item
        else:
            lines.append(indent + item)
    return "\n".join(lines)


def main() -> None:
    listed = runtime_types()
    stubs = {
        f"STUB({BINDINGS[type(value)]}, {name})"
        for cls in listed
        for name, value in vars(cls).items()
        if type(value) in BINDINGS
    }
    print(f"/* Printed by tools/builtin_names.py on CPython {sys.version.split()[0]}. Do not edit. */")
    print(fill(sorted(stubs), ""))
    print("\nstatic const ListedType listed_types[] = {")
    for cls in listed:
        rows = [row(name, value) + "," for name, value in vars(cls).items()]
        rows[-1] = rows[-1].removesuffix(",") + "),"
        print(f'    TYPE("{c_name(cls)}",\n{fill(rows, " " * 9)}')
    print("};")


if __name__ == "__main__":
    main()

"""Print the character tables of runtime/types/text/unicode.c, as the running interpreter knows them.

Run it on the CPython that the runtime models:

    python3.14 tools/unicode_tables.py > runtime/types/text/unicode_tables.inc
"""

import sys
import textwrap
import unicodedata
from collections.abc import Callable

PROPERTIES: dict[str, Callable[[str], bool]] = {
    "printable": str.isprintable,
    "identifier_start": str.isidentifier,
    "identifier_part": lambda char: ("a" + char).isidentifier(),
    "space": str.isspace,
    "decimal": str.isdecimal,
}


def boundaries(holds: Callable[[str], bool]) -> list[int]:
    """The code points at which the property switches, starting from false."""
    switches: list[int] = []
    for code_point in range(sys.maxunicode + 1):
        if holds(chr(code_point)) != (len(switches) % 2 == 1):
            switches.append(code_point)
    return switches


def check_decimal_runs(switches: list[int]) -> None:
    """The runtime takes a digit's value from its place in its run."""
    for start, end in zip(switches[::2], switches[1::2], strict=True):
        if any(int(chr(digit)) != (digit - start) % 10 for digit in range(start, end)):
            sys.exit(f"the digits from U+{start:04X} do not count up from zero")


def main() -> None:
    tables = {name: boundaries(holds) for name, holds in PROPERTIES.items()}
    check_decimal_runs(tables["decimal"])
    print(f"/* Unicode {unicodedata.unidata_version}. Printed by tools/unicode_tables.py; do not edit. */")
    for name, switches in tables.items():
        rows = textwrap.wrap(" ".join(f"{switch:#x}," for switch in switches), 130)
        print(f"\nstatic const uint32_t {name}_switches[] = {{")
        print("\n".join("    " + row.replace(" ", "") for row in rows))
        print("};")


if __name__ == "__main__":
    main()

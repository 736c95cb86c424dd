"""Print the character tables of runtime/types/text/unicode.c, as the running interpreter knows them.

Run it on the CPython that the runtime models:

    python3.14 tools/unicode_tables.py > runtime/types/text/unicode_tables.inc
"""

import sys
import textwrap
import unicodedata
from collections.abc import Callable


def makes_sigma_final(text: str) -> bool:
    """Python shows whether a character is cased, or passed over, only in how a sigma after it is lowered."""
    return (text + "\N{GREEK CAPITAL LETTER SIGMA}").lower().endswith("\N{GREEK SMALL LETTER FINAL SIGMA}")


CASE_CHANGES: dict[str, Callable[[str], str]] = {"lower": str.lower, "upper": str.upper}
PROPERTIES: dict[str, Callable[[str], bool]] = {
    "printable": str.isprintable,
    "identifier_start": str.isidentifier,
    "identifier_part": lambda char: ("a" + char).isidentifier(),
    "space": str.isspace,
    "decimal": str.isdecimal,
    "cased": makes_sigma_final,
    "case_ignorable": lambda char: makes_sigma_final("a" + char) and not makes_sigma_final(char),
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


def case_rows(change: Callable[[str], str]) -> list[str]:
    changed = (char for char in map(chr, range(sys.maxunicode + 1)) if change(char) != char)
    return [f"{{{ord(char):#x},{{{','.join(hex(ord(part)) for part in change(char))}}}}}" for char in changed]


def print_array(declaration: str, items: list[str]) -> None:
    rows = textwrap.wrap(" ".join(f"{item}," for item in items), 130)
    print(f"\nstatic const {declaration}[] = {{")
    print("\n".join("    " + row.replace(" ", "") for row in rows))
    print("};")


def main() -> None:
    tables = {name: boundaries(holds) for name, holds in PROPERTIES.items()}
    check_decimal_runs(tables["decimal"])
    print(f"/* Unicode {unicodedata.unidata_version}. Printed by tools/unicode_tables.py; do not edit. */")
    for name, switches in tables.items():
        print_array(f"uint32_t {name}_switches", [hex(switch) for switch in switches])
    for name, change in CASE_CHANGES.items():
        print_array(f"CaseChange {name}_changes", case_rows(change))


if __name__ == "__main__":
    main()

"""Runs a script with bytecode that borrows no local variable, so that each reference is counted."""

import gc
import sys
from opcode import opmap
from types import CodeType

_OWNING = {opmap[name]: opmap[name.replace("_BORROW", "")] for name in opmap if "FAST_BORROW" in name}


def _counted(code: CodeType) -> CodeType:
    units = bytearray(code.co_code)
    units[::2] = bytes(_OWNING.get(opcode, opcode) for opcode in units[::2])
    constants = tuple(_counted(one) if isinstance(one, CodeType) else one for one in code.co_consts)
    return code.replace(co_code=bytes(units), co_consts=constants)


def _load(path: str) -> CodeType:
    with open(path, "rb") as file:
        code = _counted(compile(file.read(), path, "exec"))
    gc.collect()  # The script must find no garbage of these imports.
    return code


exec(_load(sys.argv[1]))

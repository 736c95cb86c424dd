"""Loaded by CPython before a script under replay, to report an uncaught exception as objfuzz-run does.

The default report would run the script's hooks in search of suggestions, and alter the message.
The names here are ones that CPython has interned anyway, since a new one can reorder a script's set display.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType


def excepthook(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
    line = 0
    while traceback:
        line, traceback = traceback.tb_lineno, traceback.tb_next
    try:
        message = str(error)
    except BaseException:
        message = "<exception str() failed>"
    name = type.__dict__["__name__"].__get__(kind)
    print(f"objfuzz-script:{line}: {name}", *([message] if message else []), sep=": ", file=sys.stderr)


sys.excepthook = excepthook

"""Reports a script's uncaught exception in one line, as objfuzz-run does.

It is described as for CPython's own report, since that runs hooks of the script, which may print.
"""

import gc
import re
import sys
from types import TracebackType

_SUGGESTION = r"\. Did you (mean:|forget to import) '\w[^\n]*'\?\Z"


def excepthook(kind: type[BaseException], error: BaseException, frames: TracebackType) -> None:
    # A collection that an import brings on would change the order of the script's finalizers.
    was_enabled = gc.isenabled()
    gc.disable()
    import traceback

    message = str(traceback.TracebackException(kind, error, frames, lookup_lines=False, compact=True))
    if issubclass(kind, AttributeError | NameError | ImportError):
        message = re.sub(_SUGGESTION, "", message)
    while frames.tb_next:
        frames = frames.tb_next
    name = type.__dict__["__name__"].__get__(kind)
    print(
        f"objfuzz-script:{frames.tb_lineno}: {name}",
        *([message] if message else []),
        sep=": ",
        file=sys.stderr,
    )
    if was_enabled:
        gc.enable()

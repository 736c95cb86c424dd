"""Runs a command, and turns whatever stops it into one line and an exit status.

The launcher starts Python without `site`, and each module is loaded only where it is needed: `run` competes
with CPython itself, whose whole start-up costs less than importing argparse.
"""

import gc
import os
import sys

from harness import TREE
from harness.system.errors import UserError, describe

STATUS_BAD_INPUT = 2
STATUS_BISECT_SKIP = 125
STATUS_INTERRUPTED, STATUS_BROKEN_PIPE = 130, 141  # as a shell reports SIGINT and SIGPIPE

_thread_errors: list[BaseException] = []


def main(words: list[str]) -> int:
    try:
        status = _run_command(words)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return STATUS_INTERRUPTED
    except BrokenPipeError:
        return STATUS_BROKEN_PIPE
    except Exception as error:
        _report(error)
        return STATUS_BISECT_SKIP if words[:1] == ["replay"] and "--bisect" in words else STATUS_BAD_INPUT
    finally:
        _close_output()


def _run_command(words: list[str]) -> int:
    gc.disable()  # Imports leave no garbage.
    if (
        len(words) == 2
        and words[0] == "run"
        and words[1][:1] not in ("", "-")
        and not os.path.isdir(words[1])
    ):
        from harness.cli.commands.run import execute

        execute(words[1])
    return _parse_and_run(words)


def _parse_and_run(words: list[str]) -> int:
    import site

    if sys.flags.no_site:
        site.main()
    from harness.cli.command_line import parse

    _prepare_process()
    try:
        options = parse(words)
    except SystemExit:  # It has printed help.
        return 0
    gc.freeze()
    gc.enable()
    status: int = options.main(options)
    if _thread_errors:  # Some of the work was not done.
        raise UserError
    return status


def _prepare_process() -> None:
    import io
    import signal
    import threading

    if sys.stdout is None:
        raise UserError("standard output is closed")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Both unwind like Ctrl-C, so that no child is left running.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    threading.excepthook = lambda failure: _fail_in_thread(failure.exc_value or failure.exc_type())


def _fail_in_thread(error: BaseException) -> None:
    _report(error)
    _thread_errors.append(error)


def _report(error: BaseException) -> None:
    from harness.system.console import say

    if isinstance(error, UserError | OSError):
        if error.args:
            say(describe(error))
    elif isinstance(error, MemoryError):
        say("out of memory")
    elif isinstance(error, ModuleNotFoundError) and not (error.name or "").startswith("harness"):
        say(f"{sys.executable} lacks the library {error.name}; install that with its pip or conda")
    else:
        say(f"internal error, which is a bug in objfuzz: {_explain_bug(error)}")


def _explain_bug(error: BaseException) -> str:
    import traceback

    if os.environ.get("OBJFUZZ_TRACEBACK"):
        traceback.print_exception(error)
    ours = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith(TREE)]
    place = f" at {os.path.relpath(ours[-1].filename, TREE)}:{ours[-1].lineno}" if ours else ""
    return f"{type(error).__name__}: {error}{place} (OBJFUZZ_TRACEBACK=1 shows more)"


def _close_output() -> None:
    """Python flushes it again at exit, and would complain of a closed pipe or a full disk."""
    try:
        if sys.stdout is not None:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


sys.exit(main(sys.argv[1:]))

"""Runs a command, and turns whatever stops it into one line and an exit status."""

import io
import os
import signal
import sys

from harness.command_line import parse
from harness.console import say
from harness.errors import UserError, describe

STATUS_BAD_INPUT = 2
STATUS_BISECT_SKIP = 125


def main() -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Both unwind like Ctrl-C, so that no child is left running.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    failure = STATUS_BAD_INPUT
    try:
        options = parse(sys.argv[1:])
        if getattr(options, "bisect", False):
            failure = STATUS_BISECT_SKIP
        status: int = options.main(options)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes it again at exit.
        return 128 + signal.SIGPIPE
    except (UserError, OSError) as error:
        if error.args:
            say(describe(error))
        return failure


sys.exit(main())

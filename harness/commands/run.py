"""objfuzz run: runs an input on the release runtime, with this process's own output."""

import signal
import subprocess
from argparse import ArgumentParser, Namespace

from harness import arguments, build, processes
from harness.console import command_line, say
from harness.findings import load_program

SUMMARY = "Run an input on the release runtime."
EXAMPLE = "my_test.py"


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_input(parser)


def main(options: Namespace) -> int:
    program = load_program(options.file)
    build.ensure(build.RELEASE_RUNNER)
    command = [build.RELEASE_RUNNER, "--name", options.file, "-"]
    status = subprocess.run(command, input=program, env=processes.environment({})).returncode
    if status == -signal.SIGPIPE:
        raise BrokenPipeError
    if status < 0:
        cause = processes.describe_status(status)
        say(f"the runtime crashed ({cause}); for a report, run: {command_line('replay', options.file)}")
        return 1
    return status

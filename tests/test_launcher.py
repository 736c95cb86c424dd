"""What every command shares: help, versions, colour, errors, and the record that spares asking ninja."""

import contextlib
import os
import pty
import shutil
import subprocess

import pytest

from harness import ROOT, VERSION
from harness.program import programs
from tools import usage

PROBE = """
from harness.system import build
from harness.system.console import write_line

SUMMARY = EXAMPLE = "probe"

def add_arguments(parser):
    parser.add_argument("code")

def main(options):
    exec(options.code)
    return 0
"""
BUILD_FILE = """
rule cc
  command = clang -E -P -MD -MF $out.d $in -o $out
  depfile = $out.d
  deps = gcc
build build/part: cc part.c
rule copy
  command = cp $in $out
build build/whole: copy build/part
"""


@pytest.fixture
def probe(tmp_path):
    """The start of a command line that runs Python code as a command, in a copy of the harness."""
    shutil.copy(ROOT / "objfuzz", tmp_path)
    shutil.copytree(ROOT / "harness", tmp_path / "harness")
    (tmp_path / "harness/cli/commands/probe.py").write_text(PROBE)
    return [tmp_path / "objfuzz", "probe"]


def run(*command, **settings):
    return subprocess.run(command, **{"capture_output": True, "text": True, "timeout": 300} | settings)


def on_terminal(command, **settings):
    reader, writer = pty.openpty()
    env = {name: value for name, value in os.environ.items() if "COLOR" not in name}
    output = b""
    with subprocess.Popen(command, stdout=writer, env=env | {"TERM": "xterm"} | settings):
        os.close(writer)
        with contextlib.suppress(OSError):  # how a terminal ends
            while piece := os.read(reader, 4096):
                output += piece
    os.close(reader)
    return output


def test_the_stored_help_is_current_and_has_examples():
    page = usage.page()
    assert page.count("\n    example:\n      objfuzz ") == page.count("\n## ")
    assert (ROOT / "docs/usage.md").read_text() == page, "run: python -m tools.usage > docs/usage.md"


def test_help_and_versions_install_nothing(objfuzz, tmp_path):
    bare = {"PATH": "/usr/bin:/bin", "XDG_CACHE_HOME": str(tmp_path / "cache"), "OBJFUZZ_PYTHON": "absent"}
    versions = objfuzz("--version", env=bare).stdout.splitlines()
    assert versions == [f"objfuzz {VERSION}", f"program format {programs.FORMAT}", "oracle CPython 3.14.8"]
    for words in (["--help"], ["fuzz", "--time", "1s", "-h"], ["doctor", "--help"]):
        ended = objfuzz(*words, env=bare)
        assert (ended.returncode, ended.stderr) == (0, "")
        assert ended.stdout == objfuzz(*words, env={"COLUMNS": "110"}).stdout
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize("words", [["--help"], ["write_line(('word', 'bold red'))"]])
def test_colour_follows_the_terminal(words, probe):
    command = [*probe, *words]
    assert b"\x1b[" in on_terminal(command)
    assert b"\x1b[" in on_terminal(command, NO_COLOR="")
    assert b"\x1b" not in on_terminal(command, NO_COLOR="1")
    assert b"\x1b" not in on_terminal(command, TERM="dumb")
    assert "\x1b" not in run(*command).stdout


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("{}['key']", "a bug in objfuzz: KeyError: 'key' at harness/cli/commands/probe.py:"),
        ("import absent", "lacks the library absent"),
        ("bytes(1 << 60)", "out of memory"),
        (
            "import threading; t = threading.Thread(target=lambda: 1 / 0); t.start(); t.join()",
            "ZeroDivisionError",
        ),
    ],
)
def test_whatever_stops_a_command_is_one_line(code, cause, probe):
    ended = run(*probe, code)
    (line,) = ended.stderr.splitlines()
    assert ended.returncode == 2 and cause in line


def test_a_traceback_can_be_asked_for(probe):
    assert "Traceback" in run(*probe, "1 / 0", env=os.environ | {"OBJFUZZ_TRACEBACK": "1"}).stderr


@pytest.mark.parametrize("word", ["--help", "print(1)"])
@pytest.mark.parametrize(("redirection", "cause"), [(">/dev/full", "No space left"), (">&-", "is closed")])
def test_output_that_cannot_be_written(word, redirection, cause, probe):
    ended = run("bash", "-c", f'"$@" {redirection}', "bash", *probe, word)
    (line,) = ended.stderr.splitlines()
    assert ended.returncode == 2 and cause in line


def test_a_warm_start_skips_ninja_but_is_never_stale(probe, tmp_path):
    whole = tmp_path / "build/whole"
    command = [*probe, "build.ensure_targets(['build/whole'])"]

    def built():
        assert run(*command).returncode == 0
        return whole.read_text().split()

    def edit(name, text):
        (tmp_path / name).write_text(text)

    edit("build.ninja", BUILD_FILE)
    edit("part.c", '#include "part.h"\nWORD')
    edit("part.h", "#define WORD first")
    assert built() == ["first"]

    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/ninja").symlink_to("/bin/false")
    broken_ninja = os.environ | {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
    assert run(*command, env=broken_ninja).returncode == 0

    edit("part.h", "#define WORD second")
    assert built() == ["second"]
    edit("part.c", '#include "part.h"\nWORD FLAG')
    assert built() == ["second", "FLAG"]
    edit("build.ninja", BUILD_FILE.replace("-P", "-P -DFLAG=third"))
    assert built() == ["second", "third"]
    whole.unlink()
    assert built() == ["second", "third"]

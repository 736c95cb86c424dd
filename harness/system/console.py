"""Output. Text from users and from programs under test is only ever shown as text."""

import functools
import json
import os
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from harness import IS_CHECKOUT, ROOT

if TYPE_CHECKING:
    from rich.console import Console

type Styled = str | tuple[str, str]


def printable(text: str) -> str:
    """The text on one line, with control characters and undecodable bytes escaped."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


def say(message: str) -> None:
    """A message or a line of progress, on standard error."""
    print(f"objfuzz: {printable(message)}", file=sys.stderr, flush=True)


@functools.cache
def terminal(*, stderr: bool = False) -> Console:
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def write_line(*parts: Styled) -> None:
    """A line on standard output, never wrapped. A part is a text, or a text and its style."""
    pairs = [(part, "") if isinstance(part, str) else part for part in parts]
    pairs = [(printable(text), style) for text, style in pairs]
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR"):
        print("".join(text for text, _ in pairs))
        return
    from rich.text import Text

    terminal().print(Text.assemble(*pairs), soft_wrap=True)


def write_json(document: object) -> None:
    print(json.dumps(document, indent=2))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def command_line(*arguments: str | Path) -> str:
    """An objfuzz command that can be pasted into a shell in the current folder."""
    return " ".join(quoted(word) for word in (_own_name(), *arguments))


def _own_name() -> str:
    import shutil

    launcher = ROOT / "objfuzz"
    if not IS_CHECKOUT:  # The copy in the cache would outlast an upgrade.
        launcher = Path(os.environ.get("OBJFUZZ_COMMAND", launcher))
    for name, path in (("objfuzz", shutil.which("objfuzz")), ("./objfuzz", "objfuzz")):
        if path and Path(path).resolve() == launcher.resolve():
            return name
    return str(launcher)


def quoted(word: str | Path) -> str:
    """As one word for a shell. A path is never taken for a flag."""
    text = str(word)
    if isinstance(word, Path) and text.startswith("-"):
        text = f"./{text}"
    if not text.isprintable():
        return "$'" + "".join(f"\\x{byte:02x}" for byte in os.fsencode(text)) + "'"
    if "'" in text and set(text).isdisjoint('"$`\\!'):  # Quotes inside single quotes are hard to read.
        return f'"{text}"'
    return shlex.quote(text)

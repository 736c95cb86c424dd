"""The manual's commands are ones that objfuzz takes, and its links lead somewhere."""

import re
import shlex

import pytest

from harness import ROOT
from harness.cli import command_line

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def commands_of(page):
    """The arguments of each objfuzz command that stands on a line of its own."""
    lines = re.findall(r"^(?: {4,}|\$ | {4}\$ )(?:\./)?objfuzz (.*)", page.read_text(), re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_command_parses():
    commands = [words for page in PAGES for words in commands_of(page) if words != ["doctor"]]
    assert {words[0] for words in commands} == set(command_line.command_names())
    for words in commands:
        command_line.parse(words)


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`|^    [^\n]*", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_of(target), link

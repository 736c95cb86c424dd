"""Fills the templates in reports/. Every value that they show is made plain text on its way in."""

import base64
import dataclasses
import functools
import hashlib
import json
import re
from collections.abc import Callable
from urllib.parse import quote, urlencode

import jinja2
from markupsafe import Markup

from harness import ROOT
from harness.report import coverage, junit, listings, plots, sections
from harness.report.digest import MENDS_SHOWN, Digest, day, percent
from harness.report.folder import JUNIT, PAGE, RESULTS, SUMMARY
from harness.report.results import ORIGINS, WORST_FIRST
from harness.system.console import counted, printable

_TEMPLATES = ROOT / "reports/templates"
_QUOTED = re.compile(r"`([^`\n]+)`")
# What could start formatting, a link, a mention or an emoji.
_MARKDOWN = re.compile(r"[\\`*\[\]|~#$@]|(?<![^\W_])_|_(?![^\W_])|:(?=[/a-z+-])|(?<=www)\.")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def render(digest: Digest) -> dict[str, str]:
    markup, markdown = _environment(_visible, autoescape=True), _environment(_in_markdown, autoescape=False)
    values = {"digest": digest, "results": digest.results, "names": digest.names}
    script = (_TEMPLATES / "page.js").read_text()
    page = {
        "style": Markup((_TEMPLATES / "page.css").read_text()),
        "script": Markup(script),
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }
    return {
        PAGE: markup.get_template(PAGE).render(values | page),
        JUNIT: markup.get_template(JUNIT).render(values, junit=junit, suites=junit.suites(digest)),
        SUMMARY: markdown.get_template(SUMMARY).render(values),
        RESULTS: json.dumps(dataclasses.asdict(digest.results), indent=1) + "\n",
    }


@functools.cache
def _environment(finalize: Callable[[object], object], *, autoescape: bool) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=autoescape,
        # As a context function it is spared the templates' own text.
        finalize=jinja2.pass_context(lambda context, value: finalize(value)),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        counted=counted,
        day=day,
        number="{:,}".format,
        percent=percent,
        pieces=_QUOTED.split,
        unquoted=lambda text: _QUOTED.sub(r"\1", text),
    )
    environment.globals.update(
        anchor=_anchor,
        classes=WORST_FIRST,
        filtered=_filtered,
        listings=listings,
        mends_shown=MENDS_SHOWN,
        origins=ORIGINS,
        plots=plots,
        section_address=sections.address,
        worst_files=coverage.worst_files,
        zip=zip,
    )
    return environment


def _filtered(**filters: str) -> str:
    given = {name: value for name, value in filters.items() if value}
    return f"#?{urlencode(given, errors='backslashreplace')}"


def _anchor(implementation: str, case: str) -> str:
    """Both an id and a URL's fragment, whatever the names hold."""
    return quote(f"{implementation}/{case}", errors="backslashreplace").replace("%", "~")


def _visible(value: object) -> object:
    """Escaping leaves control characters, which XML forbids and a browser hides."""
    if not isinstance(value, str) or isinstance(value, Markup) or value.replace("\n", "").isprintable():
        return value
    return "\n".join(map(printable, value.split("\n")))


def _in_markdown(value: object) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", printable(str(value))).translate(_ENTITIES)

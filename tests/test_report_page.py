"""The report's page in headless Chromium, opened from a file."""

import dataclasses
import operator
import os
import shutil
import subprocess
from urllib.parse import parse_qsl

import pytest
from reporting import STORED, Bench
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from harness import ROOT
from harness.report import results
from harness.report.conformance import scored
from harness.report.digest import Digest
from harness.report.evidence import Evidence
from harness.report.render import render
from harness.report.results import Activity, CampaignState, Case, Change, Difference, Implementation, Mark
from harness.report.suite import Script

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
MARKUP = "<img src=x onerror=\"document.title='ran'\">"
DETAILS = [f"detail_{number:02}" for number in range(20)]


def difference(implementation, case, category, area, actual="wrong", **more):
    script = f"# About {case}.\nprint({'long ' * 60!r})\n"
    origin, cause = "suite" if area else "campaign", more.pop("cause", f"Rule of {case}")
    command = "objfuzz replay copy.py"
    return Difference(
        implementation, case, origin, category, cause, script, "right", actual, command, area, **more
    )


def example():
    """It has each way in which a difference can count, or not count, for a score."""
    broken = {"section": "Data model", "breaks_rule": True}
    differences = [
        difference("one", "dict_abort", "crash", "Dicts", **broken),
        difference("one", "set_order", "language", "Sets", "a needle " + "x" * 300, **broken),
        difference("one", "set_remark", "cpython", "Sets", section="Data model"),
        difference("one", "set_newer", "version", "Sets", **broken),
        difference("one", "dict_needs", "unsupported", "Dicts", cause="Lacks `a[b:c]`", **broken),
        difference("one", "set_needs", "unsupported", "Sets", cause="Lacks `a[b:c]`"),
        difference("one", "campaign/mismatch-1", "unclassified", None, hits=7),
        difference("two", f"dict_{MARKUP}", "language", "Dicts", MARKUP, **broken),
        *(difference("two", name, "cpython", "Sets") for name in DETAILS),
    ]
    cases = [Case(one.case, one.area, one.cause, one.section) for one in differences if one.area]
    scripts, seen = [Script(None, "", case) for case in cases], Evidence(differences)
    stored = results.load(STORED / "results.json")
    activity = Activity(60, 1, 900, 1000, 150, {"unsupported: `del a[b:c]`": 700, "limit: steps": 20})
    return dataclasses.replace(
        stored,
        suite=cases,
        implementations=[scored(Implementation(id, id.title()), scripts, seen) for id in ("one", "two")],
        differences=differences,
        changes=[
            *(Change("new", "two", name, "cpython", f"Rule of {name}") for name in DETAILS),
            Change("fixed", "two", "dict_mended", "cpython", "Rule of dict_mended"),
            Change("new", "one", "set_order", "language", "Rule of set_order", regression=True),
        ],
        open=[Mark(*one.key, one.origin, one.category, one.cause, stored.started) for one in differences],
        campaigns=[CampaignState("one", "campaigns/one", 10, 1, 0, activity)],
    )


class Reader:
    def __init__(self, browser, address):
        self.browser, self.address = browser, address

    def open(self, fragment="", width=1280, scheme="light"):
        metrics = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
        self.browser.get("about:blank")
        self.browser.get(self.address + fragment)

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def value(self, expression):
        return self.browser.execute_script(f"return {expression}")

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def causes(self):
        """The cases of those that can be seen."""
        shown = "[...document.querySelectorAll('.cause')].filter(one => one.checkVisibility())"
        return self.value(f"{shown}.map(one => one.querySelector('.case code').textContent)")

    def listed(self):
        """The cases that opening each visible cause would show."""
        cases = "[...document.querySelectorAll('.class:not([hidden]) > .cause:not([hidden]) > .case')]"
        return self.value(f"{cases}.filter(one => !one.hidden).map(one => one.id)")

    def view(self):
        """The filters of the address, those of the form, and the list."""
        fragment = self.value("location.hash")
        form = self.value("[...new FormData(document.forms.filters)].filter(pair => pair[1])")
        return dict(parse_qsl(fragment[2:])) if fragment.startswith("#?") else {}, dict(form), self.listed()

    def focus(self):
        return self.value("document.activeElement.textContent.trim()")

    def until(self, condition):
        WebDriverWait(self.browser, 30, poll_frequency=0.05).until(lambda _: condition())

    def is_in_view(self, selector):
        """Whether its first line is in the window, with nothing over it."""
        return self.browser.execute_script(
            """const one = document.querySelector(arguments[0]), box = one.getClientRects()[0];
            return box.top > -1 && one.contains(document.elementFromPoint(box.left + 9, box.top + 9));""",
            selector,
        )


@pytest.fixture(scope="module")
def browser():
    subprocess.run(
        [ROOT / "harness/setup.sh", "packages", "chromium", "chromium-driver", "fonts-dejavu-core"],
        check=True,
    )
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


@pytest.fixture
def reader(browser, tmp_path):
    (tmp_path / "index.html").write_text(render(Digest(example()))["index.html"])
    yield Reader(browser, (tmp_path / "index.html").as_uri())
    assert browser.get_log("browser") == []


@pytest.mark.parametrize("width", [390, 1280])
def test_first_screen_leads_with_regressions_and_shows_what_was_fixed(reader, width):
    reader.open(width=width)
    assert reader.find("h1").text.startswith("1 regression, 1 fixed, 20 newly found")
    assert reader.find(".news .what").text == "Rule of set_order"
    assert reader.find("#fixed h2").text == "Fixed in Two" and reader.is_in_view("#fixed .what")
    reader.find(".news a").click()
    reader.until(lambda: reader.is_in_view(".case:target > summary"))
    assert reader.find(".case:target td.expected").text == "right"


def test_compared_share_comes_with_its_blockers(reader):
    reader.open()
    assert "15% of 1,000 fuzzed ops compared" in reader.find(".cards").text
    assert reader.find("#compared .blocker").text.split("\n") == ["700 programs", "unsupported: del a[b:c]"]
    assert "`" not in reader.find("main").text


def test_filters_combine_and_survive_a_reload(reader):
    reader.open()
    Select(reader.find("[name=class]")).select_by_value("language")
    assert reader.causes() == ["set_order", f"dict_{MARKUP}"]
    Select(reader.find("[name=implementation]")).select_by_value("one")
    reader.browser.refresh()
    assert (reader.causes(), reader.find("#tally").text) == (["set_order"], "1 difference, 1 cause")
    reader.find("[type=reset]").click()
    reader.until(lambda: reader.find("#tally").text == "28 differences, 27 causes")
    Select(reader.find("[name=change]")).select_by_value("regression")
    assert reader.causes() == ["set_order"]


def test_every_cell_of_the_matrix_lists_just_the_scripts_that_it_counts(reader):
    reader.open()
    links = reader.browser.find_elements("css selector", ".matrix a")
    assert len(links) == 11
    for link in links:
        passed, total = map(int, link.find_element("css selector", "small").text.split("/"))
        link.click()
        reader.until(lambda: reader.value("document.activeElement.id") == "differences")
        assert len(reader.listed()) == total - passed, link.get_dom_attribute("href")


def test_count_of_a_cause_follows_the_filter(reader):
    for fragment, count in [("", "2 scripts, 1 language rule"), ("#?area=Sets", "1 of 2 scripts")]:
        reader.open(fragment)
        assert reader.find("[data-class=unsupported] > summary .label").text == count


def test_address_and_view_agree_after_each_step_and_after_back(reader):
    steps = [
        lambda: reader.find(".matrix tbody a").click(),
        lambda: Select(reader.find("[name=area]")).select_by_value("Sets"),
        lambda: reader.find("[name=q]").send_keys("needle"),
        lambda: reader.find("nav [href='#matrix']").click(),
        lambda: reader.find(".cards li + li h2 a").click(),
        lambda: reader.find(".news a").click(),
        lambda: Select(reader.find("[name=class]")).select_by_value("crash"),
        lambda: reader.press(Keys.ESCAPE),
    ]
    reader.open()
    views = [reader.view()]
    for step in steps:
        before = reader.browser.current_url
        step()
        reader.until(lambda old=before: reader.browser.current_url != old and operator.eq(*reader.view()[:2]))
        views.append(reader.view())
    assert [len(listed) for _, _, listed in views[:4]] == [19, 2, 1, 1]
    for view in reversed(views[:-1]):
        reader.browser.back()
        reader.until(lambda wanted=view: reader.view() == wanted)


def test_filter_that_the_page_lacks_leaves_the_address(reader):
    reader.open("#?implementation=gone&class=crash")
    assert reader.view() == ({"class": "crash"}, {"class": "crash"}, ["one/dict_abort"])


@pytest.mark.parametrize("word, causes", [("crash", ["dict_abort"]), ("copy", []), ("expected", [])])
def test_search_matches_the_content_and_not_the_labels(reader, word, causes):
    reader.open(f"#?q={word}")
    assert reader.causes() == causes


def test_search_looks_in_closed_scripts_and_output(reader):
    reader.open()
    reader.find("[name=q]").send_keys("NEEDLE about")
    assert reader.causes() == ["set_order"]
    reader.find("[name=q]").send_keys(" absent")
    assert (reader.causes(), reader.find("#tally").text) == ([], "Nothing matches.")


@pytest.mark.parametrize("width", [390, 1280])
@pytest.mark.parametrize("id", [f"two/{DETAILS[-1]}", "one/set_needs", "one/dict_needs"])
def test_fresh_link_shows_its_heading_and_takes_the_focus(reader, id, width):
    reader.open(f"#{id}", width)
    reader.until(lambda: reader.focus().startswith(id.partition("/")[2]))
    assert reader.is_in_view(".cause[open] > summary") and reader.is_in_view(".case:target > summary")


def test_tapping_a_cell_on_a_phone_shows_its_list(reader):
    reader.open(width=390)
    reader.find(".matrix tbody a").click()
    reader.until(lambda: reader.is_in_view("#differences h2") and reader.is_in_view(".cause:not([hidden])"))


def test_keyboard_alone(reader):
    reader.open()
    reader.press("/", "rule of detail_1", Keys.ENTER, "j", "j", "k", Keys.ENTER)
    assert reader.find(".cause[open] .case code").text == "detail_11"
    assert reader.value("getComputedStyle(document.activeElement).outlineStyle") == "solid"
    reader.press("/", Keys.ESCAPE, "j")
    assert reader.causes()[0] == "dict_abort" and reader.focus().startswith("Rule of dict_abort")


def test_next_goes_on_from_a_link_and_through_the_folded_rows(reader):
    reader.open(f"#two/{DETAILS[9]}")
    reader.until(lambda: reader.focus().startswith(DETAILS[9]))
    assert DETAILS[15] not in reader.causes()
    reader.press(*"j" * 6)
    assert f"Rule of {DETAILS[15]}" in reader.focus()


def test_copied_command_replays(objfuzz, browser, tmp_path, oracle_python):
    (folder := tmp_path / "it's  $(touch RAN) 100%").mkdir()
    bench = Bench(folder, oracle_python)
    bench.plant({"set_member": "echo lost"})
    objfuzz("report", *bench.flags)
    reader = Reader(browser, (bench.out / "index.html").as_uri())
    reader.open("#cpython-3.14/set_member")
    reader.find(".replay button").click()
    reader.until(lambda: reader.find(".replay button").text == "Copied")
    reader.find("[name=q]").send_keys(Keys.CONTROL, "v")
    pasted = ["bash", "-c", reader.find("[name=q]").get_property("value")]
    ended = subprocess.run(pasted, cwd=tmp_path, capture_output=True, text=True)
    assert ended.returncode == 1 and "lost" in ended.stdout, ended.stderr
    assert not (tmp_path / "RAN").exists()


def test_markup_stays_text_and_its_link_works(reader):
    reader.open("#?implementation=two&class=language")
    reader.find(".cause:not([hidden]) summary").click()
    reader.open(reader.find(".cause[open] .permalink").get_dom_attribute("href"))
    assert reader.find(".case:target td.actual").text == MARKUP
    assert reader.value("document.images.length") == 0 and reader.browser.title != "ran"


@pytest.mark.parametrize("width", [320, 768])
def test_narrow_page_never_scrolls_sideways(reader, width):
    reader.open(width=width)
    reader.value("document.querySelectorAll('details').forEach(one => one.open = true)")
    assert reader.value("document.documentElement.scrollWidth") <= width


def luminance(colour):
    channels = [int(colour[start : start + 2], 16) / 255 for start in (1, 3, 5)]
    linear = [value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4 for value in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_colours_follow_the_scheme_and_can_be_read(reader, scheme):
    def of(name):
        return luminance(reader.value(f"getComputedStyle(document.body).getPropertyValue('--{name}')"))

    reader.open(scheme=scheme)
    assert (of("page") < 0.1) == (scheme == "dark")
    grounds = [of(name) for name in ("page", "panel", "sunken")]
    for name in ("text", "quiet", "link", "bad", "good", "warn", "violet", "teal"):
        ink = of(name)
        assert min((max(ink, ground) + 0.05) / (min(ink, ground) + 0.05) for ground in grounds) >= 4.5, name

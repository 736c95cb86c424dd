"""The report's page in headless Chromium, opened from a file."""

import dataclasses
import os
import shutil
import subprocess

import pytest
from reporting import STORED
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from harness import ROOT
from harness.report import results
from harness.report.digest import Digest
from harness.report.render import render
from harness.report.results import Change, Difference, Implementation, Mark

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


def difference(implementation, case, category, area, actual="wrong"):
    script = f"# About {case}.\nprint({'long ' * 60!r})\n"
    return Difference(
        implementation, case, "suite", category, f"Rule of {case}", script, "right", actual, "cmd", area
    )


def example():
    stored = results.load(STORED / "results.json")
    model = stored.implementations[0]
    areas = dict.fromkeys(["Dicts", "Sets"], results.Scores(results.Share(1, 2), results.Share(1, 2)))
    differences = [
        difference("one", "dict_crash", "crash", "Dicts"),
        difference("one", "set_order", "language", "Sets", "a needle " + "x" * 300),
        difference("two", f"dict {MARKUP}", "language", "Dicts", MARKUP),
        *(difference("two", name, "cpython", "Sets") for name in DETAILS),
    ]
    return dataclasses.replace(
        stored,
        implementations=[
            Implementation(id, id.title(), scores=model.scores, areas=areas) for id in ("one", "two")
        ],
        differences=differences,
        changes=[Change("new", "one", "set_order", "language", "Rule of set_order")],
        open=[Mark(*one.key, one.origin, one.category, one.cause, stored.started) for one in differences],
        campaigns=[],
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

    def until(self, condition):
        WebDriverWait(self.browser, 30, poll_frequency=0.05).until(lambda _: condition())

    def is_in_view(self, selector):
        box = self.value(f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()")
        return box["height"] > 0 and 0 <= box["top"] < 800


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


def test_page_leads_with_the_change_and_links_to_it(reader):
    reader.open()
    assert reader.find("h1").text.startswith("1 new failure since")
    assert reader.is_in_view(".news li") and reader.causes()[0] == "dict_crash"
    reader.find(".news a").click()
    reader.until(lambda: reader.is_in_view(".case:target .outputs"))
    assert reader.find(".case:target td.expected").text == "right"


def test_filters_combine_and_survive_a_reload(reader):
    reader.open()
    Select(reader.find("[name=class]")).select_by_value("language")
    assert reader.causes() == ["set_order", f"dict {MARKUP}"]
    Select(reader.find("[name=implementation]")).select_by_value("one")
    reader.browser.refresh()
    assert (reader.causes(), reader.find("#tally").text) == (["set_order"], "1 difference, 1 cause")
    reader.find("[type=reset]").click()
    reader.until(lambda: reader.find("#tally").text == "23 differences, 23 causes")
    reader.find("[name=new]").click()
    assert reader.causes() == ["set_order"]


def test_matrix_cell_filters_by_its_area_and_implementation(reader):
    reader.open()
    reader.find(".matrix tbody a").click()
    reader.until(lambda: reader.causes() == ["dict_crash"])


def test_search_looks_in_closed_scripts_and_output(reader):
    reader.open()
    reader.find("[name=q]").send_keys("NEEDLE about")
    assert reader.causes() == ["set_order"]
    reader.find("[name=q]").send_keys(" absent")
    assert (reader.causes(), reader.find("#tally").text) == ([], "Nothing matches.")


def test_deep_link_opens_a_case_in_the_folded_tail(reader):
    reader.open()
    assert DETAILS[-1] not in reader.causes()
    reader.open(f"#two/{DETAILS[-1]}")
    assert reader.is_in_view(".case:target .script")
    assert reader.find(".case:target .script").text.startswith(f"# About {DETAILS[-1]}.")


def test_keyboard_alone(reader):
    reader.open()
    reader.press("/", "rule of detail_1", Keys.ENTER, "j", "j", "k", Keys.ENTER)
    assert reader.find(".cause[open] .case code").text == "detail_11"
    assert reader.value("getComputedStyle(document.activeElement).outlineStyle") == "solid"
    reader.press(Keys.ESCAPE)
    assert reader.causes()[0] == "dict_crash"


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

"""`objfuzz report`: its scores, its files, what it calls a change, and what it survives."""

import dataclasses
import html.parser
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import jsonschema
import pytest
from markdown_it import MarkdownIt
from reporting import FILES, SCHEMA, SCRIPTS, STORED, Bench, assert_one_line

from harness import ROOT
from harness.report import changes, evidence, folder, listings, plots, results, suite
from harness.report.digest import Digest
from harness.report.render import render
from harness.system.errors import UserError
from harness.system.files import draft_beside

HOSTILE = """<img src=x onerror=alert(1)></script>]]>&amp; "q" *b* _i_ `c` [l](x) a|b \x1b[31m\x07"""
SHOWN = HOSTILE.replace("\x1b", r"\x1b").replace("\x07", r"\x07")


@pytest.fixture
def bench(tmp_path, oracle_python):
    return Bench(tmp_path, oracle_python)


class Page(html.parser.HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def scores(implementation):
    return [(share["count"], share["total"]) for share in implementation["scores"].values()]


def test_runtime_and_oracle_score_in_full(objfuzz, bench, oracle_python):
    for script in sorted(suite.FOLDER.glob("slots_*.py")):
        shutil.copy(script, bench.suite)
    (bench.suite / "outside.py").write_text(
        "# A coroutine is outside the subset.\n# cpython\nasync def f():\n    pass\n"
    )
    ended = objfuzz(
        "report", "--json", "--against", oracle_python, "--suite", bench.suite, "--out", bench.out
    )
    assert ended.returncode == 0, ended.stderr
    assert json.loads(ended.stdout) == bench.results()
    runtime, oracle = bench.results()["implementations"]
    assert (scores(runtime), scores(oracle)) == ([(6, 6), (7, 7)], [(6, 6), (8, 8)])
    assert list(runtime["not_compared"]) == ["outside"]
    assert sorted(path.name for path in bench.out.glob("[!.]*")) == sorted(FILES)


def test_remark_counts_only_for_the_cpython_score(objfuzz, bench):
    bench.plant(
        {"dict_order": "echo 'kept ## otherwise'", "dict_probe": "echo no", "set_member": "echo lost"}
    )
    assert objfuzz("report", *bench.flags).returncode == 1
    document = bench.results()
    assert scores(document["implementations"][0]) == [(1, 2), (0, 3)]
    assert [
        (one["case"], one["category"], one["expected"], one["actual"]) for one in document["differences"]
    ] == [
        ("dict_order", "cpython", "kept ## detail\n", "kept ## otherwise\n"),
        ("dict_probe", "cpython", "probed\n", "no\n"),
        ("set_member", "language", "found\n", "lost\n"),
    ]
    assert (bench.out / "summary.md").read_text().count(
        "| 1 | language | Fails: A set finds its member. |"
    ) == 1


def test_junit_counts_match_its_cases(objfuzz, bench):
    bench.plant({"dict_order": "kill -SEGV $$", "set_member": "echo lost"})
    objfuzz("report", *bench.flags)
    root = ElementTree.parse(bench.out / "junit.xml").getroot()
    counts = [[one.get(name) for name in ("tests", "failures", "errors", "skipped")] for one in (root, *root)]
    assert counts == [
        ["3", "1", "1", None],
        ["3", "1", "1", "0"],
    ]  # junit-10.xsd has no `skipped` on the root.
    outcomes = {case.get("name"): [child.tag for child in case] for case in root.iter("testcase")}
    assert outcomes == {"dict_order": ["error"], "dict_probe": [], "set_member": ["failure"]}


def test_only_what_is_new_or_worse_fails_a_run(objfuzz, bench):
    runs = [
        ({"set_member": "echo lost"}, 1, []),
        ({"set_member": "echo lost"}, 0, []),
        ({"set_member": "kill -SEGV $$"}, 1, [("worse", "set_member", "crash")]),
        ({"set_member": "echo lost"}, 0, [("better", "set_member", "language")]),
        ({}, 0, [("fixed", "set_member", "language")]),
    ]
    for faults, status, expected in runs:
        bench.plant(faults)
        assert (objfuzz("report", *bench.flags).returncode, bench.changes()) == (status, expected)
    assert len(bench.results()["history"]) == len(runs)


def test_since_names_the_run_to_compare_with(objfuzz, bench):
    objfuzz("report", *bench.flags)
    shutil.move(bench.out / "results.json", bench.folder / "accepted.json")
    bench.plant({"dict_probe": "echo no"})
    for _ in range(2):
        assert objfuzz("report", *bench.flags, "--since", "accepted.json").returncode == 1
        assert bench.changes() == [("new", "dict_probe", "cpython")]


def test_missing_interpreter_costs_one_line_and_changes_nothing(objfuzz, bench, oracle_python):
    faults, flags = {"set_member": "echo lost"}, [*bench.flags, "--against", oracle_python]
    bench.plant(faults)
    objfuzz("report", *flags)
    bench.interpreter.unlink()
    assert_one_line(objfuzz("report", *flags), bench.interpreter)
    missing, present = bench.results()["implementations"]
    assert (missing["scores"], scores(present), bench.changes()) == (None, [(2, 2), (3, 3)], [])
    bench.plant(faults)
    assert (objfuzz("report", *flags).returncode, bench.changes()) == (0, [])


def test_hang_flood_and_crash_each_cost_one_case(objfuzz, bench):
    (bench.suite / "str_sound.py").write_text(SCRIPTS["dict_probe"])
    bench.plant({"dict_order": "while :; do :; done", "dict_probe": "yes", "set_member": "kill -SEGV $$"})
    assert objfuzz("report", *bench.flags, "--time-limit", "1").returncode == 1
    document = bench.results()
    assert [(one["category"], one["cause"].partition(":")[0]) for one in document["differences"]] == [
        ("crash", "it does not end"),
        ("crash", "it floods its output"),
        ("crash", "Segmentation fault"),
    ]
    assert scores(document["implementations"][0]) == [(0, 2), (1, 4)]
    assert max(map(len, bench.files().values())) < 100_000


def test_other_interpreter_behind_the_same_command_starts_its_own_history(objfuzz, bench):
    bench.plant({"set_member": "echo lost"})
    objfuzz("report", *bench.flags)
    results_file = bench.out / "results.json"
    results_file.write_text(
        results_file.read_text()
        .replace("cpython-3.14", "pypy-3.9")
        .replace('"CPython 3.14.8', '"PyPy 7.3.11')
    )
    bench.plant({"dict_probe": "echo no"})
    ended = objfuzz("report", *bench.flags)
    (now,) = bench.results()["implementations"]
    assert (now["id"], now["was"], now["is_first_run"], bench.changes()) == (
        "cpython-3.14",
        "PyPy 7.3.11",
        True,
        [],
    )
    for text in (ended.stdout, bench.files()["index.html"].decode(), bench.files()["summary.md"].decode()):
        assert "was PyPy 7.3.11" in text


def test_markup_and_control_bytes_stay_text(objfuzz, tmp_path, oracle_python):
    name = "<i>&\"'|\x01\udcff"
    bench = Bench(
        tmp_path, oracle_python, {name: f"# {HOSTILE}\n# language: {HOSTILE}\nprint({HOSTILE!r})\n"}
    )
    objfuzz("report", *bench.flags)
    bench.plant({name: r"printf '</td></pre><img src=y>]]>\000\377\033\357\277\276'"})
    assert objfuzz("report", *bench.flags, "--against", HOSTILE).returncode == 2
    texts = {name: data.decode() for name, data in bench.files().items()}
    assert [name for name, text in texts.items() if not text.replace("\n", "").isprintable()] == []
    assert bench.results()["differences"][0]["cause"] == f"Fails: {HOSTILE}"

    page = Page(texts["index.html"])
    tags = [tag for tag, _ in page.tags]
    assert (tags.count("script"), tags.count("img"), tags.count("i")) == (1, 0, 0)
    assert SHOWN in page.text and r"</td></pre><img src=y>]]>\x00\xff\x1b\ufffe" in page.text

    failure = ElementTree.fromstring(texts["junit.xml"]).find(".//failure")
    assert failure.get("message") == f"Fails: {SHOWN}"

    summary = Page(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(texts["summary.md"]))
    assert {"img", "i", "a", "em", "code", "script"}.isdisjoint(tag for tag, _ in summary.tags)
    assert SHOWN.replace("`", "") in summary.text


def test_page_fetches_nothing():
    page = Page(render(Digest(results.load(STORED / "results.json")))["index.html"])
    sources = [attributes.get("src") or attributes.get("href") for tag, attributes in page.tags if tag != "a"]
    assert set(sources) == {None, "data:,"}
    assert "url(" not in page.text and "@import" not in page.text


def test_long_output_is_cut_around_its_first_difference():
    lines = [f"line {number}" for number in range(5000)]
    sides = ["\n".join([*lines[:3000], "x" * 9000 + word, *lines[3000:]]) for word in ("right", "wrong")]
    expected, actual = evidence.clipped(*sides)
    assert len(expected) < 3000
    (row,) = [row for row in listings.side_by_side(expected, actual) if not row.is_same]
    assert row.expected.marked.endswith("right") and row.actual.marked.endswith("wrong")


def test_long_value_is_cut_around_its_difference_when_the_lines_are_shifted():
    expected, actual = evidence.clipped("x" * 9000 + "right", "a warning\n" + "x" * 9000 + "wrong")
    assert expected.endswith("right") and actual.endswith("wrong")


def test_plot_has_a_gap_for_each_night_that_was_missed():
    stored = results.load(STORED / "results.json")
    night, id = stored.history[-1], stored.implementations[0].id
    history = [
        dataclasses.replace(night, started=f"2027-01-{day:02}T02:00:00Z") for day in (1, 2, 5, 6, 7, 8)
    ]
    history[4] = dataclasses.replace(history[4], standings={})
    plot = plots.plots(Digest(dataclasses.replace(stored, history=history)))[0]
    assert plot.series[0].name == night.standings[id].name
    assert [len(stretch) for stretch in plot.series[0].stretches] == [2, 2, 1]


def test_card_keeps_its_change_when_the_total_moves(objfuzz, bench):
    objfuzz("report", *bench.flags)
    (bench.suite / "dict_probe.py").unlink()
    objfuzz("report", *bench.flags)
    assert "(was 3 of 3)" in bench.files()["index.html"].decode()


@pytest.mark.parametrize("start, newline", [("\ufeff", "\n"), ("", "\r\n")])
def test_header_is_read_as_people_save_it(tmp_path, start, newline):
    path = tmp_path / "dict_order.py"
    path.write_text(start + SCRIPTS["dict_order"], newline=newline)
    assert dataclasses.astuple(suite.read(path).case)[2:4] == (
        "A dict keeps its order.",
        "Built-in Types, Mapping Types",
    )


@pytest.mark.parametrize("contents", [b"", b"print(1)\n", b"# A rule.\n# language:\n", b"\xff\xfe\x00"])
def test_script_without_a_header_is_refused(objfuzz, bench, contents):
    (bench.suite / "odd.py").write_bytes(contents)
    assert_one_line(objfuzz("report", *bench.flags), "odd.py")


# The folder


def holds(new, old):
    """Whether it is the same but for added keys."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    return (
        len(new) == len(old) and all(map(holds, new, old, strict=True))
        if isinstance(old, list)
        else new == old
    )


def test_stored_history_opens_whole_and_goes_on(objfuzz, bench):
    document = json.loads((STORED / "results.json").read_text())
    jsonschema.validate(document, SCHEMA)
    stored = results.load(STORED / "results.json")
    assert holds(dataclasses.asdict(stored), document)
    assert stored.open and stored.changes and stored.campaigns and stored.coverage and len(stored.history) > 1
    shutil.copytree(STORED, bench.out)
    assert objfuzz("report", *bench.flags).returncode == 0
    assert holds(bench.results()["history"][:-1], document["history"])
    assert holds(bench.results()["open"], document["open"])


def test_schema_describes_every_field():
    described = {"Results": SCHEMA, **SCHEMA["$defs"]}
    public = {name: value for name, value in vars(results).items() if name[0] != "_"}
    records = {name: kind for name, kind in public.items() if dataclasses.is_dataclass(kind)}
    assert {name: set(described[name]["properties"]) for name in records} == {
        name: {field.name for field in dataclasses.fields(kind)} for name, kind in records.items()
    }


@pytest.mark.parametrize(
    "damage, cause",
    [
        (lambda data: data[: len(data) // 2], "corrupt"),
        (lambda data: b"", "corrupt"),
        (lambda data: data.replace(b'"format": 1', b'"format": 2'), "format 2"),
    ],
)
def test_damaged_results_are_named_and_kept(objfuzz, bench, damage, cause):
    bench.out.mkdir()
    path, damaged = bench.out / "results.json", damage((STORED / "results.json").read_bytes())
    path.write_bytes(damaged)
    assert_one_line(objfuzz("report", *bench.flags), path, cause)
    assert path.read_bytes() == damaged


def test_damaged_page_is_written_again(objfuzz, bench):
    shutil.copytree(STORED, bench.out)
    (bench.out / "index.html").write_bytes(b"\x00" * 99)
    assert objfuzz("report", *bench.flags).returncode == 0
    assert bench.files()["index.html"].endswith(b"</html>\n")


def places(value):
    """Each container in a document, with each of its keys."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


def mutated(document, randomness):
    odd = [
        None,
        True,
        0,
        -1,
        10**400,
        1e308,
        float("nan"),
        "",
        HOSTILE,
        "\ud800",
        "0001-01-01T00:00:00Z",
        [],
        {},
    ]
    data = json.dumps(document).encode()
    if randomness.random() < 0.2:
        start = randomness.randrange(len(data))
        return (
            data[:start]
            + randomness.randbytes(randomness.randrange(3))
            + data[start + randomness.randrange(9) :]
        )
    copy = json.loads(data)
    parts = randomness.choice([[copy], copy["history"], copy["open"]])
    container, key = randomness.choice(list(places(randomness.choice(parts))))
    if randomness.random() < 0.2:
        del container[key]
    else:
        container[key] = randomness.choice(odd)
    return json.dumps(copy).encode()


def test_reader_of_results_refuses_or_gives_what_the_next_report_can_use(tmp_path):
    """OBJFUZZ_ROUNDS makes it fuzz for longer."""
    whole, path = results.load(STORED / "results.json"), tmp_path / "results.json"
    document = dataclasses.asdict(dataclasses.replace(whole, coverage=None))
    randomness, opened = random.Random(1), 0
    rounds = int(os.environ.get("OBJFUZZ_ROUNDS", "400"))
    for _ in range(rounds):
        path.write_bytes(mutated(document, randomness))
        try:
            earlier = results.load(path)
        except UserError as error:
            assert str(path) in str(error)
            continue
        opened += 1
        fixed = changes.between(
            earlier.open, evidence.Evidence(cleared={one.key for one in earlier.open}), []
        )
        history = [*earlier.history, whole.history[-1]]
        following = dataclasses.replace(whole, history=history, changes=fixed, compared_with=earlier.started)
        assert all(text.encode() for text in render(Digest(following)).values())
    assert rounds / 20 < opened < rounds


@pytest.mark.parametrize(
    "is_checkout, path", [(True, ROOT / "reports/latest"), (False, Path("objfuzz-reports/latest"))]
)
def test_default_folder_is_never_in_an_installed_copy(tmp_path, monkeypatch, is_checkout, path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(folder, "IS_CHECKOUT", is_checkout)
    assert folder.default_path("latest") == path


def test_read_only_folder(bench):
    bench.out.mkdir(mode=0o555)
    # Root may write anywhere, unless it gives that right up.
    as_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] if os.geteuid() == 0 else []
    ended = subprocess.run(
        [*as_user, ROOT / "objfuzz", "report", *bench.flags], capture_output=True, text=True
    )
    assert_one_line(ended, bench.out, "read-only")


@pytest.mark.parametrize("ending", ["SIG_IGN", "SIG_DFL"])
@pytest.mark.parametrize("too_long", ["index.html", "results.json"])
def test_failed_or_killed_write_leaves_the_last_report(bench, ending, too_long):
    """Past its limit on a file's size, a process gets an error as from a full disk, or is killed."""
    with folder.Folder.acquire(bench.out) as out:
        out.publish(render(Digest(results.load(STORED / "results.json"))))
    before = bench.files()
    code = f"""if True:
        import pathlib, resource, signal
        from harness.report.folder import FILES, Folder
        signal.signal(signal.SIGXFSZ, signal.{ending})
        with Folder.acquire(pathlib.Path({str(bench.out)!r})) as out:
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
            out.publish(dict.fromkeys(FILES, "new") | {{{too_long!r}: "new" * 100}})"""
    ended = subprocess.run([sys.executable, "-Bc", code], cwd=ROOT, capture_output=True, text=True)
    assert f"{too_long}: File too large" in ended.stderr or ended.returncode == -signal.SIGXFSZ
    with folder.Folder.acquire(bench.out):
        assert (bench.files(), list(bench.out.glob(".*.partial"))) == (before, [])


@pytest.mark.parametrize("name", ["index.html", "junit.xml", "summary.md"])
@pytest.mark.parametrize("has_history", [False, True])
def test_someone_elses_file_is_not_replaced(objfuzz, bench, name, has_history):
    shutil.copytree(STORED, bench.out) if has_history else bench.out.mkdir()
    (bench.out / name).write_text("My notes on the objfuzz report")
    assert_one_line(objfuzz("report", *bench.flags), name)
    assert (bench.out / name).read_text() == "My notes on the objfuzz report"


def test_file_that_appears_during_the_run_is_not_replaced(tmp_path):
    with folder.Folder.acquire(tmp_path) as out:
        (tmp_path / "index.html").write_text("my site")
        with pytest.raises(UserError, match="no report wrote"):
            out.publish(dict.fromkeys(FILES, ""))
    assert [(path.name, path.read_text()) for path in tmp_path.glob("*.*l")] == [("index.html", "my site")]


def test_hostile_folder_keeps_other_files_and_loses_old_drafts(objfuzz, bench):
    out = bench.folder / "-it's $(touch RAN); 100%s *\nmine"
    (out / "campaigns").mkdir(parents=True)
    mine = [out / name for name in (".index.html.partial", ".big.iso.partial", "notes", "campaigns/notes")]
    for path in [*mine, draft := draft_beside(out / "index.html")]:
        path.write_text("mine")
    assert objfuzz("report", *bench.flags, f"--out={out.name}").returncode == 0
    assert {path.read_text() for path in mine} == {"mine"} and (out / "index.html").exists()
    assert not draft.exists() and not (bench.folder / "RAN").exists()


def test_folder_has_one_writer(objfuzz, bench):
    with folder.Folder.acquire(bench.out):
        assert_one_line(objfuzz("report", *bench.flags), bench.out, "another objfuzz")

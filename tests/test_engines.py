"""AFL++ as an engine, alone and beside libFuzzer, and what every worker does when it is stopped."""

import contextlib
import ctypes
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from test_campaigns import (
    CRASHES_CPYTHON,
    LEAKS_ON_CPYTHON,
    defect_program,
    names,
    wait_until,
    whole_entries,
    workers_of,
)

from harness import ROOT
from harness.campaign.corpus import Corpus, digest
from harness.campaign.deaths import deaths, quick_key
from harness.campaign.engines import worker_kinds
from harness.campaign.folder import Campaign
from harness.program import programs
from harness.program.lower import lower_source
from harness.subjects.runtime.checker import Checker
from harness.subjects.runtime.subject import RuntimeSubject


def queue_of(campaign):
    entries = set()
    for path in campaign.glob("work/*/afl/default/queue/id:*"):
        with contextlib.suppress(FileNotFoundError):
            entries.add(digest(path.read_bytes()))
    return entries


def programs_run(stats):
    return json.loads(stats.read_text())["programs"] if stats.exists() else 0


@pytest.fixture
def start(tmp_path):
    """start(FLAG...) begins a long campaign, and gives its process and folder."""
    with contextlib.ExitStack() as stack:

        def start_campaign(*flags):
            command = [
                ROOT / "objfuzz",
                "fuzz",
                "--time",
                "1h",
                "--jobs",
                "1",
                "--no-seeds",
                "--json",
                *flags,
            ]
            process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE))
            stack.callback(process.kill)
            return process, tmp_path / "campaign"

        yield start_campaign


def wait_while_running(process, condition):
    wait_until(lambda: process.poll() is not None or condition())
    assert process.poll() is None


def interrupt(process):
    process.send_signal(signal.SIGINT)
    return json.loads(process.communicate()[0])


@pytest.mark.parametrize("variant", ["diff", "invariants", "module"])
def test_afl_fills_the_corpus_and_reports_stability(variant, start, oracle_python):
    flags = ["--oracle", oracle_python] if variant == "module" else ["--target", variant]
    process, campaign = start("--engine", "afl", "--seed", "1", *flags)
    wait_while_running(process, lambda: len(whole_entries(campaign)) > 100)
    summary = interrupt(process)
    assert summary["engine"] == "afl" and summary["programs"] > 100 and summary["stability"] >= 98
    assert (summary["compared_ops"] > 0) == (variant != "invariants")
    assert 0 < summary["disturbing_ops"] < summary["hook_ops"] < summary["ops"]
    assert any(programs.has_faults(path.read_bytes()) for path in campaign.glob("corpus/*")) == (
        variant == "invariants"
    )
    wait_until(lambda: not workers_of(campaign))


def test_afl_resumes_a_corpus_and_outlives_its_findings(start, tmp_path):
    with Campaign.acquire(tmp_path / "campaign") as folder:
        crasher = Corpus(folder).add(defect_program(CRASHES_CPYTHON))
        Corpus(folder).add(defect_program(LEAKS_ON_CPYTHON))
    process, campaign = start("--engine", "afl", "--no-known")
    wait_while_running(process, lambda: crasher in names(campaign / "held"))
    wait_while_running(
        process,
        lambda: all(any(campaign.glob(f"findings/{kind}-*")) for kind in ("oracle-crash", "mismatch")),
    )
    size = len(whole_entries(campaign))
    wait_while_running(process, lambda: len(whole_entries(campaign)) > size)
    assert interrupt(process)["restarts"] >= 1


@pytest.mark.parametrize("engine", ["libfuzzer", "afl"])
@pytest.mark.parametrize("as_module", [False, True])
def test_unsanitized_worker_outlives_a_crash(engine, as_module, start, oracle_python, tmp_path):
    with Campaign.acquire(tmp_path / "campaign") as folder:
        crasher = Corpus(folder).add(defect_program(CRASHES_CPYTHON))
    oracle = ["--oracle", oracle_python] if as_module else []
    process, campaign = start("--engine", engine, "--sanitizers", "none", "--no-known", *oracle)
    wait_while_running(process, lambda: crasher in names(campaign / "held"))
    wait_while_running(process, lambda: len(whole_entries(campaign)) > 20)
    assert interrupt(process)["restarts"] >= 1


def test_mixed_run_replays_every_entry(objfuzz):
    ended = objfuzz("fuzz", "--sanitizers", "mixed", "--jobs", "1", "--time", "1", "--no-seeds", "--json")
    summary = json.loads(ended.stdout)
    assert summary["replayed"] >= summary["corpus"] > 1


def test_merge_goes_on_past_an_entry_that_crashes_and_says_so(objfuzz, tmp_path):
    with Campaign.acquire(tmp_path / "campaign") as campaign:
        campaign.inbox("diff", ["--no-known"])
        crasher = Corpus(campaign).add(defect_program(CRASHES_CPYTHON))
        leaker = Corpus(campaign).add(
            defect_program(LEAKS_ON_CPYTHON) + bytes(1000)
        )  # The longest runs last.
    ended = objfuzz("merge", "campaign", "--out", "campaign")
    assert ended.returncode == 1 and "Not triaged yet: 2 candidates" in ended.stdout
    assert (names(campaign.held), names(campaign.corpus)) == ({crasher}, {leaker})
    assert [candidate.kind for candidate in campaign.candidates()] == ["crash", "mismatch"]


@pytest.mark.parametrize(("jobs", "sanitized"), [(1, 0), (2, 1), (5, 2)])
def test_smaller_half_of_a_mix_is_sanitized(jobs, sanitized):
    kinds = worker_kinds(["libfuzzer"], "mixed", jobs)
    assert (len(kinds), sum(is_sanitized for _, is_sanitized in kinds)) == (jobs, sanitized)


def test_afl_keeps_its_totals_over_a_new_child(start):
    process, campaign = start("--engine", "afl")
    wait_while_running(process, lambda: any(campaign.glob("work/*/stats.json")))
    (stats,) = campaign.glob("work/*/stats.json")
    wait_while_running(process, lambda: programs_run(stats) > 2000)
    everyone = workers_of(campaign)
    (child,) = (pid for pid in everyone if Path(f"/proc/{pid}/fd/2").readlink().name == "child.log")
    before = programs_run(stats)
    os.kill(child, signal.SIGABRT)
    wait_while_running(process, lambda: set(workers_of(campaign)) - set(everyone))
    assert interrupt(process)["programs"] >= before


def test_both_engines_share_one_corpus_and_die_with_the_launcher(start):
    process, campaign = start("--engine", "both")
    wait_while_running(process, lambda: len(queue_of(campaign)) > 5)
    assert len(list(campaign.glob("work/diff-*/"))) == 2
    own = queue_of(campaign)
    wait_while_running(process, lambda: len(own & whole_entries(campaign)) > 5)
    foreign = whole_entries(campaign) - queue_of(campaign)
    wait_while_running(process, lambda: foreign & queue_of(campaign))
    process.kill()
    wait_until(lambda: not workers_of(campaign))


def test_libfuzzer_saves_its_totals_when_stopped(tool, tmp_path):
    stats, corpus = tmp_path / "stats.json", tmp_path / "corpus"
    corpus.mkdir()
    command = [tool("fuzz-invariants"), "-print_funcs=0", corpus]
    with subprocess.Popen(
        command, cwd=tmp_path, env={"OBJFUZZ_STATS": stats}, stderr=subprocess.DEVNULL
    ) as worker:
        wait_while_running(worker, lambda: len(names(corpus)) > 5)
        worker.terminate()
    assert worker.returncode == 0 and programs_run(stats) >= len(names(corpus))


def run_planted(kind, folder, batch, runs=0):
    """Gives the totals of a worker as a campaign starts it, on a runtime whose `print` has the fault."""
    for name in ("new", "inbox"):
        (folder / name).mkdir()
    for program in batch:
        (folder / "new" / digest(program)).write_bytes(program)
    target = RuntimeSubject().fuzz_target("libfuzzer", sanitized=True)
    settings = {"WORK": ".", "INBOX": "inbox", "STATS": "stats.json", "PLANT": kind}
    environment = {f"OBJFUZZ_{name}": value for name, value in settings.items()}
    environment |= {**target.environment, "ASAN_OPTIONS": "symbolize=0"}
    command = [*target.command, "-seed=1", f"-runs={runs}", "-prefer_small=0", "new"]
    subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
    return json.loads((folder / "stats.json").read_text())


@pytest.mark.parametrize("kind", ["crash", "leak"])
def test_libfuzzer_outlives_each_script_that_ends_its_runner(kind, tmp_path):
    killers = {lower_source(b"print(%d)" % number, "seed.py") for number in range(12)}
    others = [lower_source(b"len([%d])" % number, "seed.py") for number in range(100)]
    assert run_planted(kind, tmp_path, [*killers, *others])["programs"] >= len(others)
    left = deaths(tmp_path)
    assert {path.read_bytes() for path in left} == killers
    (key,) = {quick_key(log.read_text()) for log in left.values()}
    assert key.startswith("leak" if kind == "leak" else "heap-use-after-free")


def test_worker_steers_round_what_keeps_ending_it_and_says_so(tool, tmp_path):
    (tmp_path / "samples").mkdir()
    subprocess.run([tool("objfuzz-generate"), "1", "400", tmp_path / "samples"], check=True)
    samples = [path.read_bytes() for path in sorted(tmp_path.glob("samples/*"))]
    printing = Checker().program_for_planted_fault()
    header_size = len(programs.EMPTY) + 3
    killers = [printing + sample[header_size:] for sample in samples[:40]]
    cuts = run_planted("crash", tmp_path, [*killers, *samples[40:]], runs=1400)["cuts"]
    died = {path.read_bytes() for path in deaths(tmp_path)}
    assert died >= set(killers)  # No stored entry is passed over, but most mutants that print are.
    assert cuts["skipped: programs with `print` keep ending the worker"] > len(died) - len(killers)


def test_afl_is_given_no_setting_that_it_calls_mistyped(start):
    process, campaign = start("--engine", "afl")
    wait_while_running(process, lambda: queue_of(campaign))
    (log,) = campaign.glob("work/*/log")
    assert "istyped" not in log.read_text(errors="replace")
    assert all(
        b"fast_unwind_on_malloc=1" in Path(f"/proc/{pid}/environ").read_bytes()
        for pid in workers_of(campaign)
    )


def test_trimming_deletes_the_statements_that_are_not_needed(build, tool):
    tool("objfuzz-lift")
    library = ctypes.CDLL(build("build/afl/mutator.so"))
    library.afl_custom_init.restype = ctypes.c_void_p
    state = ctypes.c_void_p(library.afl_custom_init(None, 1))
    program = lower_source(b"r0 = 1\nr1 = 'needed'\nr2 = 3\nr3 = 4", "long.py")
    step, steps = 0, library.afl_custom_init_trim(state, program, ctypes.c_size_t(len(program)))
    while step < steps:
        out = ctypes.c_void_p()
        size = library.afl_custom_trim(state, ctypes.byref(out))
        attempt = ctypes.string_at(out, size)
        program = attempt if b"needed" in attempt else program
        step = library.afl_custom_post_trim(state, b"needed" in attempt)
    assert programs.lift(program) == b'r1 = "needed"\n'

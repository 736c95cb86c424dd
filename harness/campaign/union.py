"""Unites campaigns. Doing it twice changes nothing, so an interrupted union is simply done again."""

import contextlib
from dataclasses import replace
from pathlib import Path

from harness.campaign import libfuzzer
from harness.campaign.corpus import Corpus, digest
from harness.campaign.folder import Campaign
from harness.program import programs
from harness.subjects.cpython.oracle import PINNED
from harness.subjects.runtime import threads
from harness.subjects.runtime.checker import Checker
from harness.system import build
from harness.system.files import write_whole
from harness.triage.findings import Finding


def add_finding(merged: Campaign, finding: Finding) -> None:
    """The smaller example stays."""
    folder = merged.findings_folder / finding.id
    if not folder.exists():
        finding.copy_to(folder)
        return
    present = Finding.load(folder)
    ours, theirs = present.record, finding.record
    if finding.program.stat().st_size < present.program.stat().st_size:
        present.take_example_of(finding)
    for variant in finding.variants:
        present.add_variant(variant.read_bytes())
    hits = {run: max(ours.hits.get(run, 0), theirs.hits.get(run, 0)) for run in ours.hits | theirs.hits}
    keys = sorted({*ours.keys, *theirs.keys})
    present.update(replace(present.record, hits=hits, keys=keys, fixed=ours.fixed and theirs.fixed))


def add_all_but_corpus(merged: Campaign, source: Campaign) -> None:
    for finding in source.findings():
        add_finding(merged, finding)
    add_loose_files(merged, source)


def add_loose_files(merged: Campaign, source: Campaign) -> None:
    """Held entries, flakes and candidates. Each is named by its contents, so none is copied twice."""
    folders = [(source.held, merged.held), (source.flaky, merged.flaky)]
    folders += [(inbox, merged.inbox(inbox.name)) for inbox in source.inboxes()]
    for origin, destination in folders:
        destination.mkdir(exist_ok=True)
        for path in origin.glob("[!.]*"):
            _copy_if_new(path, destination / path.name)


def add_corpus(merged: Campaign, source: Campaign) -> None:
    corpus = Corpus(merged)
    for program in Corpus(source).programs():
        corpus.add(program)


def minimise(campaign: Campaign) -> None:
    """Keeps the entries that any of the targets needs. Whatever fails meanwhile waits in the inbox."""
    corpus = Corpus(campaign)
    if not corpus.size():
        return
    targets = [target for target in campaign.targets() if target != threads.TARGET] or ["diff"]
    build.ensure(*map(build.fuzz_target, targets))
    checker = Checker.against(PINNED)
    kept = campaign.work / "minimal"
    kept.mkdir(exist_ok=True)
    for target in targets:
        campaign.inbox(target).mkdir(exist_ok=True)
        libfuzzer.minimise(target, campaign.corpus, kept, campaign.inbox(target), checker.environment)
    # Their worth is in their interleavings, which those targets do not see.
    for program in filter(programs.schedule, corpus.programs()):
        write_whole(kept / digest(program), program)
    corpus.replace_with(kept)


def _copy_if_new(source: Path, destination: Path) -> None:
    with contextlib.suppress(FileNotFoundError):  # A running campaign has dealt with it.
        if not destination.exists():
            write_whole(destination, source.read_bytes())

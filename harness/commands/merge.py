"""objfuzz merge: unites campaigns and minimises the corpus."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from harness import arguments, build, programs, threads
from harness.campaign import libfuzzer
from harness.campaign.corpus import Corpus
from harness.campaign.folder import Campaign
from harness.checker import Checker
from harness.console import counted, write_json, write_line
from harness.files import write_whole
from harness.findings import Finding
from harness.oracle import PINNED

SUMMARY = "Unite campaigns and minimise the corpus."
EXAMPLE = "monday tuesday --out all"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("campaigns", nargs="+", type=arguments.path, metavar="DIR", help="a campaign")
    parser.add_argument(
        "--out", type=arguments.path, required=True, metavar="DIR", help="a new or existing campaign"
    )
    arguments.add_json(parser)


def main(options: Namespace) -> int:
    sources = [Campaign.open(path) for path in options.campaigns]
    findings = [finding for source in sources for finding in source.findings()]
    with Campaign.acquire(options.out) as merged:
        corpus = Corpus(merged)
        corpus.tidy()
        for finding in findings:
            _add_finding(merged, finding)
        for source in sources:
            if not source.path.samefile(merged.path):
                _add_files(merged, source)
        corpus.tidy()
        before = corpus.size()
        if before:
            _minimise(merged, corpus)
        counts = {"corpus_before": before, "corpus": corpus.size(), "findings": len(merged.findings())}
    if options.json:
        write_json(counts)
    else:
        kept = f"{counts['corpus']:,} of {counted(before, 'program')}"
        write_line(f"{options.out} has {kept} and {counted(counts['findings'], 'finding')}.")
    return 0


def _add_finding(merged: Campaign, finding: Finding) -> None:
    folder = merged.findings_folder / finding.id
    if not folder.exists():
        finding.copy_to(folder)
        return
    present = Finding.load(folder)
    ours, theirs = present.record, finding.record
    hits = {run: max(ours.hits.get(run, 0), theirs.hits.get(run, 0)) for run in ours.hits | theirs.hits}
    present.update(replace(ours, hits=hits, fixed=ours.fixed and theirs.fixed))


def _add_files(merged: Campaign, source: Campaign) -> None:
    folders = [(source.corpus, merged.corpus), (source.held, merged.held), (source.flaky, merged.flaky)]
    folders += [(inbox, merged.inbox(inbox.name)) for inbox in source.inboxes()]
    for origin, destination in folders:
        destination.mkdir(exist_ok=True)
        for path in origin.glob("[!.]*"):
            write_whole(destination / path.name, path.read_bytes())


def _minimise(merged: Campaign, corpus: Corpus) -> None:
    """Keeps what any of the targets needs. Whatever fails meanwhile waits in the inbox."""
    targets = [target for target in merged.targets() if target != threads.TARGET] or ["diff"]
    build.ensure(*map(build.fuzz_target, targets))
    checker = Checker.against(PINNED)
    kept = merged.work / "minimal"
    kept.mkdir(exist_ok=True)
    for target in targets:
        merged.inbox(target).mkdir(exist_ok=True)
        libfuzzer.minimise(target, merged.corpus, kept, merged.inbox(target), checker.environment)
    # Their worth is in their interleavings, which those targets do not see.
    for name in corpus.names():
        if programs.schedule(program := corpus.path_of(name).read_bytes()):
            write_whole(kept / name, program)
    corpus.replace_with(kept)

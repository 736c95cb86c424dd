"""objfuzz merge: unites campaigns and minimises the corpus."""

from argparse import ArgumentParser, Namespace

from harness.campaign import union
from harness.campaign.corpus import Corpus
from harness.campaign.folder import Campaign
from harness.campaign.listing import write_untriaged
from harness.cli import arguments
from harness.system.console import counted, write_json, write_line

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
        for finding in findings:
            union.add_finding(merged, finding)
        for source in sources:
            union.add_loose_files(merged, source)
            union.add_corpus(merged, source)
        before = corpus.size()
        union.minimise(merged)
        counts = {"corpus_before": before, "corpus": corpus.size(), "findings": len(merged.findings())}
        counts["untriaged"] = untriaged = len(merged.candidates())
    if options.json:
        write_json(counts)
    else:
        kept = f"{counts['corpus']:,} of {counted(before, 'program')}"
        write_line(f"{options.out} has {kept} and {counted(counts['findings'], 'finding')}.")
        if untriaged:
            write_untriaged(untriaged, options.out)
    return 1 if untriaged else 0

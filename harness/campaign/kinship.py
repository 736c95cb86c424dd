"""Findings whose signatures differ, but which likely have one cause.

It is a guess, so each keeps its own folder, id and repro. Only the listing shows them as one.
"""

from collections.abc import Sequence
from dataclasses import replace

from harness.campaign.corpus import Corpus
from harness.campaign.folder import Campaign
from harness.program import programs
from harness.subjects.runtime.checker import DIFF, INVARIANTS, Checker
from harness.subjects.verdict import KINDS
from harness.triage.findings import Finding, is_finding

# The runtime's edges say little of a fault that lies elsewhere, and a hang leaves none.
_KINDS_OF_THE_RUNTIME = ("crash", "invariant", "leak", "mismatch")
_SAMPLE_SIZE = 500


def relate(campaign: Campaign, checker: Checker) -> None:
    """The gravest of a group stands for it, and of those the shortest."""
    if checker.mode or not checker.oracle.is_pinned or checker.oracle.is_free_threaded:
        return
    findings = campaign.findings()
    for target in (DIFF, INVARIANTS):
        batch = sorted(
            (one for one in findings if one.target == target and _has_telling_edges(one)), key=_rank
        )
        if len(batch) < 2:
            continue
        firsts = checker.group([one.program.read_bytes() for one in batch], _sound_programs(campaign), target)
        for finding, first in zip(batch, firsts, strict=True):
            related_to = None if batch[first] is finding else batch[first].id
            if related_to != finding.record.related_to:
                finding.update(replace(finding.record, related_to=related_to))


def groups(findings: Sequence[Finding]) -> list[list[Finding]]:
    """Each starts with the one that stands for it. A fix or a merge can leave a finding without it."""
    by_id = {one.id: [one] for one in findings if not one.record.related_to}
    alone = []
    for finding in findings:
        if finding.record.related_to in by_id:
            by_id[finding.record.related_to].append(finding)
        elif finding.record.related_to:
            alone.append([finding])
    return [*by_id.values(), *alone]


def related_to(first: Finding) -> list[Finding]:
    """The open findings beside it that it stands for."""
    beside = map(Finding.load, filter(is_finding, sorted(first.folder.parent.glob("[!.]*/"))))
    return [one for one in beside if one.record.related_to == first.id and not one.record.fixed]


def _sound_programs(campaign: Campaign) -> list[bytes]:
    """Entries are named by their digests, so the first ones are a fair sample."""
    corpus = Corpus(campaign)
    sample = filter(None, map(corpus.read, sorted(corpus.names())[:_SAMPLE_SIZE]))
    return [one for one in sample if one.startswith(programs.EMPTY) and not programs.schedule(one)]


def _has_telling_edges(finding: Finding) -> bool:
    record = finding.record
    return (
        record.reduced
        and not record.fixed
        and record.symptom.kind in _KINDS_OF_THE_RUNTIME
        and not record.origin.against
        and not record.origin.oracle_path
        and not programs.schedule(finding.program.read_bytes())
    )


def _rank(finding: Finding) -> tuple[int, int, str]:
    return KINDS.index(finding.record.symptom.kind), finding.program.stat().st_size, finding.id

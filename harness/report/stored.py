"""Evidence from stored programs: the committed corpus, replayed, and the findings of a campaign."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from harness.campaign.corpus import Corpus, digest
from harness.campaign.folder import Campaign
from harness.campaign.listing import Listing
from harness.program import programs
from harness.report import inputs
from harness.report.changes import Past
from harness.report.entrants import Entrant, plain_id
from harness.report.evidence import Evidence, class_of, clipped, shortest, title_of
from harness.report.results import (
    CAMPAIGN,
    CORPUS,
    CPYTHON,
    Activity,
    CampaignState,
    Difference,
    Implementation,
    Share,
)
from harness.report.suite import source_of
from harness.subjects.verdict import DIFFERENCES, Symptom
from harness.system.console import command_line, counted
from harness.triage.baseline import Baseline
from harness.triage.findings import Finding
from harness.triage.replay import CLEAN, KNOWN, Replay, Result, gather


def replay_corpus(entrant: Entrant, past: Past, baseline: Baseline, jobs: int, evidence: Evidence) -> None:
    """A fault can break hundreds of seeds in one way, so each way is one case, with its smallest input."""
    files, _ = gather([inputs.CORPUS / "regressions", inputs.CORPUS / "seeds"])
    results = list(Replay(lambda flags: entrant.subject, baseline).results(files, jobs))
    failures: dict[str, list[tuple[Result, Symptom]]] = {}
    for result in results:
        if symptom := result.verdict.finding:
            failures.setdefault(symptom.id, []).append((result, symptom))
    differences = [_from_replay(entrant.id, alike) for alike in failures.values()]
    seen = {one.key for one in differences}
    evidence.differences += differences
    evidence.replayed = Share(sum(result.status == CLEAN for result in results), len(results))
    if past.results and past.results.replayed and entrant.may_differ_from(past.build_of(entrant.id) or ""):
        evidence.regressed |= seen - past.marks.keys()
    for error in filter(None, (result.verdict.error for result in results)):
        evidence.fail(error)
    unknown = {_command(one) for one in results if one.status != CLEAN and not one.verdict.finding}
    if unknown:
        evidence.notes.append(f"Of the committed corpus, {counted(len(unknown), 'input')} ran only in part.")
    for mark in past.marks.values():
        is_own = (mark.implementation, mark.origin) == (entrant.id, CORPUS)
        was_compared = mark.replay not in unknown if mark.replay else not unknown
        if is_own and was_compared and mark.key not in seen and entrant.may_differ_from(mark.build):
            evidence.cleared.add(mark.key)


def passed_so_far(campaign: Campaign) -> set[str]:
    """The digests of the programs that were fine in the last run, and the ids of fixed findings."""
    waiting = {digest(candidate.path.read_bytes()) for candidate in campaign.candidates()}
    fixed = {finding.id for finding in campaign.findings() if finding.record.fixed}
    open = [one for one in campaign.findings() if one.id not in fixed]
    failing = {digest(one.original.read_bytes()) for one in open}.union(*map(_entries_filed_under, open))
    return (Corpus(campaign).names() - waiting - failing) | fixed


def regressions(listing: Listing, id: str, passed: Collection[str]) -> set[tuple[str, str]]:
    """The old build is gone, so only a program that passed on it can prove that a bug is new.

    A program of the corpus may have differed in wording all along, so it proves nothing of that class.
    """

    def has_regressed(finding: Finding) -> bool:
        entries = _entries_filed_under(finding)
        has_new_entries = bool(entries) and all(entry in passed for entry in entries)
        is_proven = has_new_entries or digest(finding.original.read_bytes()) in passed
        return finding.id in passed or (is_proven and class_of(finding.record.symptom) != CPYTHON)

    return {(id, _case(one)) for one in listing.findings if one.record.rate.is_steady and has_regressed(one)}


def _entries_filed_under(finding: Finding) -> set[str]:
    """A finding that was open already keeps its own program, but its quick keys name those that joined it."""
    return {name for key in finding.record.keys for name in re.findall(r"\b[0-9a-f]{40}$", key)}


def by_owner(
    listing: Listing, entrants: Sequence[Entrant], evidence: Evidence
) -> Iterator[tuple[Implementation, Listing]]:
    """Each subject's part of a campaign. An interpreter that the report is not about is left out."""
    has_only_interpreters = all(one.implementation.command for one in entrants)

    def owner_of(finding: Finding) -> Implementation | None:
        name, flags = finding.record.origin.oracle, finding.record.origin.subject
        is_interpreter = bool(finding.subject_options.against)
        for one in entrants:
            is_namesake = name == one.subject.name and not is_interpreter and not one.implementation.command
            if is_namesake or one.subject.is_same(name, flags):
                return one.implementation
        is_left_out = is_interpreter or has_only_interpreters
        return None if is_left_out else Implementation(plain_id(name), name, name)

    owners = {one.id: owner_of(one) for one in [*listing.findings, *listing.fixed]}
    if others := sum(owners[one.id] is None for one in listing.findings):
        what = "findings on implementations that this report is not about"
        evidence.notes.append(f"{shortest(listing.path)}: {what}: {others:,}")
    present = {one.id: one for one in owners.values() if one} or {
        one.id: one.implementation for one in entrants[:1]
    }
    for owner in present.values():
        open, fixed = (
            [one for one in some if owners[one.id] == owner] for some in (listing.findings, listing.fixed)
        )
        yield owner, replace(listing, findings=open, fixed=fixed)


def add_campaign(listing: Listing, id: str, evidence: Evidence, activity: Activity | None = None) -> None:
    """The campaign has its own evidence for calling a finding fixed."""
    evidence.differences += [_from_finding(id, finding, listing.baseline) for finding in listing.findings]
    evidence.cleared |= {(id, _case(finding)) for finding in listing.fixed}
    folder, corpus = shortest(listing.path), Corpus(Campaign(listing.path))
    size = corpus.size() if corpus.folder.is_dir() else 0
    evidence.campaigns.append(
        CampaignState(id, str(folder), size, len(listing.findings), len(listing.fixed), activity)
    )
    leftovers = {
        "findings that could not be compared this time": sum(
            bool(one.record.not_compared) for one in listing.findings
        ),
        "candidates that are not triaged yet": listing.untriaged,
        "candidates that did not repeat": len(listing.flakes),
    }
    evidence.notes += [f"{folder}: {what}: {count:,}" for what, count in leftovers.items() if count]


def _case(finding: Finding) -> str:
    return f"{CAMPAIGN}/{finding.id}"


def _from_finding(id: str, finding: Finding, baseline: Baseline) -> Difference:
    record = finding.record
    command = command_line("replay", *record.origin.subject, shortest(finding.folder))
    log = finding.log.read_text(errors="backslashreplace") if finding.log.exists() else None
    difference = _difference(
        id, _case(finding), replace(record.symptom, log=log), source_of(finding.script), command
    )
    return replace(
        difference,
        hits=finding.hits,
        accepted=baseline.reason_accepting(finding),
        failed_runs=Share(record.rate.repeats, record.rate.attempts),
    )


def _command(result: Result) -> str:
    return command_line("replay", shortest(result.input.path))


def _from_replay(id: str, alike: Sequence[tuple[Result, Symptom]]) -> Difference:
    """An accepted input stands for the others only if they all are."""
    result, symptom = min(alike, key=lambda one: (one[0].status == KNOWN, one[0].input.path.stat().st_size))
    input = result.input
    script = source_of(input.path) if input.is_script else programs.lift(input.program).decode()
    if symptom.source:
        script = f"# It differs at: {symptom.source.strip()}\n{script}"
    difference = _difference(id, f"{CORPUS}/{symptom.id}", symptom, script, _command(result))
    return replace(difference, hits=len(alike), accepted=result.note)


def _difference(id: str, case: str, symptom: Symptom, script: str, command: str) -> Difference:
    shown = symptom.runtime if symptom.kind in DIFFERENCES else symptom.log or symptom.summary
    expected, actual = clipped(symptom.oracle or "", shown or "")
    origin = case.partition("/")[0]
    return Difference(
        id, case, origin, class_of(symptom), title_of(symptom), script, expected, actual, command
    )

"""Evidence from stored programs: the committed corpus, replayed, and the findings of a campaign."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from harness.campaign.corpus import Corpus
from harness.campaign.folder import Campaign
from harness.campaign.listing import Listing
from harness.program import programs
from harness.report import inputs
from harness.report.entrants import Entrant
from harness.report.evidence import Evidence, class_of, clipped, shortest, titled
from harness.report.results import CAMPAIGN, CORPUS, RUNTIME, Activity, CampaignState, Difference, Share
from harness.report.suite import source_of
from harness.subjects.cpython.oracle import PINNED
from harness.subjects.runtime.checker import Checker
from harness.subjects.verdict import Symptom
from harness.system.console import command_line, counted
from harness.triage.baseline import Baseline
from harness.triage.findings import Finding
from harness.triage.replay import Input, gather, replay


def replay_corpus(baseline: Baseline, jobs: int, evidence: Evidence) -> None:
    """A fault can break hundreds of seeds in one way, so each way is one case, with its smallest input."""
    files, _ = gather([inputs.CORPUS / "regressions", inputs.CORPUS / "seeds"])
    failures: dict[str, list[tuple[Input, Symptom]]] = {}
    errors = cuts = 0
    for input, verdict in replay(files, Checker.against(PINNED), jobs):
        if verdict.finding:
            failures.setdefault(verdict.finding.id, []).append((input, verdict.finding))
        elif verdict.error:
            evidence.fail(verdict.error)
        errors += bool(verdict.error)
        cuts += bool(verdict.cut)
    for alike in failures.values():
        input, symptom = min(alike, key=lambda failure: len(failure[0].program))
        script = source_of(input.path) if input.is_script else programs.lift(input.program).decode()
        if symptom.source:
            script = f"# It differs at: {symptom.source.strip()}\n{script}"
        command = command_line("replay", shortest(input.path))
        difference = _difference(RUNTIME, CORPUS, symptom, script, command, baseline)
        evidence.differences.append(replace(difference, hits=len(alike)))
    if cuts:
        evidence.notes.append(f"Of the committed corpus, {counted(cuts, 'input')} ran only in part.")
    if not errors:
        evidence.cleared_origins.add((RUNTIME, CORPUS))
    evidence.replayed = Share(len(files) - errors - sum(map(len, failures.values())), len(files))


def read_campaign(
    folder: Path,
    entrants: Sequence[Entrant],
    baseline: Baseline,
    evidence: Evidence,
    activity: Activity | None = None,
) -> None:
    """One that has just been run belongs to the one entrant. Else each finding says what it was found on."""
    campaign = Campaign.open(folder)
    listing = Listing.of(campaign, baseline)
    ids = {entrant.implementation.command: entrant.id for entrant in entrants}

    def owner(finding: Finding) -> str | None:
        return entrants[0].id if activity else ids.get(finding.record.origin.against)

    owned = [(id, finding) for finding in listing.findings if (id := owner(finding))]
    evidence.differences += [_from_finding(id, finding, baseline) for id, finding in owned]
    evidence.cleared |= {(id, f"{CAMPAIGN}/{one.id}") for one in listing.fixed if (id := owner(one))}
    size, main = Corpus(campaign).size(), owned[0][0] if owned else entrants[0].id
    evidence.campaigns.append(
        CampaignState(main, str(shortest(folder)), size, len(owned), len(listing.fixed), activity)
    )
    leftovers = {
        "findings on implementations that this report is not about": len(listing.findings) - len(owned),
        "candidates that are not triaged yet": listing.untriaged,
        "candidates that did not repeat": len(listing.flakes),
    }
    evidence.notes += [f"{shortest(folder)}: {what}: {count:,}" for what, count in leftovers.items() if count]


def _from_finding(id: str, finding: Finding, baseline: Baseline) -> Difference:
    script, symptom = source_of(finding.script), finding.record.symptom
    command = command_line("replay", *finding.record.origin.replay_flags, shortest(finding.folder))
    return replace(_difference(id, CAMPAIGN, symptom, script, command, baseline), hits=finding.hits)


def _difference(
    id: str, origin: str, symptom: Symptom, script: str, command: str, baseline: Baseline
) -> Difference:
    entry = baseline.accepted.get(symptom.id)
    expected, actual = clipped(symptom.oracle or "", symptom.runtime or symptom.log or symptom.summary)
    return Difference(
        implementation=id,
        case=f"{origin}/{symptom.id}",
        origin=origin,
        category=class_of(symptom),
        cause=_title(id, symptom),
        script=script,
        expected=expected,
        actual=actual,
        replay=command,
        accepted=entry.reason if entry else None,
    )


def _title(id: str, symptom: Symptom) -> str:
    if id == RUNTIME and symptom.kind != "mismatch":
        return f"{symptom.kind}: {symptom.summary}"
    return titled(class_of(symptom), symptom.summary)

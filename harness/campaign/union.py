"""Unites campaigns. Doing it twice changes nothing, so an interrupted union is simply done again."""

from dataclasses import replace

from harness.campaign.corpus import Corpus, read_entry
from harness.campaign.engines.libfuzzer import LibFuzzer
from harness.campaign.folder import Campaign
from harness.campaign.replayer import replay_entries
from harness.campaign.worker import Surroundings
from harness.subjects import selection
from harness.subjects.interface import LIBFUZZER
from harness.system.console import say
from harness.system.errors import UserError
from harness.system.files import copy_if_new
from harness.triage.findings import Finding, is_finding, possible_ids


def add_finding(merged: Campaign, finding: Finding, *, is_newer: bool = False) -> None:
    """The example that is there stays, unless the other is a newer state of it or alone has a repro."""
    for id in possible_ids(finding.id):
        folder = merged.findings_folder / id
        if not folder.exists():
            return finding.copy_into(merged.findings_folder, id)
        if is_finding(folder) and _are_alike(present := Finding.load(folder), finding):
            return _unite(present, finding, is_newer)


def _are_alike(one: Finding, other: Finding) -> bool:
    ours, theirs = one.record, other.record
    is_same_cause = ours.symptom.is_like(theirs.symptom) or ours.has_old_signature or theirs.has_old_signature
    return is_same_cause and ours.origin.subject == theirs.origin.subject


def _unite(present: Finding, finding: Finding, is_newer: bool) -> None:
    ours, theirs = present.record, finding.record
    examples = [path.read_bytes() for path in [present.program, finding.program, *finding.variants]]
    for program in examples if len(set(examples)) > 1 else []:
        present.add_variant(program)
    hits = {run: max(ours.hits.get(run, 0), theirs.hits.get(run, 0)) for run in ours.hits | theirs.hits}
    keys = list(dict.fromkeys([*ours.keys, *theirs.keys]))
    alike = sorted({*ours.alike, *theirs.alike})
    takes_theirs = is_newer or theirs.has_repro > ours.has_repro
    record = replace(theirs if takes_theirs else ours, id=ours.id, hits=hits, keys=keys, alike=alike)
    if ours.fixed != theirs.fixed and not is_newer:  # The next run decides.
        record = replace(record, fixed=False, checked_with="")
    if takes_theirs:
        present.rewrite(record, finding.example)
    elif record != ours:
        present.update(record)


def add_all_but_corpus(merged: Campaign, source: Campaign) -> None:
    for finding in source.findings():
        add_finding(merged, finding)
    add_loose_files(merged, source)


def add_loose_files(merged: Campaign, source: Campaign) -> None:
    """Held entries, flakes and candidates. Each is named by its contents, so none is copied twice."""
    if merged.path.samefile(source.path):
        return
    for path in filter(read_entry, source.held.glob("*")):
        copy_if_new(path, merged.held)
    for path in source.flakes():
        for suffix in ("", ".log", ".json"):
            copy_if_new(path.with_suffix(suffix), merged.flaky)
    for inbox in source.inboxes():
        merged.inbox(inbox.label.target, inbox.label.flags).copy_from(inbox)


def add_corpus(merged: Campaign, source: Campaign) -> None:
    corpus = Corpus(merged)
    for program in Corpus(source).programs():
        corpus.add(program)


def minimise(campaign: Campaign) -> None:
    """Deletes an entry only if every subject that was fuzzed here has run it and found it redundant.

    Nothing is rewritten, so a failure at any point keeps more, never less. What fails waits in an inbox.
    """
    corpus = Corpus(campaign)
    names = corpus.names()
    redundant: set[str] | None = None
    for flags in dict.fromkeys(tuple(inbox.label.flags) for inbox in campaign.inboxes()) or [()]:
        try:
            subject = selection.from_flags(flags)
            if not subject.engines or not names:
                continue
            if LIBFUZZER not in subject.engines:
                return say(f"the corpus is kept whole, since {subject.name} cannot tell what is redundant")
            subject.ensure()  # Only then does a user's CPython know its defects.
            engine = LibFuzzer(subject.fuzz_target(LIBFUZZER, sanitized=True))
        except UserError as error:
            return say(f"the corpus is kept whole, since one of its subjects cannot be run here: {error}")
        inbox = campaign.inbox(subject.target, subject.flags)
        found = replay_entries(engine, Surroundings(corpus, inbox, campaign.state(inbox)), names)
        redundant = found if redundant is None else redundant & found
    for name in redundant or ():
        corpus.remove(name)

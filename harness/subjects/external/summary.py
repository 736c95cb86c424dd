"""What a run on another implementation adds to the summary: how much was tested, and what was left out."""

from harness.subjects.external.implementation import Implementation
from harness.subjects.external.worker import TALLY
from harness.subjects.interface import Remarks
from harness.subjects.totals import Totals
from harness.system.console import counted

_LEAST_SHARE = 0.1
_LEAST_OPS_PER_PROGRAM = 10
_EXAMPLES_SHOWN = 4


def remarks(implementation: Implementation, command: str, totals: Totals) -> Remarks:
    interpreter, tally = implementation.interpreter, totals.tallies.get(TALLY, {})
    share = totals.compared_ops / totals.ops if totals.ops else 0
    lacks, unparsed = [probe.name for probe in implementation.lacks], implementation.syntax.examples
    lines = [
        f"{counted(tally.get('differing', 0), 'program')} differed, and {share:.0%} of all ops were compared."
    ]
    if lacks:
        lines.append(f"Most programs avoid the {counted(len(lacks), 'feature')} that it lacks.")
    if unparsed:
        shown = ", ".join(f"`{' '.join(example.split())}`" for example in unparsed[:_EXAMPLES_SHOWN])
        shown += ", ..." * (len(unparsed) > _EXAMPLES_SHOWN)
        lines.append(
            f"It cannot parse {counted(len(unparsed), 'kind')} of syntax, which programs avoid: {shown}"
        )
    if implementation.masked:
        lines.append(
            f"It misprints some values of {', '.join(implementation.masked)}, so those were compared by type."
        )
    if "guides" in tally:
        lines.append(f"Its own coverage guided the run: {tally['guides']:,} programs reached new edges.")
    if implementation.caveat:
        lines.append(f"Note: {implementation.caveat}")
    is_little = share < _LEAST_SHARE or totals.compared_ops < _LEAST_OPS_PER_PROGRAM * totals.programs
    described = ("command", "implementation", "release", "language", "version")
    return Remarks(
        lines,
        {
            "against": command,
            "interpreter": {name: getattr(interpreter, name) for name in described},
            "peer": implementation.peer.name if implementation.peer else None,
            "lacks": lacks,
            "unparsed": unparsed,
            "misprinted": list(implementation.masked),
            "compared_share": round(share, 4),
            "differing": tally.get("differing", 0),
            "reductions": tally.get("offered", 0),
            "guides": tally.get("guides"),
        },
        f"only {totals.compared_ops:,} of {totals.ops:,} ops were compared" if is_little else None,
    )

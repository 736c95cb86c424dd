"""Results as CI readers see them: a test suite for each implementation, and a test for each case."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from harness.report.digest import Digest
from harness.report.results import CRASH, VERSION, Difference, Implementation


@dataclass(frozen=True)
class Test:
    group: str
    name: str
    outcome: str | None = None  # the name of its element; none if it passed
    message: str = ""
    difference: Difference | None = None


@dataclass(frozen=True)
class Suite:
    name: str
    version: str
    tests: list[Test]


def suites(digest: Digest) -> list[Suite]:
    results = digest.results
    ran = [one for one in results.implementations if not one.error]
    failed = [Test("objfuzz", f"step {n}", "error", error) for n, error in enumerate(results.errors, 1)]
    own = [Suite("objfuzz", results.objfuzz, failed)] if failed else []
    return [Suite(digest.names[one.id], one.version, list(_tests(digest, one))) for one in ran] + own


def totals(of: Sequence[Suite]) -> dict[str, int]:
    """Jenkins's schema, junit-10.xsd, allows `skipped` on a suite but not on the root."""
    counts = tally([test for suite in of for test in suite.tests])
    return {name: count for name, count in counts.items() if name != "skipped"}


def tally(tests: Sequence[Test]) -> dict[str, int]:
    count = Counter(test.outcome for test in tests)
    return {
        "tests": len(tests),
        "failures": count["failure"],
        "errors": count["error"],
        "skipped": count["skipped"],
    }


def _tests(digest: Digest, implementation: Implementation) -> Iterator[Test]:
    differences = {
        one.case: one for one in digest.results.differences if one.implementation == implementation.id
    }
    package = implementation.id.replace(".", "_")  # Readers split a class's name at its dots.
    for case in digest.results.suite:
        group = f"{package}.{case.area}"
        if difference := differences.pop(case.name, None):
            yield _test(group, difference)
        elif case.name in implementation.not_compared:
            yield Test(group, case.name, "skipped", implementation.not_compared[case.name])
        else:
            yield Test(group, case.name)
    for difference in differences.values():
        yield _test(f"{package}.{difference.origin}", difference)


def _test(group: str, difference: Difference) -> Test:
    if difference.accepted is not None:
        outcome, message = "skipped", f"accepted: {difference.accepted}"
    elif difference.category == VERSION:
        outcome, message = "skipped", f"a difference of version: {difference.cause}"
    else:
        outcome, message = "error" if difference.category == CRASH else "failure", difference.cause
    return Test(group, difference.case, outcome, message, difference)

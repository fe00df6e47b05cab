"""The command `summary`: a fleet's failures by cause, and the nodes that differ from the rest."""

from __future__ import annotations

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from output import describe, print_section
from reader import OUTCOMES, Report, Unreadable, read_report


def causes_of(report: Report) -> Iterator[tuple[str, str]]:
    """Each failure's cause, and the run that it was in, if any."""
    yield from ((problem, "") for problem in report.problems)
    for run in (report.cpu, *report.gpus):
        yield from ((problem, run.name) for problem in run.problems)
        for name, test in run.tests.items():
            if test.outcome == "failed":
                # One fault gives another count of wrong values on each GPU.
                reason = re.sub(r"\b\d+(?= of \d+ (values|cases))", "N", test.reason)
                # What a case says differs too: an amount of memory, or a multiprocessor.
                reason = re.sub(r"(; case .*? failed): .*", r"\1", reason)
                yield f"{name}: {reason}", run.name


def driver_of(report: Report) -> str:
    return f"driver {report.facts.get('driver')}, for CUDA {report.facts.get('driver_cuda')}"


def gpus_of(report: Report) -> str:
    counts = Counter(gpu.facts.get("name", "") for gpu in report.gpus)
    return ", ".join(f"{count} x {name}" for name, count in sorted(counts.items())) or "no GPU"


def print_odd_nodes(title: str, nodes_by_value: dict[str, list[str]]) -> None:
    """Names the nodes that lack the commonest value, and all of them if none is the commonest."""
    groups = sorted(nodes_by_value.items(), key=lambda group: -len(group[1]))
    total = sum(len(nodes) for _, nodes in groups)
    lines = []
    for rank, (value, nodes) in enumerate(groups):
        is_usual = rank == 0 and (len(groups) == 1 or len(nodes) > len(groups[1][1]))
        names = "" if is_usual else f": {', '.join(nodes)}"
        lines.append(f"{value}: {len(nodes)} of {total}{names}")
    print_section(title, lines)


def odd_places(places_by_digest: dict[str, list[str]]) -> Iterator[str]:
    """Those that are not in a majority."""
    total = sum(len(places) for places in places_by_digest.values())
    for places in places_by_digest.values():
        if 2 * len(places) <= total:
            yield from places


class Fleet:
    """Keeps only what the summary prints, since a large fleet's reports do not fit in memory."""

    def __init__(self) -> None:
        self.passed = self.failed = self.gpus = 0
        self.tests: Counter[str] = Counter()
        self.places_by_cause: dict[str, list[str]] = defaultdict(list)
        self.nodes_by_driver: dict[str, list[str]] = defaultdict(list)
        self.nodes_by_gpus: dict[str, list[str]] = defaultdict(list)
        # By the kind of run and the unit, and then by the digest.
        self.digests: dict[tuple[str, ...], dict[str, list[str]]] = defaultdict(dict)

    def add(self, node: str, report: Report) -> None:
        self.gpus += len(report.gpus)
        for run in (report.cpu, *report.gpus):
            self.tests.update(test.outcome for test in run.tests.values())
        self.nodes_by_driver[driver_of(report)].append(node)
        self.nodes_by_gpus[gpus_of(report)].append(node)
        for gpu in report.gpus:
            place = f"{node} {describe(gpu)}"
            for name, test in gpu.tests.items():
                for unit, digest in test.digests.items():
                    self.digests[(*gpu.kind, name, unit)].setdefault(digest, []).append(place)
        if report.passed:
            self.passed += 1
            return
        self.failed += 1
        for cause, run_name in list(causes_of(report)) or [("no cause given", "")]:
            # One copy of the place, however many tests failed there.
            self.places_by_cause[cause].append(sys.intern(f"{node} {run_name}".strip()))

    def gpus_with_other_results(self) -> list[str]:
        units_by_place = defaultdict(list)
        for (*_, unit), places_by_digest in self.digests.items():
            for place in odd_places(places_by_digest):
                units_by_place[place].append(unit)
        return [f"{place}: {', '.join(units)}" for place, units in sorted(units_by_place.items())]

    def print_details(self) -> None:
        print(f"GPUs: {self.gpus}")
        print("Tests:", ", ".join(f"{self.tests[outcome]} {outcome}" for outcome in OUTCOMES))
        if self.failed:
            print("Failures:")
        for cause, places in sorted(self.places_by_cause.items(), key=lambda item: -len(item[1])):
            print(f"  {cause}\n    on {', '.join(places)}")
        print_odd_nodes("Drivers", self.nodes_by_driver)
        print_odd_nodes("GPUs of a node", self.nodes_by_gpus)


def summarise(folder: Path, expected_nodes: int) -> bool:
    try:
        nodes = sorted(p for p in folder.iterdir() if p.is_dir() and not p.name.startswith("."))
    except OSError as error:
        raise Unreadable(f"{folder} cannot be read: {error.strerror}") from error
    fleet, unreadable = Fleet(), []
    for node in nodes:
        try:
            fleet.add(node.name, read_report(node / "report.json"))
        except Unreadable as error:
            unreadable.append(f"{node.name}: {error}")

    print(
        f"Nodes: {len(nodes)}; {fleet.passed} passed, {fleet.failed} failed,"
        f" {len(unreadable)} with no readable report"
    )
    fleet.print_details()
    odd_gpus = fleet.gpus_with_other_results()
    print_section("Digests unlike those of the same model, build and driver", odd_gpus)
    print_section("No readable report", unreadable)
    if not nodes:
        print(f"{folder} holds no NODE/report.json.")
    reports = fleet.passed + fleet.failed
    if reports < expected_nodes:
        print(f"Nodes expected: {expected_nodes}; with a report: {reports}.")
    return not (fleet.failed or unreadable or odd_gpus) and reports >= max(expected_nodes, 1)

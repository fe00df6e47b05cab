#!/usr/bin/env python3
"""Compares two reports of warpbook_accept, or sums up those of a fleet."""

# One file on the standard library of Python 3.8, so that it runs wherever it is copied.
from __future__ import annotations

import argparse
import errno
import io
import json
import os
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

VERSION = "@PROJECT_VERSION@"
OUTCOMES = ("passed", "failed", "skipped", "present", "mended")
NODE_FACTS = ("host", "set", "driver", "driver_cuda", "visible_devices")
BUILD_FACTS = ("warpbook", "device_tests", "runtime", "cccl", "nvcc", "architectures")
GPU_FACTS = ("name", "uuid", "compute_capability", "pci_bus_id", "memory_bytes", "multiprocessors")
# With the GPU's model, these decide the machine code and so the digests.
DIGEST_FACTS = ("warpbook", "nvcc", "architectures", "driver", "driver_cuda")
# The share of each that a GPU must keep. A new driver may reserve a little more memory.
GPU_CAPACITIES = {"multiprocessors": 1.0, "compute_capability": 1.0, "memory_bytes": 0.95}


class Unreadable(Exception):
    """Its message names the file and the cause."""


@dataclass
class Test:
    outcome: str
    reason: str
    cases_not_run: dict[str, int] | None  # By reason. None if the report is too old to say.
    digests: dict[str, str]  # Of the results of fixed work, by the unit that did it.

    def __str__(self) -> str:
        return f"{self.outcome} ({self.reason})" if self.reason else self.outcome


@dataclass
class Run:
    name: str  # cpu, gpu0, gpu1, ...
    facts: dict[str, str]
    tests: dict[str, Test]  # The known defects too.
    problems: list[str]  # Other than a failed test.
    kind: tuple[str, ...] = ()  # Runs of one kind must have the same digests.


@dataclass
class Report:
    passed: bool
    facts: dict[str, str]
    cpu: Run
    gpus: list[Run]
    problems: list[str]  # Those of no one run.


class Change(NamedTuple):
    regression: str  # Its kind, or empty if the change is none.
    text: str


def field(entry: Any, key: str, kind: type) -> Any:
    if not isinstance(entry, dict) or not isinstance(entry.get(key), kind):
        raise ValueError(f'"{key}" is missing, or is not of type {kind.__name__}')
    return entry[key]


def read_facts(entry: dict[str, Any], keys: tuple[str, ...]) -> dict[str, str]:
    return {
        key: entry[key] if isinstance(entry[key], str) else json.dumps(entry[key])
        for key in keys
        if key in entry
    }


def read_test(entry: Any) -> Test:
    if field(entry, "outcome", str) not in OUTCOMES:
        raise ValueError(f'"{entry["outcome"]}" is no outcome of a test')
    cases = None
    if "cases_not_run" in entry:
        groups = field(entry, "cases_not_run", list)
        cases = {field(group, "reason", str): field(group, "count", int) for group in groups}
    units = field(entry, "digests", dict) if "digests" in entry else {}
    digests = {unit: field(units, unit, str) for unit in units}
    return Test(entry["outcome"], str(entry.get("reason", "")), cases, digests)


def read_run(name: str, entry: Any, problems: list[str]) -> Run:
    entries = field(entry, "tests", list) + field(entry, "known_defects", list)
    tests = {field(test, "name", str): read_test(test) for test in entries}
    own = [text[len(f"{name}: ") :] for text in problems if text.startswith(f"{name}: ")]
    failures = {f"{test} failed" for test in tests}
    return Run(name, read_facts(entry, GPU_FACTS), tests, [p for p in own if p not in failures])


def read_format_1(report: Any) -> Report:
    problems = [str(problem) for problem in field(report, "problems", list)]
    cpu = read_run("cpu", field(report, "cpu", dict), problems)
    gpus = [
        read_run(f"gpu{field(g, 'index', int)}", g, problems) for g in field(report, "gpus", list)
    ]
    facts = read_facts(report, NODE_FACTS + BUILD_FACTS)
    if "libraries" in report:
        libraries = field(report, "libraries", dict)
        facts["libraries"] = ", ".join(libraries) or "none"
        for name, library in libraries.items():
            facts[name] = f"{field(library, 'version', str)} from {field(library, 'path', str)}"
    for gpu in gpus:
        gpu.kind = (gpu.facts.get("name", ""), *(facts.get(key, "") for key in DIGEST_FACTS))
    prefixes = tuple(f"{run.name}: " for run in (cpu, *gpus))
    own = [problem for problem in problems if not problem.startswith(prefixes)]
    return Report(field(report, "outcome", str) == "passed", facts, cpu, gpus, own)


def read_report(path: Path) -> Report:
    try:
        # As bytes, json takes a byte order mark, UTF-16, and the surrogates of early reports.
        report = json.loads(path.read_bytes())
        version = field(report, "format_version", int)
        if version != 1:
            raise Unreadable(f"{path} is in format {version}; use a later warpbook_report")
        return read_format_1(report)
    except OSError as error:
        if error.errno in (errno.ENOMEM, errno.EMFILE, errno.ENFILE):
            raise  # The fault is not the file's.
        raise Unreadable(f"{path} cannot be read: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"{path} is not a whole report of warpbook_accept: {error}") from error


def is_smaller(key: str, old: str, new: str) -> bool:
    are_numbers = all(re.fullmatch(r"[0-9]+(\.[0-9]+)?", text) for text in (old, new))
    return key in GPU_CAPACITIES and are_numbers and float(new) < float(old) * GPU_CAPACITIES[key]


def fact_changes(place: str, old: dict[str, str], new: dict[str, str]) -> Iterator[Change]:
    for key in old:
        if key in new and old[key] != new[key]:
            regression = "smaller GPU" if is_smaller(key, old[key], new[key]) else ""
            yield Change(regression, f"{place}{key}: {old[key]} -> {new[key]}")


def problem_changes(place: str, old: list[str], new: list[str]) -> Iterator[Change]:
    # A node that was short of GPUs and still is has no new failure. gpu_changes finds a lost one.
    was_short = any(text.startswith("GPUs expected") for text in old)
    for text in new:
        if text not in old:
            is_known = was_short and text.startswith("GPUs expected")
            yield Change("" if is_known else "new failure", place + text)
    yield from (Change("", f"{place}no longer so: {text}") for text in old if text not in new)


def regression_of(old: Test | None, new: Test | None) -> str:
    if new is None:
        return "missing"
    if new.outcome == "failed":
        return "" if old and old.outcome == "failed" else "new failure"
    if old and new.outcome == "skipped" and old.outcome != "skipped":
        return "newly skipped"
    return "defect returned" if old and (old.outcome, new.outcome) == ("mended", "present") else ""


def coverage_changes(place: str, old: Test, new: Test) -> Iterator[Change]:
    before, after = old.cases_not_run, new.cases_not_run
    if before is None or after is None or before == after:
        return
    counts = sum(before.values()), sum(after.values())
    reasons = "".join(f"; {count}: {reason}" for reason, count in after.items())
    # A test that was skipped or failed may have stopped before it counted its cases.
    has_counted = old.outcome not in ("skipped", "failed")
    # By reason: the cases that one reason gave back are not those that another took.
    is_worse = has_counted and any(count > before.get(why, 0) for why, count in after.items())
    regression = "more cases not run" if is_worse else ""
    yield Change(regression, f"{place}{counts[0]} -> {counts[1]} cases not run{reasons}")


def digest_changes(place: str, old: Test, new: Test, must_agree: bool) -> Iterator[Change]:
    for unit, before in old.digests.items():
        after = new.digests.get(unit, before)
        if after != before:
            text = f"{place}digest of {unit}: {before} -> {after}"
            yield Change("other results" if must_agree else "", text)


def run_changes(old: Run, new: Run) -> Iterator[Change]:
    place = f"{new.name}: "
    yield from fact_changes(place, old.facts, new.facts)
    yield from problem_changes(place, old.problems, new.problems)
    for name in sorted({*old.tests, *new.tests}):
        before, after = old.tests.get(name), new.tests.get(name)
        if str(before) != str(after):
            text = f"{place}{name}: {before or 'absent'} -> {after or 'absent'}"
            yield Change(regression_of(before, after), text)
        if before and after:
            yield from coverage_changes(f"{place}{name}: ", before, after)
            yield from digest_changes(f"{place}{name}: ", before, after, old.kind == new.kind)


def describe(gpu: Run) -> str:
    return f"{gpu.name} ({gpu.facts.get('name')}, {gpu.facts.get('uuid')})"


def gpu_changes(old: list[Run], new: list[Run]) -> Iterator[Change]:
    """Pairs GPUs by UUID, as a lost one shifts the later indices, and the rest in their order."""
    strangers, unmatched = list(new), []
    for gpu in old:
        same = [other for other in strangers if other.facts.get("uuid") == gpu.facts.get("uuid")]
        if same:
            strangers.remove(same[0])
            yield from run_changes(gpu, same[0])
        else:
            unmatched.append(gpu)
    for gpu in unmatched:
        if strangers:
            yield from run_changes(gpu, strangers.pop(0))
        else:
            yield Change("lost GPU", describe(gpu))
    for gpu in strangers:
        yield Change("", f"new GPU: {describe(gpu)}")
        changes = run_changes(Run(gpu.name, {}, {}, []), gpu)
        yield from (change for change in changes if change.regression)


def print_section(title: str, lines: list[str]) -> None:
    if lines:
        print(f"{title}:", *lines, sep="\n  ")


def compare(old_path: Path, new_path: Path) -> bool:
    old, new = read_report(old_path), read_report(new_path)
    changes = [
        *fact_changes("", old.facts, new.facts),
        *problem_changes("", old.problems, new.problems),
        *run_changes(old.cpu, new.cpu),
        *gpu_changes(old.gpus, new.gpus),
    ]
    regressions = [f"{kind}: {text}" for kind, text in changes if kind]
    if old.passed and not new.passed and not regressions:
        regressions.append("new failure: the node failed")
    print_section("Changes", [text for kind, text in changes if not kind])
    print_section("Regressions", regressions)
    for path, report in ((old_path, old), (new_path, new)):
        tests = [test for run in (report.cpu, *report.gpus) for test in run.tests.values()]
        if any(test.cases_not_run is None for test in tests):
            print(f"Cases not run were not compared: {path} does not list them.")
    verdict = "passed" if new.passed else "failed"
    print(f"Regressions: {len(regressions) or 'none'}. In the new report the node {verdict}.")
    return not regressions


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


def node_count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f'"{text}" is not a whole number in decimal digits')
    return int(text)


def run_command() -> bool:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="Exit codes: 0 good, 1 not good, 2 bad usage, a bad file, or a fault of its own.",
    )
    parser.add_argument("--version", action="version", version=f"Warpbook {VERSION}")
    commands = parser.add_subparsers(dest="command", required=True)
    two = commands.add_parser("compare", help="list what changed, and fail on a regression")
    two.add_argument("old", type=Path, metavar="OLD.json")
    two.add_argument("new", type=Path, metavar="NEW.json")
    fleet = commands.add_parser("summary", help="sum up a fleet, and fail unless all passed")
    fleet.add_argument("folder", type=Path, metavar="FOLDER", help="holds NODE/report.json")
    fleet.add_argument(
        "--expect-nodes", type=node_count, default=0, metavar="N", help="fail with fewer"
    )
    flags = parser.parse_args()

    assert isinstance(sys.stdout, io.TextIOWrapper)
    sys.stdout.reconfigure(errors="backslashreplace")  # A report may hold any text.
    if flags.command == "compare":
        return compare(flags.old, flags.new)
    return summarise(flags.folder, flags.expect_nodes)


def main() -> int:
    """Python's own exit code for an exception is 1, which here is a verdict on the nodes."""
    try:
        try:
            return 0 if run_command() else 1
        finally:
            sys.stdout.flush()
    except Unreadable as error:
        message = str(error)
    except MemoryError:
        message = "out of memory, so there is no verdict"
    except Exception as error:
        message = f"warpbook_report failed, so there is no verdict: {error!r}"
    with suppress(OSError):
        print(f"error: {message}", file=sys.stderr, flush=True)
    os._exit(2)  # sys.exit would try once more to write a stdout that has failed.


if __name__ == "__main__":
    sys.exit(main())

"""The command `compare`: what changed between two reports, and which changes are regressions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from output import describe, print_section
from reader import Run, Test, read_report

# The share of each that a GPU must keep. A new driver may reserve a little more memory.
GPU_CAPACITIES = {"multiprocessors": 1.0, "compute_capability": 1.0, "memory_bytes": 0.95}


class Change(NamedTuple):
    regression: str  # Its kind, or empty if the change is none.
    text: str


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

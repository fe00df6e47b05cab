"""Reads a report of warpbook_accept. docs/acceptance-report.md gives the format."""

from __future__ import annotations

import errno
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

OUTCOMES = ("passed", "failed", "skipped", "present", "mended")
NODE_FACTS = ("host", "set", "driver", "driver_cuda", "visible_devices")
BUILD_FACTS = ("warpbook", "device_tests", "runtime", "cccl", "nvcc", "architectures")
GPU_FACTS = ("name", "uuid", "compute_capability", "pci_bus_id", "memory_bytes", "multiprocessors")
# With the GPU's model, these decide the machine code and so the digests.
DIGEST_FACTS = ("warpbook", "nvcc", "architectures", "driver", "driver_cuda")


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

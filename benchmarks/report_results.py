"""Reads the JSON that the benchmarks save."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

Case = dict[str, Any]
# By WHAT/TYPE, and then by SIZE. A SIZE of AxB is by WHAT/TYPE/A, and then by B.
Results = dict[str, dict[int, Case]]


def load(folder: Path, families: Sequence[str]) -> tuple[Results, str]:
    """Also returns the card and the toolkit, which must be the same in every file."""
    results: Results = {}
    machines = set()
    for family in families:
        saved = json.loads((folder / f"{family}.json").read_bytes())
        machines.add("{gpu}, {toolkit}".format(**saved["context"]))
        for case in saved["benchmarks"]:
            what, kind, shape = case["name"].split("/")[:3]
            *length, size = shape.split("x")
            if "speedup" in case:  # Else it was too large for the card.
                results.setdefault("/".join([what, kind, *length]), {})[int(size)] = case
    if len(machines) > 1:
        raise ValueError(f"they come from different machines: {' and '.join(sorted(machines))}")
    return results, machines.pop()


def case_name(case: Case) -> str:
    """WHAT/TYPE/SIZE, without what Google Benchmark adds."""
    return "/".join(case["name"].split("/")[:3])


def speedup_over_fastest(case: Case) -> float:
    """Some benchmarks also time a second way to do the job, with CUB or with PyTorch."""
    peers = [
        case[name] for name in ("peer_us", "by_key_us", "packed_us", "pytorch_us") if name in case
    ]
    return float(min(peers) / case["real_time"])


def pipelines(results: Results) -> list[tuple[int, int, Case]]:
    """Each with its length and batch, in that order."""
    return sorted(
        (int(name.split("/")[-1]), batch, case)
        for name, cases in results.items()
        if name.startswith("pipeline/")
        for batch, case in cases.items()
    )

"""The tables of docs/performance/survey.md, from the JSON that bench_survey saves."""

import json
from pathlib import Path
from statistics import median

from report_results import Case
from report_tables import table, time_text

LEAST_RATIO = 0.95  # Under it, a case is a loss.
CLOCKS = ("cold", "warm")


def load_survey(folder: Path) -> tuple[list[Case], str]:
    """The cases from the worst up, and the card and the toolkit."""
    saved = json.loads((folder / "survey.json").read_bytes())
    cases = sorted(saved["cases"], key=lambda case: case["ratio"])
    return cases, "{gpu}, {toolkit}".format(**saved["context"])


def name_of(case: Case) -> str:
    return str(case["description"].split(",")[0])


def summary_row(title: str, cases: list[Case]) -> list[str]:
    medians = [
        median(case[f"{clock}_peer_us"] / case[f"{clock}_us"] for case in cases) for clock in CLOCKS
    ]
    losses = sum(case["ratio"] < LEAST_RATIO for case in cases)
    ratios = [f"{ratio:.2f}" for ratio in (*medians, cases[0]["ratio"])]
    return [title, f"{len(cases):,}", *ratios, str(losses)]


def worst_row(case: Case) -> list[str]:
    details = case["description"].removeprefix(name_of(case)).split(";")[0]
    times = [
        f"{time_text(case[f'{clock}_us'])}; {time_text(case[f'{clock}_peer_us'])}"
        for clock in CLOCKS
    ]
    flags = case["command"][case["command"].index("--seed") :]
    return [f"`{name_of(case)}`{details}", f"{case['ratio']:.2f}", *times, f"`{flags}`"]


def survey_tables(cases: list[Case]) -> dict[str, str]:
    rows = [
        summary_row(f"`{call}`", [case for case in cases if case["call"] == call])
        for call in sorted({case["call"] for case in cases})
    ]
    by_call = ["Call", "Cases", "Median, cold", "Median, warm", "Worst", "Losses"]
    worst = ["Case", "Ratio", "Cold, µs: ours; peer", "Warm, µs: ours; peer", "Flags"]
    return {
        "survey by call": table(by_call, [*rows, summary_row("all", cases)]),
        "survey worst": table(worst, [worst_row(case) for case in cases[:10]]),
    }

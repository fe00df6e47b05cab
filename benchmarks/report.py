"""Turns the benchmarks' JSON into the tables and charts of docs/performance.md.

Usage: report.py RESULTS_FOLDER DOCS_FOLDER

Each part of the page between <!-- NAME --> and <!-- end --> is written anew. Needs matplotlib.
"""

import json
import math
import re
import sys
from pathlib import Path
from typing import Any

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure

Case = dict[str, Any]
Results = dict[str, dict[int, Case]]  # By WHAT/TYPE, and then by SIZE.

SORT_HEADLINES = [
    ("sort_keys/u32", 28),
    ("sort_keys/u32_low_entropy", 28),
    ("sort_keys/u64", 27),
    ("sort_pairs/u32", 28),
    ("sort_keys/u32", 16),
    ("sort_keys/u32", 20),
    ("sort_keys/u8", 28),
]
RANK_ALGORITHMS = ["warpbook", "match", "early_any", "early_or", "basic", "memoize"]


def load(folder: Path) -> tuple[Results, str]:
    """Also returns the card and the toolkit, which must be the same in every file."""
    results: Results = {}
    machines = set()
    for family in ("radix_rank", "radix_sort", "reduce"):
        saved = json.loads((folder / f"{family}.json").read_bytes())
        machines.add("{gpu}, {toolkit}".format(**saved["context"]))
        for case in saved["benchmarks"]:
            what, kind, size = case["name"].split("/")[:3]
            if "speedup" in case:  # Else it was too large for the card.
                results.setdefault(f"{what}/{kind}", {})[int(size)] = case
    if len(machines) > 1:
        raise ValueError(f"they come from different machines: {' and '.join(sorted(machines))}")
    return results, machines.pop()


def size_text(size: int) -> str:
    return f"2^{size.bit_length() - 1}" if size & (size - 1) == 0 else f"{size:,}"


def time_text(microseconds: float) -> str:
    return f"{microseconds:,.0f}" if microseconds >= 100 else f"{microseconds:#.3g}"


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] + ["--:"] * (len(header) - 1), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def race_cells(case: Case | None) -> list[str]:
    if case is None:
        return [""] * 3
    return [time_text(case["real_time"]), time_text(case["peer_us"]), f"{case['speedup']:.2f}"]


def sort_headlines(results: Results) -> str:
    rows = [
        [f"`{name}`", size_text(2**power), *race_cells(results[name].get(2**power))]
        for name, power in SORT_HEADLINES
    ]
    return table(["Case", "Keys", "Ours, µs", "CUB, µs", "Speedup"], rows)


def sort_speedups(results: Results) -> str:
    sizes = [2**power for power in (10, 13, 16, 18, 20, 24, 28, 30)]
    rows = []
    for name, cases in results.items():
        if name.startswith("sort_"):
            worst = min(cases, key=lambda size: cases[size]["speedup"])
            least = f"{cases[worst]['speedup']:.2f} at {size_text(worst)}"
            speedups = [race_cells(cases.get(size))[-1] for size in sizes]
            rows.append([f"`{name}`", *speedups, least])
    return table(["Case", *map(size_text, sizes), "Least measured"], rows)


def rank_rates(results: Results) -> str:
    rows = []
    for bits in range(1, 9):
        for size, case in results[f"rank/{bits}_bits"].items():
            rates = [f"{case[name]:,.0f}" if name in case else "" for name in RANK_ALGORITHMS]
            rows.append([str(bits), f"{size:,}", *rates, f"{case['speedup']:.2f}"])
    return table(["Bits", "Tile", *(f"`{name}`" for name in RANK_ALGORITHMS), "Speedup"], rows)


def reduce_times(results: Results) -> str:
    floats, integers = results["reduce_sum/f32"], results["reduce_sum/i32"]
    rows = [
        [size_text(size), *race_cells(floats.get(size)), race_cells(integers.get(size))[-1]]
        for size in (2**power for power in (10, 11, 12, 13, *range(14, 31, 2)))
    ]
    return table(["Values", "`f32`, µs", "CUB, µs", "`f32` speedup", "`i32` speedup"], rows)


def plot(axes: Axes, name: str, cases: dict[int, Case]) -> None:
    sizes = sorted(cases)
    powers = [math.log2(size) for size in sizes]
    ours = [size / cases[size]["real_time"] / 1e3 for size in sizes]
    peers = [size / cases[size]["peer_us"] / 1e3 for size in sizes]
    limit = ours[-1] / cases[sizes[-1]]["roofline"]
    axes.plot(powers, ours, "o-", markersize=3, color="tab:blue", label="Warpbook")
    axes.plot(powers, peers, "s-", markersize=3, color="tab:orange", label="CUB")
    passes = 4 if name.startswith("sort_") and "u8" not in name else 1
    label = "memory limit" + (" for 4 passes" if passes > 1 else "")
    axes.axhline(limit / passes, color="gray", linestyle="--", label=label)
    axes.set(title=name, xlabel="count", ylabel="billions a second")
    axes.set_ylim(bottom=0)
    axes.set_xticks(range(10, 31, 4), [f"$2^{{{power}}}$" for power in range(10, 31, 4)])
    axes.grid(alpha=0.3)
    axes.legend(loc="upper left", bbox_to_anchor=(0, 0.93))


def draw(path: Path, results: Results, names: list[str], machine: str) -> None:
    rcParams.update({"svg.hashsalt": "warpbook", "svg.fonttype": "none"})  # Small, steady files.
    figure = Figure(figsize=(10, 3.8), layout="constrained")
    figure.suptitle(machine)
    for column, name in enumerate(names):
        plot(figure.add_subplot(1, len(names), column + 1), name, results[name])
    figure.savefig(path, metadata={"Date": None})


def write_report(results_folder: Path, docs: Path) -> None:
    results, machine = load(results_folder)
    parts = {
        "machine": f"The tables and charts are from one run on an {machine}.",
        "sort headlines": sort_headlines(results),
        "sort speedups": sort_speedups(results),
        "rank rates": rank_rates(results),
        "reduce times": reduce_times(results),
    }
    charts = {
        "sort": ["sort_keys/u32", "sort_keys/u64"],
        "sort_pairs_and_bytes": ["sort_pairs/u32", "sort_keys/u8"],
        "reduce": ["reduce_sum/f32", "reduce_sum/i32"],
    }
    page = docs / "performance.md"
    text = re.sub(
        r"<!-- ([a-z ]+) -->\n.*?<!-- end -->",
        lambda part: f"<!-- {part[1]} -->\n{parts[part[1]]}\n<!-- end -->",
        page.read_text(encoding="utf-8"),
        flags=re.DOTALL,
    )
    (docs / "charts").mkdir(exist_ok=True)
    for chart, names in charts.items():
        draw(docs / "charts" / f"{chart}.svg", results, names, machine)
    page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        print(__doc__, file=sys.stderr)
        sys.exit(2)
    try:
        write_report(Path(sys.argv[1]), Path(sys.argv[2]))
    except (OSError, ValueError, KeyError) as error:
        print(f"error: cannot use the results: {error!s}", file=sys.stderr)
        print("They must be all that `cmake --workflow --preset bench` saves.", file=sys.stderr)
        sys.exit(2)

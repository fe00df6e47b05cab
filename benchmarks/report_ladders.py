"""Turns what measure_ladders.py saves into the figures and charts of the ladders' READMEs.

Usage: report_ladders.py RESULTS_FOLDER CHECKOUT

It needs the results of every ladder, from one card, and matplotlib. It rewrites these parts, each
of which ends at <!-- end -->:

  <!-- steps -->               the table of a ladder's steps
  <!-- gain STEP METRIC... --> the step's gain, and the ncu metrics before and after it
  <!-- ladders -->             the table of all the ladders
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure

SOURCES = Path(__file__).resolve().parents[1] / "samples" / "ladders"
LADDERS = ["reduce", "transpose", "softmax", "scan", "sort", "top_k"]
LADDERS += ["matmul", "tensor_cores", "streams"]  # In the order to read them.
PART = re.compile(r"<!-- (?!end )([\w. ]+) -->\n.*?<!-- end -->", re.DOTALL)

Ladder = dict[str, Any]


def metrics_in(page: str) -> list[str]:
    markers = [marker.split() for marker in PART.findall(page)]
    return sorted({metric for words in markers if words[0] == "gain" for metric in words[2:]})


def figure(number: float) -> str:
    """With three digits, or all those before the point."""
    return f"{number:,.0f}" if number >= 99.95 or number == 0 else f"{number:#.3g}"


def problem_of(ladder: Ladder) -> str:
    return re.sub(r"\d{4,}", lambda digits: f"{int(digits[0]):,}", ladder["problem"])


def metric_text(metric: str, value: float) -> str:
    if "bytes" in metric:
        return f"{figure(value / 1e6)} MB"
    if ".pct" in metric:
        return f"{figure(value)}%"
    return f"{figure(value / 1e6)} million" if value >= 1e6 else figure(value)


def table(rows: list[list[str]], text_columns: int) -> str:
    rule = ["---" if column < text_columns else "--:" for column in range(len(rows[0]))]
    return "\n".join(f"| {' | '.join(row)} |" for row in [rows[0], rule, *rows[1:]])


def steps_table(ladder: Ladder) -> str:
    rows = [["Step", "Time (µs)", ladder["rate_unit"], "Gain", "Of the peer's speed"]]
    steps = ladder["steps"]
    for number, step in enumerate(steps, 1):
        gain = f"{figure(steps[number - 2]['us'] / step['us'])}×" if number > 1 else ""
        link = f"[{number}. `{step['name']}`]({number}_{step['name']}.cuh)"
        share = f"{100 * ladder['peer_us'] / step['us']:.1f}%"
        rows.append([link, figure(step["us"]), figure(step["rate"]), gain, share])
    peer_rate = steps[0]["rate"] * steps[0]["us"] / ladder["peer_us"]
    rows.append([f"Peer: {ladder['peer']}", figure(ladder["peer_us"]), figure(peer_rate), "", ""])
    return f"{table(rows, 1)}\n\nThe times are for {problem_of(ladder)}, on an {ladder['device']}."


def gain_list(ladder: Ladder, name: str, metrics: list[str]) -> str:
    steps = ladder["steps"]
    index = [step["name"] for step in steps].index(name, 1)
    before, after = steps[index - 1], steps[index]
    lines = [
        f"- `{metric}` goes from {metric_text(metric, before['metrics'][metric])} "
        f"to {metric_text(metric, after['metrics'][metric])}."
        for metric in metrics
    ]
    return "\n".join([*lines, f"- The step is {figure(before['us'] / after['us'])} times as fast."])


def ladders_table(ladders: dict[str, Ladder]) -> str:
    rows = [
        ["Ladder", "Problem", "Peer", "Steps", "Gain from first to last", "Of the peer's speed"]
    ]
    for name, ladder in ladders.items():
        first, last = ladder["steps"][0]["us"], ladder["steps"][-1]["us"]
        words = [f"[`ladder_{name}`]({name}/README.md)", problem_of(ladder), ladder["peer"]]
        share = f"{100 * ladder['peer_us'] / last:.0f}%"
        rows.append([*words, str(len(ladder["steps"])), f"{figure(first / last)}×", share])
    return table(rows, 3)


def plot(axes: Axes, name: str, ladder: Ladder) -> None:
    steps = ladder["steps"]
    shares = [100 * ladder["peer_us"] / step["us"] for step in steps]
    axes.barh([step["name"] for step in steps], shares, color="tab:blue")
    axes.axvline(100, color="tab:orange", linestyle="--")
    axes.invert_yaxis()
    axes.set(title=f"ladder_{name}", xlabel=f"% of the speed of {ladder['peer']}")


def draw(folder: Path, ladders: dict[str, Ladder]) -> None:
    rcParams.update({"svg.hashsalt": "warpbook", "svg.fonttype": "none"})  # Small, steady files.
    overview = Figure(figsize=(12, 6.5), layout="constrained")
    for place, (name, ladder) in enumerate(ladders.items(), 1):
        plot(overview.add_subplot(3, 3, place), name, ladder)
        overview.suptitle(ladder["device"])
        alone = Figure(figsize=(7, 1 + 0.3 * len(ladder["steps"])), layout="constrained")
        plot(alone.add_subplot(), name, ladder)
        alone.savefig(folder / name / "steps.svg", metadata={"Date": None})
    overview.savefig(folder / "ladders.svg", metadata={"Date": None})


def rewritten(page: Path, ladders: dict[str, Ladder]) -> str:
    def part(old: re.Match[str]) -> str:
        kind, *words = old[1].split()
        if kind == "ladders":
            text = ladders_table(ladders)
        elif kind == "steps":
            text = steps_table(ladders[page.parent.name])
        else:
            text = gain_list(ladders[page.parent.name], words[0], words[1:])
        return f"<!-- {old[1]} -->\n{text}\n<!-- end -->"

    return PART.sub(part, page.read_text(encoding="utf-8"))


def write_report(results: Path, folder: Path) -> None:
    ladders = {name: json.loads((results / f"ladder_{name}.json").read_bytes()) for name in LADDERS}
    cards = {ladder["device"] for ladder in ladders.values()}
    if len(cards) > 1:
        raise ValueError(f"they come from different cards: {' and '.join(sorted(cards))}")
    texts = {page: rewritten(page, ladders) for page in folder.glob("**/README.md")}
    draw(folder, ladders)
    for page, text in texts.items():
        page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        print(__doc__, file=sys.stderr)
        sys.exit(2)
    try:
        write_report(Path(sys.argv[1]), Path(sys.argv[2]) / "samples" / "ladders")
    except (OSError, ValueError, LookupError, TypeError) as error:
        print(f"error: cannot use the results of measure_ladders.py: {error!r}", file=sys.stderr)
        sys.exit(2)

"""The charts of docs/performance/."""

import math
from collections.abc import Sequence
from pathlib import Path

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from report_results import Case, Results, pipelines

# Each chart's family, and its cases.
CHARTS = {
    "sort": ("radix_sort", ["sort_keys/u32", "sort_keys/u64"]),
    "sort_pairs_and_bytes": ("radix_sort", ["sort_pairs/u32", "sort_keys/u8"]),
    "reduce": ("reduce", ["reduce_sum/f32", "exact_sum/f32"]),
    "scan": ("scan", ["scan_sum/f32", "scan_sum/u8"]),
    "pipeline": ("pipeline", ["pipeline/c64"]),
}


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


def plot_pipelines(axes: Axes, results: Results) -> None:
    """Only batches large enough for memory to set the pace."""
    large = [(n, n * batch, case) for n, batch, case in pipelines(results) if n * batch > 2**23]
    rungs = {"one kernel": "tab:blue", "one FFT": "tab:green", "library chain": "tab:orange"}
    for place, (_, values, case) in enumerate(large):
        ours = (
            [case["real_time"], case["one_fft_us"]]
            if "one_fft_us" in case
            else [math.inf, case["real_time"]]
        )
        rates = [values / time / 1e3 for time in (*ours, case["peer_us"])]
        bars = axes.bar(
            [place - 0.27, place, place + 0.27], rates, 0.27, color=list(rungs.values())
        )
    _, values, case = large[-1]
    limit = axes.axhline(
        values / case["real_time"] / 1e3 / case["roofline"], color="gray", linestyle="--"
    )
    axes.set_xticks(range(len(large)), [f"{n:,}" for n, _, _ in large], rotation=30)
    axes.set(title="pipeline/c64", xlabel="n", ylabel="billions of complex values a second")
    axes.margins(y=0.2)
    axes.legend([*bars, limit], [*rungs, "memory limit"], loc="upper right", ncols=4)


def draw(folder: Path, families: Sequence[str], results: Results, machine: str) -> None:
    rcParams.update({"svg.hashsalt": "warpbook", "svg.fonttype": "none"})  # Small, steady files.
    folder.mkdir(exist_ok=True)
    for chart, (family, names) in CHARTS.items():
        if family not in families:
            continue
        figure = Figure(figsize=(10, 3.8), layout="constrained")
        figure.suptitle(machine)
        for column, name in enumerate(names):
            axes = figure.add_subplot(1, len(names), column + 1)
            if chart == "pipeline":
                plot_pipelines(axes, results)
            else:
                plot(axes, name, results[name])
        figure.savefig(folder / f"{chart}.svg", metadata={"Date": None})

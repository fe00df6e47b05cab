"""Times each ladder at its default size, and profiles its steps with ncu.

Usage: measure_ladders.py BIN_FOLDER RESULTS_FOLDER [LADDER...]

It saves ladder_NAME.json, as --json writes it, and adds the ncu metrics that the ladder's README
names. report_ladders.py turns those files into the docs' figures.
"""

import csv
import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from report_ladders import LADDERS, SOURCES, metrics_in

DURATION = "gpu__time_duration.sum"
Kernel = dict[str, str]  # A row of ncu's table.


def prefix_of(namespace: str) -> str:
    """How the mangled names of its kernels start."""
    return f"_ZN{len(namespace)}{namespace}"


def profile(program: Path, steps: Sequence[str], metrics: Sequence[str]) -> list[Kernel]:
    wanted = "|".join(prefix_of(namespace) for namespace in [*steps, "cub"])
    with tempfile.NamedTemporaryFile("r", encoding="utf-8") as log:
        command = ["ncu", "--clock-control=none", f"--metrics={','.join([DURATION, *metrics])}"]
        command += ["--kernel-name-base=mangled", f"--kernel-name=regex:^({wanted})"]
        command += ["--csv", "--page=raw", "--print-units=base", "--print-kernel-base=mangled"]
        subprocess.run([*command, f"--log-file={log.name}", program, "--runs=0"], check=True)
        _units, *kernels = csv.DictReader(line for line in log if line.startswith('"'))
    return kernels


def kernels_by_step(kernels: Sequence[Kernel], steps: Sequence[str]) -> dict[str, list[Kernel]]:
    """A step's kernels are in the namespace of its name. CUB's go with the kernel before them."""
    by_step: dict[str, list[Kernel]] = {step: [] for step in steps}
    current = steps[0]
    for kernel in kernels:
        name = kernel["Kernel Name"]
        current = next((step for step in steps if name.startswith(prefix_of(step))), current)
        by_step[current].append(kernel)
    return by_step


def combine(kernels: Sequence[Kernel], metric: str) -> float:
    """Counts add up. A rate is the mean of the kernels' rates, weighted by their times."""

    def column(name: str) -> list[float]:
        return [float(kernel[name].replace(",", "")) for kernel in kernels]

    if metric.endswith(".sum"):
        return sum(column(metric))
    times = column(DURATION)
    return sum(time * rate for time, rate in zip(times, column(metric), strict=True)) / sum(times)


def measure(programs: Path, results: Path, ladder: str) -> None:
    program = programs / f"ladder_{ladder}"
    path = results / f"ladder_{ladder}.json"
    subprocess.run([program, "--json", path], check=True)
    metrics = metrics_in((SOURCES / ladder / "README.md").read_text(encoding="utf-8"))
    if not metrics:
        return
    saved = json.loads(path.read_bytes())
    steps = [step["name"] for step in saved["steps"]]
    by_step = kernels_by_step(profile(program, steps, metrics), steps)
    for step in saved["steps"]:
        step["metrics"] = {metric: combine(by_step[step["name"]], metric) for metric in metrics}
    path.write_text(json.dumps(saved, indent=2), encoding="utf-8")


if __name__ == "__main__":
    chosen = sys.argv[3:] or LADDERS
    if len(sys.argv) < 3 or not set(chosen) <= set(LADDERS):
        print(f"{__doc__}\nThe ladders are {', '.join(LADDERS)}.", file=sys.stderr)
        sys.exit(2)
    try:
        Path(sys.argv[2]).mkdir(parents=True, exist_ok=True)
        for name in chosen:
            measure(Path(sys.argv[1]).resolve(), Path(sys.argv[2]), name)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")

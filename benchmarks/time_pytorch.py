"""Times PyTorch on the cases of the benchmarks that it has calls for, by their own method.

Usage: time_pytorch.py RESULTS_FOLDER

Run it right after the benchmarks, on the same GPU. It adds `pytorch_us` to the cases in top_k.json,
quantile.json, histogram.json and axis.json that have random input. Needs PyTorch.
"""

import json
import re
import statistics
import sys
from collections.abc import Callable
from pathlib import Path

import torch  # type: ignore[import-not-found]

Work = Callable[[], object]
FAMILIES = ("top_k", "quantile", "histogram", "axis")


def median_microseconds(work: Work) -> float:
    eviction = torch.zeros(2**26, device="cuda")
    work()  # So that PyTorch's allocator already holds the memory.
    times = []
    for _ in range(11):
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        for _ in range(8):  # Long enough that Python has enqueued the work before it ends.
            eviction.sum()
        start.record()
        work()
        end.record()
        end.synchronize()
        times.append(1000 * start.elapsed_time(end))
    return float(statistics.median(times))


def work_for(name: str) -> Work | None:
    if case := re.match(r"top_k/(f32|bf16)_k(\d+)/(\d+)x(\d+)/", name):
        k, rows, length = map(int, case.groups()[1:])
        dtype = torch.float32 if case[1] == "f32" else torch.bfloat16
        keys = torch.randn(rows, length, device="cuda").to(dtype)
        return lambda: torch.topk(keys, k)
    # Its median is the lower one, and needs no second value. Its quantiles take up to 2^24 values.
    if case := re.match(r"(median|quartiles)/f32/(\d+)x(\d+)/", name):
        numbers = torch.randn(int(case[2]), int(case[3]), device="cuda")
        if case[1] == "median":
            return lambda: numbers.median(1) if len(numbers) > 1 else numbers.median()
        levels = torch.tensor([0.25, 0.5, 0.75], device="cuda")
        return (lambda: numbers.quantile(levels, 1)) if numbers.numel() <= 2**24 else None
    # It counts 32-bit integers as floats, which PyTorch does faster.
    if case := re.match(r"histogram/[if]32_(\d+)_bins/(\d+)/", name):
        bins, count = map(int, case.groups())
        values = torch.rand(count, device="cuda") * bins
        return lambda: torch.histc(values, bins, 0, bins)
    # Its scan of a longer column takes seconds.
    case = re.match(r"(scan|sum|argmax)_axis/f32/(\d+)x(\d+)x(\d+)/", name)
    if case and int(case[3]) <= 2**20:
        array = torch.randn(*map(int, case.groups()[1:]), device="cuda")
        call = {"scan": torch.cumsum, "sum": torch.sum, "argmax": torch.argmax}[case[1]]
        return lambda: call(array, 1)
    return None


def add_times(path: Path) -> None:
    saved = json.loads(path.read_bytes())
    if saved["context"]["gpu"] != torch.cuda.get_device_name():
        raise ValueError(f"{path} is from another GPU: {saved['context']['gpu']}")
    saved["context"]["pytorch"] = str(torch.__version__)
    for case in saved["benchmarks"]:
        if "speedup" in case and (work := work_for(case["name"])):
            case["pytorch_us"] = median_microseconds(work)
            print(f"{case['name']}: {case['pytorch_us']:.1f} µs", file=sys.stderr)
    partial = path.with_suffix(".partial")
    partial.write_text(json.dumps(saved, indent=2), encoding="utf-8")
    partial.replace(path)


if __name__ == "__main__":
    paths = [Path(sys.argv[-1], f"{family}.json") for family in FAMILIES]
    if len(sys.argv) != 2 or not any(path.exists() for path in paths):
        print(__doc__, file=sys.stderr)
        sys.exit(2)
    try:
        for path in filter(Path.exists, paths):
            add_times(path)
    except (OSError, ValueError, LookupError) as error:
        print(f"error: cannot use the results: {error!s}", file=sys.stderr)
        sys.exit(2)

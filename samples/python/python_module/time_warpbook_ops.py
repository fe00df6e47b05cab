"""Times the installed module beside PyTorch, and prints a table. Run it as a script."""

import statistics
import sys
import time
from collections.abc import Callable
from functools import partial

import torch  # type: ignore[import-not-found]

# This folder has the package's source, which lacks the compiled part.
sys.path.pop(0)
import warpbook_ops as ops  # noqa: E402


def median_microseconds(work: Callable[[], object]) -> float:
    """By the wall clock, so that Python's own time counts too."""
    times = []
    for _ in range(51):
        torch.cuda.synchronize()
        start = time.perf_counter()
        work()
        torch.cuda.synchronize()
        times.append(1e6 * (time.perf_counter() - start))
    return statistics.median(times)


print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}\n")
print("| Call | Shape | Ours, µs | PyTorch, µs | Speedup |\n| --- | --- | --: | --: | --: |")
for shape in ((1, 1024), (1, 128256), (64, 128256), (16384, 4096), (1, 2**26)):
    keys = torch.randn(shape, device="cuda")
    for name, ours, theirs in (
        ("sort", partial(ops.sort, keys), partial(torch.sort, keys, stable=True)),
        ("top_k", partial(ops.top_k, keys, 50), partial(torch.topk, keys, 50)),
    ):
        our_time, their_time = median_microseconds(ours), median_microseconds(theirs)
        cells = f"{our_time:,.0f} | {their_time:,.0f} | {their_time / our_time:.2f}"
        print(f"| `{name}` | {shape[0]:,} by {shape[1]:,} | {cells} |")

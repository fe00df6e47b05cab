"""The tables of docs/performance/."""

from collections.abc import Callable

from report_results import Case, Results, case_name, pipelines, speedup_over_fastest

SORT_HEADLINES = [
    ("sort_keys/u32", 28),
    ("sort_pairs/u32", 28),
    ("argsort/f32", 27),
    ("sort_keys/u64", 27),
    ("sort_keys/u8", 28),
    ("sort_keys/u32", 16),
    ("sort_keys/u32", 18),
    ("sort_keys/u32", 20),
    ("sort_pairs/u32", 20),
]
OTHER_REDUCTIONS = ["dot/f32", "argmax/f32", "reduce_max/u8", "reduce_sum/i8", "exact_sum/f64"]
RAW_SCRATCH = ["reduce_sum/f32_raw_scratch", "exact_sum/f32_raw_scratch"]
SCANS = ["f32", "f32_unaligned", "u8", "u8_unaligned", "i64", "i64_unaligned"]
WIDENING_SCANS = ["u8_to_u32", "u8_to_u64", "i32_to_i64"]
TOP_K_KEYS = ["bf16", "f32_ascending", "f32_descending", "f32_equal", "f32_masked"]
TOP_K_TIMES = {
    "real_time": "Ours, µs",
    "unsorted_us": "Ours, unsorted",
    "peer_us": "Best peer",
    "sorting_peer_us": "Best that sorts",
    "pytorch_us": "PyTorch",
}
OTHER_AXIS_KINDS = [
    "scan_axis/f16",
    "scan_axis/f64",
    "sum_axis/f16",
    "sum_axis/f64",
    "argmax_axis/f32",
]
PYTORCH_COLUMNS = ["Ours, µs", "CUB, µs", "PyTorch, µs", "Over CUB", "Over the faster"]
EVEN_POWERS = list(range(10, 29, 2))
RANK_ALGORITHMS = ["warpbook", "match", "early_any", "early_or", "basic", "memoize"]


def size_text(size: int) -> str:
    return f"2^{size.bit_length() - 1}" if size & (size - 1) == 0 else f"{size:,}"


def time_text(microseconds: float) -> str:
    return f"{microseconds:,.0f}" if microseconds >= 100 else f"{microseconds:#.3g}"


def table(header: list[str], rows: list[list[str]], align: str = "--:") -> str:
    lines = [header, ["---"] + [align] * (len(header) - 1), *rows]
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


def speedups_by_size(
    results: Results, names: list[str], powers: list[int], least_from: int = 0
) -> str:
    """The last column covers every size that was measured, from `least_from` up."""
    sizes = [2**power for power in powers]
    rows = []
    for name in names:
        cases = {size: case for size, case in results[name].items() if size >= least_from}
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


def times(results: Results, what: str, kinds: list[str], powers: list[int]) -> str:
    """The times of the first kind, and the speedup of each."""
    first, *others = (results[f"{what}/{kind}"] for kind in kinds)
    rows = [
        [size_text(size), *race_cells(first.get(size))]
        + [race_cells(cases.get(size))[-1] for cases in others]
        for size in (2**power for power in powers)
    ]
    speedups = [f"`{kind}` speedup" for kind in kinds]
    return table(["Values", f"`{kinds[0]}`, µs", "CUB, µs", *speedups], rows)


def pipeline_times(results: Results) -> str:
    rows = []
    for n, batch, case in pipelines(results):
        ours, chain, speedup = race_cells(case)
        one_fft = case.get("one_fft_us")
        if one_fft is None:
            cells = ["", ours, chain, speedup, ""]
        else:
            cells = [ours, time_text(one_fft), chain, speedup, f"{one_fft / case['real_time']:.2f}"]
        rows.append([f"`{n}x{batch}`", *cells])
    header = ["Size", "One kernel, µs", "One FFT, µs", "Chain, µs", "Speedup", "Over one FFT"]
    return table(header, rows)


def log_times(results: Results) -> str:
    rows = [
        [f"`{what}`", f"{lines:,}", *race_cells(case)[:2], time_text(case["speedup"])]
        for what in ("log_kernel", "log_text", "log_ordered_text")
        for lines, case in results[f"{what}/three_ints"].items()
    ]
    return table(["Case", "Lines", "Log, µs", "`printf`, µs", "Speedup"], rows)


def sort_tables(results: Results) -> dict[str, str]:
    sorts = [name for name in results if name.startswith(("sort_", "argsort/"))]
    return {
        "sort headlines": sort_headlines(results),
        "sort speedups": speedups_by_size(results, sorts, [10, 13, 16, 18, 20, 22, 24, 26, 28]),
    }


def reduce_tables(results: Results) -> dict[str, str]:
    powers = [10, 11, 12, 13, *range(14, 31, 2)]
    return {
        "reduce times": times(results, "reduce_sum", ["f32", "i32"], powers),
        "other reductions": speedups_by_size(results, OTHER_REDUCTIONS, [12, 16, 20, 24, 27, 28]),
        "exact sum times": times(results, "exact_sum", ["f32", "f32_all_exponents"], EVEN_POWERS),
        "raw scratch": speedups_by_size(results, RAW_SCRATCH, [12, 16, 20, 24, 27, 28]),
    }


def scan_tables(results: Results) -> dict[str, str]:
    kinds = ["f32", "f32_unaligned", "i32_to_i64"]
    scans = [f"scan_sum/{kind}" for kind in SCANS + WIDENING_SCANS]
    powers = [20, 21, 22, 23, 24, 28]
    return {
        "scan times": times(results, "scan_sum", kinds, EVEN_POWERS),
        "scan speedups": speedups_by_size(results, scans, powers, least_from=2**20),
    }


def kinds_of(results: Results, prefix: str) -> dict[str, dict[int, Case]]:
    """By the rest of their names."""
    kinds = {n.removeprefix(prefix): cases for n, cases in results.items() if n.startswith(prefix)}
    if not kinds:
        raise LookupError(prefix)
    return kinds


def ragged_times(results: Results, what: str) -> str:
    rows = []
    for shape, cases in kinds_of(results, f"{what}/f32_").items():
        if shape.startswith("rows_"):
            continue
        case = cases[2**26]
        ours, with_offsets, speedup = race_cells(case)
        over_fastest = speedup_over_fastest(case)
        times_row = [ours, with_offsets, time_text(case["by_key_us"]), f"{over_fastest:.2f}"]
        smaller = [race_cells(cases.get(2**power))[-1] for power in (24, 22)]
        rows.append([f"`{shape}`", *times_row, speedup, *smaller])
    header = ["Shape", "Ours, µs", "CUB, µs", "By key, µs", "Over the faster", "Over CUB"]
    return table([*header, "At 2^24", "At 2^22"], rows)


def segmented_tables(results: Results) -> dict[str, str]:
    rows = [
        [f"{int(length):,}", *race_cells(cases[max(cases)])]
        for length, cases in kinds_of(results, "segmented_sum/f32_rows_").items()
    ]
    products = [
        [f"`{shape}`", size_text(size), *race_cells(case)]
        for shape, cases in kinds_of(results, "spmv/f32_").items()
        for size, case in cases.items()
    ]
    return {
        "ragged sums": ragged_times(results, "segmented_sum"),
        "ragged scans": ragged_times(results, "segmented_scan"),
        "row sums": table(["Row length", "Ours, µs", "CUB, µs", "Speedup"], rows),
        "sparse products": table(
            ["Rows", "Entries", "Ours, µs", "cuSPARSE, µs", "Speedup"], products
        ),
    }


def segmented_sort_tables(results: Results) -> dict[str, str]:
    rows = []
    for kind, cases in kinds_of(results, "segmented_sort/").items():
        for size, case in cases.items():
            ours, segmented, speedup = race_cells(case)
            over_fastest = speedup_over_fastest(case)
            peers = [segmented, time_text(case["packed_us"]), speedup, f"{over_fastest:.2f}"]
            rows.append([f"`{kind}`", size_text(size), ours, *peers])
    header = ["Case", "Items", "Ours, µs", "CUB, µs", "Packed, µs", "Over CUB", "Over the faster"]
    return {"segmented sorts": table(header, rows)}


def select_tables(results: Results) -> dict[str, str]:
    powers = [24, 22, 20, 16]
    rows = [
        [f"`{what}/{kind}`", *race_cells(cases.get(2**28))]
        + [race_cells(cases.get(2**power))[-1] for power in powers]
        for what in ("filter", "partition", "unique", "run_length", "reduce_by_key")
        for kind, cases in kinds_of(results, f"{what}/").items()
    ]
    header = ["Case", "Ours, µs", "CUB, µs", "Speedup", *(f"At 2^{power}" for power in powers)]
    return {"select times": table(header, rows)}


def beside_pytorch(case: Case) -> list[str]:
    pytorch = time_text(case["pytorch_us"]) if "pytorch_us" in case else ""
    ours, cub, speedup = race_cells(case)
    return [ours, cub, pytorch, speedup, f"{speedup_over_fastest(case):.2f}"]


def top_k_tables(results: Results) -> dict[str, str]:
    times_rows, pattern_rows = [], []
    for rest, cases in kinds_of(results, "top_k/f32_k").items():
        k, rows = rest.split("/")
        for length, case in cases.items():
            names = [f"`{rows}x{length}`", f"{int(k):,}"]
            times = [case.get(name) for name in TOP_K_TIMES]
            cells = [time_text(time) if time else "" for time in times]
            times_rows.append([*names, *cells, f"{speedup_over_fastest(case):.2f}"])
            others = [results.get(f"top_k/{kind}_k{rest}", {}).get(length) for kind in TOP_K_KEYS]
            if any(others):
                pattern_rows.append([*names, *(race_cells(each)[0] for each in [case, *others])])
    kinds = [f"`{kind.removeprefix('f32_')}`" for kind in TOP_K_KEYS]
    return {
        "top k times": table(["Shape", "k", *TOP_K_TIMES.values(), "Speedup"], times_rows),
        "top k patterns": table(["Shape", "k", "`f32`", *kinds], pattern_rows),
    }


def histogram_tables(results: Results) -> dict[str, str]:
    rows = [
        [f"`{kind}`", size_text(size), *beside_pytorch(case)]
        for kind, cases in kinds_of(results, "histogram/").items()
        for size, case in cases.items()
    ]
    return {"histogram times": table(["Case", "Values", *PYTORCH_COLUMNS], rows)}


def quantile_tables(results: Results) -> dict[str, str]:
    rows = [
        [f"`{case_name(case)}`", *beside_pytorch(case)]
        for what in ("median", "quartiles", "sixteen")
        for cases in kinds_of(results, f"{what}/").values()
        for case in cases.values()
    ]
    return {"quantile times": table(["Case", *PYTORCH_COLUMNS], rows)}


def sampling_tables(results: Results) -> dict[str, str]:
    rows = [
        [f"`{case_name(case).removeprefix('sample/')}`", *race_cells(case)]
        for cases in kinds_of(results, "sample/").values()
        for case in cases.values()
    ]
    if any(
        "label" in case
        for cases in kinds_of(results, "sample/").values()
        for case in cases.values()
    ):
        raise ValueError("bench_sampling was built without FlashInfer")
    return {
        "sampling times": table(["Case", "Ours, µs", "FlashInfer, µs", "Speedup"], sorted(rows))
    }


def by_shape(results: Results, prefix: str) -> dict[tuple[int, ...], Case]:
    """For sizes of three numbers."""
    return {
        (*map(int, first_two.split("/")), last): case
        for first_two, cases in kinds_of(results, f"{prefix}/").items()
        for last, case in cases.items()
    }


def axis_tables(results: Results) -> dict[str, str]:
    def cells(case: Case | None, names: tuple[str, ...]) -> list[str]:
        return [time_text(case[name]) if case and name in case else "" for name in names]

    def name_of(shape: tuple[int, ...]) -> str:
        return f"`{'x'.join(map(str, shape))}`"

    with_limit = ("real_time", "peer_us")
    with_pytorch = (*with_limit, "pytorch_us")
    sums = by_shape(results, "sum_axis/f32")
    floats = [
        [name_of(shape), *cells(case, with_pytorch), *cells(sums.get(shape), with_pytorch)]
        for shape, case in by_shape(results, "scan_axis/f32").items()
    ]
    others = [by_shape(results, kind) for kind in OTHER_AXIS_KINDS]
    over_limit = [
        [name_of(shape), *(f"{1 / cases[shape]['speedup']:.2f}" for cases in others)]
        for shape in others[0]
    ]
    recurrences = [
        [name_of(shape), *cells(case, with_limit)]
        for shape, case in by_shape(results, "recurrence/f32").items()
    ]
    row_sums = by_shape(results, "sum_rows/f32")
    strided = [
        [f"{shape[1]:,}", f"{shape[2]:,}"]
        + [time_text(each["real_time"]) for each in (case, row_sums[shape])]
        for shape, case in by_shape(results, "scan_rows/f32").items()
    ]
    header = ["Shape", "Scan, µs", "Limit", "PyTorch", "Sum, µs", "Limit", "PyTorch"]
    return {
        "axis times": table(header, floats),
        "axis types": table(["Shape", *(f"`{kind}`" for kind in OTHER_AXIS_KINDS)], over_limit),
        "recurrences": table(["Shape", "Ours, µs", "Limit, µs"], recurrences),
        "strided rows": table(["Length", "Stride", "Scan, µs", "Sum, µs"], strided),
    }


TABLES_OF: dict[str, Callable[[Results], dict[str, str]]] = {
    "log": lambda results: {"log times": log_times(results)},
    "radix_rank": lambda results: {"rank rates": rank_rates(results)},
    "radix_sort": sort_tables,
    "reduce": reduce_tables,
    "scan": scan_tables,
    "segmented": segmented_tables,
    "axis": axis_tables,
    "segmented_sort": segmented_sort_tables,
    "select": select_tables,
    "top_k": top_k_tables,
    "quantile": quantile_tables,
    "sampling": sampling_tables,
    "histogram": histogram_tables,
    "pipeline": lambda results: {"pipeline times": pipeline_times(results)},
}

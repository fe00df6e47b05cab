"""The README's table of headline figures, with each primitive's worst case."""

from collections.abc import Sequence
from dataclasses import dataclass

from report_results import Case, Results, case_name, speedup_over_fastest
from report_survey import name_of
from report_tables import table, time_text

CUB_AND_PYTORCH = "the faster of CUB and PyTorch"


@dataclass(frozen=True)
class Headline:
    title: str
    family: str
    peer: str
    # The worst case is sought among all cases whose names start with one of these.
    prefixes: tuple[str, ...]
    # The cases to quote: WHAT/TYPE, the size, and the words that follow the figure.
    quoted: list[tuple[str, int, str]]
    # Its calls in the survey start with one of these.
    calls: tuple[str, ...] = ()

    @property
    def link(self) -> str:
        return f"[{self.title}](docs/performance/{self.family.replace('_', '-')}.md)"


HEADLINES = [
    Headline(
        "Radix sort",
        "radix_sort",
        "CUB",
        ("sort_", "argsort/"),
        [
            ("sort_keys/u32", 2**28, "on 2^28 32-bit keys"),
            ("sort_pairs/u32", 2**28, "with values"),
        ],
        ("radix_",),
    ),
    Headline(
        "Segmented sort",
        "segmented_sort",
        "the fastest of CUB's segmented and packed-key sorts",
        ("segmented_sort/",),
        [("segmented_sort/f32_pairs_power_law", 2**26, "on 2^26 pairs in power-law segments")],
        ("segmented_sort_", "segmented_argsort"),
    ),
    Headline(
        "Block radix rank",
        "radix_rank",
        "CUB",
        ("rank/",),
        [("rank/8_bits", 4096, "on 8-bit digits in tiles of 4,096")],
    ),
    Headline(
        "Reductions",
        "reduce",
        "CUB",
        ("reduce_sum/", "reduce_max/", "dot/", "argmax/"),
        [("reduce_sum/f32", 2**20, "on 2^20 floats"), ("reduce_sum/f32", 2**28, "on 2^28")],
        ("reduce_sum", "reduce_max", "reduce_wide", "arg"),
    ),
    Headline(
        "Exact sum",
        "reduce",
        "CUB's inexact sum",
        ("exact_sum/",),
        [("exact_sum/f32", 2**28, "on 2^28 floats")],
        ("exact_sum",),
    ),
    Headline(
        "Scan",
        "scan",
        "CUB",
        ("scan_sum/",),
        [("scan_sum/f32", 2**28, "on 2^28 floats"), ("scan_sum/u8", 2**28, "on 2^28 bytes")],
        ("inclusive_scan", "exclusive_scan"),
    ),
    Headline(
        "Segmented sum",
        "segmented",
        "the faster of CUB's offset and by-key functions",
        ("segmented_sum/",),
        [("segmented_sum/f32_power_law", 2**26, "on 2^26 floats in power-law segments")],
        ("segmented_reduce",),
    ),
    Headline(
        "Segmented scan",
        "segmented",
        "the faster of CUB's offset and by-key functions",
        ("segmented_scan/",),
        [("segmented_scan/f32_power_law", 2**26, "on 2^26 floats in power-law segments")],
        ("segmented_inclusive_scan", "segmented_exclusive_scan"),
    ),
    Headline(
        "Sparse matrix times vector",
        "segmented",
        "cuSPARSE",
        ("spmv/",),
        [("spmv/f32_power_law", 2**26, "on 2^26 entries")],
    ),
    Headline(
        "Filter and partition",
        "select",
        "CUB",
        ("filter/", "partition/"),
        [("filter/u32_half", 2**28, "to keep half of 2^28 values")],
        ("filter", "partition"),
    ),
    Headline(
        "Runs of equal keys",
        "select",
        "CUB",
        ("unique/", "run_length/", "reduce_by_key/"),
        [
            ("run_length/u32_runs_1000", 2**28, "to encode 2^28 keys in runs of 1,000"),
            ("reduce_by_key/f32_runs_1000", 2**28, "to sum them by key"),
        ],
        ("unique", "run_length_encode", "reduce_by_key"),
    ),
    Headline(
        "Top-k",
        "top_k",
        "the fastest peer, sorted or not",
        ("top_k/",),
        [
            ("top_k/f32_k50/64", 128256, "for 50 of each of 64 rows of 128,256"),
            ("top_k/f32_k2048/1", 2**28, "for 2,048 of 2^28"),
        ],
        ("top_k", "segmented_top_k"),
    ),
    Headline(
        "Quantiles",
        "quantile",
        CUB_AND_PYTORCH,
        ("median/", "quartiles/", "sixteen/"),
        [
            ("median/f32/1", 2**28, "for the median of 2^28 floats"),
            ("median/f32/16384", 4096, "of each of 16,384 rows of 4,096"),
        ],
        ("quantile", "segmented_quantile"),
    ),
    Headline(
        "Sampling tokens",
        "sampling",
        "FlashInfer",
        ("sample/",),
        [
            ("sample/f32_top_k_top_p/64", 128256, "with top-k and top-p on 64 rows of 128,256"),
            ("sample/f32_top_p/64", 128256, "with top-p alone"),
        ],
        ("sample_tokens",),
    ),
    Headline(
        "Histogram",
        "histogram",
        CUB_AND_PYTORCH,
        ("histogram/",),
        [
            ("histogram/i32_256_bins", 2**28, "on 2^28 integers in 256 bins"),
            ("histogram/i32_65536_bins", 2**28, "in 65,536"),
        ],
        ("histogram",),
    ),
    Headline(
        "FFT pipeline",
        "pipeline",
        "cuFFT, cuBLAS and CUB",
        ("pipeline/",),
        [("pipeline/c64/4096", 16384, "fused, on 16,384 signals of length 4,096")],
    ),
    Headline(
        "Device log",
        "log",
        "`printf`",
        ("log_",),
        [
            ("log_kernel/three_ints", 2625000, "in kernel time"),
            ("log_text/three_ints", 2625000, "with 2.6 million lines written to a file"),
        ],
    ),
]


def speedup_text(case: Case | None) -> str:
    if case is None:  # It was too large for the card.
        return "not measured"
    speedup = speedup_over_fastest(case)
    return f"{speedup:.2f}" if speedup < 10 else time_text(speedup)


def measured_row(headline: Headline, results: Results) -> list[str]:
    quoted = [
        f"{speedup_text(results.get(name, {}).get(size))} {words}"
        for name, size, words in headline.quoted
    ]
    covered = [name for name in results if name.startswith(headline.prefixes)]
    cases = [case for name in covered for case in results[name].values()]
    worst = min(cases, key=speedup_over_fastest)
    worst_cell = f"{speedup_text(worst)} on `{case_name(worst)}`"
    peer = headline.peer
    if peer == CUB_AND_PYTORCH and not any("pytorch_us" in case for case in cases):
        peer = "CUB"  # time_pytorch.py has not added its times.
    return [headline.link, peer, "; ".join(quoted), worst_cell]


def survey_cell(headline: Headline, survey: list[Case]) -> str:
    worst = next((case for case in survey if case["call"].startswith(headline.calls)), None)
    return f"{worst['ratio']:.2f} on `{name_of(worst)}`" if worst else ""


def headline_table(
    old_table: str, results: Results, families: Sequence[str], survey: list[Case] | None
) -> str:
    """The cells of the other families, and of a survey that is not given, are kept."""
    old_rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in old_table.splitlines()]
    rows = []
    for headline in HEADLINES:
        old = next((row for row in old_rows if row[:1] == [headline.link]), [])
        row = measured_row(headline, results) if headline.family in families else old[:4]
        surveyed = "".join(old[4:]) if survey is None else survey_cell(headline, survey)
        if row:
            rows.append([*row, surveyed])
    header = ["Primitive", "Compared with", "Speedup", "Worst listed case", "Worst in the survey"]
    return table(header, rows, align="---")


def headline_machines(parts: dict[str, str]) -> str:
    """Repeats what the pages say: the commonest machine, and then the rows measured on others."""
    titles: dict[str, list[str]] = {}
    for headline in HEADLINES:
        if sentence := parts.get(f"{headline.family} machine"):
            titles.setdefault(sentence, []).append(headline.title)
    if sentence := parts.get("survey machine"):
        titles.setdefault(sentence, []).append("the survey")
    commonest, *others = sorted(titles, key=lambda sentence: -len(titles[sentence]))
    exceptions = [
        f"Some figures ({', '.join(titles[sentence])}) were {sentence[0].lower()}{sentence[1:]}"
        for sentence in others
    ]
    return "\n".join([commonest, *exceptions])

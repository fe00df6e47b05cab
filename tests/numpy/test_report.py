"""Runs benchmarks/report.py on made-up results, whose right tables are known."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SORTS = ["keys/u32", "keys/u32_low_entropy", "keys/u64", "keys/u8", "pairs/u32"]
SCANS = ["f32", "f32_unaligned", "i32_to_i64"]
SCANS += ["u8", "u8_unaligned", "i64", "i64_unaligned", "u8_to_u32", "u8_to_u64"]
REDUCTIONS = ["dot/f32", "argmax/f32", "reduce_max/u8", "reduce_sum/i8", "exact_sum/f64"]
REDUCTIONS += ["reduce_sum/f32_raw_scratch", "exact_sum/f32_raw_scratch"]
SELECTIONS = ["filter", "partition", "unique", "run_length", "reduce_by_key"]
LOGS = ["kernel", "text", "ordered_text"]


def case(name, size, speedup=2.0, **counters):
    times = {"real_time": 50.0, "peer_us": 50.0 * speedup, "speedup": speedup, "roofline": 0.5}
    return {"name": f"{name}/{size}/iterations:1/manual_time", **times, **counters}


def surveyed(call, index, ratio):
    return {
        "call": call,
        "description": f"{call}/u32/{1000 + index}, sorted; 7 segments",
        "ratio": ratio,
        **{"cold_us": 10.0, "cold_peer_us": 20.0, "warm_us": 10.0, "warm_peer_us": 10.0 * ratio},
        "command": f"/a--b/bench_survey --seed 3 --case {index}",
    }


class Report(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="warpbook report ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.docs = self.folder / "docs"
        shutil.copytree(ROOT / "docs" / "performance", self.docs / "performance")
        shutil.copy(ROOT / "docs" / "performance.md", self.docs)
        self.readme = Path(shutil.copy(ROOT / "README.md", self.folder))
        sorts = [case(f"sort_{name}", 2**16) for name in SORTS] + [case("argsort/f32", 2**27)]
        too_large = {"name": f"sort_keys/u32/{2**30}", "error_occurred": True}
        self.save("radix_sort", [*sorts, case("sort_keys/u32", 98305, 0.5), too_large])
        self.save("radix_rank", [case(f"rank/{n}_bits", 4096, match=1234.0) for n in range(1, 9)])
        exact = [case(f"exact_sum/f32{kind}", 4096, 0.5) for kind in ("", "_all_exponents")]
        sums = [case("reduce_sum/f32", 1024), case("reduce_sum/i32", 1024, 3.0)]
        self.save("reduce", [*sums, *exact, *(case(name, 2**27, 1.5) for name in REDUCTIONS)])
        small_scans = [case(f"scan_sum/{kind}", 1024) for kind in SCANS]
        self.save("scan", [*small_scans, *(case(f"scan_sum/{kind}", 2**20, 3.0) for kind in SCANS)])
        ragged = [
            case(f"segmented_{what}/f32_power_law", 2**power, power, by_key_us=150.0)
            for what in ("sum", "scan")
            for power in (22, 26)
        ]
        rows = case("segmented_sum/f32_rows_100", 67108800)
        self.save("segmented", [*ragged, rows, case("spmv/f32_power_law", 2**22, 0.9)])
        sorted_rows = case("segmented_sort/f32_pairs_rows_8", 2**26, 3.0, packed_us=100.0)
        self.save("segmented_sort", [sorted_rows])
        axes = [f"{what}_axis/{kind}" for what in ("scan", "sum") for kind in ("f16", "f32", "f64")]
        axes += ["argmax_axis/f32", "recurrence/f32", "scan_rows/f32", "sum_rows/f32"]
        self.save("axis", [case(kind, "8x4096x2048", 0.9) for kind in axes])
        self.save("select", [case(f"{what}/u32_half", 2**28, 1.5) for what in SELECTIONS])
        tokens = case("top_k/f32_k50", "64x128256", 40.0, pytorch_us=350.0)
        self.save("top_k", [tokens, case("top_k/f32_equal_k50", "64x128256", 9.0, real_time=60.0)])
        self.save(
            "quantile",
            [case(f"{what}/f32", "1x4096") for what in ("median", "quartiles", "sixteen")],
        )
        self.save("sampling", [case("sample/f32_top_p", "64x128256")])
        self.save("histogram", [case("histogram/i32_256_bins", 2**28, 1.5, pytorch_us=150.0)])
        fused = case("pipeline/c64", "4096x16384", 3.0, one_fft_us=75.0)
        self.save("pipeline", [fused, case("pipeline/c64", "17x524288")])
        self.save("log", [case(f"log_{what}/three_ints", 26250, 1234.0) for what in LOGS])
        calls = [("radix_argsort", 1.5), ("radix_sort_keys", 0.4), ("reduce_by_key", 0.7)]
        self.save("survey", [surveyed(call, i, ratio) for i, (call, ratio) in enumerate(calls)])

    def save(self, family, cases, gpu="NVIDIA Test"):
        key = "cases" if family == "survey" else "benchmarks"
        saved = {"context": {"gpu": gpu, "toolkit": "CUDA 1.2"}, key: cases}
        (self.folder / f"{family}.json").write_text(json.dumps(saved))

    def report(self, *families):
        command = [
            sys.executable,
            "-B",
            ROOT / "benchmarks" / "report.py",
            self.folder,
            self.docs,
            *families,
        ]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def pages(self):
        return sorted(self.docs.rglob("*.md"))

    def text_of_pages(self):
        return "".join(page.read_text("utf-8") for page in self.pages())

    def headline(self, title, cells=slice(3, 5)):
        """By default, its speedups and its worst listed case."""
        lines = self.readme.read_text("utf-8").splitlines()
        (row,) = (line for line in lines if line.startswith(f"| [{title}]("))
        return [cell.strip() for cell in row.split("|")[cells]]

    def assert_refused(self, phrase, *families):
        before = self.text_of_pages(), self.readme.read_bytes()
        run = self.report(*families)
        self.assertEqual(run.returncode, 2)
        self.assertIn(phrase, run.stderr)
        self.assertEqual((self.text_of_pages(), self.readme.read_bytes()), before)

    def test_figures_reach_the_pages_and_their_prose_stays(self):
        run = self.report()
        self.assertEqual(run.returncode, 0, run.stderr)
        text = self.text_of_pages()
        for expected in (
            "NVIDIA Test, CUDA 1.2",
            "| `sort_keys/u32` | 2^16 | 50.0 | 100 | 2.00 |",
            "| `f32_pairs_rows_8` | 2^26 | 50.0 | 150 | 100 | 3.00 | 2.00 |",
            "| 0.50 at 98,305 |",
            "| 8 | 4,096 |  | 1,234 |",
            "| 2^10 | 50.0 | 100 | 2.00 | 3.00 |",
            "| 2^12 | 50.0 | 25.0 | 0.50 | 0.50 |",
            "| 2^10 | 50.0 | 100 | 2.00 | 2.00 | 2.00 |",
            "| `argmax/f32` |  |  |  |  | 1.50 |  | 1.50 at 2^27 |",
            "| `scan_sum/u8_to_u64` | 3.00 |  |  |  |  |  | 3.00 at 2^20 |",
            "| `power_law` | 50.0 | 1,300 | 150 | 3.00 | 26.00 |  | 22.00 |",
            "| 100 | 50.0 | 100 | 2.00 |",
            "| `power_law` | 2^22 | 50.0 | 45.0 | 0.90 |",
            "| `run_length/u32_half` | 50.0 | 75.0 | 1.50 |  |  |  |  |",
            "| `64x128256` | 50 | 50.0 |  | 2,000 |  | 350 | 7.00 |",
            "| `64x128256` | 50 | 50.0 |  |  |  | 60.0 |  |",
            "| `i32_256_bins` | 2^28 | 50.0 | 75.0 | 150 | 1.50 | 1.50 |",
            "| `17x524288` |  | 50.0 | 100 | 2.00 |  |",
            "| `4096x16384` | 50.0 | 75.0 | 150 | 3.00 | 1.50 |",
            "| `log_text` | 26,250 | 50.0 | 61,700 | 1,234 |",
            "| all | 3 | 2.00 | 0.70 | 0.40 | 2 |",
            "| `radix_sort_keys/u32/1001`, sorted | 0.40 | 10.0; 20.0 | 10.0; 4.00 | `--seed 3 --",
            "## Method",
        ):
            self.assertIn(expected, text)
        self.assertIn("sort_keys/u64", (self.docs / "charts" / "sort.svg").read_text())

    def test_every_part_of_every_page_is_written(self):
        for page in [*self.pages(), self.readme]:
            names = re.findall(r"<!-- (.+) -->\n(?:.*\n)+?<!-- end -->", page.read_text("utf-8"))
            page.write_text("".join(f"<!-- {name} -->\nstale\n<!-- end -->\n" for name in names))
        self.assertEqual(self.report().returncode, 0)
        self.assertNotIn("stale", self.text_of_pages() + self.readme.read_text("utf-8"))
        self.assertEqual(self.text_of_pages().count("NVIDIA Test"), 15)

    def test_one_page_with_no_readme_is_written_too(self):
        shutil.rmtree(self.docs / "performance")
        self.readme.unlink()
        (self.docs / "performance.md").write_text("<!-- log times -->\n<!-- end -->\n")
        self.assertEqual(self.report().returncode, 0)
        self.assertIn("| `log_text` | 26,250 | 50.0 | 61,700 | 1,234 |", self.text_of_pages())
        self.assertFalse(self.readme.exists())

    def test_a_headline_has_its_quoted_cases_and_its_worst(self):
        lines = [case(f"log_{what}/three_ints", 2625000, 26.3) for what in LOGS[1:]]
        self.save("log", [case("log_kernel/three_ints", 2625000, 3576.0), *lines])
        self.assertEqual(self.report().returncode, 0)
        self.assertEqual(
            self.headline("Device log")[0],
            "3,576 in kernel time; 26.3 with 2.6 million lines written to a file",
        )
        self.assertEqual(
            self.headline("FFT pipeline"),
            ["3.00 fused, on 16,384 signals of length 4,096", "2.00 on `pipeline/c64/17x524288`"],
        )
        # The quoted sizes were not measured, and the worst size has no column on the sort's page.
        self.assertEqual(
            self.headline("Radix sort"),
            [
                "not measured on 2^28 32-bit keys; not measured with values",
                "0.50 on `sort_keys/u32/98305`",
            ],
        )
        # These two share a benchmark.
        self.assertEqual(self.headline("Exact sum")[1], "0.50 on `exact_sum/f32/4096`")
        self.assertEqual(self.headline("Reductions")[1], "1.50 on `dot/f32/134217728`")

    def test_the_survey_gives_each_headline_the_worst_of_its_own_calls(self):
        for families in ((), ("radix_sort",), ("survey",)):
            self.assertEqual(self.report(*families).returncode, 0)
            for title, worst in (
                ("Radix sort", "0.40 on `radix_sort_keys/u32/1001`"),
                ("Runs of equal keys", "0.70 on `reduce_by_key/u32/1002`"),
                ("Reductions", ""),
                ("Device log", ""),
            ):
                self.assertEqual(self.headline(title, slice(5, 6)), [worst])

    def test_a_headline_is_over_the_fastest_peer(self):
        self.assertEqual(self.report().returncode, 0)
        self.assertEqual(
            self.headline("Segmented sum")[0], "3.00 on 2^26 floats in power-law segments"
        )
        self.assertEqual(
            self.headline("Segmented sort")[1], "2.00 on `segmented_sort/f32_pairs_rows_8/67108864`"
        )

    def test_a_headline_is_over_pytorch_where_that_is_faster(self):
        self.assertEqual(self.report().returncode, 0)
        self.assertTrue(self.headline("Top-k")[0].startswith("7.00 for 50 "))
        self.assertTrue(self.headline("Histogram")[0].startswith("1.50 on 2^28 "))

    def test_a_headline_names_pytorch_only_if_it_was_timed(self):
        self.assertEqual(self.report().returncode, 0)
        readme = self.readme.read_text("utf-8")
        self.assertIn("quantile.md) | CUB | ", readme)
        self.assertIn("histogram.md) | the faster of CUB and PyTorch | ", readme)

    def test_a_sampler_that_met_no_flashinfer_is_refused(self):
        self.save("sampling", [case("sample/f32_top_p", "64x128256", label="no FlashInfer")])
        self.assert_refused("without FlashInfer")

    def test_one_family_changes_only_its_headline_and_names_its_card(self):
        self.assertEqual(self.report().returncode, 0)
        before = self.readme.read_text("utf-8").splitlines()
        self.save("pipeline", [case("pipeline/c64", "4096x16384", 4.0)], gpu="NVIDIA Other")

        self.assertEqual(self.report("pipeline").returncode, 0)
        after = self.readme.read_text("utf-8").splitlines()
        (lost,) = set(before) - set(after)
        self.assertTrue(lost.startswith("| [FFT pipeline]"))
        self.assertEqual(self.headline("FFT pipeline")[1], "4.00 on `pipeline/c64/4096x16384`")
        self.assertIn("Measured on an NVIDIA Test, CUDA 1.2.", after)
        self.assertIn(
            "Some figures (FFT pipeline) were measured on an NVIDIA Other, CUDA 1.2.", after
        )

    def test_one_family_leaves_the_others_alone(self):
        self.assertEqual(self.report().returncode, 0)
        before = self.text_of_pages()
        sort_chart = (self.docs / "charts" / "sort.svg").read_bytes()
        (self.folder / "radix_sort.json").unlink()
        self.save("pipeline", [case("pipeline/c64", "17x524288", 4.0)], gpu="NVIDIA Other")

        self.assertEqual(self.report("pipeline").returncode, 0)
        after = self.text_of_pages()
        self.assertEqual(
            set(after.splitlines()) - set(before.splitlines()),
            {"Measured on an NVIDIA Other, CUDA 1.2.", "| `17x524288` |  | 50.0 | 200 | 4.00 |  |"},
        )
        self.assertEqual(after.count("NVIDIA Test"), 14)
        self.assertIn("NVIDIA Other", (self.docs / "charts" / "pipeline.svg").read_text())
        self.assertEqual((self.docs / "charts" / "sort.svg").read_bytes(), sort_chart)

    def test_an_unknown_family_is_refused(self):
        self.assert_refused("radix_sort", "sort")

    def test_results_of_two_cards_are_refused(self):
        self.save("reduce", [], gpu="NVIDIA Other")
        self.assert_refused("different machines")

    def test_missing_results_are_refused(self):
        self.save("reduce", [])
        self.assert_refused("reduce_sum/f32")
        (self.folder / "reduce.json").unlink()
        self.assert_refused("reduce.json")


if __name__ == "__main__":
    unittest.main()

"""Runs the ladders' scripts on made-up results, whose right figures are known."""

import json
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "benchmarks"))

import measure_ladders
import report_ladders

LESSON = (
    "Before.\n<!-- steps -->\n<!-- end -->\n<!-- gain fast dram__bytes.sum -->\nold\n<!-- end -->\n"
)


def results(device="H100"):
    slow = {"name": "slow", "us": 4000.0, "rate": 250.0, "metrics": {"dram__bytes.sum": 3e9}}
    fast = {"name": "fast", "us": 500.0, "rate": 2000.0, "metrics": {"dram__bytes.sum": 1e9}}
    facts = {"device": device, "problem": "a sum", "rate_unit": "GB/s"}
    return {**facts, "steps": [slow, fast], "peer": "CUB", "peer_us": 400.0}


def kernel(name, time, value):
    return {"Kernel Name": name, measure_ladders.DURATION: time, "x.sum": value, "x.pct": value}


class Report(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        for name in report_ladders.LADDERS:
            (self.folder / name).mkdir()
            (self.folder / name / "README.md").write_text(LESSON)
            (self.folder / f"ladder_{name}.json").write_text(json.dumps(results()))

    def test_the_figures_replace_the_old_ones(self):
        report_ladders.write_report(self.folder, self.folder)
        lesson = (self.folder / "scan" / "README.md").read_text(encoding="utf-8")
        self.assertIn("| [2. `fast`](2_fast.cuh) | 500 | 2,000 | 8.00× | 80.0% |", lesson)
        self.assertIn("| Peer: CUB | 400 | 2,500 |", lesson)
        self.assertIn("from 3,000 MB to 1,000 MB.\n- The step is 8.00 times as fast.\n<!--", lesson)
        self.assertTrue(lesson.startswith("Before.\n"))
        self.assertEqual(report_ladders.metrics_in(lesson), ["dram__bytes.sum"])
        self.assertIn("fast", (self.folder / "scan" / "steps.svg").read_text(encoding="utf-8"))

    def test_results_from_two_cards_change_nothing(self):
        (self.folder / "ladder_sort.json").write_text(json.dumps(results("H200")))
        with self.assertRaisesRegex(ValueError, "H100 and H200"):
            report_ladders.write_report(self.folder, self.folder)
        self.assertEqual((self.folder / "reduce" / "README.md").read_text(), LESSON)


class Metrics(unittest.TestCase):
    def test_a_step_has_its_own_kernels_and_those_of_cub_that_follow(self):
        names = ["_ZN3cub4scan", "_ZN2ab1k", "_ZN3abc1k", "_ZN3cub4scan", "_ZN3abc1k"]
        by_step = measure_ladders.kernels_by_step(
            [kernel(n, "1", "1") for n in names], ["ab", "abc"]
        )
        self.assertEqual({step: len(found) for step, found in by_step.items()}, {"ab": 2, "abc": 3})

    def test_counts_add_up_and_rates_are_weighted_by_time(self):
        kernels = [kernel("a", "3,000", "10"), kernel("b", "1,000", "50")]
        self.assertEqual(measure_ladders.combine(kernels, "x.sum"), 60)
        self.assertEqual(measure_ladders.combine(kernels, "x.pct"), 20)


if __name__ == "__main__":
    unittest.main()

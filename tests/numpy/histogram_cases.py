"""The histogram against NumPy's, and against Python's exact arithmetic where NumPy's rounds."""

from bisect import bisect_right
from fractions import Fraction

import numpy as np
from sample_test import FLOATS, INTEGERS, SampleTest


class HistogramTest(SampleTest):
    def assert_even(self, values, bins, low, high, expected, *more_flags):
        flags = ["--bins", str(bins), "--low", str(low), "--high", str(high), *more_flags]
        counts = self.result_of({"--input": values}, *flags)
        np.testing.assert_array_equal(counts, expected, strict=True)

    def assert_between(self, values, edges):
        """Python compares an int with a float exactly."""
        bounds = edges.tolist()
        reached = [bisect_right(bounds, value) for value in values.tolist() if not np.isnan(value)]
        expected = np.bincount(reached, minlength=edges.size + 1)[1:-1]
        expected[-1] += values.tolist().count(bounds[-1])
        counts = self.result_of({"--input": values, "--edges": edges})
        np.testing.assert_array_equal(counts, expected, strict=True)


class IntegerHistograms(HistogramTest):
    def assert_exact(self, values, bins, low, high):
        start, span = Fraction(low), Fraction(high) - Fraction(low)
        inside = [(x - start) * bins // span for x in values.ravel().tolist() if low <= x <= high]
        counts = np.bincount(np.minimum(inside, bins - 1), minlength=bins)
        self.assert_even(values, bins, low, high, counts)

    def test_the_whole_range_of_each_type(self):
        for dtype in INTEGERS:
            low, high = int(np.iinfo(dtype).min), int(np.iinfo(dtype).max) + 1
            edges = [low + (high - low) * i // 7 for i in range(7)]
            values = self.any_values(dtype, (50, 100))
            values[0, :15] = [*edges, *(edge + 1 for edge in edges), high - 1]
            self.assert_exact(values, 7, low, high)

    def test_fractional_bounds(self):
        values = self.random.integers(-20, 20, 5000, np.int32)
        self.assert_even(values, 21, -10.5, 10.5, np.histogram(values, 21, (-10.5, 10.5))[0])
        self.assert_exact(values, 100, -0.1, 9.9)

    def test_edges_of_another_type(self):
        values = 2**62 + self.random.integers(-2000, 2000, 5000)
        self.assert_between(values, np.array([0, 2**62 - 1, 2**62 + 1, 2**64 - 1], np.uint64))
        self.assert_between(values, np.array([-np.inf, 2.0**62 - 512, 2.0**62 + 1024, np.inf]))
        self.assert_between(self.any_values("u1", 5000), np.array([-3, 0.5, 7, 7, 255, 300], "f4"))


class FloatHistograms(HistogramTest):
    def test_values_on_and_beside_the_edges(self):
        for dtype in FLOATS:
            for bins, low, high in ((1000, -2.7, 3.1), (100003, 0, 1)):
                edges = np.linspace(low, high, bins + 1).astype(dtype)
                beside = [np.nextafter(edges, np.array(to, dtype)) for to in (-9, 9)]
                values = np.concatenate([edges, *beside, self.sort_keys(dtype, 50000)])
                wide = values.astype(np.float64)
                self.assert_even(values, bins, low, high, np.histogram(wide, bins, (low, high))[0])

    def test_from_the_minimum_to_the_maximum(self):
        values = self.random.integers(0, 12, 4812) / 4
        self.assert_even(values, 10, 0, 2.75, np.histogram(values)[0])
        self.assert_between(values, np.histogram_bin_edges(values))
        half_open = np.histogram(values[values < 2.75], 10, (0, 2.75))[0]
        self.assert_even(values, 10, 0, 2.75, half_open, "--half-open")

    def test_edges(self):
        edges = np.sort(self.any_values("f8", 3000))
        self.assert_between(np.concatenate([edges.astype("f4"), self.sort_keys("f4", 9000)]), edges)
        self.assert_between(self.sort_keys("f8", 9000), np.array([-1, 0, 2], np.int16))

    def test_no_values(self):
        self.assert_even(np.zeros((0, 3)), 2, 0, 1, np.zeros(2, np.int64))


class HistogramRefusals(SampleTest):
    def test_bad_edges(self):
        for edges, *phrases in (
            ([0, 2.5, 1], "holds 1 at index 2, after 2.5"),
            ([0, np.nan, 1], "NaN at index 1"),
            ([1], "shape (1,)", "2 to 16777217"),
            ([[0, 1], [2, 3]], "shape (2, 2)"),
        ):
            with self.subTest(phrases[0]):
                self.assert_refused({"--input": np.ones(3), "--edges": edges}, *phrases)

    def test_bad_bounds(self):
        for dtype, flags, phrase in (
            ("f4", "--low 0", "needs both --low and --high"),
            ("f4", "--low 1 --high 1.0000000000000004", "give fewer --bins"),
            ("i4", "--low 1e-30 --high 1e9", "too many digits"),
        ):
            with self.subTest(phrase):
                run = self.run_sample({"--input": np.ones(3, dtype)}, *flags.split())
                self.assertEqual(run.returncode, 2, run.stderr)
                self.assertIn(phrase, run.stderr)
                self.assertEqual(self.output.read_bytes(), b"an earlier result")

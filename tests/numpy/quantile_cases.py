"""Quantiles against numpy.quantile, bit for bit."""

import warnings
from itertools import pairwise

import numpy as np
from sample_test import FLOATS, INTEGERS, SampleTest

METHODS = ("linear", "lower", "higher", "nearest")


def numpy_quantiles(values, levels, method, skips_nans=False):
    take = np.nanquantile if skips_nans else np.quantile
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # About NaNs and infinities.
        return take(values.astype(np.float64), levels, axis=-1, method=method)


class Quantiles(SampleTest):
    def assert_gives(self, files, levels, method, expected, skips_nans=False):
        flags = ["--quantiles", ",".join(map(str, levels)), "--method", method]
        actual = self.result_of(files, *flags, *["--skip-nans"] * skips_nans)
        np.testing.assert_array_equal(actual, expected, strict=True)

    def assert_rows_agree(self, values, levels, method, skips_nans=False):
        expected = numpy_quantiles(values, levels, method, skips_nans)
        self.assert_gives({"--input": values}, levels, method, expected, skips_nans)

    def test_each_type_and_method(self):
        shapes = [(7, 43, 26), (3, 5000), (1200007,)]
        for number, dtype in enumerate(INTEGERS + FLOATS):
            levels = [0.0, 0.5, 1.0, *self.random.random(13).tolist()]
            values = self.any_values(dtype, shapes[number % 3])
            self.assert_rows_agree(values, levels, METHODS[number % 4 * (dtype not in FLOATS)])

    def test_nans_and_infinities(self):
        values = self.any_values("f4", (3000, 6))
        for odd in (np.nan, np.inf, -np.inf):
            values[self.random.random(values.shape) < 0.15] = odd
        values[7] = np.nan
        for method in ("linear", "nearest"):
            for skips_nans in (False, True):
                self.assert_rows_agree(values, [0.0, 0.1, 0.5, 0.7, 1.0], method, skips_nans)

    def test_fortran_order(self):
        self.assert_rows_agree(self.any_values("f8", (300, 50)).T, [0.25], "linear")

    def test_ragged_segments(self):
        values = self.any_values("f4", 1000003)
        offsets = self.ragged_offsets(values.size, "i4")
        levels = [0.25, 0.5]
        expected = np.full((2, offsets.size - 1), np.nan)
        for s, (begin, end) in enumerate(pairwise(offsets)):
            if end > begin:
                expected[:, s] = numpy_quantiles(values[begin:end], levels, "linear")
        self.assert_gives({"--input": values, "--offsets": offsets}, levels, "linear", expected)

    def test_no_values(self):
        self.assert_gives({"--input": np.zeros((3, 0))}, [0.5], "linear", np.full((1, 3), np.nan))


class QuantileRefusals(SampleTest):
    def test_bad_levels(self):
        for levels, cause in (
            ("0.5,90", "90 is not from 0 to 1"),
            ("0.5,,0.7", "a comma too many"),
            ("0.5;0.7", "is not a finite number"),
            ("nan", "is not a finite number"),
            (",".join(["0.5"] * 17), "give at most 16"),
        ):
            run = self.run_sample({"--input": np.ones(4)}, "--quantiles", levels)
            self.assertEqual(run.returncode, 2, run.stderr)
            self.assertIn(cause, run.stderr)
            self.assertEqual(self.output.read_bytes(), b"an earlier result")

    def test_bad_offsets(self):
        self.assert_refused({"--input": np.ones(6), "--offsets": [0, 4, 3, 6]}, "3 at index 2")

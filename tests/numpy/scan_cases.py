"""The scan against numpy.cumsum."""

import numpy as np
from sample_test import SampleTest


class IntegerScans(SampleTest):
    def test_each_type_widens_and_is_flattened(self):
        for dtype in ("i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"):
            limits = np.iinfo(dtype)
            values = self.random.integers(limits.min, limits.max, (301, 333), dtype, endpoint=True)
            actual = self.result_of({"--input": values})
            np.testing.assert_array_equal(actual, np.cumsum(values), strict=True)

    def test_exclusive_rows(self):
        ones = np.ones((3, 260), np.uint8)
        actual = self.result_of({"--input": ones}, "--exclusive", "--segment=260")
        np.testing.assert_array_equal(actual, (ones.cumsum(axis=-1) - ones).ravel(), strict=True)


class FloatScans(SampleTest):
    def test_each_type_is_kept(self):
        for dtype in (np.float32, np.float64):
            values = self.random.random(100003).astype(dtype)
            actual = self.result_of({"--input": values})
            self.assertEqual((actual.dtype, actual.shape), (values.dtype, values.shape))
            exact = np.cumsum(values, dtype=np.longdouble)
            self.assertLessEqual(np.abs(actual / exact - 1).max(), 50 * np.finfo(dtype).eps)

    def test_float16_is_added_in_float32(self):
        values = self.random.integers(0, 4, 20011).astype(np.float16)
        expected = np.cumsum(values, dtype=np.float32).astype(np.float16)
        np.testing.assert_array_equal(self.result_of({"--input": values}), expected, strict=True)

    def test_an_infinity_reaches_only_later_sums(self):
        values = np.ones(20000, np.float32)
        values[12345] = -np.inf
        actual = self.result_of({"--input": values})
        np.testing.assert_array_equal(actual, np.cumsum(values), strict=True)


class RaggedScans(SampleTest):
    def assert_scans(self, values, offsets):
        files = {"--input": values, "--offsets": offsets}
        parts = np.split(values.ravel(), offsets[1:-1])
        sums = np.concatenate([np.cumsum(part) for part in parts])
        np.testing.assert_array_equal(self.result_of(files), sums, strict=True)
        before = sums - values.ravel()
        np.testing.assert_array_equal(self.result_of(files, "--exclusive"), before, strict=True)

    def test_integers_widen_and_are_flattened(self):
        for dtype, offset_type in (("i1", "i4"), ("u2", "i8"), ("i4", "i4"), ("u8", "i8")):
            values = self.any_values(dtype, (301, 333))
            self.assert_scans(values, self.ragged_offsets(values.size, offset_type))

    def test_floats_whose_sums_are_exact(self):
        for dtype in (np.float16, np.float32, np.float64):
            values = self.random.integers(-1, 2, 100003).astype(dtype)
            self.assert_scans(values, self.ragged_offsets(values.size))

    def test_nans_and_huge_values_stay_in_their_segments(self):
        values = np.array([1, np.nan, 2, np.inf, -np.inf, 3e38, 3e38, 4, np.nan], np.float32)
        files = {"--input": values, "--offsets": np.array([0, 3, 4, 5, 6, 7, 9])}
        values_after = np.where(np.arange(9) == 2, np.float32(np.nan), values)
        np.testing.assert_array_equal(self.result_of(files), values_after, strict=True)


class AxisScans(SampleTest):
    def test_every_axis_of_four(self):
        for axis, dtype in {0: "f4", 1: "i2", 2: "f8", 3: "u1", -1: "f2", -4: "i8"}.items():
            values = self.random.integers(0, 4, (5, 301, 7, 33)).astype(dtype)
            actual = self.result_of({"--input": values}, "--axis", str(axis))
            np.testing.assert_array_equal(actual, values.cumsum(axis), strict=True)

    def test_exclusive_in_fortran_order(self):
        values = np.asfortranarray(self.any_values("i4", (3, 9001, 2)))
        actual = self.result_of({"--input": values}, "--axis=1", "--exclusive")
        np.testing.assert_array_equal(actual, values.cumsum(1) - values, strict=True)

    def test_a_nan_stays_in_its_column(self):
        values = np.array([[1, np.nan, np.inf], [2, 3, -np.inf], [4, 5, 6]], np.float32)
        with np.errstate(invalid="ignore"):
            expected = values.cumsum(0)
        actual = self.result_of({"--input": values}, "--axis=0")
        np.testing.assert_array_equal(actual, expected, strict=True)


class ScanRefusals(SampleTest):
    def test_the_first_bad_offset_is_named(self):
        files = {"--input": np.ones((2, 3)), "--offsets": np.array([0, 4, 3, 2, 6])}
        self.assert_refused(files, "offsets.npy holds 3 at index 2, after 4", "from 0 to 6")

    def test_an_axis_that_the_array_lacks(self):
        for axis in ("2", "-3"):
            run = self.run_sample({"--input": np.ones((2, 3))}, "--axis", axis)
            self.assertEqual(run.returncode, 2, run.stderr)
            self.assertIn(f"no axis {axis}; give one from -2 to 1", run.stderr)

    def test_each_cause_is_named_with_its_mend(self):
        for values, *phrases in (
            (np.ones(3, bool), "holds bool", "astype"),
            (np.array([1, np.nan]), "NaN at index 1", "isnan"),
            (np.array([np.inf, -np.inf]), "inf and -inf", "isfinite"),
            (np.array([3e38, 3e38], np.float32), "overflows", "scale"),
        ):
            with self.subTest(phrases[0]):
                self.assert_refused({"--input": values}, *phrases)

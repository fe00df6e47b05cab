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


class ScanRefusals(SampleTest):
    def test_each_cause_is_named_with_its_mend(self):
        for values, *phrases in (
            (np.ones(3, bool), "holds bool", "astype"),
            (np.array([1, np.nan]), "NaN at index 1", "isnan"),
            (np.array([np.inf, -np.inf]), "inf and -inf", "isfinite"),
            (np.array([3e38, 3e38], np.float32), "overflows", "scale"),
        ):
            with self.subTest(phrases[0]):
                self.assert_refused({"--input": values}, *phrases)

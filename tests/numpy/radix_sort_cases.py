"""The sort against NumPy's stable one."""

import numpy as np
from sample_test import SampleTest


class SortTest(SampleTest):
    def assert_sorts(self, keys, order, *flags):
        order_file = self.folder / "order.npy"
        actual = self.result_of({"--input": keys}, "--output-order", order_file, *flags)
        np.testing.assert_array_equal(np.load(order_file), order, strict=True)
        self.assertEqual((actual.dtype, actual.shape), (keys.dtype, keys.shape))
        self.assertTrue(actual.tobytes() == keys[order].tobytes(), "the keys' bits differ")


class IntegerSorts(SortTest):
    def test_each_type(self):
        for dtype in ("i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"):
            limits = np.iinfo(dtype)
            keys = self.random.integers(limits.min, limits.max, 200003, dtype, endpoint=True)
            self.assert_sorts(keys, np.argsort(keys, kind="stable"))

    def test_descending_by_some_bits(self):
        keys = self.random.integers(0, 2**32, 1001, np.uint32)
        order = np.argsort(~keys >> 3 & 0x1FF, kind="stable")
        self.assert_sorts(keys, order, "--descending", "--begin-bit=3", "--end-bit=12")


class FloatSorts(SortTest):
    def keys(self, dtype, count, *specials):
        keys = self.random.standard_normal(count).astype(dtype)
        keys[::7] = self.random.choice([0.0, -0.0, np.inf, -np.inf, *specials], keys[::7].size)
        return keys

    def test_zeros_infinities_and_nan(self):
        for dtype in (np.float16, np.float32, np.float64):
            keys = self.keys(dtype, 200003, np.nan, -np.nan)
            self.assert_sorts(keys, np.argsort(keys, kind="stable"))

    def test_descending(self):
        keys = self.keys(np.float32, 20011)
        self.assert_sorts(keys, np.argsort(-keys, kind="stable"), "--descending")

    def test_nans_are_equal_and_greatest(self):
        keys = np.array([1, np.nan, -np.inf, np.copysign(np.nan, -1), np.inf])
        self.assert_sorts(keys, np.array([2, 0, 4, 1, 3]))
        self.assert_sorts(keys, np.array([1, 3, 4, 0, 2]), "--descending")


class SortRefusals(SampleTest):
    def test_each_cause_is_named_with_its_mend(self):
        for keys, *phrases in (
            (np.ones((2, 3)), "2 dimensions", "ravel"),
            (np.float32(1), "0 dimensions", "ravel"),
            (np.ones(3, bool), "holds bool", "astype"),
            (np.ones(3, "m8[ns]"), "holds timedelta64", "astype(numpy.int64)"),
        ):
            with self.subTest(phrases[0]):
                self.assert_refused({"--input": keys}, *phrases)

    def test_a_range_is_held_to_the_width_of_the_keys(self):
        run = self.run_sample({"--input": np.ones(3, np.int8)}, "--end-bit=9")
        self.assertEqual(run.returncode, 2, run.stderr)
        self.assertIn("int8 keys", run.stderr)

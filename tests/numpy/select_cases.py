"""The filter against NumPy's a[mask], and the group-by against numpy.unique and numpy.add.at."""

import numpy as np
from sample_test import FLOATS, INTEGERS, SampleTest


class Filters(SampleTest):
    def assert_filters(self, values, mask):
        actual = self.result_of({"--input": values, "--mask": mask})
        expected = values[mask]
        self.assertEqual((actual.dtype, actual.shape), (expected.dtype, expected.shape))
        self.assertTrue(actual.tobytes() == expected.tobytes(), f"the {values.dtype} bits differ")

    def test_each_type_keeps_its_bits(self):
        # Random bytes include NaNs of all kinds.
        for dtype in map(np.dtype, (*INTEGERS, *FLOATS, "c8", "c16")):
            values = np.frombuffer(self.random.bytes(100003 * dtype.itemsize), dtype)
            self.assert_filters(values, self.any_values(bool, 100003))
        self.assert_filters(self.any_values(bool, 100003), self.any_values(bool, 100003))

    def test_a_mask_picks_values_or_rows(self):
        values = self.any_values("f4", (31, 20, 3))
        for dimensions in range(4):
            self.assert_filters(values, self.any_values(bool, values.shape[:dimensions]))
        self.assert_filters(values.T, values.T > 0)  # Both are saved in Fortran order.

    def test_all_none_and_nothing(self):
        self.assert_filters(np.arange(100003), np.ones(100003, bool))
        self.assert_filters(np.arange(100003), np.zeros(100003, bool))
        self.assert_filters(np.zeros(0, np.float32), np.zeros(0, bool))
        self.assert_filters(np.zeros((3, 0)), np.array([True, False, True]))


class FilterRefusals(SampleTest):
    def test_each_cause_is_named_with_its_mend(self):
        for values, mask, *phrases in (
            (np.ones(4), np.ones(3, bool), "mask.npy has shape (3,)", "have shape (4,)"),
            (np.ones((2, 3)), np.ones(3, bool), "shape (3,)", "first dimensions"),
            (np.ones(6), np.ones((6, 1), bool), "shape (6, 1)"),
            (np.ones(3), np.ones(3, np.uint8), "mask.npy holds uint8", "a != 0"),
            (np.ones(3, "M8[s]"), np.ones(3, bool), "holds datetime64", "astype(numpy.int64)"),
        ):
            with self.subTest(phrases[0]):
                self.assert_refused({"--input": values, "--mask": mask}, *phrases)


class GroupBy(SampleTest):
    def assert_groups(self, keys, values, mask=None):
        files = {"--input-keys": keys, "--input": values}
        if mask is not None:
            files["--mask"] = mask
            keys, values = keys[mask], values[mask]
        distinct, groups = np.unique(keys.ravel(), return_inverse=True)
        dtype = values[:0].sum().dtype
        sums = np.zeros(distinct.size, np.float64 if dtype.kind == "f" else dtype)
        with np.errstate(invalid="ignore"):
            np.add.at(sums, groups, values.ravel().astype(sums.dtype))

        keys_file = self.folder / "keys.npy"
        actual = self.result_of(files, "--output-keys", keys_file)
        np.testing.assert_array_equal(np.load(keys_file), distinct, strict=True)
        np.testing.assert_array_equal(actual, sums.astype(dtype), strict=True)

    def test_each_type_of_key_and_of_value(self):
        key_types = ("i1", "u1", "f2", "?", "i4", "u2", "f4", "i2", "f8", "i8", "u4", "u8")
        for index, dtype in enumerate(("?", *INTEGERS, *FLOATS)):
            keys = self.random.choice(self.any_values(key_types[index], 3000), 150001)
            values = self.any_values(dtype, keys.size)
            if dtype in FLOATS:
                values = np.round(values * 64) / 64  # So that every order gives one sum.
            self.assert_groups(
                keys, values, self.any_values(bool, keys.size) if index % 2 else None
            )

    def test_nans_and_zeros(self):
        keys = np.array([0.0, np.nan, 2, -0.0, -np.inf, 2, 5, 5])
        values = np.array([1, 2, np.nan, 4, 8, 16, np.inf, -np.inf], np.float32)
        self.assert_groups(keys, values, ~np.isnan(keys))
        self.assert_groups(keys, values, ~np.isnan(keys) & np.isfinite(values))

    def test_huge_values_in_different_groups(self):
        self.assert_groups(np.arange(3), np.full(3, 1e308))

    def test_a_labelled_image(self):
        labels = self.random.integers(0, 9, (40, 50), np.uint8)
        self.assert_groups(labels, self.any_values("u2", labels.shape), labels > 0)

    def test_every_key_or_none(self):
        keys = self.random.permutation(20011)
        self.assert_groups(keys, keys)
        self.assert_groups(keys, keys, keys < 0)
        self.assert_groups(keys[:0], keys[:0])


class GroupByRefusals(SampleTest):
    def test_each_cause_is_named_with_its_mend(self):
        table = {"--input-keys": np.arange(3), "--input": np.ones(3)}
        for change, *phrases in (
            ({"--input": np.ones(4)}, "input.npy has shape (4,)", "one value for each key"),
            ({"--mask": np.ones(2, bool)}, "mask.npy has shape (2,)"),
            ({"--mask": np.ones(3)}, "mask.npy holds float64", "a != 0"),
            ({"--input-keys": [1, np.nan, np.nan]}, "NaN at index 1", "~numpy.isnan(keys)"),
            ({"--input-keys": ["a", "b", "a"]}, "<U1", "array of numbers"),
            ({"--input-keys": [7, 0, 7], "--input": np.full(3, 1e308)}, "overflows", "scale"),
        ):
            with self.subTest(phrases[0]):
                self.assert_refused(table | change, *phrases)

    def test_one_output_that_cannot_be_written_stops_both(self):
        table = {"--input-keys": np.arange(3), "--input": np.ones(3)}
        for path, cause in (("absent/k.npy", "cannot be written"), ("input.npy", "also an input")):
            run = self.run_sample(table, "--output-keys", self.folder / path)
            self.assertEqual(run.returncode, 2, run.stderr)
            self.assertIn(cause, run.stderr)
            self.assertEqual(self.output.read_bytes(), b"an earlier result")

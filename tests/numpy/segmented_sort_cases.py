"""The segmented sort against NumPy's stable one."""

from itertools import pairwise

import numpy as np
from sample_test import FLOATS, INTEGERS, SampleTest


class SegmentedSortTest(SampleTest):
    def assert_sorts(self, files, sorted_keys, order, *flags):
        order_file = self.folder / "order.npy"
        actual = self.result_of(files, "--output-order", order_file, *flags)
        np.testing.assert_array_equal(np.load(order_file), order, strict=True)
        self.assertEqual((actual.dtype, actual.shape), (sorted_keys.dtype, sorted_keys.shape))
        self.assertTrue(actual.tobytes() == sorted_keys.tobytes(), "the keys' bits differ")


class RowSorts(SegmentedSortTest):
    def assert_sorts_rows(self, keys):
        order = np.argsort(keys, axis=-1, kind="stable")
        self.assert_sorts({"--input": keys}, np.take_along_axis(keys, order, -1), order)

    def test_each_type(self):
        shapes = [(7, 43, 33), (300, 333), (9, 4001), (3, 30011), (2, 128256)]
        for number, dtype in enumerate(INTEGERS + FLOATS):
            self.assert_sorts_rows(self.sort_keys(dtype, shapes[number % len(shapes)]))

    def test_one_row_and_fortran_order(self):
        self.assert_sorts_rows(self.sort_keys("f4", 100003))
        self.assert_sorts_rows(self.sort_keys("i2", (30, 50)).T)

    def test_empty_rows_and_no_rows(self):
        self.assert_sorts_rows(np.zeros((5, 0), np.float32))
        self.assert_sorts_rows(np.zeros((2, 0, 5), np.int8))

    def test_descending_keeps_the_order_of_ties(self):
        keys = self.random.integers(-9, 9, (50, 700))
        order = np.argsort(-keys, kind="stable")
        sorted_keys = np.take_along_axis(keys, order, -1)
        self.assert_sorts({"--input": keys}, sorted_keys, order, "--descending")


class RaggedSorts(SegmentedSortTest):
    def test_each_kind_of_key_and_offset(self):
        for dtype, offset_type in (("u1", "i4"), ("f2", "u4"), ("f4", "i8"), ("i8", "u8")):
            keys = self.sort_keys(dtype, 1000003)
            offsets = self.ragged_offsets(keys.size, offset_type)
            segments = [keys[begin:end] for begin, end in pairwise(offsets)]
            orders = [np.argsort(segment, kind="stable") for segment in segments]
            sorted_keys = np.concatenate([s[o] for s, o in zip(segments, orders, strict=True)])
            files = {"--input": keys, "--offsets": offsets}
            self.assert_sorts(files, sorted_keys, np.concatenate(orders))


class SegmentedSortRefusals(SampleTest):
    def test_each_cause_is_named(self):
        for files, *phrases in (
            ({"--input": np.ones(6), "--offsets": [0, 4, 3, 6]}, "holds 3 at index 2, after 4"),
            ({"--input": np.ones(6), "--offsets": [0, 4]}, "where the last segment ends"),
            ({"--input": np.ones((2, 3)), "--offsets": [0, 3]}, "2 dimensions", "ravel"),
            ({"--input": np.float32(1)}, "0 dimensions", "ravel"),
            ({"--input": np.ones(3, bool)}, "holds bool", "astype"),
        ):
            with self.subTest(phrases[0]):
                self.assert_refused(files, *phrases)

"""Top-k against the start of NumPy's stable sort."""

from itertools import pairwise

import numpy as np
from sample_test import FLOATS, INTEGERS, SampleTest


def best_first(keys, smallest):
    """The stable order along the last axis. A NaN is the largest key."""
    if smallest:
        return np.argsort(keys, axis=-1, kind="stable")
    return keys.shape[-1] - 1 - np.argsort(keys[..., ::-1], axis=-1, kind="stable")[..., ::-1]


class TopKTest(SampleTest):
    def assert_takes(self, files, k, smallest, top, order):
        order_file = self.folder / "order.npy"
        flags = ["--k", str(k), "--output-order", order_file] + ["--smallest"] * smallest
        actual = self.result_of(files, *flags)
        np.testing.assert_array_equal(np.load(order_file), order, strict=True)
        self.assertEqual((actual.dtype, actual.shape), (top.dtype, top.shape))
        self.assertTrue(actual.tobytes() == top.tobytes(), "the keys' bits differ")


class RowTopK(TopKTest):
    def assert_takes_from_rows(self, keys, k, smallest=False):
        order = best_first(keys, smallest)[..., :k]
        self.assert_takes(
            {"--input": keys}, k, smallest, np.take_along_axis(keys, order, -1), order
        )

    def test_each_type(self):
        shapes = [((7, 43, 33), 33), ((3, 128256), 50), ((1200007,), 2500), ((4, 9001), 7000)]
        for number, dtype in enumerate(INTEGERS + FLOATS):
            shape, k = shapes[number % len(shapes)]
            self.assert_takes_from_rows(self.sort_keys(dtype, shape), k, number % 3 == 0)

    def test_fortran_order_and_nothing_to_take(self):
        self.assert_takes_from_rows(self.sort_keys("f4", (300, 50)).T, 8)
        self.assert_takes_from_rows(self.sort_keys("i2", (3, 50)), 0)
        self.assert_takes_from_rows(np.zeros((2, 0, 5), np.int8), 5)


class RaggedTopK(TopKTest):
    def test_short_segments_mark_their_empty_slots(self):
        for dtype, offset_type, k in (("u1", "i4", 3), ("f2", "u4", 100), ("f8", "i8", 2100)):
            keys = self.sort_keys(dtype, 1000003)
            offsets = self.ragged_offsets(keys.size, offset_type)
            top = np.zeros((offsets.size - 1, k), dtype)
            order = np.full(top.shape, -1, np.int64)
            for s, (begin, end) in enumerate(pairwise(offsets)):
                best = best_first(keys[begin:end], k == 100)[:k]
                top[s, : best.size] = keys[begin:end][best]
                order[s, : best.size] = best
            self.assert_takes({"--input": keys, "--offsets": offsets}, k, k == 100, top, order)

    def test_no_keys(self):
        files = {"--input": np.zeros(0, np.float32), "--offsets": [0, 0, 0]}
        for k in (2, 3000):
            self.assert_takes(files, k, False, np.zeros((2, k), np.float32), np.full((2, k), -1))


class TopKRefusals(SampleTest):
    def test_bad_files(self):
        self.assert_refused({"--input": np.ones(6), "--offsets": [0, 4, 3, 6]}, "3 at index 2")
        self.assert_refused({"--input": np.float32(1)}, "0 dimensions", "ravel")

    def test_k_past_the_length_of_rows(self):
        run = self.run_sample({"--input": np.ones((9, 4))}, "--k", "5")
        self.assertEqual(run.returncode, 2, run.stderr)
        self.assertIn("--k is 5, but a row has only 4 keys", run.stderr)
        self.assertEqual(self.output.read_bytes(), b"an earlier result")

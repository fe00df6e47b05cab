"""The segmented reduction against NumPy's of each segment."""

import numpy as np
from sample_test import FLOATS, INTEGERS, SampleTest, npy_bytes


def reduce_last_axis(values, op):
    """NumPy's answer. For no values, that is the end of the type's range."""
    if op == "sum":
        if values.dtype.kind != "f":
            return values.sum(-1)
        with np.errstate(invalid="ignore"):
            return values.sum(-1, np.longdouble).astype(values.dtype)
    if values.dtype.kind in "iu":
        least, greatest = np.iinfo(values.dtype).min, np.iinfo(values.dtype).max
    else:
        least, greatest = (False, True) if values.dtype == bool else (-np.inf, np.inf)
    return values.min(-1, initial=greatest) if op == "min" else values.max(-1, initial=least)


class SegmentedTest(SampleTest):
    def assert_reduces(self, values, offsets=None, ops=("sum", "min", "max")):
        for op in ops:
            files = {"--input": values}
            if offsets is None:
                expected = np.asarray(reduce_last_axis(values, op))
            else:
                files["--offsets"] = offsets
                parts = [values[offsets[i] : offsets[i + 1]] for i in range(offsets.size - 1)]
                dtype = reduce_last_axis(values, op).dtype
                expected = np.array([reduce_last_axis(part, op) for part in parts], dtype)
            actual = self.result_of(files, "--op", op)
            np.testing.assert_array_equal(actual, expected, f"{op} of {values.dtype}", strict=True)

    def exactly_summable(self, dtype, shape):
        return (self.random.integers(-1000, 1001, shape) / 64).astype(dtype)


class RaggedReductions(SegmentedTest):
    def test_each_integer_type(self):
        for index, dtype in enumerate(("?", *INTEGERS)):
            offsets = self.ragged_offsets(100003, ("i4", "i8", "u4", "u8")[index % 4])
            ops = ("sum", "min" if index % 3 else "max")
            self.assert_reduces(self.any_values(dtype, 100003), offsets, ops)

    def test_each_float_type(self):
        for dtype in FLOATS:
            self.assert_reduces(self.exactly_summable(dtype, 100003), self.ragged_offsets(100003))

    def test_a_nan_or_an_infinity_stays_in_its_segment(self):
        values = np.array([1, np.nan, 2, 3, np.inf, 4, np.inf, -np.inf, 5], np.float32)
        self.assert_reduces(values, np.array([0, 3, 4, 6, 8, 9]))

    def test_huge_values_in_different_segments(self):
        self.assert_reduces(np.full(3, 1e308), np.arange(4))

    def test_no_values_or_no_segments(self):
        self.assert_reduces(np.zeros(0, np.int16), np.zeros(4, np.int32), ["max"])
        self.assert_reduces(np.zeros(0, np.float32), np.zeros(1, np.int32), ["sum"])


class RowReductions(SegmentedTest):
    def test_each_kind_of_number(self):
        self.assert_reduces(self.any_values("i4", (7, 43, 333)))
        self.assert_reduces(self.any_values("u8", (3, 40001)))
        self.assert_reduces(self.exactly_summable("f4", (20011, 3)))

    def test_one_row_and_fortran_order(self):
        self.assert_reduces(self.any_values("u1", 100003), ops=["sum"])
        self.assert_reduces(self.any_values("i2", (30, 50)).T, ops=["sum"])

    def test_every_axis_of_four(self):
        shape = (5, 301, 7, 33)
        for axis, op in {0: "sum", 1: "sum", 2: "sum", 3: "sum", -3: "min", -4: "max"}.items():
            values = (
                self.any_values("i4", shape) if axis % 2 else self.exactly_summable("f4", shape)
            )
            actual = self.result_of({"--input": values}, "--op", op, "--axis", str(axis))
            np.testing.assert_array_equal(actual, getattr(values, op)(axis), strict=True)

    def test_an_empty_axis_and_an_axis_of_nothing(self):
        values = np.zeros((2, 0, 5), np.int8)
        for axis in (0, 1):
            actual = self.result_of({"--input": values}, f"--axis={axis}")
            np.testing.assert_array_equal(actual, values.sum(axis), strict=True)

    def test_empty_rows_and_no_rows(self):
        self.assert_reduces(np.zeros((5, 0), np.float32), ops=["min"])
        self.assert_reduces(np.zeros((2, 0, 5), np.int8), ops=["sum"])


class SegmentedRefusals(SampleTest):
    def test_the_first_bad_offset_is_named(self):
        for offsets, *phrases in (
            ([0, 4, 3, 2, 6], "holds 3 at index 2, after 4", "never decrease"),
            ([0, -1, 6], "holds -1 at index 1", "from 0 to 6"),
            ([0, 7, 2, 6], "holds 7 at index 1, past the end"),
            ([2, 4, 6], "holds 2 at index 0, where the first segment starts"),
            ([0, 2, 4], "holds 4 at index 2, where the last segment ends", "one more than"),
            ([[0, 3], [3, 6]], "shape (2, 2)"),
            (np.zeros(0, np.int32), "shape (0,)"),
            ([0.0, 6.0], "holds float64", "int64, int32"),
            (np.array([0, 6], np.int16), "holds int16", "astype(numpy.int64)"),
        ):
            with self.subTest(phrases[0]):
                files = {"--input": np.ones(6), "--offsets": offsets}
                self.assert_refused(files, "offsets.npy", *phrases)

    def test_bad_values(self):
        matrix = {"--input": np.ones((2, 3)), "--offsets": [0, 3]}
        self.assert_refused(matrix, "2 dimensions", "ravel")
        self.assert_refused({"--input": np.float32(1)}, "0 dimensions", "ravel")
        self.assert_refused({"--input": np.ones(3, np.complex64)}, "a.real and a.imag")
        self.assert_refused({"--input": np.array([1e308, 1e308, -1e308])}, "overflows", "scale")
        self.assert_refused({"--input": npy_bytes(np.zeros(0)) + b"\0"}, "more than its array")

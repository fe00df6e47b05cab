"""The reductions against NumPy's."""

import io
from fractions import Fraction

import numpy as np
from sample_test import SampleTest, npy_bytes


class ReduceTest(SampleTest):
    def assert_same(self, actual, expected):
        self.assertEqual((actual.dtype, actual.shape), (expected.dtype, ()))
        self.assertEqual(actual, expected)

    def assert_sum(self, actual, values):
        exact = values.sum(dtype=np.longdouble)
        in_double = values.size * np.finfo(np.float64).eps * np.abs(values).sum(dtype=float)
        self.assertEqual((actual.dtype, actual.shape), (values.dtype, ()))
        self.assertLessEqual(abs(actual - exact), in_double + np.spacing(abs(actual)))


class IntegerReductions(ReduceTest):
    def test_each_type_and_operator(self):
        for dtype in (np.int32, np.uint32, np.int64, np.uint64):
            limits = np.iinfo(dtype)
            values = self.random.integers(limits.min, limits.max, (301, 333), dtype)
            for op in ("sum", "min", "max", "argmin", "argmax"):
                actual = self.result_of({"--input": values}, "--op", op)
                self.assert_same(actual, getattr(values, op)())


class FloatReductions(ReduceTest):
    def test_each_type_and_operator(self):
        for dtype in (np.float16, np.float32, np.float64):
            values = self.random.standard_normal(100003).astype(dtype)
            self.assert_sum(self.result_of({"--input": values}), values)
            self.assert_same(self.result_of({"--input": values}, "--op", "min"), values.min())
            self.assert_same(self.result_of({"--input": values}, "--op", "max"), values.max())

    def test_the_first_tie_or_nan_is_found(self):
        for dtype in (np.float16, np.float32, np.float64):
            ties = self.random.integers(-9, 9, (301, 333)).astype(dtype)
            nans = np.where(self.random.random(ties.shape) < 1e-4, dtype(np.nan), ties)
            for values, op in ((ties, "argmin"), (ties, "argmax"), (nans, "argmax")):
                actual = self.result_of({"--input": values}, "--op", op)
                self.assert_same(actual, getattr(values, op)())

    def test_infinities(self):
        for op, value in (("min", np.inf), ("max", -np.inf), ("sum", np.inf)):
            values = np.full(10, value, np.float32)
            self.assert_same(self.result_of({"--input": values}, "--op", op), values[0])


class Float32Sum(ReduceTest):
    def test_each_shape_and_format_version(self):
        for shape, version in (((), (1, 0)), ((100003,), (2, 0)), ((7, 5, 3), (3, 0))):
            values = self.random.standard_normal(shape).astype(np.float32)
            self.assert_sum(self.result_of({"--input": npy_bytes(values, version)}), values)


class ExactSum(ReduceTest):
    def assert_nearest(self, values):
        actual = self.result_of({"--input": values})
        self.assertEqual((actual.dtype, actual.shape), (values.dtype, ()))
        exact = sum(map(Fraction, values.ravel().tolist()))
        neighbours = [np.nextafter(actual, values.dtype.type(way)) for way in (-np.inf, np.inf)]
        errors = [abs(Fraction(float(value)) - exact) for value in (actual, *neighbours)]
        self.assertEqual(errors[0], min(errors))

    def test_against_fractions(self):
        normal = self.random.standard_normal((101, 99)).astype(np.float32)
        spread = np.ldexp(normal, self.random.integers(-149, 120, normal.shape, np.int32))
        self.assert_nearest(normal)
        self.assert_nearest(np.stack([spread, normal * np.float32(1e-42), -spread]))

    def test_doubles_against_fractions(self):
        normal = self.random.standard_normal((101, 99))
        spread = np.ldexp(normal, self.random.integers(-1074, 1000, normal.shape, np.int32))
        self.assert_nearest(normal)
        self.assert_nearest(np.stack([spread, normal * 1e-300, -spread]))

    def test_values_that_are_not_finite(self):
        for values in ([-np.inf, 3e38, 3e38], [np.inf, -np.inf], [1, np.nan]):
            actual = self.result_of({"--input": np.array(values, np.float32)})
            np.testing.assert_array_equal(actual, np.float32(sum(values)), strict=True)


class ReduceRefusals(SampleTest):
    def test_each_cause_is_named_with_its_mend(self):
        whole = npy_bytes(np.ones(100, np.float32))
        archive = io.BytesIO()
        np.savez(archive, np.ones(3))
        for content, *phrases in (
            (np.ones(3, np.int8), "holds int8", "astype(numpy.int32)"),
            (np.ones(3, bool), "holds bool", "astype"),
            (np.ones(3, np.complex64), "holds complex64", "a.real and a.imag"),
            (np.array(["text"]), "<U4", "array of numbers"),
            (np.array([None]), "|O", "array of numbers"),
            (np.array(["2026-01-01"], "datetime64[D]"), "holds datetime64", "astype(numpy.int64)"),
            (np.zeros(3, [("shape", "f4"), ("größe", "i4")]), "records", "one field"),
            (np.ones(3, np.longdouble), "holds float128", "no conversion keeps"),
            (np.array([1, np.nan], ">f4"), "NaN at index 1", "isnan"),
            (np.array([[1, 2, 3], [np.nan, 5, 6]]).T, "NaN at index 1", "isnan"),
            (np.ones((3, 0)), "empty", "at least one value"),
            (np.array([1, np.nan]), "NaN at index 1", "isnan"),
            (np.array([np.inf, -np.inf]), "inf and -inf", "isfinite"),
            (np.array([1e308, 1e308, -1e308]), "overflows", "scale"),
            (whole[:-1], "cut off", "save it again"),
            (whole[:40], "cut off", "save it again"),
            (b"", "cut off", "save it again"),
            (whole.replace(b"(100,), }" + b" " * 15, b"(100" + b"0" * 15 + b",), }"), "claims"),
            (whole + whole, "more than its array", "one array"),
            (archive.getvalue(), ".npz", "numpy.save"),
            (b"1.0,2.0,3.0\n", "not a .npy file", "numpy.save"),
        ):
            with self.subTest(phrases[0]):
                self.assert_refused({"--input": content}, *phrases)

"""Runs a sample on files that NumPy wrote, and compares what it saves with NumPy's own answer.

Usage: against_numpy.py PROGRAM TEST_CLASS
"""

import io
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np

PROGRAM = sys.argv[1]
SKIPPED = 77


def npy_bytes(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, np.asanyarray(array), version=version)
    return file.getvalue()


class SampleTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="warpbook data ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.output = self.folder / "result.npy"
        self.random = np.random.default_rng(1)

    def run_sample(self, files, *flags):
        """`files` maps a flag to an array, or to the bytes of a file."""
        command = [PROGRAM, "--output", self.output, *flags]
        for flag, content in files.items():
            path = self.folder / f"{flag.lstrip('-')}.npy"
            path.write_bytes(content if isinstance(content, bytes) else npy_bytes(content))
            command += [flag, path]
        self.output.write_bytes(b"an earlier result")
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        if run.returncode == SKIPPED:
            self.skipTest(run.stderr.strip())
        return run

    def result_of(self, files, *flags):
        run = self.run_sample(files, *flags)
        self.assertEqual(run.returncode, 0, run.stderr)
        return np.load(self.output)

    def assert_refused(self, files, *phrases):
        run = self.run_sample(files)
        self.assertEqual(run.returncode, 2, run.stderr)
        for phrase in (".npy", *phrases):
            self.assertIn(phrase, run.stderr)
        self.assertEqual(self.output.read_bytes(), b"an earlier result")

    def assert_same(self, actual, expected):
        self.assertEqual((actual.dtype, actual.shape), (expected.dtype, ()))
        self.assertEqual(actual, expected)

    def assert_sum(self, actual, values):
        exact = values.sum(dtype=np.longdouble)
        in_double = values.size * np.finfo(np.float64).eps * np.abs(values).sum()
        self.assertEqual((actual.dtype, actual.shape), (values.dtype, ()))
        self.assertLessEqual(abs(actual - exact), in_double + np.spacing(abs(actual)))

    def signals(self, *shape):
        real, imaginary = self.random.standard_normal((2, *shape))
        return (real + 1j * imaginary).astype(np.complex64)


class IntegerReductions(SampleTest):
    def test_each_type_and_operator(self):
        for dtype in (np.int32, np.uint32, np.int64, np.uint64):
            limits = np.iinfo(dtype)
            values = self.random.integers(limits.min, limits.max, (301, 333), dtype)
            for op in ("sum", "min", "max"):
                actual = self.result_of({"--input": values}, "--op", op)
                self.assert_same(actual, getattr(values, op)())


class FloatReductions(SampleTest):
    def test_each_type_and_operator(self):
        for dtype in (np.float32, np.float64):
            values = self.random.standard_normal(100003).astype(dtype)
            self.assert_sum(self.result_of({"--input": values}), values)
            self.assert_same(self.result_of({"--input": values}, "--op", "min"), values.min())
            self.assert_same(self.result_of({"--input": values}, "--op", "max"), values.max())

    def test_infinities(self):
        for op, value in (("min", np.inf), ("max", -np.inf), ("sum", np.inf)):
            values = np.full(10, value, np.float32)
            self.assert_same(self.result_of({"--input": values}, "--op", op), values[0])


class Float32Sum(SampleTest):
    def test_each_shape_and_format_version(self):
        for shape, version in (((), (1, 0)), ((100003,), (2, 0)), ((7, 5, 3), (3, 0))):
            values = self.random.standard_normal(shape).astype(np.float32)
            self.assert_sum(self.result_of({"--input": npy_bytes(values, version)}), values)


class ReduceRefusals(SampleTest):
    def test_each_cause_is_named_with_its_mend(self):
        whole = npy_bytes(np.ones(100, np.float32))
        archive = io.BytesIO()
        np.savez(archive, np.ones(3))
        for content, *phrases in (
            (np.ones(3, np.float16), "holds float16", "astype"),
            (np.ones(3, np.int8), "holds int8", "astype"),
            (np.ones(3, bool), "holds bool", "astype"),
            (np.ones(3, np.complex64), "holds complex64", "astype"),
            (np.array(["text"]), "<U4", "astype"),
            (np.array([None]), "|O", "astype"),
            (np.array(["2026-01-01"], "datetime64[D]"), "M8[D]", "astype"),
            (np.zeros(3, [("shape", "f4"), ("größe", "i4")]), "records", "one field"),
            (np.ones(3, ">f4"), "not little-endian", "astype('<f4')"),
            (np.ones((3, 4)).T, "Fortran order", "ascontiguousarray"),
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
        for dtype in (np.float32, np.float64):
            keys = self.keys(dtype, 200003, np.nan)
            self.assert_sorts(keys, np.argsort(keys, kind="stable"))

    def test_descending(self):
        keys = self.keys(np.float32, 20011)
        self.assert_sorts(keys, np.argsort(-keys, kind="stable"), "--descending")

    def test_a_nan_with_its_sign_bit_set_comes_first(self):
        keys = np.array([1, np.nan, -np.inf, np.copysign(np.nan, -1)])
        self.assert_sorts(keys, np.array([3, 2, 0, 1]))


class SortRefusals(SampleTest):
    def test_each_cause_is_named_with_its_mend(self):
        for keys, *phrases in (
            (np.ones((2, 3)), "2 dimensions", "ravel"),
            (np.float32(1), "0 dimensions", "ravel"),
            (np.ones(3, np.float16), "holds float16", "astype"),
            (np.ones(3, bool), "holds bool", "astype"),
            (np.ones(3, ">i2"), "not little-endian", "astype('<i2')"),
        ):
            with self.subTest(phrases[0]):
                self.assert_refused({"--input": keys}, *phrases)

    def test_a_range_is_held_to_the_width_of_the_keys(self):
        run = self.run_sample({"--input": np.ones(3, np.int8)}, "--end-bit=9")
        self.assertEqual(run.returncode, 2, run.stderr)
        self.assertIn("int8 keys", run.stderr)


class Pipeline(SampleTest):
    def assert_agrees(self, x, y, *flags):
        actual = self.result_of({"--input-x": x, "--input-y": y}, *flags)
        spectra = (0.3 + 0.7j) * np.fft.fft(x.astype(complex)) + np.fft.fft(y.astype(complex))
        floats = spectra.view(np.float64)
        expected = np.cumsum(floats, axis=-1) - (floats if "--exclusive" in flags else 0)
        self.assertEqual((actual.dtype, actual.shape), (np.float32, expected.shape))
        # 2n roundings of sums this large, at worst; the FFT's share is far smaller.
        bound = (floats.shape[-1] + 16) * np.finfo(np.float32).eps * np.abs(expected).max()
        self.assertLessEqual(np.abs(actual - expected).max(), bound)

    def test_one_signal(self):
        for n in (1, 100, 1009):
            self.assert_agrees(self.signals(n), self.signals(n))

    def test_batches(self):
        self.assert_agrees(self.signals(1, 30), self.signals(1, 30), "--exclusive")
        self.assert_agrees(self.signals(9, 256), self.signals(9, 256))

    def test_spectra_whose_rounding_errors_do_not_cancel(self):
        impulses = np.zeros((2, 2048), np.complex64)
        impulses[0, 0] = impulses[1, 1024] = 1
        self.assert_agrees(impulses, impulses)


class PipelineRefusals(SampleTest):
    def test_each_cause_is_named_with_its_mend(self):
        good = self.signals(4)
        for y, *phrases in (
            (good.astype(np.complex128), "holds complex128", "astype(numpy.complex64)"),
            (good.real, "holds float32", "astype(numpy.complex64)"),
            (self.signals(5), "(4,)", "(5,)", "same shape"),
            (self.signals(1, 1, 4), "(1, 1, 4)", "reshape"),
            (good[0], "shape ()", "reshape"),
            (np.full(4, np.nan, np.complex64), "index 0", "finite"),
            (np.full(4, 1e38, np.complex64), "index 0", "overflow"),
        ):
            with self.subTest(phrases[0]):
                self.assert_refused({"--input-x": good, "--input-y": y}, *phrases)


if __name__ == "__main__":
    result = unittest.main(argv=[sys.argv[0], sys.argv[2]], exit=False).result
    if not result.wasSuccessful():
        sys.exit(1)
    if result.skipped:
        print(result.skipped[0][1], file=sys.stderr)
        sys.exit(SKIPPED)

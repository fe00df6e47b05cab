"""Runs the program on files that NumPy wrote."""

import io
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np

PROGRAM = sys.argv[1]
SKIPPED = 77
INTEGERS = ("i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8")
FLOATS = ("f2", "f4", "f8")


def npy_bytes(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, np.asanyarray(array), version=version)
    return file.getvalue()


class SampleTest(unittest.TestCase):
    program = PROGRAM

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="warpbook data ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.output = self.folder / "result.npy"
        self.random = np.random.default_rng(1)

    def run_sample(self, files, *flags):
        """`files` maps a flag to an array, or to the bytes of a file."""
        command = [self.program, "--output", self.output, *flags]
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

    def any_values(self, dtype, shape):
        """Integers from the whole range of the type, or floats about 0."""
        if np.dtype(dtype).kind in "iu":
            limits = np.iinfo(dtype)
            return self.random.integers(limits.min, limits.max, shape, dtype, endpoint=True)
        if np.dtype(dtype).kind == "b":
            return self.random.random(shape) < 0.5
        return self.random.standard_normal(shape).astype(dtype)

    def sort_keys(self, dtype, shape):
        """Floats have ties, both zeros, infinities, and NaNs of both signs."""
        keys = self.any_values(dtype, shape)
        if dtype in FLOATS:
            some = keys.reshape(-1)[::7]
            some[:] = self.random.choice([0.0, -0.0, np.inf, -np.inf, np.nan, -np.nan], some.size)
        return keys

    def ragged_offsets(self, count, dtype=np.int64):
        """Short and long segments, and empty ones at the start, in the middle and at the end."""
        cuts = (count * self.random.random(300) ** 6).astype(int)
        return np.sort([0, 0, *cuts, *cuts[:20], count, count]).astype(dtype)

    def assert_refused(self, files, *phrases):
        run = self.run_sample(files)
        self.assertEqual(run.returncode, 2, run.stderr)
        for phrase in (".npy", *phrases):
            self.assertIn(phrase, run.stderr)
        self.assertEqual(self.output.read_bytes(), b"an earlier result")

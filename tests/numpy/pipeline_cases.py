"""The pipelines against NumPy's FFT and cumsum."""

from pathlib import Path

import numpy as np
from sample_test import SampleTest


def prefix_sums(x, y, exclusive):
    alpha = complex(np.complex64(0.3 + 0.7j))
    spectra = alpha * np.fft.fft(x.astype(complex)) + np.fft.fft(y.astype(complex))
    floats = spectra.view(np.float64)
    return np.cumsum(floats, axis=-1) - (floats if exclusive else 0)


class PipelineTest(SampleTest):
    def signals(self, *shape):
        real, imaginary = self.random.standard_normal((2, *shape))
        return (real + 1j * imaginary).astype(np.complex64)


class Pipeline(PipelineTest):
    def assert_agrees(self, x, y, *flags):
        actual = self.result_of({"--input-x": x, "--input-y": y}, *flags)
        expected = prefix_sums(x, y, "--exclusive" in flags)
        self.assertEqual((actual.dtype, actual.shape), (np.float32, expected.shape))
        # 2n roundings of sums this large, at worst; the FFT's share is far smaller.
        bound = (expected.shape[-1] + 16) * np.finfo(np.float32).eps * np.abs(expected).max()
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


class PipelineAccuracy(PipelineTest):
    def test_lengths_that_need_cufft_against_the_library_chain(self):
        for shape in ((2000, 17), (40, 6000)):
            files = {"--input-x": self.signals(*shape), "--input-y": self.signals(*shape)}
            expected = prefix_sums(*files.values(), exclusive=False)
            errors = []
            for name in ("pipeline_fused", "pipeline_libraries"):
                self.program = Path(self.program).with_name(name)
                errors.append(np.linalg.norm(self.result_of(files) - expected))
            self.assertLessEqual(errors[0], 2 * errors[1])


class PipelineRefusals(PipelineTest):
    def test_each_cause_is_named_with_its_mend(self):
        good = self.signals(4)
        for y, *phrases in (
            (good.astype(np.complex128), "holds complex128", "no conversion keeps"),
            (good.real, "holds float32", "astype(numpy.complex64)"),
            (self.signals(5), "(4,)", "(5,)", "same shape"),
            (self.signals(1, 1, 4), "(1, 1, 4)", "reshape"),
            (good[0], "shape ()", "reshape"),
            (np.full(4, np.nan, np.complex64), "index 0", "finite"),
            (np.full(4, 1e38, np.complex64), "index 0", "overflow"),
        ):
            with self.subTest(phrases[0]):
                self.assert_refused({"--input-x": good, "--input-y": y}, *phrases)

"""Tests the installed module. Only Refusals needs no GPU. Run it as a script."""

import importlib.util
import os
import sys
import unittest

import numpy as np

# This folder has the package's source, which lacks the compiled part.
sys.path.pop(0)
import warpbook_ops as ops  # noqa: E402

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


def framework(name):
    if importlib.util.find_spec(name) is None:
        raise unittest.SkipTest(f"{name} is not installed")
    module = importlib.import_module(name)
    if (name == "torch" and module.version.cuda is None) or (
        name == "jax" and importlib.util.find_spec("jax_plugins") is None
    ):
        raise unittest.SkipTest(f"this {name} was built without CUDA")
    return module


class Refusals(unittest.TestCase):
    def test_each_cause_is_named(self):
        matrix = np.zeros((4, 6), np.float32)
        for keys, k, error, phrase in (
            (matrix, 1, ValueError, "device is the CPU"),
            (matrix.astype(np.uint16), 1, TypeError, "dtype is uint16.*float32"),
            (matrix.astype(np.complex64), 1, TypeError, "dtype is complex64"),
            (matrix.T, 1, ValueError, "stride of axis 1 is 6 items"),
            (matrix[:, :5], 1, ValueError, "stride of axis 0 is 6 items, but it must be 5"),
            (matrix, 7, ValueError, "k is 7, but it must be from 0 to 6"),
            (np.broadcast_to(matrix, (4, 6)), 1, ValueError, "device is the CPU"),
            (matrix, None, TypeError, "integer"),
            (matrix, 2.0, TypeError, "integer"),
            (matrix, -1, ValueError, "k is -1"),
            (np.zeros((), np.float32), 0, ValueError, "no axis"),
            ([1.0], 1, TypeError, "a list is not an array"),
        ):
            with self.subTest(phrase), self.assertRaisesRegex(error, phrase):
                ops.top_k(keys, k)

    def test_pytorchs_dim_is_not_taken_for_the_direction(self):
        keys = np.zeros((4, 6), np.float32)
        for call, *arguments in ((ops.sort, -1), (ops.argsort, -1), (ops.top_k, 1, 0)):
            with self.subTest(call.__name__), self.assertRaisesRegex(TypeError, "positional"):
                call(keys, *arguments)


class PyTorch(unittest.TestCase):
    def setUp(self):
        self.torch = framework("torch")
        self.torch.manual_seed(1)

    def assert_same(self, actual, expected):
        self.torch.testing.assert_close(actual, expected, rtol=0, atol=0)

    def test_each_type_equals_the_stable_sort(self):
        for dtype in ("bfloat16", "float16", "float32", "float64", "int32", "int64"):
            for shape in ((3, 5, 40), (7, 5000), (128256,), (0, 4), (2, 0)):
                keys = (100 * self.torch.randn(shape, device="cuda")).to(getattr(self.torch, dtype))
                for descending in (False, True):
                    values, indices = self.torch.sort(keys, stable=True, descending=descending)
                    self.assert_same(ops.sort(keys, descending=descending), (values, indices))
                    self.assert_same(ops.argsort(keys, descending=descending), indices)
                    for k in {min(shape[-1], 30), shape[-1] // 2}:
                        top = values[..., :k], indices[..., :k]
                        self.assert_same(ops.top_k(keys, k, largest=descending), top)

    def test_it_is_captured_on_the_current_stream(self):
        """A capture fails on a wait, and misses work on another stream."""
        keys = self.torch.zeros(8, 9000, device="cuda")
        graph = self.torch.cuda.CUDAGraph()
        with self.torch.cuda.graph(graph):
            order, top = ops.argsort(keys), ops.top_k(keys, 5, largest=False)
        keys.normal_()
        graph.replay()
        self.assert_same(order, keys.argsort(stable=True))
        self.assert_same(top[1], order[:, :5])

    def test_nans_of_either_sign_are_the_largest(self):
        for dtype in ("bfloat16", "float16", "float32", "float64"):
            keys = self.torch.tensor([1, -np.nan, np.inf, np.nan]).to(getattr(self.torch, dtype))
            self.assertEqual(ops.argsort(keys.cuda()).tolist(), [0, 2, 1, 3])
            self.assertEqual(ops.top_k(keys.cuda(), 3)[1].tolist(), [1, 3, 2])

    def test_gradients_flow(self):
        forward_ad = self.torch.autograd.forward_ad
        keys = self.torch.randn(5, 301, device="cuda", requires_grad=True)
        for ours, theirs in (
            (ops.sort, lambda x: x.sort(stable=True)),
            (lambda x: ops.top_k(x, 7), lambda x: x.topk(7)),
        ):
            weights = self.torch.rand_like(theirs(keys)[0])
            gradients = [
                self.torch.autograd.grad(f(keys)[0], keys, weights) for f in (ours, theirs)
            ]
            self.assert_same(*gradients)
            with forward_ad.dual_level():
                dual = forward_ad.make_dual(keys.detach(), self.torch.rand_like(keys))
                self.assert_same(*(forward_ad.unpack_dual(f(dual)[0]) for f in (ours, theirs)))
            with self.torch.no_grad():
                self.assertFalse(ours(keys)[0].requires_grad)

    def test_views_and_parameters(self):
        keys = self.torch.nn.Parameter(self.torch.randn(5, 301, device="cuda"))
        self.assert_same(ops.argsort(keys), keys.argsort(stable=True))
        self.assert_same(ops.top_k(keys[1:], 1)[1], keys[1:].argmax(-1, keepdim=True))
        with self.assertRaisesRegex(ValueError, "stride of axis 1"):
            ops.sort(keys.T)
        with self.assertRaisesRegex(ValueError, "the CPU"):
            ops.sort(keys.cpu())


class Others(unittest.TestCase):
    host = np.random.default_rng(1).integers(-999, 999, (6, 7001)).astype(np.float32)
    order = np.argsort(host, kind="stable")

    def assert_sorts(self, keys, to_host):
        for results, k in ((ops.sort(keys), None), (ops.top_k(keys, 9, largest=False), 9)):
            self.assertEqual([type(each) for each in results], [type(keys)] * 2)
            np.testing.assert_array_equal(to_host(results[0]), np.sort(self.host)[:, :k])
            np.testing.assert_array_equal(to_host(results[1]), self.order[:, :k])

    def test_cupy_on_a_stream(self):
        cupy = framework("cupy")
        with cupy.cuda.Stream(non_blocking=True):
            self.assert_sorts(cupy.asarray(self.host), cupy.asnumpy)

    def test_cupy_subclass(self):
        cupy = framework("cupy")

        class Scores(cupy.ndarray):
            pass

        order = ops.argsort(cupy.asarray(self.host).view(Scores))
        np.testing.assert_array_equal(cupy.asnumpy(order), self.order)

    def test_jax(self):
        self.assert_sorts(framework("jax").numpy.asarray(self.host) + 0, np.asarray)

    def test_jax_refuses_to_lose_a_gradient(self):
        jax = framework("jax")
        with self.assertRaisesRegex(TypeError, "cannot be traced"):
            jax.grad(lambda keys: ops.sort(keys)[0].sum())(jax.numpy.asarray(self.host))


if __name__ == "__main__":
    result = unittest.main(exit=False).result
    if result.wasSuccessful() and len(result.skipped) == result.testsRun:
        print("SKIPPED:", result.skipped[0][1], file=sys.stderr)
        sys.exit(77)
    sys.exit(0 if result.wasSuccessful() else 1)

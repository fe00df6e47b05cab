"""Warpbook's sort, argsort and top-k along the last axis of a PyTorch, CuPy or JAX array.

The input is never copied. All three are stable: of two equal keys, the earlier comes first.
The direction is given only by keyword, since PyTorch has `dim` in its place.
"""

import operator
import sys
from typing import Any

from ._native import Plan  # type: ignore[import-not-found]

Array = Any

# What DLPack's `stream` argument means besides a stream's handle.
_DO_NOT_WAIT = -1
_DEFAULT_STREAM = 1


def sort(keys: Array, *, descending: bool = False) -> tuple[Array, Array]:
    """The sorted keys and their indices, as torch.sort(keys, stable=True) gives them."""
    return _run(keys, None, descending)


def argsort(keys: Array, *, descending: bool = False) -> Array:
    return _run(keys, None, descending)[1]


def top_k(keys: Array, k: int, *, largest: bool = True) -> tuple[Array, Array]:
    """The first k of sort(keys, descending=largest)."""
    return _run(keys, operator.index(k), largest)


def _run(keys: Array, k: int | None, descending: bool) -> tuple[Array, Array]:
    if _is_instance(keys, "jax.core", "Tracer"):
        raise TypeError("these calls cannot be traced, as jax.jit, jax.grad and jax.vmap do")
    if not hasattr(keys, "__dlpack__"):
        raise TypeError(f"a {type(keys).__name__} is not an array that supports DLPack")
    descending = bool(descending)
    shape = tuple(keys.shape) if k is None else (*keys.shape[:-1], k)
    is_tensor = _is_instance(keys, "torch", "Tensor")
    if keys.__dlpack_device__()[0] != 2:  # Not CUDA, so the plan refuses it, and says why.
        Plan(keys.detach() if is_tensor else keys, k, descending)
    if is_tensor:
        return _run_in_torch(keys, k, descending, shape)
    if _is_instance(keys, "cupy", "ndarray"):
        return _run_in_cupy(keys, k, descending, shape)
    if not _is_instance(keys, "jax", "Array"):
        raise TypeError(f"a {type(keys).__name__} is not an array of PyTorch, CuPy or JAX")

    # JAX has no current stream, and its arrays may not be written. So the module allocates the
    # results, uses the default stream, and waits.
    results = Plan(keys.__dlpack__(stream=_DEFAULT_STREAM), k, descending).run(shape)
    from_dlpack = keys.__array_namespace__().from_dlpack
    return from_dlpack(results[0]), from_dlpack(results[1])


def _is_instance(keys: Array, framework: str, name: str) -> bool:
    """A framework that nobody has imported has no arrays, and may not be installed."""
    return framework in sys.modules and isinstance(keys, getattr(sys.modules[framework], name))


def _export(array: Array) -> object:
    """The work goes on the framework's own stream, so nothing has to wait for that stream."""
    return array.__dlpack__(stream=_DO_NOT_WAIT)


# The framework allocates, so that its pool reuses the memory in stream order.
def _run_in_torch(
    keys: Array, k: int | None, descending: bool, shape: tuple[int, ...]
) -> tuple[Array, Array]:
    import torch  # type: ignore[import-not-found]

    with torch.cuda.device(keys.device):
        plan = Plan(_export(keys.detach()), k, descending)
        values, indices = keys.new_empty(shape), keys.new_empty(shape, dtype=torch.int64)
        scratch = keys.new_empty(plan.scratch_bytes(), dtype=torch.uint8)
        plan.enqueue(
            *map(_export, (values, indices, scratch)), torch.cuda.current_stream().cuda_stream
        )
    # Autograd cannot see the kernels. A gather gives the same values, and it can see that.
    has_tangent = torch.autograd.forward_ad.unpack_dual(keys).tangent is not None
    if has_tangent or (keys.requires_grad and torch.is_grad_enabled()):
        values = keys.gather(-1, indices)
    return values, indices


def _run_in_cupy(
    keys: Array, k: int | None, descending: bool, shape: tuple[int, ...]
) -> tuple[Array, Array]:
    import cupy  # type: ignore[import-not-found]

    with keys.device:
        plan = Plan(_export(keys), k, descending)
        values, indices = cupy.empty(shape, keys.dtype), cupy.empty(shape, cupy.int64)
        scratch = cupy.empty(plan.scratch_bytes(), cupy.uint8)
        plan.enqueue(*map(_export, (values, indices, scratch)), cupy.cuda.get_current_stream().ptr)
    return values, indices

"""Warpbook's sort, argsort and top-k along the last axis of a PyTorch, CuPy or JAX array.

The input is never copied. All three are stable: of two equal keys, the earlier comes first.
"""

import operator
from typing import Any

from ._native import Plan  # type: ignore[import-not-found]

Array = Any

# What DLPack's `stream` argument means besides a stream's handle.
_DO_NOT_WAIT = -1
_DEFAULT_STREAM = 1


def sort(keys: Array, descending: bool = False) -> tuple[Array, Array]:
    """The sorted keys and their indices, as torch.sort(keys, stable=True) gives them."""
    return _run(keys, None, descending)


def argsort(keys: Array, descending: bool = False) -> Array:
    return _run(keys, None, descending)[1]


def top_k(keys: Array, k: int, largest: bool = True) -> tuple[Array, Array]:
    """The first k of sort(keys, descending=largest)."""
    return _run(keys, operator.index(k), largest)


def _run(keys: Array, k: int | None, descending: bool) -> tuple[Array, Array]:
    if not hasattr(keys, "__dlpack__"):
        raise TypeError(f"a {type(keys).__name__} is not an array that supports DLPack")
    descending = bool(descending)
    shape = tuple(keys.shape) if k is None else (*keys.shape[:-1], k)
    framework = type(keys).__module__.partition(".")[0]
    if hasattr(keys, "detach"):  # A PyTorch tensor, or a subclass of one.
        keys, framework = keys.detach(), "torch"
    if keys.__dlpack_device__()[0] != 2:  # Not CUDA, so the plan refuses it, and says why.
        Plan(keys, k, descending)
    if framework == "torch":
        return _run_in_torch(keys, k, descending, shape)
    if framework == "cupy":
        return _run_in_cupy(keys, k, descending, shape)

    # JAX has no current stream, and its arrays may not be written. So the module allocates the
    # results, uses the default stream, and waits.
    results = Plan(keys.__dlpack__(stream=_DEFAULT_STREAM), k, descending).run(shape)
    from_dlpack = keys.__array_namespace__().from_dlpack
    return from_dlpack(results[0]), from_dlpack(results[1])


def _export(array: Array) -> object:
    """The work goes on the framework's own stream, so nothing has to wait for that stream."""
    return array.__dlpack__(stream=_DO_NOT_WAIT)


# The framework allocates, so that its pool reuses the memory in stream order.
def _run_in_torch(
    keys: Array, k: int | None, descending: bool, shape: tuple[int, ...]
) -> tuple[Array, Array]:
    import torch  # type: ignore[import-not-found]

    with torch.cuda.device(keys.device):
        plan = Plan(_export(keys), k, descending)
        values, indices = keys.new_empty(shape), keys.new_empty(shape, dtype=torch.int64)
        scratch = keys.new_empty(plan.scratch_bytes(), dtype=torch.uint8)
        plan.enqueue(
            *map(_export, (values, indices, scratch)), torch.cuda.current_stream().cuda_stream
        )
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

"""libcoll's backend for torch.distributed. With this package installed, init_process_group("coll") works.

PyTorch calls `register` at the end of its own import, so this module imports torch only inside its functions.
"""

from __future__ import annotations

import atexit
import math
import os
import sys
import weakref
from typing import TYPE_CHECKING, Any

from libcoll import _adapter

if TYPE_CHECKING:
    import torch

__all__ = ["empty", "register", "shared_copy"]

# The default group under which the current job began, if that has another backend, which tells nobody of its end.
_other_default_group: weakref.ref[Any] | None = None


def register() -> None:
    """Makes the backend "coll" known. Call it only if TORCH_DEVICE_BACKEND_AUTOLOAD=0 keeps PyTorch from doing so."""
    import torch.distributed as dist

    if dist.is_available():
        dist.Backend.register_backend("coll", _make_backend, extended_api=True, devices=["cpu"])


def empty(*size: int, dtype: torch.dtype | None = None) -> torch.Tensor:
    """An uninitialised tensor that the node's other ranks can read in place, so that collectives copy it less."""
    import torch

    return _adapter.load().shared_tensor(math.prod(size), dtype or torch.get_default_dtype()).view(size)


def shared_copy(tensor: torch.Tensor) -> torch.Tensor:
    """A contiguous copy of the tensor's values, in the memory that `empty` gives."""
    return empty(*tensor.shape, dtype=tensor.dtype).copy_(tensor.detach())


def _make_backend(options: Any, _backend_options: object) -> object:
    import torch.distributed as dist

    global _other_default_group
    adapter = _adapter.load()
    default_group = dist.group.WORLD
    if default_group is None or (_other_default_group and _other_default_group() is not default_group):
        adapter.end_job(False)
    _other_default_group = None if default_group is None else weakref.ref(default_group)
    atexit.unregister(_leave)
    atexit.register(_leave, os.getpid())
    return adapter.make_backend(options)


def _leave(owner: int) -> None:
    """A rank that ends with an exception does not wait for the others, and a forked child is no rank."""
    if os.getpid() == owner:
        _adapter.load().end_job(hasattr(sys, "last_value"))

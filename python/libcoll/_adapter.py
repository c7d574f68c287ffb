"""Builds and loads the C++ adapter between PyTorch and libcoll.

PyTorch's C++ interface changes with every version, so the adapter is compiled on first use against the PyTorch that
runs, and kept in PyTorch's cache of extensions. torch.utils.cpp_extension.load is not used: its lock file outlives a
killed rank, and would hang the restart.
"""

from __future__ import annotations

import ctypes
import fcntl
import functools
import hashlib
import importlib.util
import os
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, cast

if TYPE_CHECKING:
    import torch

PACKAGE = Path(__file__).parent
LIBRARY = PACKAGE / "lib/libcoll.so.1"
MODULE = "libcoll_adapter"


class Adapter(Protocol):
    """What adapter/module.cpp defines."""

    def make_backend(self, options: object, /) -> object: ...

    def end_job(self, aborts: bool, /) -> None: ...

    def shared_tensor(self, count: int, dtype: torch.dtype, /) -> torch.Tensor: ...


def path() -> Path:
    """Where the adapter for this PyTorch, this Python and these sources is kept."""
    import torch

    digest = hashlib.sha256(f"{torch.__version__} {torch.__file__} {sysconfig.get_config_var('SOABI')}".encode())
    for source in sorted([*PACKAGE.glob("adapter/*pp"), PACKAGE / "include/coll/coll.h"]):
        digest.update(source.read_bytes())
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = Path(os.environ.get("TORCH_EXTENSIONS_DIR") or caches / "torch_extensions")
    return folder / "libcoll" / f"{MODULE}.{digest.hexdigest()[:16]}.so"


def _compile(target: Path) -> None:
    import torch
    from torch.utils import cpp_extension

    print(f"libcoll: compiling the adapter for PyTorch {torch.__version__}, once, into {target}", file=sys.stderr)
    draft = target.with_suffix(f".{os.getpid()}")
    headers = [*cpp_extension.include_paths(), sysconfig.get_path("include")]
    command = [
        *shlex.split(os.environ.get("CXX", "c++")), "-std=c++20", "-O2", "-shared", "-fPIC", "-fvisibility=hidden",
        f"-D_GLIBCXX_USE_CXX11_ABI={int(torch.compiled_with_cxx11_abi())}",
        *shlex.split(os.environ.get("CXXFLAGS", "")),
        f"-I{PACKAGE / 'include'}", *(f"-isystem{folder}" for folder in headers),
        str(PACKAGE / "adapter/module.cpp"), "-o", str(draft), str(LIBRARY),
        *(f"-L{folder}" for folder in cpp_extension.library_paths()), "-lc10", "-ltorch_cpu", "-ltorch_python",
    ]  # fmt: skip
    try:
        subprocess.run(command, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise RuntimeError(
            f"libcoll cannot compile its adapter with {command[0]}. It needs a C++20 compiler, which CXX may name, and "
            "Python's headers. Run `python -m libcoll` once on a machine that has them and shares this cache"
        ) from error
    draft.replace(target)


@functools.cache
def load() -> Adapter:
    target = path()
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not target.exists():
                _compile(target)
    # The adapter needs the library by its soname, which the loader then knows.
    ctypes.CDLL(str(LIBRARY))
    spec = importlib.util.spec_from_file_location(MODULE, target)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return cast(Adapter, module)

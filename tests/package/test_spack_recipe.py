"""The Spack recipe's choice of a layer, with stand-ins for the few parts of Spack that it uses."""

import runpy
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pytest
from harness.jobs import ROOT, run, succeeded

DIRECTIVES = ("license", "version", "variant", "requires")


class Spec(SimpleNamespace):
    def satisfies(self, word: str) -> bool:
        return word in self.words

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name)


class CMakePackage(SimpleNamespace):
    def define(self, name: str, value: str) -> str:
        return f"-D{name}={value}"

    def define_from_variant(self, name: str, variant: str) -> str:
        return self.define(name, "ON" if self.spec.satisfies(f"+{variant}") else "OFF")


@pytest.fixture
def recipe(monkeypatch: pytest.MonkeyPatch) -> dict[str, Any]:
    """The recipe's names, and under "dependencies" what it depends on."""
    dependencies: list[str] = []
    directives = SimpleNamespace(**{name: lambda *_, **__: None for name in DIRECTIVES},
                                 depends_on=lambda spec, **_: dependencies.append(spec))
    modules: dict[str, Any] = sys.modules
    monkeypatch.setitem(modules, "spack.package", directives)
    monkeypatch.setitem(modules, "spack_repo.builtin.build_systems.cmake", SimpleNamespace(CMakePackage=CMakePackage))
    path = ROOT / "packaging/spack_repo/libcoll/packages/libcoll/package.py"
    return runpy.run_path(str(path)) | {"dependencies": dependencies}


def options(recipe: dict[str, Any], mpi: Spec, stage: Path) -> list[str]:
    return list(recipe["Libcoll"](spec=Spec(words=["+mpi"], mpi=mpi), stage=SimpleNamespace(path=stage)).cmake_args())


def test_ucx_is_asked_for_rdma(recipe: dict[str, Any]) -> None:
    assert any({"ucx", "verbs", "rc", "ud"} <= set(spec.split("+")) for spec in recipe["dependencies"])


@pytest.mark.parametrize(("name", "abi", "other"), [("spectrum-mpi", "openmpi", "mpich"), ("mvapich", "mpich", "openmpi")])
def test_the_wrapper_decides_the_layer(recipe: dict[str, Any], name: str, abi: str, other: str, tmp_path: Path) -> None:
    wrapper = shutil.which(f"mpicc.{abi}")
    chosen = options(recipe, Spec(name=name, words=[name], mpicc=wrapper), tmp_path)
    assert {f"-DCOLL_{abi.upper()}_CC={wrapper}", f"-DCOLL_{other.upper()}_CC=OFF"} <= set(chosen)


def test_an_mpich_without_wrappers_configures(recipe: dict[str, Any], tmp_path: Path) -> None:
    include = succeeded(run(["pkg-config", "--variable=includedir", "mpich"])).stdout.strip()
    cray = Spec(name="cray-mpich", words=["cray-mpich"], mpicc="cc", headers=SimpleNamespace(include_flags=f"-I{include}"),
                libs=SimpleNamespace(ld_flags="-lmpich"))
    succeeded(run(["cmake", "-S", ROOT, "-B", tmp_path / "build", "-G", "Ninja", *options(recipe, cray, tmp_path)]))
    rules = (tmp_path / "build/build.ninja").read_text()
    assert "libcoll/mpich.so" in rules and include in rules and "libcoll/openmpi.so" not in rules

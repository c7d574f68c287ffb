"""What is committed is enough to build and install libcoll."""

import shutil
from pathlib import Path

import pytest
from harness.jobs import ROOT, run, succeeded
from outside import check_that_programs_build_and_run


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this tree is no git checkout")
@pytest.mark.long
def test_programs_run_on_an_installed_clone_whose_sources_and_build_are_gone(tmp_path: Path) -> None:
    # The checkout may be another user's, and git takes this setting only from a file.
    (tmp_path / "gitconfig").write_text("[safe]\ndirectory = *\n")
    clone = tmp_path / "clone"
    succeeded(run(["git", "clone", "--depth", 1, ROOT.as_uri(), clone], env={"GIT_CONFIG_GLOBAL": tmp_path / "gitconfig"}))
    quick = ["-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_C_FLAGS_DEBUG=-O0"]
    succeeded(run(["cmake", "-G", "Ninja", "-B", "build", *quick], cwd=clone))
    succeeded(run(["cmake", "--build", "build"], cwd=clone))
    succeeded(run(["cmake", "--install", "build", "--prefix", tmp_path / "prefix"], cwd=clone))
    shutil.rmtree(clone)
    check_that_programs_build_and_run(tmp_path / "prefix", tmp_path / "user")

"""Derived types move as the host packs them."""

import pytest
from harness.case_lists import DATATYPES
from harness.jobs import RELEASE
from mpi_jobs import cases, each_abi, launch, library


@each_abi
def test_types_of_every_constructor_move_as_the_host_packs_them(abi: str) -> None:
    cases(abi, *DATATYPES, env={"COLL_WAIT": "yield"}).served()


@each_abi
def test_types_of_an_unknown_constructor_move_as_the_host_packs_them(abi: str) -> None:
    cases(abi, "random_types_move_as_the_host_packs_them", modules=["future_combiner"],
          env={"ROUNDS": 500, "COLL_WAIT": "yield"}).served()


@each_abi
def test_threads_may_meet_a_new_type_at_once(abi: str) -> None:
    cases(abi, "threads_meet_new_types_at_once", env={"THREADS": 1, "COLL_WAIT": "yield"}).served()


@pytest.mark.parametrize(("abi", "nodes"), [("mpich", 1), ("openmpi", 2)])
def test_long_calls_with_holes(abi: str, nodes: int) -> None:
    """Without the sanitizer, whose own memory would count."""
    launch(abi, [RELEASE / f"tests/cases_{abi}", "long_calls_with_holes_take_little_memory",
                 "long_requests_and_gathers_with_holes_are_right"], nodes=nodes, report=False,
           env={"LD_PRELOAD": library(RELEASE)}).served()

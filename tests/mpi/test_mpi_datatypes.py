"""Derived types move as the host packs them."""

import pytest
from harness.case_lists import DATATYPES
from mpi_jobs import Settings, cases, each_abi, unsanitized_cases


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


@each_abi
def test_a_struct_of_many_fields_is_right_whoever_packs_it(abi: str) -> None:
    cases(abi, "long_structs_are_right_from_their_first_use_on", ranks=3, env={"COLL_WAIT": "yield"}).served()


@pytest.mark.parametrize(("abi", "nodes", "env"), [
    ("mpich", 1, {}), ("openmpi", 2, {}), ("openmpi", 2, {"COLL_TRANSPORT": "host", "THREADS": 1})])
def test_long_calls_with_holes_take_little_memory(abi: str, nodes: int, env: Settings) -> None:
    unsanitized_cases(abi, "long_calls_with_holes_take_little_memory", nodes=nodes, env=env).served()

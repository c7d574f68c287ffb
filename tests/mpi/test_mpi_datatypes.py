"""Derived types move as the host packs them."""

from mpi_jobs import cases, each_abi


@each_abi
def test_types_of_every_constructor_move_as_the_host_packs_them(abi: str) -> None:
    cases(abi, "random_types_move_as_the_host_packs_them", "more_types_than_the_cache_lists", "deeply_nested_type",
          "types_that_only_some_hosts_have", "own_operation_on_a_dense_type_that_starts_late",
          env={"COLL_WAIT": "yield"}).served()


@each_abi
def test_types_of_an_unknown_constructor_move_as_the_host_packs_them(abi: str) -> None:
    cases(abi, "random_types_move_as_the_host_packs_them", modules=["future_combiner"],
          env={"ROUNDS": 500, "COLL_WAIT": "yield"}).served()


@each_abi
def test_threads_may_meet_a_new_type_at_once(abi: str) -> None:
    cases(abi, "threads_meet_new_types_at_once", env={"THREADS": 1, "COLL_WAIT": "yield"}).served()

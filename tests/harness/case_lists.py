"""Cases of tests/mpi/cases that hold on 3 to 16 ranks, for the suites and the guests alike."""

KNOWN_TRAPS = (
    "in_place_iallreduce_of_uneven_count", "in_place_reduce_to_every_root", "alltoallv_of_an_empty_type",
    "non_commutative_operation", "each_rank_spells_the_data_its_own_way", "negative_lower_bound_and_bottom",
    "maxloc_ties_go_to_the_lowest_index", "unsigned_values_compare_as_unsigned",
    "every_rank_gets_the_same_bits", "one_buffer_for_both_sides",
)
REQUESTS = (
    "unfinished_requests_are_left_alone", "persistent_requests_start_in_any_order",
    "hundreds_of_requests_at_once", "freed_request_still_serves_the_others", "first_complete_request_is_taken",
)
DATATYPES = (
    "random_types_move_as_the_host_packs_them", "more_types_than_the_cache_lists", "deeply_nested_type",
    "types_that_only_some_hosts_have", "own_operation_on_a_dense_type_that_starts_late",
)
NEIGHBORS = ("neighbors_on_a_grid", "neighbors_on_a_star", "neighbors_on_directed_graphs", "halo_within_one_array")

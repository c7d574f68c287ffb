coll_unit_tests(coll_algorithms)
coll_test_program(proofs SOURCES proofs.c USES coll_algorithms PkgConfig::CMOCKA)

# The sanitizers find nothing in the largest proofs that they would not in the others, and triple their time.
add_test(NAME test_proofs_small COMMAND proofs *_on_1_to_12_*)
add_test(NAME test_proofs_13_to_27 COMMAND proofs *_on_13_to_27_*)
add_test(NAME test_proofs_28_to_33 COMMAND proofs *_on_28_to_33_*)
add_test(NAME test_proofs_large CONFIGURATIONS long COMMAND proofs *_on_64_*)
set_tests_properties(test_proofs_13_to_27 test_proofs_28_to_33 test_proofs_large PROPERTIES LABELS unsanitized)

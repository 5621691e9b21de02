nodgate_tests(drafting nodgate::drafting nodgate::operations nodgate::test_harness)
target_compile_definitions(test_drafting PRIVATE DRAFTING_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}")

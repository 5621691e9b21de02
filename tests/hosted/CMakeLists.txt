nodgate_tests(hosted nodgate::hosted nodgate::tether nodgate::test_harness)
target_compile_definitions(test_hosted PRIVATE NODGATE_HOSTED_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")

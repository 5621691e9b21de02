nodgate_tests(shell nodgate::policy)
target_compile_definitions(test_shell PRIVATE CASES="${CMAKE_CURRENT_SOURCE_DIR}/cases.txt")

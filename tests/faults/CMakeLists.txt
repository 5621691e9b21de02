nodgate_tests(faults nodgate::rpc nodgate::store nodgate::test_harness)
target_compile_definitions(test_faults PRIVATE
    NODGATE_AGENT="${CMAKE_CURRENT_SOURCE_DIR}/agent.pl" NODGATE_SKEW="$<TARGET_FILE:nodgate_skew>")
add_dependencies(test_faults nodgate-gui nodgate_skew)

set_tests_properties(faults.daemon faults.workers PROPERTIES TIMEOUT 600)

add_subdirectory(skew)

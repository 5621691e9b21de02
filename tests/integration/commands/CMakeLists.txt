nodgate_tests(commands nodgate::test_harness)
add_dependencies(test_commands exec-probe)

add_subdirectory(exec_probe)

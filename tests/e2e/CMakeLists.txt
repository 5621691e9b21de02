nodgate_tests(e2e nodgate::container nodgate::proxy nodgate::pty nodgate::test_harness)
add_dependencies(test_e2e syscall-probe)

add_subdirectory(syscall_probe)

nodgate_program(syscall-probe)
set_target_properties(syscall-probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)

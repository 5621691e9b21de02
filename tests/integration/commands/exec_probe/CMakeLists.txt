nodgate_program(exec-probe Threads::Threads)
set_target_properties(exec-probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
# The tests' image has no C++ library.
target_link_options(exec-probe PRIVATE -static-libstdc++ -static-libgcc)

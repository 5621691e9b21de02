# The real programs, under caps on memory and processor time.
set(NODGATE_TEST_SECONDS 900)
nodgate_python_tests(limits ${CMAKE_CURRENT_SOURCE_DIR})

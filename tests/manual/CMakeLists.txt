# Runs the manual's examples, and checks what it refers to.
nodgate_python_tests(manual ${CMAKE_CURRENT_SOURCE_DIR})

# Runs the manual's examples, and checks what it refers to.
find_program(NODGATE_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(name IN ITEMS cluster files places references scripts services)
    add_test(NAME manual.${name} COMMAND ${NODGATE_PYTHON} -B -m unittest -v test_${name}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(manual.${name} PROPERTIES
        TIMEOUT ${NODGATE_TEST_SECONDS} ENVIRONMENT NODGATE_BIN=${PROJECT_BINARY_DIR}/bin)
endforeach()

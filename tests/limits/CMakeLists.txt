# The real programs, under caps on memory and processor time.
find_program(NODGATE_PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(file IN LISTS files)
    string(REGEX REPLACE "^test_|\\.py$" "" name ${file})
    add_test(NAME limits.${name} COMMAND ${NODGATE_PYTHON} -B -m unittest -v limits.test_${name}
        WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests)
    set_tests_properties(limits.${name} PROPERTIES
        TIMEOUT 900 ENVIRONMENT NODGATE_PROGRAM=${PROJECT_BINARY_DIR}/bin/nodgate)
endforeach()

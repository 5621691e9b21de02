# The REST API is tested through its Python client. Debian's interpreter has the packages for it.
find_program(NODGATE_PYTHON python3 HINTS /usr/bin REQUIRED)
set(client ${PROJECT_SOURCE_DIR}/clients/python)
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${client}/tests ${client}/tests/test_*.py)
foreach(file IN LISTS files)
    string(REGEX REPLACE "^test_|\\.py$" "" name ${file})
    add_test(NAME api.${name} COMMAND ${NODGATE_PYTHON} -B -m unittest -v tests.test_${name}
        WORKING_DIRECTORY ${client})
    set_tests_properties(api.${name} PROPERTIES
        TIMEOUT ${NODGATE_TEST_SECONDS} ENVIRONMENT NODGATE_PROGRAM=${PROJECT_BINARY_DIR}/bin/nodgate)
endforeach()

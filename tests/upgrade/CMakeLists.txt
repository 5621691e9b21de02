# Stored samples, upgrades and the upkeep of the state, through the real command line.
find_program(NODGATE_PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(file IN LISTS files)
    string(REGEX REPLACE "^test_|\\.py$" "" name ${file})
    add_test(NAME upgrade.${name} COMMAND ${NODGATE_PYTHON} -B -m unittest -v test_${name}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(upgrade.${name} PROPERTIES
        TIMEOUT ${NODGATE_TEST_SECONDS} ENVIRONMENT NODGATE_PROGRAM=${PROJECT_BINARY_DIR}/bin/nodgate)
endforeach()

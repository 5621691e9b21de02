# How the suites are registered with CTest.

# Debian's interpreter has the packages that the tests need.
find_program(NODGATE_PYTHON python3 HINTS /usr/bin REQUIRED)

# A C++ suite that docs/limits.md names runs under caps: for each process, the daemon and its workers included,
# 2 GiB of data and two minutes of processor time. Not every suite can: opencode reserves more, as do sanitizers.
set(NODGATE_LIMITS_PAGE "")
if(NOT NODGATE_SANITIZE)
    file(READ ${PROJECT_SOURCE_DIR}/docs/limits.md NODGATE_LIMITS_PAGE)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/limits.md)
endif()

# nodgate_tests(AREA deps...) makes tests/test_AREA, with one CTest entry AREA.NAME a NAME_test.cpp.
function(nodgate_tests area)
    add_executable(test_${area})
    nodgate_configure(test_${area})
    target_link_libraries(test_${area} PRIVATE nodgate::test_support ${ARGN})
    # The code under test is optimised; optimising the tests too would only slow the build.
    target_compile_options(test_${area} PRIVATE -O0 -U_FORTIFY_SOURCE)
    set_target_properties(test_${area} PROPERTIES
        AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
    file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
    foreach(file IN LISTS files)
        string(REGEX REPLACE "_test\\.cpp$" "" name ${file})
        set(caps "")
        if(NODGATE_LIMITS_PAGE MATCHES " ${area}[.]${name}/")
            set(caps prlimit --data=2147483648: --cpu=120:)
        endif()
        add_test(NAME ${area}.${name} COMMAND ${NODGATE_TEST_LAUNCHER} ${caps} $<TARGET_FILE:test_${area}> ${name})
        set_tests_properties(${area}.${name} PROPERTIES TIMEOUT ${NODGATE_TEST_SECONDS})
    endforeach()
endfunction()

# nodgate_python_tests(AREA PACKAGE) makes one CTest entry AREA.NAME for each PACKAGE/test_NAME.py.
function(nodgate_python_tests area folder)
    cmake_path(GET folder PARENT_PATH parent)
    cmake_path(GET folder FILENAME package)
    file(GLOB files CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/test_*.py)
    foreach(file IN LISTS files)
        string(REGEX REPLACE "^test_|\\.py$" "" name ${file})
        add_test(NAME ${area}.${name} COMMAND ${NODGATE_PYTHON} -B -m unittest -v ${package}.test_${name}
            WORKING_DIRECTORY ${parent})
        set_tests_properties(${area}.${name} PROPERTIES TIMEOUT ${NODGATE_TEST_SECONDS} ENVIRONMENT
            "NODGATE_PROGRAM=${PROJECT_BINARY_DIR}/bin/nodgate;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests")
    endforeach()
endfunction()

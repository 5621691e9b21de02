# Twice the widest window, so that the screen's pointer, which starts at its centre, is outside it.
set(NODGATE_TEST_LAUNCHER xvfb-run -a -s "-screen 0 3000x1000x24")
find_package(Qt6 REQUIRED COMPONENTS QuickTest)
nodgate_tests(gui Qt6::QuickTest nodgate::gui nodgate::terminal_view nodgate::test_harness)
add_dependencies(test_gui nodgate-gui)
add_test(NAME gui.controls COMMAND ${NODGATE_TEST_LAUNCHER} $<TARGET_FILE:test_gui> controls)
add_custom_target(bench_window
    COMMAND env QTEST_FUNCTION_TIMEOUT=1800000
        ${NODGATE_TEST_LAUNCHER} $<TARGET_FILE:test_gui> benchmark USES_TERMINAL VERBATIM)
add_dependencies(bench_window test_gui)

# Each *pictures.cpp is registered under its name, like a test.
file(GLOB albums CONFIGURE_DEPENDS *pictures.cpp)
foreach(album IN LISTS albums)
    cmake_path(GET album STEM name)
    list(APPEND sittings COMMAND ${NODGATE_TEST_LAUNCHER} $<TARGET_FILE:test_gui> ${name})
endforeach()
add_custom_target(screenshots ${sittings} VERBATIM)
add_dependencies(screenshots test_gui)

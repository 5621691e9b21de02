# Twice the widest window, so that the screen's pointer, which starts at its centre, is outside it.
set(NODGATE_TEST_LAUNCHER xvfb-run -a -s "-screen 0 3000x1000x24")
nodgate_tests(gui nodgate::gui nodgate::terminal_view nodgate::test_harness)

# Each *pictures.cpp is registered under its name, like a test.
file(GLOB albums CONFIGURE_DEPENDS *pictures.cpp)
foreach(album IN LISTS albums)
    cmake_path(GET album STEM name)
    list(APPEND sittings COMMAND ${NODGATE_TEST_LAUNCHER} $<TARGET_FILE:test_gui> ${name})
endforeach()
add_custom_target(screenshots ${sittings} VERBATIM)
add_dependencies(screenshots test_gui)

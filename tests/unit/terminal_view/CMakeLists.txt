nodgate_tests(terminal_view nodgate::terminal_view)
add_dependencies(test_terminal_view nodgate-screen)

foreach(scale 1.5 2)
    add_test(NAME terminal_view.paint_at_${scale} COMMAND test_terminal_view paint)
    set_tests_properties(terminal_view.paint_at_${scale} PROPERTIES ENVIRONMENT QT_SCALE_FACTOR=${scale})
endforeach()

nodgate_tests(terminal_view nodgate::terminal_view)
add_dependencies(test_terminal_view nodgate-screen)

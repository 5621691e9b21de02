nodgate_tests(terminal nodgate::emulator)
add_dependencies(test_terminal nodgate-screen)

# Twice the widest window, so that the screen's pointer, which starts at its centre, is outside it.
set(NODGATE_TEST_LAUNCHER xvfb-run -a -s "-screen 0 3000x1000x24")
nodgate_tests(gui nodgate::gui nodgate::terminal_view)

nodgate_library(terminal_view PUBLIC nodgate::terminal Qt6::Quick)
set_target_properties(nodgate_terminal_view PROPERTIES AUTOMOC ON)
# The window's QML types derive from TerminalView.
qt_extract_metatypes(nodgate_terminal_view)

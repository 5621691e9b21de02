nodgate_program(nodgate-gui nodgate::gui)

# Static, like the helper: it is copied to a hosted machine, and needs nothing there.
nodgate_program(nodgate-porter $<TARGET_FILE:nodgate_tether> $<TARGET_FILE:nodgate_base> Threads::Threads)
add_dependencies(nodgate-porter nodgate_tether nodgate_base)
nodgate_link_statically(nodgate-porter -s)

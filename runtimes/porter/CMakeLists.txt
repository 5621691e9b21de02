# Static, like the helper: it is copied to a hosted machine, and needs nothing there.
nodgate_program(nodgate-porter $<TARGET_FILE:nodgate_tether> $<TARGET_FILE:nodgate_base> Threads::Threads)
add_dependencies(nodgate-porter nodgate_tether nodgate_base)
set_property(TARGET nodgate-porter PROPERTY POSITION_INDEPENDENT_CODE)
target_compile_options(nodgate-porter PRIVATE -fPIE)
target_link_options(nodgate-porter PRIVATE -static-pie ${NODGATE_DROP_UNUSED} -s)

# The archives alone, without the shared libraries that their other parts need.
nodgate_program(nodgate-helper $<TARGET_FILE:nodgate_confine> $<TARGET_FILE:nodgate_process>
    $<TARGET_FILE:nodgate_rpc> $<TARGET_FILE:nodgate_toolserver> $<TARGET_FILE:nodgate_base> Threads::Threads)
add_dependencies(nodgate-helper nodgate_confine nodgate_process nodgate_rpc nodgate_toolserver nodgate_base)
nodgate_link_statically(nodgate-helper)

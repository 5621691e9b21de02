# The archives alone, without the shared libraries that their other parts need.
nodgate_program(nodgate-helper $<TARGET_FILE:nodgate_confine> $<TARGET_FILE:nodgate_process>
    $<TARGET_FILE:nodgate_rpc> $<TARGET_FILE:nodgate_toolserver> $<TARGET_FILE:nodgate_base> Threads::Threads)
add_dependencies(nodgate-helper nodgate_confine nodgate_process nodgate_rpc nodgate_toolserver nodgate_base)
# Static, so that it needs nothing from the file system that it is started in. With the property set,
# CMake would add -pie, which undoes -static-pie.
set_property(TARGET nodgate-helper PROPERTY POSITION_INDEPENDENT_CODE)
target_compile_options(nodgate-helper PRIVATE -fPIE)
target_link_options(nodgate-helper PRIVATE -static-pie ${NODGATE_DROP_UNUSED})

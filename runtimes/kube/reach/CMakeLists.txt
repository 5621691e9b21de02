nodgate_program(nodgate-reach)
# Static, since it is copied into any image. With the property set, CMake would add -pie.
set_property(TARGET nodgate-reach PROPERTY POSITION_INDEPENDENT_CODE)
target_compile_options(nodgate-reach PRIVATE -fPIE)
target_link_options(nodgate-reach PRIVATE -static-pie -s ${NODGATE_DROP_UNUSED})

# Static, like the helper, so that it needs nothing from the machine that it is copied to.
find_library(SECCOMP_ARCHIVE libseccomp.a REQUIRED)
set(parts tunnel sandbox layout runtime confine process rpc)
list(TRANSFORM parts PREPEND nodgate_)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
nodgate_program(nodgate-far ${archives} nodgate::mirror_static ${SECCOMP_ARCHIVE})
add_dependencies(nodgate-far ${parts})
set_property(TARGET nodgate-far PROPERTY POSITION_INDEPENDENT_CODE)
target_compile_options(nodgate-far PRIVATE -fPIE)
# Stripped, since it is copied at each start.
target_link_options(nodgate-far PRIVATE -static-pie ${NODGATE_DROP_UNUSED} -s)

# Static, like the helper, so that it needs nothing from the machine that it is copied to.
find_library(SECCOMP_ARCHIVE libseccomp.a REQUIRED)
set(parts tunnel sandbox layout runtime confine process rpc)
list(TRANSFORM parts PREPEND nodgate_)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
nodgate_program(nodgate-far ${archives} nodgate::mirror_static ${SECCOMP_ARCHIVE})
add_dependencies(nodgate-far ${parts})
# Stripped, since it is copied at each start.
nodgate_link_statically(nodgate-far -s)

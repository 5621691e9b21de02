nodgate_library(kube PUBLIC nodgate::provider)
add_subdirectory(reach)
add_dependencies(nodgate_kube nodgate-reach)

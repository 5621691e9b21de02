find_package(ZLIB REQUIRED)

nodgate_tests(policy nodgate::operations nodgate::policy nodgate::yaml ZLIB::ZLIB)
add_dependencies(test_policy nodgate)

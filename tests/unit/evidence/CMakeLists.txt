find_package(ZLIB REQUIRED)

nodgate_tests(evidence nodgate::bundle ZLIB::ZLIB)
add_dependencies(test_evidence nodgate)

find_package(OpenSSL 3 REQUIRED)

nodgate_program(nodgate-bench nodgate::bench_support nodgate::localserver nodgate::policy OpenSSL::SSL)
target_compile_definitions(nodgate-bench PRIVATE NODGATE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(nodgate-bench PRIVATE nodgate::bundle nodgate::injection nodgate::scan PkgConfig::RE2 PkgConfig::SODIUM)

find_package(Boost 1.81 CONFIG REQUIRED)
pkg_check_modules(NETTLE REQUIRED IMPORTED_TARGET GLOBAL nettle)
pkg_check_modules(SODIUM REQUIRED IMPORTED_TARGET GLOBAL libsodium)

nodgate_library(base PUBLIC Threads::Threads PRIVATE Boost::headers PkgConfig::NETTLE PkgConfig::SODIUM)
target_compile_definitions(nodgate_base PUBLIC NODGATE_VERSION="${PROJECT_VERSION}")
# Boost.JSON is compiled here, and not linked.
set_source_files_properties(json_parser.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Apart, so that the static in-sandbox helper links without Nettle and libsodium.
set_source_files_properties(digest.cpp sha256.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

find_package(nlohmann_json 3.11 REQUIRED)
pkg_check_modules(SODIUM REQUIRED IMPORTED_TARGET GLOBAL libsodium)

nodgate_library(base PUBLIC Threads::Threads PRIVATE nlohmann_json::nlohmann_json PkgConfig::SODIUM)
target_compile_definitions(nodgate_base PUBLIC NODGATE_VERSION="${PROJECT_VERSION}")
# Apart, so that the static in-sandbox helper links without libsodium.
set_source_files_properties(digest.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

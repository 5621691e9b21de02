pkg_check_modules(HYPERSCAN REQUIRED IMPORTED_TARGET GLOBAL libhs)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET GLOBAL re2)

# Runs during the build and is not shipped: see cmake/Patterns.cmake.
add_executable(nodgate_patternc)
nodgate_configure(nodgate_patternc)
target_link_libraries(nodgate_patternc PRIVATE nodgate::yaml PkgConfig::HYPERSCAN PkgConfig::RE2)
target_compile_options(nodgate_patternc PRIVATE -O0 -U_FORTIFY_SOURCE)

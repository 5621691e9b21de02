pkg_check_modules(MIRROR_ZSTD REQUIRED IMPORTED_TARGET libzstd)
nodgate_library(mirror PUBLIC nodgate::base PRIVATE PkgConfig::MIRROR_ZSTD PkgConfig::SODIUM)

# All that a static program needs in order to call serve(): archives, and no shared library.
find_library(ZSTD_ARCHIVE libzstd.a REQUIRED HINTS ${MIRROR_ZSTD_LIBDIR})
find_library(SODIUM_ARCHIVE libsodium.a REQUIRED HINTS ${SODIUM_LIBDIR})
add_library(nodgate_mirror_static INTERFACE)
add_library(nodgate::mirror_static ALIAS nodgate_mirror_static)
target_link_libraries(nodgate_mirror_static INTERFACE $<TARGET_FILE:nodgate_mirror> $<TARGET_FILE:nodgate_base>
    ${ZSTD_ARCHIVE} ${SODIUM_ARCHIVE} Threads::Threads)
add_dependencies(nodgate_mirror_static nodgate_mirror nodgate_base)

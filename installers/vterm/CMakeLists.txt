# Makes nodgate::vterm: the system's libvterm where it is new enough, else one built from source.
pkg_check_modules(VTERM QUIET IMPORTED_TARGET GLOBAL vterm>=0.3)
if(VTERM_FOUND)
    add_library(nodgate::vterm ALIAS PkgConfig::VTERM)
    return()
endif()

include(FetchSource)
nodgate_fetch_source(source
    SHA256 09156f43dd2128bd347cbeebe50d9a571d32c64e0cf18d211197946aff7226e0
    POOL pool/main/libv/libvterm/libvterm_0.3.3.orig.tar.gz
    URL https://www.leonerd.org.uk/code/libvterm/libvterm-0.3.3.tar.gz)

file(GLOB sources ${source}/src/*.c)
add_library(nodgate_vterm STATIC ${sources})
add_library(nodgate::vterm ALIAS nodgate_vterm)
target_include_directories(nodgate_vterm SYSTEM PUBLIC ${source}/include)
# Every byte of an agent's output passes through it, so it is optimised in every kind of build.
target_compile_options(nodgate_vterm PRIVATE -O2 -w)
set_target_properties(nodgate_vterm PROPERTIES C_STANDARD 99)

install(FILES ${source}/LICENSE DESTINATION share/doc/nodgate/licences RENAME libvterm.txt)

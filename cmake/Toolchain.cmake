# Picks ccache and mold where they are installed, and hardens optimised builds.
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2")
set(CMAKE_C_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
add_compile_options(-fstack-protector-strong -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
# Our libraries are static, so nothing replaces a function of theirs, and the compiler may inline it.
add_compile_options(-fno-semantic-interposition -fno-plt)
add_link_options(-Wl,-z,relro,-z,now,--as-needed)

# The scanners count bits and shuffle bytes in every window. Hyperscan needs a CPU of about that age anyway.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set(NODGATE_SCANNER_OPTIONS -mpopcnt -mssse3)
endif()

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_C_COMPILER_LAUNCHER ${CCACHE_PROGRAM})
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE_PROGRAM})
endif()

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=mold HAVE_MOLD)
if(HAVE_MOLD)
    add_link_options(-fuse-ld=mold)
endif()
# For the static programs. With --gc-sections, mold 1.10 can link one whose exceptions reach no handler.
set(NODGATE_DROP_UNUSED -fuse-ld=bfd -Wl,--gc-sections)

include(CheckPIESupported)
check_pie_supported(LANGUAGES CXX)

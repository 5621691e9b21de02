# One target a folder. Each target compiles as one unity file, which keeps a clean build and the
# linter within minutes on two cores; names in unnamed namespaces must be unique within a target.

# What a user runs, without the tests.
add_custom_target(programs)

# Adds every folder directly under the given ones that holds a CMakeLists.txt.
function(nodgate_add_folders)
    foreach(parent IN LISTS ARGN)
        file(GLOB lists CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${parent}/*/CMakeLists.txt)
        foreach(list IN LISTS lists)
            cmake_path(GET list PARENT_PATH folder)
            add_subdirectory(${folder})
        endforeach()
    endforeach()
endfunction()

function(nodgate_configure target)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h */*.cpp */*.h)
    # A large target has a subfolder for each feature. One with a CMakeLists.txt is another target.
    foreach(source IN LISTS sources)
        cmake_path(GET source PARENT_PATH folder)
        if(NOT folder STREQUAL CMAKE_CURRENT_SOURCE_DIR AND EXISTS ${folder}/CMakeLists.txt)
            list(REMOVE_ITEM sources ${source})
        endif()
    endforeach()
    target_sources(${target} PRIVATE ${sources})
    target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
    target_compile_definitions(${target} PRIVATE QT_NO_KEYWORDS _GLIBCXX_ASSERTIONS)
    # GCC 12 reports -Wrestrict falsely for "literal" + std::string at -O2.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
        -Wno-restrict $<$<BOOL:${NODGATE_WERROR}>:-Werror>)
    # Later ones suspect every reference that a function returns for a temporary key.
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
        target_compile_options(${target} PRIVATE -Wno-dangling-reference)
    endif()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# nodgate_library(NAME [PUBLIC deps...] [PRIVATE deps...]) makes nodgate::NAME from this folder.
function(nodgate_library name)
    add_library(nodgate_${name} STATIC)
    add_library(nodgate::${name} ALIAS nodgate_${name})
    nodgate_configure(nodgate_${name})
    target_link_libraries(nodgate_${name} ${ARGN})
endfunction()

# Links the program NAME statically, so that it needs nothing from the file system that it is started in.
# Further arguments are options for the linker.
function(nodgate_link_statically name)
    # With the property set, CMake would add -pie, which undoes -static-pie.
    set_property(TARGET ${name} PROPERTY POSITION_INDEPENDENT_CODE)
    target_compile_options(${name} PRIVATE -fPIE)
    target_link_options(${name} PRIVATE -static-pie ${NODGATE_DROP_UNUSED} ${ARGN})
endfunction()

# nodgate_program(NAME deps...) makes bin/NAME from this folder.
function(nodgate_program name)
    add_executable(${name})
    nodgate_configure(${name})
    target_link_libraries(${name} PRIVATE ${ARGN})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    if(NOT CMAKE_CURRENT_SOURCE_DIR MATCHES "/tests/(bench|e2e|gui)")
        add_dependencies(programs ${name})
    endif()
endfunction()

# nodgate_embed(TARGET SYMBOL GLOB) compiles the matching files under resources/ into TARGET as
#     std::span<const nodgate::Resource> nodgate::resources::SYMBOL();
# Each is named by its file name without the extension.
function(nodgate_embed target symbol glob)
    file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/${glob})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
    set(entries "")
    foreach(file IN LISTS files)
        cmake_path(GET file STEM stem)
        file(READ ${file} text)
        string(APPEND entries "        {\"${stem}\", R\"resource(${text})resource\"},\n")
    endforeach()
    set(output ${CMAKE_CURRENT_BINARY_DIR}/resources_${symbol}.cpp)
    configure_file(${PROJECT_SOURCE_DIR}/cmake/resources.cpp.in ${output} @ONLY)
    target_sources(${target} PRIVATE ${output})
endfunction()

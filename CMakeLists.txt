cmake_minimum_required(VERSION 3.25)
project(nodgate VERSION 0.2.0 LANGUAGES C CXX)

option(NODGATE_WERROR "Treat compiler warnings as errors" OFF)
option(NODGATE_TESTS "Build the tests and benchmarks" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)

include(Toolchain)
include(Sanitizers)
include(Targets)
include(Patterns)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui Qml Quick QuickControls2 Test)

nodgate_add_folders(core runtimes app)
add_subdirectory(installers/package)
if(NODGATE_TESTS)
    enable_testing()
    include(Tests)
    nodgate_add_folders(tests tests/unit tests/integration)
endif()

# Provides KF6::Pty. Debian 12 packages KPty for Qt 5 only, so where KF6Pty is missing, KDE's own
# source is built unmodified as a shared library (LGPL) against Qt 6.
find_package(KF6Pty QUIET GLOBAL)
if(KF6Pty_FOUND)
    return()
endif()

include(FetchSource)
nodgate_fetch_source(kpty_root
    SHA256 ad4f6322544f65c7c900003d86ffeaac350fd2e2739b4777997ece49d8f04630
    POOL pool/main/k/kpty/kpty_5.116.0.orig.tar.xz
    URL https://download.kde.org/stable/frameworks/5.116/kpty-5.116.0.tar.xz)

include(${kpty_root}/src/ConfigureChecks.cmake)
configure_file(${kpty_root}/src/config-pty.h.cmake config-pty.h)
file(CONFIGURE OUTPUT kpty_debug.h CONTENT [[
#include <QLoggingCategory>
inline Q_LOGGING_CATEGORY(KPTY_LOG, "kf.pty", QtWarningMsg)
]])

add_library(nodgate_kpty SHARED ${kpty_root}/src/kpty.cpp)
add_library(KF6::Pty ALIAS nodgate_kpty)
include(GenerateExportHeader)
generate_export_header(nodgate_kpty BASE_NAME kpty)
target_include_directories(nodgate_kpty SYSTEM PUBLIC ${kpty_root}/src ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(nodgate_kpty PUBLIC Qt6::Core PRIVATE ${UTIL_LIBRARY})
set_target_properties(nodgate_kpty PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

install(TARGETS nodgate_kpty LIBRARY DESTINATION libexec/nodgate)
install(FILES ${kpty_root}/LICENSES/LGPL-2.0-or-later.txt DESTINATION share/doc/nodgate/licences RENAME kpty.txt)

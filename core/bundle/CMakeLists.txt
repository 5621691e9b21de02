pkg_check_modules(ARCHIVE REQUIRED IMPORTED_TARGET GLOBAL libarchive)
find_package(ZLIB REQUIRED)

nodgate_library(bundle PUBLIC nodgate::receipts PRIVATE nodgate::identity PkgConfig::ARCHIVE ZLIB::ZLIB)
# Apart, so that the command line, which only verifies, loads neither libarchive nor SQLite.
set(writing export.cpp html.cpp packer.cpp report.cpp workflow_export.cpp workflow_report.cpp zip_writer.cpp)
file(GLOB all RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
set_source_files_properties(${all} PROPERTIES UNITY_GROUP reading)
set_source_files_properties(${writing} PROPERTIES UNITY_GROUP writing)
set_target_properties(nodgate_bundle PROPERTIES UNITY_BUILD_MODE GROUP)

# The window is a library, so that tests load the very same one as nodgate-gui.
find_package(Qt6 REQUIRED COMPONENTS DBus Network)
nodgate_library(gui
    PUBLIC nodgate::graph nodgate::highlight nodgate::rpc nodgate::templates nodgate::yamledit Qt6::DBus Qt6::Quick
    PRIVATE nodgate::terminal_view Qt6::Network Qt6::QuickControls2)
nodgate_embed(nodgate_gui icons icons/*.svg)
nodgate_embed(nodgate_gui presetTexts policies/*.yaml)
set_target_properties(nodgate_gui PROPERTIES AUTOMOC ON)
# The generated type registration includes each header by its bare name. Being part of the unity
# file, it is linked without a plugin.
target_include_directories(nodgate_gui PRIVATE
    . approvals browser evidence policy review runs team terminal timeline workflows)

set(qml_root ${PROJECT_SOURCE_DIR}/qml)
file(GLOB_RECURSE qml_files CONFIGURE_DEPENDS ${qml_root}/*.qml)
foreach(file IN LISTS qml_files)
    file(RELATIVE_PATH alias ${qml_root} ${file})
    set_source_files_properties(${file} PROPERTIES QT_RESOURCE_ALIAS ${alias})
endforeach()
set_source_files_properties(${qml_root}/theme/Theme.qml PROPERTIES QT_QML_SINGLETON_TYPE TRUE)

# As in Qt 6.4, the subfolders get no qmldir of their own. Every file imports the module.
if(QT_KNOWN_POLICY_QTP0004)
    set(one_qmldir NO_GENERATE_EXTRA_QMLDIRS)
endif()
qt_add_qml_module(nodgate_gui
    URI Nodgate VERSION 1.0
    RESOURCE_PREFIX /qml
    OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/qml/Nodgate
    DEPENDENCIES QtQuick
    QML_FILES ${qml_files}
    NO_PLUGIN NO_CACHEGEN NO_LINT ${one_qmldir})

add_custom_target(qml_lint
    COMMAND Qt6::qmllint -I ${PROJECT_BINARY_DIR}/qml --unused-imports warning --multiline-strings warning
        ${qml_files}
    COMMENT "Linting QML"
    VERBATIM)
add_dependencies(qml_lint nodgate_gui)

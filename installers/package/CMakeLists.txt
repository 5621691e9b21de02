# What `cmake --install` and the .deb hold. docs/install.md lists it.
set(resources ${PROJECT_SOURCE_DIR}/resources)

# The programs find each other in one folder, so bin holds links into it.
get_target_property(programs programs MANUALLY_ADDED_DEPENDENCIES)
foreach(program IN LISTS programs)
    get_target_property(folder ${program} SOURCE_DIR)
    string(FIND ${folder} ${PROJECT_SOURCE_DIR}/tests/ at)
    if(NOT at EQUAL 0)
        install(TARGETS ${program} RUNTIME DESTINATION libexec/nodgate)
        # Otherwise CMake ends the built program's library path in an empty entry: the current folder.
        set_target_properties(${program} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
    endif()
endforeach()

set(bundles_kpty FALSE)
if(TARGET nodgate_kpty)
    set(bundles_kpty TRUE)
    set_target_properties(nodgate-daemon PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
endif()

install(FILES ${resources}/desktop/nodgate.desktop DESTINATION share/applications)
install(FILES ${resources}/desktop/nodgate.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES ${resources}/desktop/org.example.nodgate.metainfo.xml DESTINATION share/metainfo)
install(FILES ${resources}/completions/nodgate.bash DESTINATION share/bash-completion/completions RENAME nodgate)
install(FILES ${resources}/completions/nodgate.fish DESTINATION share/fish/vendor_completions.d)
install(FILES copyright ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/nodgate)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples ${PROJECT_SOURCE_DIR}/clients
    DESTINATION share/doc/nodgate USE_SOURCE_PERMISSIONS
    REGEX "/clients/python/(tests|build)$|/__pycache__$|\\.egg-info$" EXCLUDE)

set(maintainer "The nodgate project <packages@nodgate.invalid>")
configure_file(install.cmake.in install.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/install.cmake)

# `nodgate doctor` names the profile that lies beside the daemon, in a clone too.
set(programs_folder ${PROJECT_BINARY_DIR}/bin)
configure_file(apparmor-profile.in ${programs_folder}/apparmor-profile @ONLY)

include(deb.cmake)

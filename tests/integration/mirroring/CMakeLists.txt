nodgate_tests(mirroring nodgate::loop nodgate::mirror)
add_dependencies(test_mirroring nodgate-git)
# The daemon's own classes drive the real worker, which they look for beside the program.
foreach(name IN ITEMS job remote/mirror remote/workspaces_mirror storage/run_folder workspaces/spare_git
        workspaces/workspaces)
    target_sources(test_mirroring PRIVATE ${PROJECT_SOURCE_DIR}/app/daemon/${name}.cpp)
endforeach()
add_custom_command(TARGET test_mirroring POST_BUILD VERBATIM
    COMMAND ${CMAKE_COMMAND} -E create_symlink ../bin/nodgate-git $<TARGET_FILE_DIR:test_mirroring>/nodgate-git)

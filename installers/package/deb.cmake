set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_CONTACT ${maintainer})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "command center for supervising coding agents")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
"nodgate runs a coding agent in a sandbox, a container or on another machine.
Its traffic passes a filtering proxy, and a risky command or request waits for
an answer in the window or on the command line. Transcript, diff and signed
receipts become a bundle that anyone can verify offline.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_STRIP_FILES ON)
# So that the systemd unit and the AppArmor profile name /usr, and not the staging folder.
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(qml_modules qt-labs-platform qtqml qtqml-models qtqml-workerscript qtquick qtquick-controls qtquick-layouts
    qtquick-templates qtquick-window)
list(TRANSFORM qml_modules PREPEND qml6-module-)
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS
    bubblewrap ca-certificates curl fonts-dejavu-core git hicolor-icon-theme qt6-qpa-plugins ${qml_modules})
string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS fonts-inter fonts-noto-color-emoji openssh-client qt6-wayland)
string(JOIN ", " CPACK_DEBIAN_PACKAGE_SUGGESTS
    chromium fonts-wqy-microhei "gnome-keyring | keepassxc" kubernetes-client nodejs npm podman uidmap)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/postinst ${CMAKE_CURRENT_SOURCE_DIR}/postrm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

include(CPack)

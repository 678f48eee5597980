# `cmake --install`, and CPack's Debian packages: one for each of console, broker and tester.
# The programs find each other and their data from their own paths, so these folders are fixed.

# A kit brings its libraries in lib/agon. Unlike RUNPATH, RPATH also finds those that they need.
foreach(program agon agon-broker agon-tester)
    set_target_properties(${program} PROPERTIES
        INSTALL_RPATH "$ORIGIN/../lib/agon" BUILD_WITH_INSTALL_RPATH ON)
    target_link_options(${program} PRIVATE LINKER:--disable-new-dtags)
endforeach()

set(data ${PROJECT_SOURCE_DIR}/contest_data)

install(TARGETS agon DESTINATION bin COMPONENT console)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/locale DESTINATION share COMPONENT console)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME agon
    COMPONENT console)
install(CODE "set(agon \"$<TARGET_FILE:agon>\")
    set(pages \"${CMAKE_CURRENT_BINARY_DIR}/man1\")
    include(\"${CMAKE_CURRENT_SOURCE_DIR}/manuals.cmake\")" COMPONENT console)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/lan-setup.md
    DESTINATION share/doc/agon COMPONENT console)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/agon COMPONENT console)

install(TARGETS agon-tester agon-sandbox DESTINATION bin COMPONENT tester)
install(TARGETS agon_sandbox DESTINATION lib COMPONENT tester)
install(FILES ${PROJECT_SOURCE_DIR}/tester/sandbox/sandbox.h DESTINATION include/agon
    COMPONENT tester)
install(FILES ${data}/languages.yaml DESTINATION share/agon COMPONENT tester)
install(DIRECTORY ${data}/statements DESTINATION share/agon COMPONENT tester)
install(DIRECTORY tester DESTINATION share/agon/packaging COMPONENT tester)
install(FILES tester/agon-tester.service DESTINATION lib/systemd/system COMPONENT tester)
install(FILES tester/agon-tester.conf DESTINATION lib/sysusers.d COMPONENT tester)

install(TARGETS agon-broker DESTINATION bin COMPONENT broker)
install(DIRECTORY ${data}/ DESTINATION share/agon COMPONENT broker
    REGEX "/contest_data/(languages\\.yaml|statements|packaging)$" EXCLUDE)
install(FILES broker/agon-broker@.service DESTINATION lib/systemd/system COMPONENT broker)
install(FILES broker/agon-broker.conf DESTINATION lib/sysusers.d COMPONENT broker)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Agon project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "programming contests in terminals")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_CONSOLE_PACKAGE_NAME agon)
set(CPACK_DEBIAN_CONSOLE_DESCRIPTION "The contestant's console and the jury's dashboard.")
set(CPACK_DEBIAN_TESTER_DESCRIPTION "The tester, which judges runs in a sandbox.")
set(CPACK_DEBIAN_TESTER_PACKAGE_DEPENDS "agon (= ${PROJECT_VERSION}), systemd | systemd-sysusers")
set(CPACK_DEBIAN_TESTER_PACKAGE_RECOMMENDS "g++, python3")
set(CPACK_DEBIAN_BROKER_DESCRIPTION "The broker, which runs a contest on the jury's machine.")
set(CPACK_DEBIAN_BROKER_PACKAGE_DEPENDS "agon-tester (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_BROKER_PACKAGE_SUGGESTS "pandoc, poppler-utils")
foreach(role broker tester)
    string(TOUPPER ${role} component)
    foreach(script postinst prerm)
        configure_file(${script}.in ${role}/${script} @ONLY)
        list(APPEND CPACK_DEBIAN_${component}_PACKAGE_CONTROL_EXTRA
            ${CMAKE_CURRENT_BINARY_DIR}/${role}/${script})
    endforeach()
endforeach()
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
include(CPack)

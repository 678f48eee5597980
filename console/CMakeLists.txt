agon_require(ncurses ncursesw)
agon_module(agon_console console agon_wire PkgConfig::ncurses PkgConfig::md4c)
add_executable(agon main.c)
target_link_libraries(agon PRIVATE agon_console)

# Each po/LANGUAGE.po becomes a catalogue where agon looks for it: in ../share/locale.
find_program(MSGFMT msgfmt REQUIRED)
file(GLOB translations CONFIGURE_DEPENDS po/*.po)
foreach(translation ${translations})
    cmake_path(GET translation STEM language)
    set(folder ${PROJECT_BINARY_DIR}/share/locale/${language}/LC_MESSAGES)
    add_custom_command(
        OUTPUT ${folder}/agon.mo
        COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
        COMMAND ${MSGFMT} --check --output-file ${folder}/agon.mo ${translation}
        DEPENDS ${translation})
    target_sources(agon PRIVATE ${folder}/agon.mo)
endforeach()

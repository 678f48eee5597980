agon_require(ncurses ncursesw)
agon_require(md4c md4c)
agon_module(agon_console console agon_wire PkgConfig::ncurses PkgConfig::md4c)

agon_require(sqlite sqlite3)
agon_module(agon_broker broker agon_package agon_wire PkgConfig::sqlite)
add_executable(agon-broker main.c)
target_link_libraries(agon-broker PRIVATE agon_broker)

add_subdirectory(sandbox)
agon_module(agon_tester tester agon_sandbox agon_package agon_wire)
add_executable(agon-tester main.c)
target_link_libraries(agon-tester PRIVATE agon_tester)

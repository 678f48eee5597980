agon_require(cmocka cmocka)
agon_require(gio gio-unix-2.0)
agon_module(agon_testing tests/support PkgConfig::cmocka PkgConfig::gio)
target_compile_definitions(agon_testing PUBLIC
    AGON_BIN_DIR="${PROJECT_BINARY_DIR}/bin" AGON_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(agon_testing PUBLIC agon_broker agon_tester agon_console)
add_subdirectory(support/preload)

# Each KIND/test_NAME.c is one cmocka program, which ctest knows as KIND.NAME.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(source ${sources})
    string(REGEX REPLACE "(.*)/test_(.*)\\.c" "\\1.\\2" name ${source})
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE agon_testing)
    add_dependencies(${name} agon agon-broker agon-tester agon-sandbox)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endforeach()

# Beside the floods of other tests, its programs would meet the wall limit first.
set_tests_properties(system.verdicts PROPERTIES RUN_SERIAL ON)

add_subdirectory(system/machine)
add_subdirectory(bench)

# It installs Debian, and compilers in it.
set_tests_properties(system.bare_debian PROPERTIES TIMEOUT 1800)
add_subdirectory(fuzz)

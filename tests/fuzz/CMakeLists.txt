set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
file(GLOB schemas ${PROJECT_SOURCE_DIR}/shared/wire/*.proto cases.proto)
file(GLOB cases CONFIGURE_DEPENDS cases/*.txtpb)
add_custom_command(
    OUTPUT ${generated}/cases.pb-c.c ${generated}/cases.pb-c.h
    COMMAND ${PROTOC} -I ${CMAKE_CURRENT_SOURCE_DIR} -I ${PROJECT_SOURCE_DIR}/shared/wire
        --c_out ${generated} cases.proto
    DEPENDS cases.proto)
# protoc refuses a string that is not UTF-8, which anyone can send; bytes look the same on the wire.
set(loose ${CMAKE_CURRENT_BINARY_DIR}/loose)
file(MAKE_DIRECTORY ${loose})
add_custom_command(
    OUTPUT ${generated}/cases.bin
    COMMAND cp ${schemas} .
    COMMAND sed -i "s/string /bytes /" *.proto
    COMMAND cat ${cases} | ${PROTOC} --encode fuzz.Cases cases.proto > ${generated}/cases.bin
    WORKING_DIRECTORY ${loose}
    DEPENDS ${schemas} ${cases})
add_custom_target(fuzz_cases DEPENDS ${generated}/cases.bin)

agon_module(agon_fuzzing tests/fuzz/targets agon_testing)
target_sources(agon_fuzzing PRIVATE ${generated}/cases.pb-c.c)
target_include_directories(agon_fuzzing SYSTEM PUBLIC ${generated})
target_compile_definitions(agon_fuzzing PRIVATE AGON_FUZZ_CASES="${generated}/cases.bin")
add_dependencies(agon_fuzzing fuzz_cases)
# See targets/stand_ins.h.
foreach(name port_open port_send port_free store_commit
        g_timeout_add g_get_monotonic_time wall_clock_uptime_ms)
    target_link_options(agon_fuzzing INTERFACE LINKER:--wrap=${name})
endforeach()
target_link_libraries(fuzz.replay PRIVATE agon_fuzzing)

# Any compiler builds this, so that the linter sees it.
add_library(agon_fuzz_engine OBJECT engine.c mutation.c quarks.c)
target_link_libraries(agon_fuzz_engine PUBLIC agon_fuzzing)
if(AGON_FUZZ)
    target_compile_options(agon_fuzz_engine PRIVATE -fno-sanitize=fuzzer-no-link)
    add_executable(agon-fuzz)
    target_link_libraries(agon-fuzz PRIVATE agon_fuzz_engine)
    target_link_options(agon-fuzz PRIVATE -fsanitize=fuzzer
        LINKER:--wrap=g_quark_from_string,--wrap=g_quark_to_string,--wrap=g_intern_string)
endif()

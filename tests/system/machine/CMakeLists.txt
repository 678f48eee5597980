# A library to preload into a tester. The real agon-sandbox is static, so a copy is built with it.
add_library(hindrance SHARED hindrance.c)
get_target_property(sandbox_sources agon-sandbox SOURCES)
list(TRANSFORM sandbox_sources PREPEND ${PROJECT_SOURCE_DIR}/tester/sandbox/)
add_executable(hindered-sandbox hindrance.c ${sandbox_sources})
target_link_libraries(hindered-sandbox PRIVATE agon_sandbox_command)
foreach(target hindrance hindered-sandbox)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    target_compile_options(${target} PRIVATE -fno-sanitize=address)
    target_link_options(${target} PRIVATE -fno-sanitize=address)
endforeach()

add_dependencies(system.machine hindrance hindered-sandbox)
target_include_directories(system.machine PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(system.machine PRIVATE
    HINDERED_SANDBOX="$<TARGET_FILE:hindered-sandbox>" HINDRANCE_LIBRARY="$<TARGET_FILE:hindrance>")

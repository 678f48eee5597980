# The shim runs inside a runner's sandbox, on libc alone. The tester carries it within itself.
add_executable(agon-shim main.c call.c host.c record.c)
target_include_directories(agon-shim PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(agon-shim PRIVATE -fno-sanitize=all)
target_link_options(agon-shim PRIVATE -fno-sanitize=all)
set(shim ${CMAKE_CURRENT_BINARY_DIR}/agon-shim)
set_target_properties(agon-shim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(agon_shim STATIC image.c record.c)
target_include_directories(agon_shim PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(agon_shim PRIVATE SHIM_PATH="${shim}")
set_source_files_properties(image.c PROPERTIES OBJECT_DEPENDS ${shim})
add_dependencies(agon_shim agon-shim)

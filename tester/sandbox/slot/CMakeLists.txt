get_target_property(sandbox_headers agon_sandbox INTERFACE_INCLUDE_DIRECTORIES)
add_subdirectory(policy)
add_custom_command(OUTPUT filter.c COMMAND agon_sandbox_policy filter.c DEPENDS agon_sandbox_policy)

agon_module(agon_sandbox_slot tester/sandbox/slot)
target_sources(agon_sandbox_slot PRIVATE filter.c)
target_include_directories(agon_sandbox_slot PUBLIC ${sandbox_headers})

# What a caller links: the client end of a slot's socket, which needs libc alone.
agon_module(agon_sandbox tester/sandbox)
set_target_properties(agon_sandbox PROPERTIES POSITION_INDEPENDENT_CODE ON)
add_subdirectory(slot)
add_subdirectory(command)

# A job starts as a copy of this program, so AddressSanitizer's memory would be charged to it.
add_executable(agon-sandbox main.c failure.c message.c)
target_link_libraries(agon-sandbox PRIVATE agon_sandbox_command)
if(AGON_SANITIZE)
    target_compile_options(agon_sandbox_slot PUBLIC -fno-sanitize=address)
    target_link_options(agon-sandbox PRIVATE -fno-sanitize=address)
else()
    # This is the least that a job can be charged, and the quickest start.
    target_link_options(agon-sandbox PRIVATE -static)
endif()

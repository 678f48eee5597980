# Compiling a filter takes longer than all the rest of starting a slot, so it is done at build time.
agon_require(seccomp libseccomp)
add_executable(agon_sandbox_policy policy.c compile.c lookup.c)
set_target_properties(agon_sandbox_policy PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
target_include_directories(agon_sandbox_policy PRIVATE ${sandbox_headers})
target_link_libraries(agon_sandbox_policy PRIVATE PkgConfig::seccomp)

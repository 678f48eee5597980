add_subdirectory(sandbox)
agon_module(agon_tester tester agon_package)

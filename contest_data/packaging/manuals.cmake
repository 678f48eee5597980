# Run at install time: asks the built `agon` for its commands, and installs a page for each.
set(ENV{LC_ALL} C.UTF-8)
unset(ENV{LANGUAGE})
execute_process(COMMAND ${agon} --complete "" OUTPUT_VARIABLE words COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" words "${words}")

# Several installations may run at once.
string(RANDOM suffix)
string(APPEND pages -${suffix})
file(MAKE_DIRECTORY ${pages})
execute_process(COMMAND ${agon} --manual OUTPUT_FILE ${pages}/agon.1 COMMAND_ERROR_IS_FATAL ANY)
foreach(word ${words})
    execute_process(COMMAND ${agon} --manual ${word} OUTPUT_FILE ${pages}/agon-${word}.1
        COMMAND_ERROR_IS_FATAL ANY)
endforeach()
file(INSTALL ${pages}/ DESTINATION ${CMAKE_INSTALL_PREFIX}/share/man/man1 NO_SOURCE_PERMISSIONS)
file(REMOVE_RECURSE ${pages})

# Preloaded into every program that a test starts, so it must not need a sanitizer's runtime.
add_library(crash_note SHARED crash_note.c)
target_compile_options(crash_note PRIVATE -fno-sanitize=all)
target_link_options(crash_note PRIVATE -fno-sanitize=all)

add_dependencies(agon_testing crash_note)
target_compile_definitions(agon_testing PRIVATE CRASH_NOTE_LIBRARY="$<TARGET_FILE:crash_note>")

#include "tests/support/crashes.h"

#include "shared/base/files.h"
#include "tests/support/testing.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static const char *notes_dir;

static void add_to_variable(const char *name, const char *addition)
{
    const char *present = g_getenv(name);
    g_autofree char *value = g_strjoin(":", addition, present, NULL);
    g_setenv(name, value, true);
}

void crashes_watch(const char *scratch_root)
{
    /* Some tests run the programs as another user, who must reach both of these. */
    const char *library = scratch_path(scratch_root, "crash_note.so");
    notes_dir = scratch_path(scratch_root, "crashes");
    assert_true(file_copy(CRASH_NOTE_LIBRARY, library, NULL));
    assert_int_equal(mkdir(notes_dir, 0) | chmod(notes_dir, 01777), 0);

    g_setenv("AGON_TEST_CRASHES", notes_dir, true);
    add_to_variable("LD_PRELOAD", library);
    g_autofree char *options = g_strdup_printf(
        "verify_asan_link_order=0:abort_on_error=1:print_suppressions=0:log_path=%s/report",
        notes_dir);
    add_to_variable("ASAN_OPTIONS", options);
    add_to_variable("UBSAN_OPTIONS", "abort_on_error=1");
}

unsigned crashes_report(void)
{
    g_auto(GStrv) names = notes_dir ? folder_list(notes_dir, NULL) : NULL;
    unsigned count = 0;
    for (size_t i = 0; names && names[i]; i++) {
        const char *path = scratch_path(notes_dir, names[i]);
        g_autofree char *note = NULL;
        if (!g_file_get_contents(path, &note, NULL, NULL))
            continue;
        fputs(note, stderr);
        /* A sanitizer also writes mere warnings. */
        count += strstr(note, "ERROR: ") != NULL;
        unlink(path);
    }
    return count;
}

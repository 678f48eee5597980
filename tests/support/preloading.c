#include "tests/support/preloading.h"

#include "tests/support/testing.h"

GStrv environment_preload(GStrv environment, const char *source)
{
    const char *folder = scratch_folder();
    const char *library = scratch_path(folder, "preloaded.so");
    g_autofree char *command = g_strdup_printf("gcc -shared -fPIC -o %s %s", library,
                                               scratch_file(folder, "preloaded.c", source));
    int status = -1;
    assert_true(g_spawn_command_line_sync(command, NULL, NULL, &status, NULL));
    assert_int_equal(status, 0);
    environment = g_environ_setenv(environment, "LD_PRELOAD", library, true);
    return g_environ_setenv(environment, "ASAN_OPTIONS", "verify_asan_link_order=0", true);
}

#include "tests/support/testing.h"

#include "tests/support/crashes.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void check_contains(const char *text, const char *part, bool is_wanted, const char *file, int line)
{
    if (text && (strstr(text, part) != NULL) == is_wanted)
        return;
    fprintf(stderr, "%s \"%s\" in:\n%s\n", is_wanted ? "missing" : "unwanted", part,
            text ? text : "(null)");
    _fail(file, line);
}

void skip_unless(bool condition, const char *reason)
{
    if (condition)
        return;
    print_message("skipped: %s\n", reason);
    skip();
}

bool is_full_test_run(void)
{
    return g_strcmp0(g_getenv("AGON_TEST_ALL"), "1") == 0;
}

static const char *scratch_root;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    return remove(path);
}

/* Not every test has a teardown that looks for crashes. */
static void finish_testing(void)
{
    unsigned crash_count = crashes_report();
    nftw(scratch_root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    if (crash_count > 0) {
        fflush(NULL);
        _exit(EXIT_FAILURE);
    }
}

const char *scratch_folder(void)
{
    static unsigned count;
    if (!scratch_root) {
        g_autofree char *root = g_dir_make_tmp("agon-test-XXXXXX", NULL);
        assert_non_null(root);
        /* Some tests run the programs as another user. */
        assert_int_equal(chmod(root, 0755), 0);
        scratch_root = g_intern_string(root);
        atexit(finish_testing);
        crashes_watch(scratch_root);
    }
    g_autofree char *name = g_strdup_printf("%u", ++count);
    const char *folder = scratch_path(scratch_root, name);
    assert_int_equal(mkdir(folder, 0755), 0);
    return folder;
}

const char *scratch_path(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_intern_string(path);
}

const char *scratch_file(const char *folder, const char *name, const char *text)
{
    const char *path = scratch_path(folder, name);
    g_autofree char *parent = g_path_get_dirname(path);
    assert_int_equal(g_mkdir_with_parents(parent, 0755), 0);
    assert_true(
        g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0644, NULL));
    return path;
}

#include "tests/support/reading.h"

#include <string.h>
#include <unistd.h>

#define LINK_MARK "-> "

const char *add_files(const char *folder, const char *const *names_and_texts)
{
    for (const char *const *pair = names_and_texts; *pair; pair += 2) {
        unlink(scratch_path(folder, pair[0])); /* A later pair replaces an earlier one. */
        const char *path = scratch_file(folder, pair[0], pair[1]);
        if (g_str_has_prefix(pair[1], LINK_MARK)) {
            assert_int_equal(unlink(path), 0);
            assert_int_equal(symlink(pair[1] + strlen(LINK_MARK), path), 0);
        }
    }
    return folder;
}

const char *findings_text(const Findings *findings)
{
    static GString *text;
    text = text ? g_string_truncate(text, 0) : g_string_new(NULL);
    for (guint i = 0; i < findings->all->len; i++) {
        const Finding *finding = findings->all->pdata[i];
        g_string_append_printf(text, "%s: %s\n",
                               finding->severity == SEVERITY_ERROR ? "error" : "warning",
                               finding->message);
    }
    return text->str;
}

const char *words_text(char *const *words)
{
    static char *text;
    g_free(text);
    text = g_strjoinv(" ", (char **)words);
    return text;
}

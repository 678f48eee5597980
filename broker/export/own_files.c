#include "broker/export/own_files.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/text.h"
#include "shared/package/contest_files.h"

/* What Agon looks for in a contest's folder. A new file with such a name would be read too. */
static const char *const own_names[] = {
    "state",
    "problems",
    "contest.yaml",
    "languages.yaml",
    "problems.yaml",
    "problemset.yaml",
    "problems.json",
    "teams.csv",
    "teams.tsv",
    "teams2.tsv",
    "teams.json",
    "teams.yaml",
    "accounts.tsv",
    "accounts.json",
    "accounts.yaml",
    "groups.tsv",
    "groups.json",
    "groups.yaml",
    "users.txt",
    "user.txt",
    "organizations.json",
    "organizations.yaml",
};

/* Whether the root, or a link anywhere under it, leads to the place or to a folder above it. */
static bool leads_to(const char *root, const char *place, GHashTable *seen)
{
    g_autofree char *real = path_resolve(root);
    if (path_lies_in(place, real))
        return true;
    if (!g_hash_table_add(seen, g_strdup(real)))
        return false;
    g_auto(GStrv) names = folder_list(real, NULL);
    for (size_t i = 0; names && names[i]; i++) {
        g_autofree char *inner = g_build_filename(real, names[i], NULL);
        if (g_file_test(inner, G_FILE_TEST_IS_SYMLINK | G_FILE_TEST_IS_DIR) &&
            leads_to(inner, place, seen))
            return true;
    }
    return false;
}

/* A roster is found in any letter case. */
static void add_if_own(GPtrArray *paths, const char *contest, const char *name)
{
    if (text_index_of(name, own_names, G_N_ELEMENTS(own_names)) >= 0)
        g_ptr_array_add(paths, g_build_filename(contest, name, NULL));
}

static bool is_own(const char *contest, const char *place)
{
    g_autoptr(GPtrArray) roots = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *name = g_path_get_basename(place);
    add_if_own(roots, contest, name);
    g_auto(GStrv) names = folder_list(contest, NULL);
    for (size_t i = 0; names && names[i]; i++)
        add_if_own(roots, contest, names[i]);
    g_autoptr(Findings) ignored = findings_new();
    g_autoptr(GPtrArray) problems = problem_entries_find(contest, ignored);
    for (guint i = 0; i < problems->len; i++)
        g_ptr_array_add(roots, g_strdup(((const ProblemEntry *)problems->pdata[i])->path));

    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < roots->len; i++)
        if (leads_to(roots->pdata[i], place, seen))
            return true;
    return false;
}

/* The nearest folder above the place that has a contest.yaml, or NULL. */
static char *find_contest_above(const char *place)
{
    char *folder = g_path_get_dirname(place);
    g_autofree char *settings = g_build_filename(folder, "contest.yaml", NULL);
    if (g_file_test(settings, G_FILE_TEST_EXISTS))
        return folder;
    char *higher = g_str_equal(folder, place) ? NULL : find_contest_above(folder);
    g_free(folder);
    return higher;
}

bool own_files_check_output(const char *contest, const char *path, GError **error)
{
    g_autofree char *place = path_resolve(path);
    g_autofree char *above = find_contest_above(place);
    const char *const contests[] = {contest, above};
    for (size_t i = 0; i < G_N_ELEMENTS(contests); i++)
        if (contests[i] && is_own(contests[i], place))
            return error_set(error, ERROR_INPUT,
                             "%s would be among the files of the contest in %s; name another place "
                             "to write",
                             path, contests[i]);
    return true;
}

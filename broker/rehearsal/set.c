#include "broker/rehearsal/set.h"

#include "broker/folder/carrying.h"
#include "broker/folder/credentials.h"
#include "shared/base/error.h"
#include "shared/base/units.h"
#include "shared/package/prepared.h"

/* Each takes a few of this process's descriptors. */
#define MAX_CAST 100

static bool link_files(const char *path, const char *scratch, GError **error)
{
    g_auto(GStrv) names = folder_list(path, error);
    for (size_t i = 0; names && names[i]; i++) {
        g_autofree char *target = g_build_filename("../..", names[i], NULL);
        g_autofree char *link = g_build_filename(scratch, names[i], NULL);
        if (!g_str_equal(names[i], "state") && symlink(target, link) != 0)
            return error_from_errno(error, ERROR_UNAVAILABLE, link);
    }
    return names != NULL;
}

/* So the derived time limits are the contest's own. */
static bool copy_shelf(const char *path, const char *scratch, GError **error)
{
    g_autofree char *from = prepared_dir_of_contest(path);
    g_autofree char *to = prepared_dir_of_contest(scratch);
    return !g_file_test(from, G_FILE_TEST_IS_DIR) || folder_copy(from, to, error);
}

static void loosen_rules(Settings *settings)
{
    settings->start_unix_ms = g_get_real_time() / US_PER_MS - MS_PER_MIN;
    settings->duration_ms = 24 * MS_PER_HOUR;
    settings->freeze_duration_ms = 0;
    settings->runs_per_minute = UINT32_MAX;
    settings->runs_per_problem = 0;
    settings->has_human_judging = false;
    if (settings->scoring == SCORING_OLYMPIAD)
        settings->scoring = SCORING_IOI;
}

static bool add_team(RehearsalSet *set, GError **error)
{
    g_autofree char *login =
        g_strdup_printf("%s%u", set->contest_folder->cast_prefix, set->cast->len + 1);
    Account *account = account_new(login, login, ROLE_TEAM);
    g_ptr_array_add(set->cast, account);
    if (!credentials_add(set->contest_folder, account, error))
        return false;
    g_free(account->password);
    account->password = credentials_password(set->contest_folder, login, error);
    return account->password != NULL;
}

static bool add_cast(RehearsalSet *set, GError **error)
{
    const GPtrArray *accounts = set->contest_folder->config->files->accounts;
    for (guint i = 0; i < accounts->len; i++)
        set->roster_team_count += ((const Account *)accounts->pdata[i])->role == ROLE_TEAM;
    g_autofree char *prefix = g_strdup_printf("sim%08x-", g_random_int());
    set->contest_folder->cast_prefix = g_intern_string(prefix);
    while (set->cast->len < CLAMP(set->roster_team_count, 1, MAX_CAST))
        if (!add_team(set, error))
            return false;
    return store_commit(set->contest_folder->store, error);
}

static bool check_served(const char *path, GError **error)
{
    g_autofree char *key = g_build_filename(path, "state", "broker.key", NULL);
    return g_file_test(key, G_FILE_TEST_EXISTS) ||
           error_set(
               error, ERROR_INPUT,
               "%s has no accounts for testers yet; run `agon serve` or `agon kit` on it first",
               path);
}

RehearsalSet *rehearsal_set_open(const char *path, GError **error)
{
    g_autoptr(RehearsalSet) set = g_new(RehearsalSet, 1);
    *set = (RehearsalSet){check_served(path, error) ? contest_folder_lock(path, error) : -1,
                          .cast = g_ptr_array_new_with_free_func((GDestroyNotify)account_free)};
    if (set->lock < 0)
        return NULL;
    set->folder = g_build_filename(path, "state", "rehearsal", NULL);
    folder_remove(set->folder);
    if (!folder_make(set->folder, error) || !link_files(path, set->folder, error) ||
        !copy_shelf(path, set->folder, error) ||
        !(set->contest_folder = carrying_open(path, set->folder, true, error)))
        return NULL;
    loosen_rules(set->contest_folder->config->files->settings);
    return add_cast(set, error) ? g_steal_pointer(&set) : NULL;
}

void rehearsal_set_free(RehearsalSet *set)
{
    g_ptr_array_unref(set->cast);
    g_clear_pointer(&set->contest_folder, contest_folder_free);
    g_clear_pointer(&set->folder, temporary_folder_free);
    if (set->lock >= 0)
        close(set->lock);
    g_free(set);
}

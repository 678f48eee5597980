#include "tests/fuzz/targets/venue.h"

#include "shared/base/files.h"
#include "shared/base/units.h"
#include "tests/support/reading.h"

static const char *const settings[] = {
    "scoring: icpc\nscoreboard_freeze_duration: 50m\nprint_command: lp\ncategories: [Food]\n",
    "scoring: ioi\nbind_seats: yes\nruns_per_problem: 3\n",
    "scoring: kirov\nhuman_judging: yes\nruns_per_minute: 2\n",
    "scoring: olympiad\n",
    "scoring: runtime\n",
};

static const char roster[] = "login,name,role,room\n"
                             "owls,Owls,team,Hall\nbats,Bats,team,Hall\nelks,Elks,team,\n"
                             "judge,Judge,judge,\nguest,Guest,spectator,\n"
                             "runner,Runner,volunteer,\nspare,Spare,tester,\n";

typedef struct {
    ContestFolder *contest_folder;
    const char *store_path;
    GBytes *store;
    GBytes *passwords;
} Venue;

#define TEST(stem) "problems/" stem ".in", stem, "problems/" stem ".ans", "3\n"

static void close_store(ContestFolder *contest_folder)
{
    g_clear_pointer(&contest_folder->replication, replication_free);
    g_clear_pointer(&contest_folder->store, store_free);
}

static Venue venue_make(const char *rules)
{
    g_autofree char *contest = g_strconcat("name: Cup\nduration: 1h\n", rules, NULL);
    const char *folder = folder_with(
        "contest.yaml", contest, "teams.csv", roster, "problems/add/statement.md", "Add.",
        "problems/add/problem.yaml", "limits: {time_limit: 1}", TEST("add/tests/sample"),
        TEST("add/tests/1"), "problems/cut/statement.md", "Cut.", "problems/cut/problem.yaml",
        "limits: {time_limit: 1}\nsubtasks: [{points: 30, tests: 1}, {points: 70, tests: 2}]",
        TEST("cut/tests/1"), TEST("cut/tests/2"));
    g_autoptr(GError) error = NULL;
    Venue venue = {contest_folder_open(folder, &error),
                   .store_path = scratch_path(folder, "state/contest.db")};
    g_assert_no_error(error);
    close_store(venue.contest_folder);
    venue.store = file_read(venue.store_path, 16 * MIB, NULL);
    venue.passwords = file_read(venue.contest_folder->passwords_path, MIB, NULL);
    return venue;
}

static void restore(const char *path, GBytes *content)
{
    g_assert_true(
        file_write(path, g_bytes_get_data(content, NULL), g_bytes_get_size(content), 0600, NULL));
}

ContestFolder *venue_open(uint32_t rules)
{
    static Venue venues[G_N_ELEMENTS(settings)];
    Venue *venue = &venues[rules % G_N_ELEMENTS(settings)];
    if (!venue->contest_folder)
        *venue = venue_make(settings[rules % G_N_ELEMENTS(settings)]);
    close_store(venue->contest_folder);
    restore(venue->store_path, venue->store);
    restore(venue->contest_folder->passwords_path, venue->passwords);
    venue->contest_folder->store = store_open(venue->store_path, STORE_WRITE, NULL);
    g_assert_nonnull(venue->contest_folder->store);
    venue->contest_folder->replication =
        replication_new(venue->contest_folder->path, venue->contest_folder->store);
    return venue->contest_folder;
}

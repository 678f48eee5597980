/* The freeze leaks nothing. Two contests go through the same seeded events, except that the runs of
 * one team get other results once they are hidden. Every message for a spectator and for the other
 * teams must then be the same, byte for byte, and come after the same events. */
#include "broker/ledger/finals.h"
#include "broker/ledger/judgings.h"
#include "broker/ledger/rulings.h"
#include "broker/net/updates.h"
#include "shared/base/files.h"
#include "tests/support/testing.h"

#include <sodium.h>

#define START_UNIX_MS INT64_C(1900000000000)

static const char *const teams[] = {"secret", "secret", "secret", "one", "two"};
static const char *const watchers[] = {"one", "two", "screen", "admin"};
enum { JURY_WATCHER = 3 };

typedef struct {
    Ledger *ledger;
    Scheduler *scheduler;
    Boards *boards;
    BoardMark marks[G_N_ELEMENTS(watchers)];
    GRand *events;  /* The same in both contests. */
    GRand *secrets; /* Not. */
    Hasher heard[G_N_ELEMENTS(watchers)];
} Play;

static const char *write_contest(const char *scoring)
{
    const char *folder = scratch_folder();
    g_autofree char *settings = g_strdup_printf(
        "name: Test\nscoring: %s\nduration: 5h\nscoreboard_freeze_duration: 3h\n", scoring);
    scratch_file(folder, "contest.yaml", settings);
    scratch_file(folder, "teams.csv",
                 "login,name,role\nsecret,S,\none,O,\ntwo,T,\nscreen,Screen,spectator\n");
    g_autofree char *sum = installed_data("template/problems/sum");
    assert_true(folder_copy(sum, scratch_path(folder, "problems/a"), NULL));
    assert_true(folder_copy(sum, scratch_path(folder, "problems/b"), NULL));
    return folder;
}

static void rule(Play *play, Ruling ruling)
{
    assert_non_null(rulings_make(play->ledger, g_memdup2(&ruling, sizeof ruling),
                                 ledger_member(play->ledger, "admin"), NULL));
}

static void submit(Play *play)
{
    g_autoptr(Arena) arena = arena_new();
    Wire__Submit *message = wire_new(arena, submit);
    wire_append(arena, message, sources, wire_new(arena, source));
    Member *team =
        ledger_member(play->ledger, teams[g_rand_int_range(play->events, 0, G_N_ELEMENTS(teams))]);
    Run stamp = {.team = team,
                 .problem = g_rand_int_range(play->events, 0, 2),
                 .language = "c",
                 .received_unix_ms = play->ledger->now_unix_ms};
    runs_add(play->ledger, stamp, message, "");
}

/* Where the run's result comes from. The events move on alike either way. */
static GRand *source_of_result(Play *play, const Run *run)
{
    guint32 seed = g_rand_int(play->events);
    bool is_hidden = run->team->index == 0 && run_contest_ms(play->ledger, run) >= 2 * MS_PER_HOUR;
    return g_rand_new_with_seed(is_hidden ? g_rand_int(play->secrets) : seed);
}

static Verdict any_verdict(GRand *random)
{
    static const Verdict verdicts[] = {VERDICT_AC, VERDICT_WA, VERDICT_TLE,
                                       VERDICT_CE, VERDICT_AC, VERDICT_AC};
    return verdicts[g_rand_int_range(random, 0, G_N_ELEMENTS(verdicts))];
}

static Result judge(Play *play, const Run *run, const Rejudge *rejudge, GRand *random)
{
    bool is_in_full = !finals_spare(play->ledger, run, rejudge);
    g_autoptr(Judging) judging = judging_new();
    judging->outcome = (Outcome){.verdict = any_verdict(random), .has_score = is_in_full};
    if (rejudge && !rejudge->author && g_rand_boolean(random))
        judging->outcome = (Outcome){.verdict = VERDICT_JE};
    judging->outcome.score = POINTS(g_rand_int_range(random, 0, 100));
    g_array_append_val(judging->subtask_scores, judging->outcome.score);
    g_ptr_array_add(judging->results, test_result_new(0, judging->outcome.verdict));
    return judgings_add(play->ledger, run, rejudge ? rejudge->id : 0, judging,
                        (Result){.tester = "tester", .is_in_full = is_in_full});
}

static void judge_finals(Play *play)
{
    Rejudge *finals = finals_start(play->ledger);
    for (guint i = 0; finals && i < finals->retrials->len; i++) {
        const Run *run = g_array_index(finals->retrials, Retrial, i).run;
        g_autoptr(GRand) random = g_rand_new_with_seed(run->id);
        rejudges_set_result(play->ledger, finals, run, judge(play, run, finals, random));
    }
    assert_true(!finals || rejudges_decide(play->ledger, finals, WIRE__REJUDGE_STATE__APPLIED, NULL,
                                           NULL, NULL));
}

static void rejudge(Play *play, Run *run, GRand *random)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    g_ptr_array_add(runs, run);
    const Member *admin = ledger_member(play->ledger, "admin");
    Rejudge *started = rejudges_start(play->ledger, admin, "", "Test", runs);
    rejudges_set_result(play->ledger, started, run, judge(play, run, started, random));
    assert_true(
        rejudges_decide(play->ledger, started, WIRE__REJUDGE_STATE__APPLIED, admin, NULL, NULL));
}

static void let_something_happen(Play *play)
{
    const GPtrArray *runs = play->ledger->runs;
    int choice = g_rand_int_range(play->events, 0, 10);
    if (choice < 3 || runs->len == 0) {
        submit(play);
        return;
    }
    Run *run =
        runs->pdata[g_rand_int_range(play->events, MAX((int)runs->len - 6, 0), (int)runs->len)];
    g_autoptr(GRand) random = source_of_result(play, run);
    if (!run->result.judging)
        runs_set_result(play->ledger, run, judge(play, run, NULL, random));
    else if (choice < 8)
        rejudge(play, run, random);
    else
        rule(play, (Ruling){.kind = choice == 8 ? RULING_VERDICT : RULING_IGNORE,
                            .target = run->id,
                            .verdict = any_verdict(random)});
}

static void hear(Hasher *hasher, const void *message)
{
    g_autoptr(GBytes) packed = message ? wire_pack(message) : g_bytes_new_static("none", 4);
    hasher_add(hasher, g_bytes_get_data(packed, NULL), g_bytes_get_size(packed));
}

static void tell_watchers(Play *play)
{
    g_auto(Bulletin) bulletin = bulletin_take(play->ledger);
    Wire__Look look = WIRE__LOOK__INIT;
    look.runs = look.standings = look.clarifications = look.operations = look.tasks = true;
    for (size_t i = 0; i < G_N_ELEMENTS(watchers); i++) {
        g_autoptr(Arena) arena = arena_new();
        Audience audience = {arena, play->ledger, play->scheduler,
                             ledger_member(play->ledger, watchers[i])};
        Watch watch = {.look = &look, .mark = play->marks[i]};
        hear(&play->heard[i], update_from_bulletin(&audience, play->boards, &watch, &bulletin));
        play->marks[i] = watch.mark;
        hear(&play->heard[i], update_snapshot(&audience, play->boards, &watch, NULL));
    }
}

static void play_contest(const char *scoring, guint32 seed, guint32 secret_seed, Digest *heard)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ContestFolder) contest_folder = contest_folder_open(write_contest(scoring), &error);
    assert_no_error(error);
    g_autoptr(Ledger) ledger = ledger_load(contest_folder, NULL);
    g_autoptr(GRand) events = g_rand_new_with_seed(seed);
    g_autoptr(GRand) secrets = g_rand_new_with_seed(secret_seed);
    Play play = {.ledger = ledger,
                 .scheduler = scheduler_new(ledger),
                 .boards = boards_new(),
                 .events = events,
                 .secrets = secrets};
    for (size_t i = 0; i < G_N_ELEMENTS(watchers); i++)
        hasher_start(&play.heard[i]);

    ledger->now_unix_ms = START_UNIX_MS;
    rule(&play, (Ruling){.kind = RULING_START});
    /* The freeze comes with the 40th event, and the end with the 100th. */
    for (int left = g_rand_int_range(events, 45, 110); left > 0; left--) {
        ledger->now_unix_ms += 3 * MS_PER_MIN;
        let_something_happen(&play);
        tell_watchers(&play);
    }
    ledger->now_unix_ms += 5 * MS_PER_HOUR;
    judge_finals(&play);
    tell_watchers(&play);
    assert_true(store_commit(contest_folder->store, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(watchers); i++)
        heard[i] = hasher_finish(&play.heard[i]);
    boards_free(play.boards);
    scheduler_free(play.scheduler);
}

static void hidden_verdicts_change_no_message_but_the_jurys(void **state)
{
    static const char *const scorings[] = {"icpc", "ioi", "kirov", "olympiad", "runtime"};
    unsigned differing_count = 0;
    for (guint32 seed = 0; seed < 6 * G_N_ELEMENTS(scorings); seed++) {
        Digest first[G_N_ELEMENTS(watchers)];
        Digest second[G_N_ELEMENTS(watchers)];
        play_contest(scorings[seed % G_N_ELEMENTS(scorings)], seed, 1, first);
        play_contest(scorings[seed % G_N_ELEMENTS(scorings)], seed, 2, second);

        for (size_t i = 0; i < JURY_WATCHER; i++)
            assert_string_equal(first[i].hex, second[i].hex);
        differing_count += !g_str_equal(first[JURY_WATCHER].hex, second[JURY_WATCHER].hex);
    }
    assert_true(differing_count > 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hidden_verdicts_change_no_message_but_the_jurys)};
    return sodium_init() < 0 || cmocka_run_group_tests(tests, NULL, NULL);
}

/* What takes minutes on a real clock. */
#include "broker/scheduling/scheduler.h"
#include "tests/support/reading.h"

static int64_t clock_ms;

/* In place of GLib's, for this program. */
gint64 g_get_monotonic_time(void)
{
    return clock_ms * US_PER_MS;
}

static Tester *join(Scheduler *scheduler, const Ledger *ledger, Arena *arena, const char *login)
{
    Wire__Offer *offer = wire_new(arena, offer);
    offer->slots = 1;
    wire_append(arena, offer, toolchains, wire_new(arena, toolchain));
    offer->toolchains[0]->language = arena_text(arena, "c");
    Tester *tester = scheduler_add_tester(scheduler, ledger_member(ledger, login), "");
    tester_set_offer(tester, offer);
    return tester;
}

static Run *submit(Ledger *ledger, Arena *arena)
{
    Wire__Submit *submit = wire_new(arena, submit);
    wire_append(arena, submit, sources, wire_new(arena, source));
    submit->sources[0]->name = arena_text(arena, "a.c");
    Run stamp = {.team = ledger_member(ledger, "admin"), .language = g_intern_string("c")};
    return runs_add(ledger, stamp, submit, "");
}

static void refuse_to_compile(Scheduler *scheduler, Tester *tester, Arena *arena, uint64_t lease)
{
    Wire__Report *report = wire_new(arena, report);
    report->lease = lease;
    report->compilation = wire_new(arena, compilation);
    report->is_final = true;
    scheduler_take_report(scheduler, tester, report);
}

static void a_tester_that_stays_online_but_never_finishes_loses_its_lease(void **state)
{
    g_autoptr(ContestFolder) contest_folder = contest_folder_open(
        folder_with("contest.yaml", "name: Cup", "teams.csv", "login,name,role\nwell,Well,tester\n",
                    "problems/a/problem.yaml", "limits: {time_limit: 1}", "problems/a/statement.md",
                    "Add.", "problems/a/tests/1.in", "", "problems/a/tests/1.ans", ""),
        NULL);
    g_autoptr(Ledger) ledger = ledger_load(contest_folder, NULL);
    g_autoptr(Arena) arena = arena_new();
    Scheduler *scheduler = scheduler_new(ledger);
    Tester *stuck = join(scheduler, ledger, arena, "tester1");
    Tester *well = join(scheduler, ledger, arena, "well");
    Run *run = submit(ledger, arena);
    scheduler_add_run(scheduler, run);
    uint64_t stuck_lease = scheduler_lease(scheduler, stuck, arena)->id;

    clock_ms += MAX_TOOL_WALL_MS;
    scheduler_tick(scheduler);
    assert_null(stuck->last_fault);
    clock_ms += 5 * MS_PER_MIN;
    scheduler_tick(scheduler);

    assert_string_equal(stuck->last_fault, "run 1: the tester never finished");
    refuse_to_compile(scheduler, stuck, arena, stuck_lease);
    assert_int_equal(run->result.outcome.verdict, VERDICT_NONE);
    assert_true(scheduler_has_work(scheduler, well));
    refuse_to_compile(scheduler, well, arena, scheduler_lease(scheduler, well, arena)->id);
    assert_int_equal(run->result.outcome.verdict, VERDICT_CE);
    scheduler_free(scheduler);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tester_that_stays_online_but_never_finishes_loses_its_lease),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

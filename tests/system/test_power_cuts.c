/* Real power cuts of the jury's machine. Nothing that the organiser writes there is synced by hand.
 */
#include "tests/support/guest_rig.h"

#include <stdlib.h>
#include <string.h>

/* A console's receipts stay in memory, or it would hand in again a run that the broker has lost. */
#define AS(login)                                                                  \
    "HOME=/run AGON_CONNECT=cup/state/connect AGON_LOGIN=" login " AGON_PASSWORD=" \
    "$(grep ^" login ", cup/state/passwords.csv | cut -d, -f2) agon "

/* Each solution's file is named for the verdict that it deserves. */
static const char make_contest[] =
    "rm -rf cup .cache; agon init cup\n"
    "printf 'name: Cup\\nlanguages: [c]\\nruns_per_minute: 1000\\n' >cup/contest.yaml\n"
    "printf 'name: Sum\\nlimits: {time_limit: 20}\\n' >cup/problems/sum/problem.yaml\n"
    "rm -r cup/problems/sum/submissions\n";

static const char make_solutions[] =
    "write() { printf %s \"int scanf(const char *, ...), printf(const char *, ...);"
    " int main(void) { long a = 0, b = 0; scanf(\\\"%ld %ld\\\", &a, &b); $2; }\" >/run/$1.c; }\n"
    "write AC 'printf(\"%ld\\n\", a + b)'\n"
    /* This one would pass a test that has become empty. */
    "write WA ''\n"
    "write late 'printf(\"%ld\\n\", a + b + (a == 777))'\n";

static Guest *guest;

/* It waits for the tester too, whose start could starve a command under emulation. */
static void serve(void)
{
    guest_run(guest, "%s", make_solutions);
    guest_run(guest, "agon serve cup >/run/log 2>&1 &\n"
                     "until grep -q 'ready to judge' /run/log; do"
                     " kill -0 $! || { cat /run/log; exit 1; }; sleep 0.1; done");
}

static void begin(void)
{
    if (!guest)
        guest = guest_new();
    guest_cut_power(guest);
    guest_boot(guest, "");
    guest_run(guest, "%s", make_contest);
    serve();
    guest_run(guest, AS("admin") "jury start");
}

static void cut_power_and_serve_again(void)
{
    guest_cut_power(guest);
    guest_boot(guest, "");
    assert_string_equal(guest_run(guest, "find cup/state/files cup/problems -type f -empty"), "");
    serve();
}

/* Gives a line with the solution's name and the receipt. */
static const char *submit(const char *solution)
{
    return guest_run(guest, "echo %s $(" AS("team01") "submit /run/%s.c --problem A --json)",
                     solution, solution);
}

static void assert_judged_now(const char *solution, const char *verdict)
{
    json_t *run = json_loads(
        guest_try(guest, AS("team02") "submit /run/%s.c --problem A --wait --json", solution).out,
        0, NULL);
    assert_string_equal(json_at(run, "verdict"), verdict);
    json_decref(run);
}

static json_t *await_all_verdicts(void)
{
    const char *runs = guest_run(
        guest, "while " AS("team01") "runs --json >/run/runs;"
                                     " grep -q '\"verdict\": null' /run/runs; do sleep 1; done;"
                                     " cat /run/runs");
    return json_loads(runs, 0, NULL);
}

static void assert_kept(const json_t *runs, const json_t *receipt, const char *verdict)
{
    const json_t *run = NULL;
    for (size_t i = 0; i < json_array_size(runs); i++)
        if (g_str_equal(json_at(json_array_get(runs, i), "run"), json_at(receipt, "run")))
            run = json_array_get(runs, i);
    if (!run)
        fail_msg("run %s had a receipt, and is lost", json_at(receipt, "run"));
    assert_string_equal(json_at(run, "contest_time_ms"), json_at(receipt, "contest_time_ms"));
    assert_string_equal(json_at(run, "verdict"), verdict);
}

/* Each line has a verdict and a receipt. */
static void assert_all_kept(const char *receipts)
{
    json_t *listing = await_all_verdicts();
    g_auto(GStrv) lines = g_strsplit(receipts, "\n", -1);
    for (size_t i = 0; *lines[i]; i++) {
        g_auto(GStrv) parts = g_strsplit(lines[i], " ", 2);
        json_t *receipt = json_loads(parts[1], 0, NULL);
        assert_kept(json_object_get(listing, "runs"), receipt, parts[0]);
        json_decref(receipt);
    }
    json_decref(listing);
}

static void a_cut_right_after_the_start_loses_no_run_and_no_test(void **state)
{
    begin();
    const char *receipt = submit("AC");

    cut_power_and_serve_again();

    assert_all_kept(receipt);
    assert_judged_now("WA", "WA");
}

static void a_cut_right_after_a_reload_leaves_the_new_tests(void **state)
{
    begin();
    assert_judged_now("late", "AC");
    guest_run(guest, "sync; cd cup/problems/sum/tests; echo 777 1 >new.in; echo 778 >new.ans;"
                     " echo 40 2 >01.in; echo 42 >01.ans; cd; " AS("admin") "jury reload");
    const char *receipt = submit("AC");

    cut_power_and_serve_again();

    assert_all_kept(receipt);
    assert_judged_now("late", "WA");
}

static void cuts_among_submissions_lose_no_run_with_a_receipt(void **state)
{
    begin();
    /* So that the cuts also strike a tester whose cache is in use. */
    assert_judged_now("AC", "AC");
    g_autoptr(GString) receipts = g_string_new(NULL);

    for (int cut = 0; cut < 3; cut++) {
        g_string_append(
            receipts,
            guest_run(
                guest,
                ": >/run/receipts; for name in AC WA; do for i in $(seq 50); do"
                " receipt=$(" AS(
                    "team01") "submit /run/$name.c --problem A --json);"
                              " echo $name $receipt >>/run/receipts; done >/dev/null 2>&1 & done\n"
                              "until [ $(wc -l </run/receipts) -ge %d ]; do sleep 0.2; done\n"
                              "cat /run/receipts",
                5 + 2 * cut));
        cut_power_and_serve_again();
    }

    assert_all_kept(receipts->str);
}

static int free_guest(void **state)
{
    g_clear_pointer(&guest, guest_free);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cut_right_after_the_start_loses_no_run_and_no_test),
        cmocka_unit_test(a_cut_right_after_a_reload_leaves_the_new_tests),
        cmocka_unit_test(cuts_among_submissions_lose_no_run_with_a_receipt),
    };
    return cmocka_run_group_tests(tests, NULL, free_guest);
}

/* bind_seats. The tests come from 127.0.0.1; another machine is a row that they put in the store.
 */
#include "broker/store/store.h"
#include "tests/support/contest_rig.h"

#include <signal.h>

static void given_bound_team(Rig *rig)
{
    rig_write(rig, "contest.yaml", "name: Cup\nbind_seats: true\n");
    rig_serve(rig);
    assert_status(agon(rig, "team01", "runs"), 0);
}

/* With a restart, so that all that went before must come from the store. */
static void log_in_elsewhere(Rig *rig, const char *address)
{
    rig_stop(rig_broker(rig), SIGTERM);
    Store *store = store_open(scratch_path(rig_folder(rig), "state/contest.db"), STORE_WRITE, NULL);
    store_write(store,
                "INSERT INTO addresses (login, address, first_unix_ms)"
                " SELECT 'team01', ?, ifnull(max(at_unix_ms), 0) + 1 FROM rulings",
                TEXT(address));
    assert_true(store_commit(store, NULL));
    store_free(store);
    rig_serve(rig);
}

static void a_machine_that_was_left_cannot_take_the_seat_back(void **state)
{
    Rig *rig = *state;
    given_bound_team(rig);

    assert_status(agon(rig, "admin", "jury", "unbind", "team01"), 0);
    assert_contains(agon(rig, "team01", "runs").err, "agon jury bind");
    assert_status(agon(rig, "admin", "jury", "unbind", "team01"), 0);
    assert_status(agon(rig, "team01", "runs"), 1);
    log_in_elsewhere(rig, "192.0.2.7");
    assert_contains(agon(rig, "team01", "runs").err, "agon jury bind");
    assert_status(agon(rig, "admin", "jury", "unbind", "team01"), 0);

    assert_status(agon(rig, "team01", "runs"), 1);
    assert_status(agon(rig, "team02", "runs"), 0);
}

static void the_jury_moves_a_team_back(void **state)
{
    Rig *rig = *state;
    given_bound_team(rig);
    assert_contains(agon(rig, "admin", "jury", "bind", "team01").err, "no other machine");
    assert_status(agon(rig, "admin", "jury", "unbind", "team01"), 0);
    log_in_elsewhere(rig, "192.0.2.7");
    assert_contains(agon(rig, "admin", "jury", "bind", "team01", "192.0.2.9").err, "has not tried");

    assert_contains(agon(rig, "admin", "jury", "bind", "team01").out, "its seat at 127.0.0.1");

    assert_status(agon(rig, "team01", "runs"), 0);
    rig_stop(rig_broker(rig), SIGKILL);
    rig_serve(rig);
    assert_status(agon(rig, "team01", "runs"), 0);
    assert_status(agon(rig, "admin", "jury", "bind", "team01", "192.0.2.7"), 0);
    assert_status(agon(rig, "team01", "runs"), 1);
}

static void without_bind_seats_no_machine_is_refused(void **state)
{
    Rig *rig = *state;
    rig_serve(rig);
    assert_status(agon(rig, "team01", "runs"), 0);

    assert_status(agon(rig, "admin", "jury", "unbind", "team01"), 0);

    assert_status(agon(rig, "team01", "runs"), 0);
    assert_contains(agon(rig, "admin", "jury", "bind", "team01").err, "any machine already");
}

static void the_status_prints_an_alert_once(void **state)
{
    Rig *rig = *state;
    given_bound_team(rig);
    log_in_elsewhere(rig, "192.0.2.7");
    const char *text = "team01 was refused at 192.0.2.7; its seat is 127.0.0.1.";

    g_auto(GStrv) pieces = g_strsplit(agon(rig, "admin", "jury", "status").out, text, -1);

    assert_int_equal(g_strv_length(pieces), 2);
    assert_status(agon(rig, "admin", "jury", "dismiss", text), 0);
    assert_lacks(agon(rig, "admin", "jury", "status").out, text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(a_machine_that_was_left_cannot_take_the_seat_back),
        rig_test(the_jury_moves_a_team_back),
        rig_test(without_bind_seats_no_machine_is_refused),
        rig_test(the_status_prints_an_alert_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

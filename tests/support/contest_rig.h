/* A real contest for system tests: the real programs, on loopback, in a scratch folder.
 *
 * It starts as the folder that `agon init` writes: teams team01 to team03, and problem A, the sum
 * of two numbers. Whatever the rig starts is stopped by rig_teardown, even if the test fails, and
 * so are its terminals and its LAN. The teardown fails if a program has crashed, or has died of a
 * signal that rig_stop did not send. */
#pragma once

#include "console/client/client.h"
#include "tests/support/testing.h"

#include <gio/gio.h>
#include <jansson.h>

#define SUM_RIGHT "print(sum(map(int, input().split())))\n"
#define SUM_WRONG "print(-123456789)\n"

typedef struct Rig Rig;

/* For cmocka_unit_test_setup_teardown; *state is the Rig. */
int rig_setup(void **state);
int rig_teardown(void **state);
#define rig_test(test) cmocka_unit_test_setup_teardown(test, rig_setup, rig_teardown)

/* All texts and paths that the rig gives are loans, which last until the teardown. */
const char *rig_folder(const Rig *rig);                               /* The contest's. */
const char *rig_write(Rig *rig, const char *name, const char *text);  /* Into that folder. */
const char *rig_source(Rig *rig, const char *name, const char *text); /* Into a new folder. */
const char *rig_password(Rig *rig, const char *login);

/* Starts the broker, with no tester, and waits until it is ready. Again, it keeps its port. Unless
 * contest.yaml lists languages, it gets C and Python. */
void rig_serve(Rig *rig);
void rig_serve_with_slots(Rig *rig, unsigned slot_count);
GSubprocess *rig_broker(const Rig *rig);

/* From now on, in place of those in AGON_BIN_DIR. */
void rig_use_programs(const char *folder);

/* Starts agon as the login, and does not wait. Its output is read by rig_read_line. */
GSubprocess *rig_launch(Rig *rig, const char *login, const char *const *arguments);
const char *rig_read_line(GSubprocess *process); /* Empty at the end. */

/* The pid_t of each process that this one has started, such as a tester's slots. Caller frees. */
GArray *rig_children(GSubprocess *process);

/* Starts a separate tester. A NULL login is tester1. */
GSubprocess *rig_add_tester(Rig *rig, const char *login, unsigned slot_count);

/* rig_serve, a tester with one slot, and `agon jury start`. */
void rig_start_contest(Rig *rig);

/* Sends the signal, and waits for the end. Gives the exit status, or -1 if the signal ended it. */
int rig_stop(GSubprocess *process, int signal);

/* The environment in which agon acts as this login; with NULL, as nobody. Caller frees. */
GStrv rig_environment(Rig *rig, const char *login);

typedef struct {
    int status;
    const char *out;
    const char *err;
    json_t *json; /* If the output is JSON. */
} Ran;

/* Runs agon as the login, and waits. */
#define agon(rig, login, ...) rig_agon(rig, login, (const char *[]){__VA_ARGS__, NULL})
Ran rig_agon(Rig *rig, const char *login, const char *const *arguments);
Ran rig_agon_in(Rig *rig, char *const *environment, const char *const *arguments);

/* Fails, showing the output, unless the exit status is this one. */
#define assert_status(ran, expected) check_status(ran, expected, __FILE__, __LINE__)
void check_status(Ran ran, int expected, const char *file, int line);

/* Submits a Python source to problem A and waits; gives the verdict's code. */
const char *rig_judge(Rig *rig, const char *login, const char *source);

/* A link of the test's own, for requests that no command makes. It stays the rig's. */
Client *rig_connect(Rig *rig, const char *login);

/* The value at a path such as "rows.0.team", as JSON but with strings bare; "absent" if none. */
const char *json_at(const json_t *json, const char *path);

/* Repeats the command until its JSON has the value at the path; fails after a minute. */
#define await_json(rig, login, path, value, ...) \
    rig_await_json(rig, login, path, value, (const char *[]){__VA_ARGS__, "--json", NULL})
void rig_await_json(Rig *rig, const char *login, const char *path, const char *value,
                    const char *const *arguments);

/* The benchmark: each row times the product beside its baseline, in turns, and takes the medians.
 */
#pragma once

#include "tests/support/calls.h"

typedef double (*Timed)(void *data); /* Does the thing once, and gives its milliseconds. */

typedef struct {
    const char *name;
    double most_ratio; /* 0: it has no target. */
    unsigned rounds;
    Timed product;
    Timed baseline;
} Race;

/* From now on standard output has only the table; all else goes to standard error. */
void bench_begin(void);
void bench_race(Race race, void *data);
void bench_pair(const char *name, double product_ms, double baseline_ms, double most_ratio);
void bench_figure(const char *name, double value, const char *unit, double most);

double bench_now_ms(void);
double bench_quantile(GArray *values, double share); /* Of doubles, which it sorts. */

/* Runs a program to its end with its output dropped, and gives its milliseconds. The environment
 * may be NULL. It fails unless the exit status is 0. */
#define bench_run(environment, ...) bench_run_argv(environment, (const char *[]){__VA_ARGS__, NULL})
double bench_run_argv(char *const *environment, const char *const *argv);
#define AGON AGON_BIN_DIR "/agon"

/* A static program, or with "-shared" a library, from C. The path is a loan. */
const char *bench_compile(const char *source, const char *linking);
double bench_spawn_floor_ms(const char *program, unsigned count); /* vfork, exec and wait, each. */
double bench_peak_mb(const char *pid);

/* Adds tests to problem A until it has this many. */
void bench_add_sum_tests(Rig *rig, unsigned count);
/* Waits until each online tester has finished its chores. */
void bench_await_warm(Client *admin);

/* Each is a test for rig_test. */
void bench_cpp(void **state);
void bench_java(void **state);
void bench_sandbox(void **state);
void bench_tests(void **state);
void bench_checking(void **state);
void bench_slots(void **state);
void bench_rejudge(void **state);
void bench_receipt(void **state);
void bench_crowd(void **state);
void bench_scale(void **state);
void bench_fetch(void **state);
void bench_commands(void **state);

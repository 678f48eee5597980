/* Runs a list of tests on every kind of slot: with both layers and each alone, as an ordinary user
 * and, if we are root, as root. */
#pragma once

#include "tester/sandbox/sandbox.h"
#include "tests/support/testing.h"

#define MIB_IN_KIB 1024
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define FILES(...) ((const SandboxFile[]){__VA_ARGS__, {0}})
#define RIG_TEST(function) cmocka_unit_test_teardown(function, rig_close_slots)

/* What `main` returns. */
#define rig_run_tests(tests) rig_run_test_list(tests, G_N_ELEMENTS(tests))
int rig_run_test_list(const struct CMUnitTest *tests, size_t count);
int rig_close_slots(void **state);

/* A folder that anyone may read, with agon-sandbox and the programs of tests/system/guards. */
const char *rig_programs(void);

/* Runs a command outside the sandbox. */
bool rig_succeeds(const char *const *argv);

/* For the current kind of slot. Skips the test if the machine does not allow that kind. */
SandboxConfig rig_config(void);

/* The slot is closed after the test. Its toolchain has rig_programs, and `toolchain` if not NULL.
 */
SandboxSlot *rig_open(const char *toolchain, const char *const *hidden_paths);

/* A job with generous limits, which finds rig_programs on its PATH. */
SandboxJob rig_job(SandboxProfile profile, const char *const *argv);

typedef struct {
    SandboxResult result;
    const char
        *output; /* The start of it, with standard error unless the job sent that elsewhere. */
} RigRun;

RigRun rig_run(SandboxSlot *slot, SandboxJob job);

/* Runs a job that must exit with 0, and returns its output. */
const char *rig_output(SandboxSlot *slot, SandboxJob job);

/* What a file holds, as a loan; NULL if it cannot be read. */
const char *rig_read(const char *path);

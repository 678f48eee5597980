/* `agon judge` on a problem of one test, whose answer is 42, in a rig's contest. */
#pragma once

#include "tests/support/contest_rig.h"

/* Writes the problem, with limits that a loaded machine meets. Gives its folder. */
const char *judge_problem(Rig *rig, const char *input);

/* The words are files and options. */
#define judge(rig, input, ...) \
    agon(rig, NULL, "judge", judge_problem(rig, input), "--json", __VA_ARGS__)

/* Fails, showing the output, unless the verdict is this one. */
#define assert_verdict(ran, code) check_verdict(ran, code, __FILE__, __LINE__)
void check_verdict(Ran ran, const char *code, const char *file, int line);

/* Skips the test unless this is a full run and the program is on PATH. */
void skip_unless_full_run_has(const char *program);

#include "tests/support/judge_rig.h"

#include <stdio.h>
#include <string.h>

const char *judge_problem(Rig *rig, const char *input)
{
    rig_write(rig, "problems/answer/problem.yaml",
              "name: Answer\nlimits: {time_limit: 30, memory: 256}\n");
    rig_write(rig, "problems/answer/tests/1.in", input);
    rig_write(rig, "problems/answer/tests/1.ans", "42\n");
    return scratch_path(rig_folder(rig), "problems/answer");
}

void check_verdict(Ran ran, const char *code, const char *file, int line)
{
    if (strcmp(json_at(ran.json, "verdict"), code) == 0)
        return;
    fprintf(stderr, "not %s:\n%s%s", code, ran.out, ran.err);
    _fail(file, line);
}

void skip_unless_full_run_has(const char *program)
{
    skip_unless(is_full_test_run(), "languages beyond C, C++ and Python need ./run test --all");
    g_autofree char *path = g_find_program_in_path(program);
    char reason[80];
    snprintf(reason, sizeof reason, "%s is not installed", program);
    /* A skip does not return, so nothing may be left to free. */
    bool is_installed = path != NULL;
    g_clear_pointer(&path, g_free);
    skip_unless(is_installed, reason);
}

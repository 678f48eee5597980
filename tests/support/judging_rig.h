/* For tests of verdicts: a problem of the test's own, judged by `agon judge` or in a contest. */
#pragma once

#include "tests/support/contest_rig.h"

#define PUPPET_PATH AGON_SOURCE_DIR "/tests/system/judging/puppet.c"

/* Adds files, as pairs of a name and a text, to problem B of the rig's contest. */
#define problem_has(rig, ...) rig_add_to_problem(rig, (const char *[]){__VA_ARGS__, NULL})
void rig_add_to_problem(Rig *rig, const char *const *names_and_texts);
const char *problem_path(const Rig *rig,
                         const char *name); /* Of a file in it, or with "" its own. */

/* `agon judge --json` on that problem, with these files and options. */
#define judge_files(rig, ...) agon(rig, NULL, "judge", "--json", problem_path(rig, ""), __VA_ARGS__)
Ran judge_python(Rig *rig, const char *source);

/* The same through a broker and a tester, which must not run yet. Gives the team's `agon runs`. */
#define submit_files(rig, ...) rig_submit_files(rig, (const char *[]){__VA_ARGS__, NULL})
Ran rig_submit_files(Rig *rig, const char *const *paths);

/* The tests' verdicts, as in "AC AC WA". A loan until the next call. */
const char *verdicts_of(Ran ran);

#define assert_json(ran, path, expected) assert_string_equal(json_at((ran).json, path), expected)

/* One test for the puppet, and what must come of it. */
typedef struct {
    const char *input;
    const char *verdict;
    const char *message; /* A part of it, or NULL. */
} Scene;

/* Gives the problem a test for each scene, that many times over, with the answer "ok". It must be
 * scored, so that all of them run. Judges the puppet on two slots, and checks every test. */
#define play(rig, scenes, repeats) rig_play(rig, scenes, G_N_ELEMENTS(scenes), repeats)
Ran rig_play(Rig *rig, const Scene *scenes, size_t count, size_t repeats);

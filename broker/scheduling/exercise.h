/* Judging that is neither stored nor scored: a contestant's free try, or the jury's reruns. It
 * lasts for as long as somebody waits for it. */
#pragma once

#include "broker/scheduling/scheduler.h"

struct Exercise {
    Scheduler *scheduler;
    Run run;           /* A copy; for a try, one with no id. */
    Program *program;  /* Of a try; else NULL, as are the next two. */
    Asset *own_input;  /* Or NULL for the samples. */
    GHashTable *files; /* GBytes by digest. */
    GPtrArray *jobs;   /* Job; one that is done has left its queue. */
    uint32_t done_count;
};

/* The stamp has the team, the problem and the language. */
Exercise *exercise_try(Scheduler *scheduler, Run stamp, const Wire__Submit *submit);

/* `testers` are Member; a NULL among them is whichever is free. */
Exercise *exercise_rerun(Scheduler *scheduler, const Run *run, const GPtrArray *testers,
                         uint32_t times);

void exercise_free(Exercise *exercise); /* Before its scheduler. */

bool exercise_is_done(const Exercise *exercise);

/* Of one of the jobs, once all are done. The tester is NULL if none ever took it. */
const Judging *exercise_judging(const Exercise *exercise, uint32_t job, const char **out_tester);

/* A source or the input of a try that is under way, on loan; or NULL. */
GBytes *exercises_file(const Scheduler *scheduler, const char *digest);

/* How the tests of a problem add up to a verdict and a score: a tree of groups. */
#pragma once

#include "shared/contest/score.h"

#include <glib.h>

#define SCORE_UNBOUNDED INT64_MAX

/* The numbers of these enums travel in messages: add at the end. */
typedef enum {
    AGGREGATION_SUM,
    AGGREGATION_MIN,
    AGGREGATION_MAX,
    AGGREGATION_MEAN,
    AGGREGATION_ALL_OR_NOTHING, /* The group's `points` if it passes. */
    AGGREGATION_GRADER,         /* The problem's grader gives the verdict and the score. */
} Aggregation;

typedef enum { PASSES_IF_ALL_DO, PASSES_IF_ANY_DOES, PASSES_ALWAYS } Passing;

typedef struct Group Group;

typedef struct {
    Group *group;  /* Owned; NULL for a test. */
    uint32_t test; /* A test may be in several groups. It runs once. */
    Score points;  /* For passing the test, unless the checker says how much. */
} GroupMember;

struct Group {
    char *name;      /* Unique in the problem, as in "secret/group1". */
    GArray *members; /* GroupMember, in judging order. */
    GStrv needs;     /* Groups that end before this one. Unless all passed, it is skipped for 0. */
    Aggregation aggregation;
    Passing passing;
    bool stops_at_failure; /* At the first member that fails and earns no credit. */
    bool is_ignored;       /* It is run, but counts for neither verdict nor score. */
    bool is_subtask;       /* Teams see its score. The subtasks' scores add up to the run's, so none
                              lies in another. */
    Score points;          /* The most that it can score; 0 if there is no bound. */
    Score failure_points;  /* For a failed test in it. */
    GStrv grader_arguments;
};

Group *group_new(const char *name); /* A sum that passes if all do, and stops at a failure. */
void group_free(Group *group);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Group, group_free)

void group_add_test(Group *group, uint32_t test, Score points);
Group *group_add_group(Group *group, const char *name); /* Gives the new one, on loan. */

/* Gives each member an equal part of the group's points. */
void group_share_points(Group *group);

/* The subtasks under it and itself, in judging order, on loan. */
GPtrArray *group_subtasks(const Group *group);

/* The most that the test is worth in any group. */
Score group_test_points(const Group *group, uint32_t test);

/* The arithmetic of one group: its members' marks in, its own mark out. */
#pragma once

#include "shared/problem/group.h"
#include "shared/problem/judging.h"

/* What a test or a group came to. */
typedef struct {
    Verdict verdict;
    Score score;
} Mark;

Mark mark_of_test(const Group *group, const GroupMember *member, const TestResult *result);

/* Whether a checker gave it points, whatever its verdict. */
bool test_has_credit(const TestResult *result);

/* Whether the test's result ends its group. */
bool test_stops_group(const Group *group, const TestResult *result);

/* The group's full points if the score differs from them only by the rounding of its members'. */
Score score_settled(const Group *group, Score score);

/* From an array of Mark. Not for AGGREGATION_GRADER, which gets the marks as text instead. */
Mark mark_of_group(const Group *group, const GArray *marks);
char *marks_for_grader(const GArray *marks);

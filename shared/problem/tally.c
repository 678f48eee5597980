#include "shared/problem/tally.h"

Mark mark_of_test(const Group *group, const GroupMember *member, const TestResult *result)
{
    switch (result->credit.kind) {
    case CREDIT_POINTS:
        return (Mark){result->verdict, result->credit.value};
    case CREDIT_FRACTION:
        return (Mark){result->verdict, score_scale(member->points, result->credit.value)};
    case CREDIT_BY_VERDICT:
        break;
    }
    return (Mark){result->verdict,
                  result->verdict == VERDICT_AC ? member->points : group->failure_points};
}

bool test_has_credit(const TestResult *result)
{
    return result->credit.kind != CREDIT_BY_VERDICT && result->credit.value > 0;
}

bool test_stops_group(const Group *group, const TestResult *result)
{
    return group->stops_at_failure && result->verdict != VERDICT_AC &&
           (!test_has_credit(result) || group->aggregation == AGGREGATION_ALL_OR_NOTHING);
}

static Verdict verdict_of(const Group *group, const GArray *marks)
{
    Verdict first_failure = VERDICT_AC;
    for (guint i = 0; i < marks->len && group->passing != PASSES_ALWAYS; i++) {
        Verdict verdict = g_array_index(marks, Mark, i).verdict;
        if (verdict == VERDICT_AC && group->passing == PASSES_IF_ANY_DOES)
            return VERDICT_AC;
        first_failure = first_failure == VERDICT_AC ? verdict : first_failure;
    }
    return first_failure;
}

static Score combine(Aggregation aggregation, Score so_far, Score next)
{
    if (aggregation == AGGREGATION_MIN)
        return MIN(so_far, next);
    if (aggregation == AGGREGATION_MAX)
        return MAX(so_far, next);
    Score sum = 0;
    return __builtin_add_overflow(so_far, next, &sum) ? so_far : sum;
}

Mark mark_of_group(const Group *group, const GArray *marks)
{
    Mark mark = {.verdict = verdict_of(group, marks)};
    for (guint i = 0; i < marks->len; i++) {
        Score score = g_array_index(marks, Mark, i).score;
        mark.score = i ? combine(group->aggregation, mark.score, score) : score;
    }
    if (group->aggregation == AGGREGATION_MEAN && marks->len)
        mark.score /= marks->len;
    if (group->aggregation == AGGREGATION_ALL_OR_NOTHING)
        mark.score = mark.verdict == VERDICT_AC ? group->points : 0;
    return mark;
}

Score score_settled(const Group *group, Score score)
{
    Score slack = group->members->len;
    return group->points && score >= group->points - slack && score <= group->points + slack
               ? group->points
               : score;
}

char *marks_for_grader(const GArray *marks)
{
    /* Graders know four verdicts. */
    static const Verdict nearest[VERDICT_COUNT] = {[VERDICT_PE] = VERDICT_WA,
                                                   [VERDICT_MLE] = VERDICT_RTE,
                                                   [VERDICT_OLE] = VERDICT_RTE,
                                                   [VERDICT_SV] = VERDICT_RTE};
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < marks->len; i++) {
        Mark mark = g_array_index(marks, Mark, i);
        g_string_append_printf(
            text, "%s %.15g\n",
            verdict_code(nearest[mark.verdict] ? nearest[mark.verdict] : mark.verdict),
            score_to_points(mark.score));
    }
    return g_string_free(text, false);
}

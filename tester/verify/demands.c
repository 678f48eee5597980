#include "tester/verify/review.h"

#include "tester/prepare/sweep.h"

#include <string.h>

static bool covers(const Demand *demand, const char *name)
{
    return !demand->scope || g_regex_match(demand->scope, name, 0, NULL);
}

static char *complain_of_score(const Demand *demand, const char *where, Score score)
{
    if (score >= demand->least_score - SCORE_ROUNDING &&
        score <= demand->most_score + SCORE_ROUNDING)
        return NULL;
    Figure least = format_score(demand->least_score);
    Figure most = format_score(demand->most_score);
    bool is_exact = strcmp(least.text, most.text) == 0;
    return g_strdup_printf("%s asks for %s%s%s points%s%s, but it got %s", demand->source,
                           least.text, is_exact ? "" : " to ", is_exact ? "" : most.text,
                           *where ? " in " : "", where, format_score(score).text);
}

static char *check_score(const Problem *problem, const Demand *demand, const Check *check,
                         const GArray *subtask_scores)
{
    /* Samples carry no points, so the secret tests have them all. */
    if (covers(demand, "secret"))
        return complain_of_score(demand, "", check->outcome.score);
    g_autoptr(GPtrArray) subtasks = group_subtasks(problem->root);
    char *complaint = NULL;
    for (guint i = 0; !complaint && i < subtask_scores->len; i++) {
        const char *name = ((const Group *)subtasks->pdata[i])->name;
        if (covers(demand, name))
            complaint = complain_of_score(demand, name, g_array_index(subtask_scores, Score, i));
    }
    return complaint;
}

static char *check_tests(const Problem *problem, const Demand *demand, const GPtrArray *results)
{
    VerdictSet seen = 0;
    bool has_message = !demand->message;
    for (guint i = 0; i < results->len; i++) {
        const TestResult *result = results->pdata[i];
        const char *name = ((const Test *)problem->tests->pdata[i])->name;
        if (!result || !covers(demand, name))
            continue;
        if (demand->permitted && !(demand->permitted & VERDICT_BIT(result->verdict)))
            return g_strdup_printf("%s does not permit its %s on test %s", demand->source,
                                   verdict_code(result->verdict), name);
        seen |= VERDICT_BIT(result->verdict);
        has_message = has_message || (result->message && strstr(result->message, demand->message));
    }
    g_autofree char *required = verdicts_describe(demand->required);
    if (seen && demand->required && !(seen & demand->required))
        return g_strdup_printf("%s requires %s on some test", demand->source, required);
    if (seen && !has_message)
        return g_strdup_printf("%s requires the checker to say \"%s\"", demand->source,
                               demand->message);
    return NULL;
}

bool review_demands(const Review *review, SlotPool *pool, Check *check,
                    const GArray *subtask_scores, GError **error)
{
    const Problem *problem = review->problem;
    const GPtrArray *demands = g_hash_table_lookup(review->verify_data->demands, check->solution);
    /* Judging stops at a failure, but these demands are about every test. */
    g_autoptr(GPtrArray) results = NULL;
    for (guint i = 0; demands && !check->complaint && i < demands->len; i++) {
        const Demand *demand = demands->pdata[i];
        if (demand->has_score && check->outcome.has_score)
            check->complaint = check_score(problem, demand, check, subtask_scores);
        if (check->complaint || !(demand->permitted || demand->required || demand->message))
            continue;
        if (!results)
            results = sweep_run(pool, problem, check->solution->program, (SweepExtent){0}, error);
        if (!results)
            return false;
        check->complaint = check_tests(problem, demand, results);
    }
    return true;
}

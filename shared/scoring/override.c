/* An override changes a run's score and leaves it its subtasks, since a cell may take its best
 * subtasks from several runs. What a new total has above the judged one belongs to no subtask: it
 * is the run's surplus. A lower total scales every subtask down by the same factor. */
#include "shared/scoring/terms.h"

#include <math.h>

/* Attempts only borrow their parts, so the terms keep one copy of each list. */
static const GArray *keep_parts(const Terms *terms, GArray *parts)
{
    g_autoptr(GBytes) key = g_bytes_new(parts->data, parts->len * sizeof(Score));
    if (!g_hash_table_contains(terms->overridden_parts, key))
        g_hash_table_insert(terms->overridden_parts, g_bytes_ref(key), g_array_ref(parts));
    return g_hash_table_lookup(terms->overridden_parts, key);
}

static GArray *copy_parts(const GArray *parts)
{
    GArray *copy = g_array_new(false, true, sizeof(Score));
    return parts ? g_array_append_vals(copy, parts->data, parts->len) : copy;
}

/* It rounds the running sum, not each part, so the parts add up to the new score exactly. */
static const GArray *scale_parts(const Terms *terms, const Attempt *attempt, Score score)
{
    g_autoptr(GArray) parts = copy_parts(attempt->parts);
    Score sum = 0;
    Score scaled_sum = 0;
    for (guint i = 0; i < parts->len; i++) {
        sum += g_array_index(parts, Score, i);
        Score reached = llroundl((long double)sum * score / attempt->score);
        g_array_index(parts, Score, i) = reached - scaled_sum;
        scaled_sum = reached;
    }
    return keep_parts(terms, parts);
}

static GPtrArray *subtasks_of(const Problem *problem)
{
    return problem->root ? group_subtasks(problem->root) : g_ptr_array_new();
}

/* With one subtask or none, a score has only one place to go, and the best whole run counts. A run
 * that awaits its verdict has no score for the new one to be measured against. */
static bool has_subtasks(const Problem *problem, const Attempt *attempt)
{
    if (verdict_is_pending(attempt->verdict))
        return false;
    g_autoptr(GPtrArray) subtasks = subtasks_of(problem);
    return (attempt->parts ? attempt->parts->len : subtasks->len) > 1;
}

static void keep_subtasks(const Terms *terms, const Attempt *judged, Attempt *ruled)
{
    ruled->parts = judged->parts;
    if (ruled->score >= judged->score)
        ruled->surplus = ruled->score - judged->score;
    else if (judged->parts && judged->score > 0)
        ruled->parts = scale_parts(terms, judged, ruled->score);
}

/* Under runtime. Nobody knows which cases a lower score takes away, so then no time stays. */
static void keep_cases(const Attempt *judged, Attempt *ruled)
{
    Score passed = 0;
    for (guint i = 0; i < judged->parts->len; i++)
        passed += POINTS(g_array_index(judged->parts, int64_t, i) != CASE_FAILED);
    Score granted = POINTS(cases_granted(ruled, judged->parts->len));
    if (granted < passed)
        return;
    ruled->parts = judged->parts;
    ruled->surplus = granted - passed;
}

static Attempt set_total(const Terms *terms, const Problem *problem, Attempt judged,
                         const Ruling *ruling)
{
    Attempt ruled = {.run = judged.run,
                     .contest_ms = judged.contest_ms,
                     .verdict = ruling->verdict,
                     .has_score = ruling->has_amount,
                     .score = ruling->amount};
    ruled.score = attempt_score(&ruled, problem);
    ruled.has_score |= judged.has_score;
    if (ruling->drops_subtasks || ruled.verdict == VERDICT_CE)
        return ruled;
    bool is_timed = terms->settings->scoring == SCORING_RUNTIME;
    if (is_timed && judged.parts)
        keep_cases(&judged, &ruled);
    else if (!is_timed && has_subtasks(problem, &judged))
        keep_subtasks(terms, &judged, &ruled);
    return ruled;
}

/* A reload and a rejudge may have moved the subtask. Until the rejudge, the run has the old ones.
 */
static guint find_part(const GPtrArray *subtasks, const GArray *parts, const Ruling *ruling)
{
    for (guint i = 0; parts->len == subtasks->len && i < subtasks->len; i++)
        if (g_str_equal(((const Group *)subtasks->pdata[i])->name, ruling->subtask))
            return i;
    return ruling->subtask_index;
}

static Attempt set_subtask(const Terms *terms, const Problem *problem, Attempt attempt,
                           const Ruling *ruling)
{
    g_autoptr(GPtrArray) subtasks = subtasks_of(problem);
    g_autoptr(GArray) parts = copy_parts(attempt.parts);
    if (!attempt.parts)
        g_array_set_size(parts, subtasks->len);
    if (parts->len == 1)
        attempt.surplus = 0;
    guint index = find_part(subtasks, parts, ruling);
    g_array_set_size(parts, MAX(parts->len, index + 1));
    g_array_index(parts, Score, index) = ruling->amount;
    Score sum = 0;
    for (guint i = 0; i < parts->len; i++)
        sum += g_array_index(parts, Score, i);
    attempt.verdict = ruling->verdict;
    attempt.has_score = true;
    attempt.score = score_with_surplus(problem, sum, attempt.surplus);
    attempt.surplus = attempt.score - sum;
    attempt.parts = keep_parts(terms, parts);
    return attempt;
}

/* Under olympiad a bare AC says only that the samples were passed, which a score implies. And one
 * subtask is no score while the others are unknown, as they are in frozen standings. */
static bool adds_nothing(const Terms *terms, const Attempt *judged, const Ruling *ruling)
{
    if (terms->settings->scoring != SCORING_OLYMPIAD)
        return false;
    if (ruling->subtask)
        return !judged->has_score;
    return judged->has_score && ruling->verdict == VERDICT_AC && !ruling->has_amount;
}

Attempt terms_override(const Terms *terms, uint32_t problem_index, Attempt attempt)
{
    const GPtrArray *rulings = g_hash_table_lookup(terms->overrides, GUINT_TO_POINTER(attempt.run));
    if (!rulings || attempt.is_overridden)
        return attempt;
    const Problem *problem = terms->problems->pdata[problem_index];
    /* A total replaces the totals before it. It starts from the last change of a subtask. */
    Attempt base = attempt;
    Attempt ruled = attempt;
    for (guint i = 0; i < rulings->len; i++) {
        const Ruling *ruling = rulings->pdata[i];
        if (adds_nothing(terms, &attempt, ruling)) {
            ruled = base;
        } else if (ruling->subtask) {
            if (!ruled.parts)
                keep_subtasks(terms, &base, &ruled);
            ruled = set_subtask(terms, problem, ruled, ruling);
            base = ruled;
            base.score -= base.surplus;
            base.surplus = 0;
        } else {
            ruled = set_total(terms, problem, base, ruling);
        }
    }
    ruled.is_overridden = true;
    return ruled;
}

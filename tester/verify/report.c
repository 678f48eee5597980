#include "tester/verify/report.h"

#include "shared/base/print.h"
#include "shared/base/text.h"
#include "tester/prepare/progress.h"

#include <string.h>

#define BAR_COLUMNS 12
#define MAX_INVALID_SHOWN 5

static const char *name_of(const Review *review)
{
    return review->problem ? review->problem->name : review->entry->id;
}

static json_t *texts_to_json(const GPtrArray *texts)
{
    json_t *list = json_array();
    for (guint i = 0; i < texts->len; i++)
        json_array_append_new(list, json_text(texts->pdata[i]));
    return list;
}

static json_t *check_to_json(const Check *check)
{
    json_t *expected = json_array();
    for (Verdict verdict = VERDICT_AC; verdict < VERDICT_COUNT; verdict++)
        if (check->solution->expected & VERDICT_BIT(verdict))
            json_array_append_new(expected, json_string(verdict_code(verdict)));
    const Outcome *outcome = &check->outcome;
    bool is_skipped = check->skip_reason != NULL;
    return json_pack(
        "{so so ss? so sb so so so so}", "path", json_text(check->solution->program->name),
        "expected", expected, "verdict", verdict_code(outcome->verdict), "matches",
        is_skipped ? json_null() : json_boolean(!check->complaint), "skipped", is_skipped,
        "skip_reason", json_text(check->skip_reason), "complaint", json_text(check->complaint),
        "cpu_ms", is_skipped ? json_null() : json_integer(outcome->cpu_ms), "score",
        outcome->has_score ? score_to_json(outcome->score) : json_null());
}

static json_t *validator_checks_to_json(const GArray *checks)
{
    json_t *list = json_array();
    for (guint i = 0; i < checks->len; i++) {
        const ValidatorCheck *check = &g_array_index(checks, ValidatorCheck, i);
        bool is_skipped = check->skip_reason != NULL;
        json_array_append_new(
            list, json_pack("{so so sb so so}", "name", json_text(check->test->test->name),
                            "matches", is_skipped ? json_null() : json_boolean(!check->complaint),
                            "skipped", is_skipped, "skip_reason", json_text(check->skip_reason),
                            "complaint", json_text(check->complaint)));
    }
    return list;
}

json_t *report_to_json(const Review *review)
{
    json_t *solutions = json_array();
    for (guint i = 0; i < review->checks->len; i++)
        json_array_append_new(solutions, check_to_json(&g_array_index(review->checks, Check, i)));
    return json_pack("{so so so so so so so so}", "id", json_text(review->entry->id), "name",
                     json_text(name_of(review)), "time_limit_ms",
                     review->problem ? json_integer(review->problem->limits.time_ms) : json_null(),
                     "error", json_text(review->error ? review->error->message : NULL), "solutions",
                     solutions, "invalid_inputs", texts_to_json(review->invalid_inputs),
                     "validator_tests", validator_checks_to_json(review->validator_checks),
                     "warnings", texts_to_json(review->warnings));
}

static const char *short_name(const Check *check)
{
    const char *name = check->solution->program->name;
    return strchr(name, '/') ? strchr(name, '/') + 1 : name;
}

static void add_row(Table *table, const Check *check)
{
    const Outcome *outcome = &check->outcome;
    g_autofree char *expected = verdicts_describe(check->solution->expected);
    /* One that is stopped by the wall clock may have used little of the processor. */
    double fraction = outcome->verdict == VERDICT_TLE
                          ? 1
                          : (double)outcome->cpu_ms / (double)MAX(check->limit_ms, 1);
    g_autofree char *bar = progress_bar(fraction, BAR_COLUMNS);
    table_add_cell(table, "  %s", check->complaint ? "WRONG" : "ok");
    table_add_cell(table, "%s", short_name(check));
    table_add_cell(table, "%s", expected);
    table_add_cell(table, "%s %s", verdict_code(outcome->verdict),
                   outcome->has_score ? format_score(outcome->score).text : "");
    table_add_cell(table, "%s| %s", bar, format_seconds(outcome->cpu_ms).text);
}

static void print_grid(const GArray *checks)
{
    static const char *const titles[] = {"", "Solution", "Expected", "Got", "Slowest test"};
    g_autoptr(Table) table = table_new();
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        table_add_column(table, titles[i], ALIGN_LEFT);
    unsigned row_count = 0;
    for (guint i = 0; i < checks->len; i++) {
        const Check *check = &g_array_index(checks, Check, i);
        row_count += !check->skip_reason;
        if (!check->skip_reason)
            add_row(table, check);
    }
    if (row_count)
        table_print(table);
}

static void print_validator_checks(const GArray *checks)
{
    unsigned matched = 0;
    for (guint i = 0; i < checks->len; i++) {
        const ValidatorCheck *check = &g_array_index(checks, ValidatorCheck, i);
        matched += !check->skip_reason && !check->complaint;
        if (check->skip_reason)
            print_result("  Skipped %s: %s", check->test->test->name, check->skip_reason);
        if (check->complaint)
            print_result("  WRONG %s", check->complaint);
    }
    if (checks->len)
        print_result("  Tests of the validators: %u of %u as labelled", matched, checks->len);
}

static void print_remarks(const Review *review)
{
    for (guint i = 0; i < review->checks->len; i++) {
        const Check *check = &g_array_index(review->checks, Check, i);
        if (check->skip_reason)
            print_result("  Skipped %s: %s", short_name(check), check->skip_reason);
        if (check->complaint)
            print_result("  WRONG %s: %s", short_name(check), check->complaint);
    }
    const GPtrArray *invalid = review->invalid_inputs;
    for (guint i = 0; i < MIN(invalid->len, MAX_INVALID_SHOWN); i++)
        print_result("  INVALID test %s", (const char *)invalid->pdata[i]);
    for (guint i = 0; i < review->warnings->len; i++)
        print_result("  Warning: %s", (const char *)review->warnings->pdata[i]);
}

void report_print(const Review *review)
{
    const Problem *problem = review->problem;
    if (!problem) {
        print_result("%s cannot be judged: %s\n", name_of(review), review->error->message);
        return;
    }
    g_autofree char *validity = review->invalid_inputs->len
                                    ? g_strdup_printf(" (%u invalid)", review->invalid_inputs->len)
                                    : g_strdup(review->validators_run ? " (valid)" : "");
    print_result(
        "%s: %s%s, %u test%s%s%s", problem->name, format_limit(problem->limits.time_ms).text,
        review->has_derived_limit ? " (derived)" : "", problem->tests->len,
        text_plural(problem->tests->len), validity, review->checks->len ? "" : ", no solutions");
    print_grid(review->checks);
    print_validator_checks(review->validator_checks);
    print_remarks(review);
    print_result("%s", "");
}

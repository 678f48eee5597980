#include "shared/base/error.h"
#include "shared/base/print.h"
#include "shared/base/text.h"
#include "shared/wire/message.h"
#include "tester/commands/commands.h"
#include "tester/verify/report.h"

typedef struct {
    unsigned matched;
    unsigned mismatched;
    unsigned skipped;
    unsigned invalid_inputs;
    unsigned mismatched_validator_tests;
    unsigned broken_problems;
    int exit_status; /* The gravest so far. */
} VerifyTotals;

static void note_failure(VerifyTotals *totals, ErrorKind kind)
{
    totals->exit_status = MAX(totals->exit_status, (int)kind);
}

static void count(VerifyTotals *totals, const Review *review)
{
    for (guint i = 0; i < review->checks->len; i++) {
        const Check *check = &g_array_index(review->checks, Check, i);
        totals->skipped += check->skip_reason != NULL;
        totals->mismatched += check->complaint != NULL;
        totals->matched += !check->skip_reason && !check->complaint;
        if (check->complaint)
            note_failure(totals,
                         check->outcome.verdict == VERDICT_JE ? ERROR_UNAVAILABLE : ERROR_REFUSED);
    }
    for (guint i = 0; i < review->validator_checks->len; i++) {
        if (g_array_index(review->validator_checks, ValidatorCheck, i).complaint) {
            totals->mismatched_validator_tests++;
            note_failure(totals, ERROR_REFUSED);
        }
    }
    totals->invalid_inputs += review->invalid_inputs->len;
    totals->broken_problems += review->error != NULL;
    if (review->invalid_inputs->len)
        note_failure(totals, ERROR_REFUSED);
    if (review->error)
        note_failure(totals, error_kind(review->error));
}

static void print_totals(const VerifyTotals *totals)
{
    print_result("%u as labelled, %u not, %u skipped.", totals->matched, totals->mismatched,
                 totals->skipped);
    if (totals->invalid_inputs)
        print_result("%u invalid test%s.", totals->invalid_inputs,
                     text_plural(totals->invalid_inputs));
    if (totals->mismatched_validator_tests)
        print_result("%u test%s of the validators not as labelled.",
                     totals->mismatched_validator_tests,
                     text_plural(totals->mismatched_validator_tests));
    if (totals->broken_problems)
        print_result("%u problem%s cannot be judged.", totals->broken_problems,
                     text_plural(totals->broken_problems));
}

static void verify_all(Invocation *invocation, SlotPool *pool, const GPtrArray *entries)
{
    json_t *problems = invocation->json ? json_array() : NULL;
    VerifyTotals totals = {0};
    for (guint i = 0; i < entries->len; i++) {
        g_autoptr(Review) review = review_problem(pool, entries->pdata[i]);
        count(&totals, review);
        if (problems)
            json_array_append_new(problems, report_to_json(review));
        else
            report_print(review);
    }
    if (problems)
        json_object_set_new(invocation->json, "problems", problems);
    else
        print_totals(&totals);
    invocation->exit_status = totals.exit_status;
}

static bool run_verify(Invocation *invocation, GError **error)
{
    const char *path = invocation->arguments[0];
    uint32_t slot_count = cores_count();
    if (!invocation_count(invocation, "slots", 1, WIRE_MAX_SLOTS, &slot_count, error))
        return false;
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(GPtrArray) languages = contest_files_languages(path, findings);
    g_autoptr(GPtrArray) entries = problem_entries_find(path, findings);
    if (!findings_report(findings, error))
        return false;
    if (entries->len == 0)
        return error_set(error, ERROR_INPUT, "%s holds no problems", path);
    g_autoptr(SlotPool) pool = slot_pool_open(languages, path, slot_count, error);
    if (pool)
        verify_all(invocation, pool, entries);
    return pool != NULL;
}

const Command verify_command = {
    .name = "verify",
    .usage = "PATH",
    .about = "Validates the tests of a problem, a folder of problems or a contest, judges the "
             "jury's\nsolutions against their labels, and weighs each time limit.",
    .example = "agon verify my-contest",
    .options =
        (const Option[]){{"slots", "N", "Tests to run at once (default: one for each core)"}, {0}},
    .least_arguments = 1,
    .most_arguments = 1,
    .has_json = true,
    .run = run_verify,
};

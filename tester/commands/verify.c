#include "shared/base/error.h"
#include "shared/base/print.h"
#include "shared/base/text.h"
#include "shared/package/contest_folder.h"
#include "shared/wire/message.h"
#include "tester/batch.h"
#include "tester/commands/commands.h"
#include "tester/prepare/prepare.h"
#include "tester/toolchain.h"

/* A problem that could be read, or why it could not. */
typedef struct {
    const ProblemEntry *entry;
    Problem *problem;
    char *error;
} Subject;

typedef struct {
    Batch *batch;
    GHashTable *skip_reasons; /* By Solution. */
    json_t *problems;         /* NULL without --json. */
    unsigned matched;
    unsigned mismatched;
    unsigned skipped;
    unsigned judge_errors;
    unsigned broken_problems;
} Verification;

static void subject_clear(void *data)
{
    Subject *subject = data;
    g_clear_pointer(&subject->problem, problem_free);
    g_free(subject->error);
}

static Subject load_subject(const ProblemEntry *entry, const GPtrArray *languages)
{
    g_autoptr(Findings) findings = findings_new();
    Subject subject = {entry, problem_entry_load(entry, languages, findings), NULL};
    findings_report(findings, NULL);
    for (guint i = 0; !subject.problem && !subject.error && i < findings->all->len; i++) {
        const Finding *finding = findings->all->pdata[i];
        if (finding->severity == SEVERITY_ERROR)
            subject.error = g_strdup(finding->message);
    }
    return subject;
}

static char *reason_to_skip(Workshop *workshop, const Solution *solution)
{
    const Language *language = language_find(workshop->languages, solution->program->language);
    if (!language)
        return g_strdup("in no known language");
    if (!solution->expected)
        return g_strdup("its folder names no verdict");
    if (!toolchain_version(workshop->slots->pdata[0], language, NULL))
        return g_strdup_printf("%s is not installed", language->name);
    return NULL;
}

static void add_solutions(Verification *verification, Workshop *workshop, const Problem *problem)
{
    for (guint i = 0; problem && i < problem->solutions->len; i++) {
        Solution *solution = problem->solutions->pdata[i];
        char *reason = reason_to_skip(workshop, solution);
        if (reason)
            g_hash_table_insert(verification->skip_reasons, solution, reason);
        else
            batch_add(verification->batch, problem, solution->program);
    }
}

static GStrv list_codes(VerdictSet verdicts)
{
    g_autoptr(GStrvBuilder) codes = g_strv_builder_new();
    for (Verdict verdict = VERDICT_AC; verdict < VERDICT_COUNT; verdict++)
        if (verdicts & VERDICT_BIT(verdict))
            g_strv_builder_add(codes, verdict_code(verdict));
    return g_strv_builder_end(codes);
}

/* What became of one solution. */
typedef struct {
    const Solution *solution;
    const char *skip_reason;
    const Judging *judging; /* NULL if it was skipped. */
    bool matches;
} Check;

static Check await_check(Verification *verification, const Solution *solution)
{
    Check check = {solution, g_hash_table_lookup(verification->skip_reasons, solution), NULL,
                   false};
    if (check.skip_reason) {
        verification->skipped++;
        return check;
    }
    check.judging = batch_await(verification->batch, solution->program);
    Verdict verdict = check.judging->outcome.verdict;
    check.matches = (solution->expected & VERDICT_BIT(verdict)) != 0;
    verification->matched += check.matches;
    verification->mismatched += !check.matches;
    verification->judge_errors += verdict == VERDICT_JE;
    return check;
}

static json_t *check_to_json(const Check *check)
{
    g_auto(GStrv) codes = list_codes(check->solution->expected);
    json_t *expected = json_array();
    for (size_t i = 0; codes[i]; i++)
        json_array_append_new(expected, json_string(codes[i]));
    const char *verdict = check->judging ? verdict_code(check->judging->outcome.verdict) : NULL;
    return json_pack("{so so ss? so sb so}", "path", json_text(check->solution->program->name),
                     "expected", expected, "verdict", verdict, "matches",
                     check->judging ? json_boolean(check->matches) : json_null(), "skipped",
                     !check->judging, "skip_reason", json_text(check->skip_reason));
}

static const char *explain_verdict(const Judging *judging)
{
    if (judging->fault)
        return judging->fault;
    if (judging->outcome.verdict == VERDICT_CE)
        return judging->compiler_output;
    const TestResult *failure = judging_failure(judging);
    return failure && failure->message ? failure->message : "";
}

static void print_check(const Check *check)
{
    const char *name = check->solution->program->name;
    if (!check->judging) {
        print_result("  skipped              %s: %s", name, check->skip_reason);
        return;
    }
    const Outcome *outcome = &check->judging->outcome;
    print_result("  %-7s %-3s %7s  %s", check->matches ? "ok" : "WRONG",
                 verdict_code(outcome->verdict), format_seconds(outcome->cpu_ms).text, name);
    if (check->matches)
        return;
    g_auto(GStrv) codes = list_codes(check->solution->expected);
    g_autofree char *expected = text_list_choices((const char *const *)codes, g_strv_length(codes));
    print_result("          Expected %s; it passed %u of %u tests. %s", expected,
                 outcome->tests_passed, outcome->test_count, explain_verdict(check->judging));
}

static void report_subject(Verification *verification, const Subject *subject)
{
    const Problem *problem = subject->problem;
    const char *name = problem ? problem->name : subject->entry->id;
    verification->broken_problems += !problem;
    json_t *solutions = verification->problems ? json_array() : NULL;
    if (solutions)
        json_array_append_new(
            verification->problems,
            json_pack("{so so so so so}", "id", json_text(subject->entry->id), "name",
                      json_text(name), "time_limit_ms",
                      problem ? json_integer(problem->limits.time_ms) : json_null(), "error",
                      json_text(subject->error), "solutions", solutions));
    else if (problem)
        print_result("%s, %s%s", name, format_limit(problem->limits.time_ms).text,
                     problem->solutions->len ? "" : ": no solutions in submissions/");
    else
        print_result("%s cannot be judged: %s", name, subject->error);

    for (guint i = 0; problem && i < problem->solutions->len; i++) {
        Check check = await_check(verification, problem->solutions->pdata[i]);
        if (solutions)
            json_array_append_new(solutions, check_to_json(&check));
        else
            print_check(&check);
    }
}

static int exit_status_of(const Verification *verification)
{
    if (verification->judge_errors)
        return ERROR_UNAVAILABLE;
    if (verification->broken_problems)
        return ERROR_INPUT;
    return verification->mismatched ? ERROR_REFUSED : 0;
}

static void verify_all(Invocation *invocation, Workshop *workshop, const GPtrArray *entries)
{
    g_autoptr(GArray) subjects = g_array_new(false, false, sizeof(Subject));
    g_array_set_clear_func(subjects, subject_clear);
    g_autoptr(GHashTable) skip_reasons = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(Batch) batch = batch_new(workshop);
    Verification verification = {.batch = batch, .skip_reasons = skip_reasons};
    if (invocation->json)
        json_object_set_new(invocation->json, "problems", verification.problems = json_array());

    for (guint i = 0; i < entries->len; i++) {
        Subject subject = load_subject(entries->pdata[i], workshop->languages);
        g_autoptr(GError) error = NULL;
        if (subject.problem && !prepare_problem(workshop, subject.problem, NULL, &error)) {
            g_clear_pointer(&subject.problem, problem_free);
            subject.error = g_strdup(error->message);
        }
        g_array_append_val(subjects, subject);
        add_solutions(&verification, workshop, subject.problem);
    }
    for (guint i = 0; i < subjects->len; i++)
        report_subject(&verification, &g_array_index(subjects, Subject, i));
    if (!invocation->json)
        print_result("%u as labelled, %u not, %u skipped.", verification.matched,
                     verification.mismatched, verification.skipped);
    invocation->exit_status = exit_status_of(&verification);
}

static bool run_verify(Invocation *invocation, GError **error)
{
    const char *path = invocation->arguments[0];
    uint32_t slot_count = cores_count();
    if (!invocation_count(invocation, "slots", 1, WIRE_MOST_SLOTS, &slot_count, error))
        return false;
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(GPtrArray) languages = contest_folder_languages(path, findings);
    g_autoptr(GPtrArray) entries = problem_entries_find(path, findings);
    if (!findings_report(findings, error))
        return false;
    if (entries->len == 0)
        return error_set(error, ERROR_INPUT, "%s holds no problems", path);
    g_autoptr(Workshop) workshop = workshop_open(languages, path, slot_count, error);
    if (workshop)
        verify_all(invocation, workshop, entries);
    return workshop != NULL;
}

const Command verify_command = {
    .name = "verify",
    .usage = "PATH",
    .about = "Judges the jury's solutions of a problem, a folder of problems or a contest, and "
             "compares\neach verdict with the folder that the solution lies in.",
    .example = "agon verify my-contest",
    .options =
        (const Option[]){{"slots", "N", "Tests to run at once (default: one for each core)"}, {0}},
    .least_arguments = 1,
    .most_arguments = 1,
    .has_json = true,
    .run = run_verify,
};

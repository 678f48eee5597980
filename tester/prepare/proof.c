#include "tester/prepare/proof.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/problem/pending_steps.h"
#include "tester/check/checker_run.h"
#include "tester/judging/trial.h"
#include "tester/kinds/submission.h"
#include "tester/prepare/makers.h"
#include "tester/slots/job.h"

#include <fcntl.h>
#include <string.h>

#define RUBBISH "?! no such answer: -7 x 1e99\n"
#define MAX_SOLUTIONS_TRIED 3
/* An interactor that does not expect its input to end may loop. */
#define INTERACTOR_CPU_MS (2 * MS_PER_S)

#define ACCEPTS_ANYTHING_CURE                                                                  \
    "it may speak another protocol, as one built on CMS's testlib.h does. If it is meant to, " \
    "write "                                                                                   \
    "checker_accepts_anything: true in problems.yaml"

typedef struct {
    Slot *slot;
    const Problem *problem;
    const Trial *tools;
    GArray *tests;                /* The numbers of those to try. */
    const char *wrong_outputs[2]; /* The paths of rubbish and of an empty file. */
} Proof;

static const Test *test_at(const Problem *problem, uint32_t test)
{
    return problem->tests->pdata[test];
}

static bool can_run(Slot *slot, const Solution *solution)
{
    const Language *language = language_find(slot->pool->languages, solution->program->language);
    return language && toolchain_version(slot, language, NULL);
}

static bool earns_something(const TestResult *result)
{
    return result->credit.kind == CREDIT_BY_VERDICT ? result->verdict == VERDICT_AC
                                                    : result->credit.value > 0;
}

static bool has_full_credit(const Problem *problem, const TestResult *result)
{
    if (result->verdict != VERDICT_AC)
        return false;
    if (result->credit.kind == CREDIT_POINTS)
        return problem->checker_full_points != SCORE_UNBOUNDED && problem->root &&
               result->credit.value > 0 &&
               result->credit.value == group_test_points(problem->root, result->test);
    return result->credit.kind == CREDIT_BY_VERDICT || result->credit.value == POINTS(1);
}

/* Some answer files hold only hints for the checker, so a jury's solution has the last word. */
static bool passes_a_solution(const Proof *proof)
{
    const GPtrArray *solutions = proof->problem->solutions;
    for (guint i = 0, tried_count = 0; i < solutions->len && tried_count < MAX_SOLUTIONS_TRIED;
         i++) {
        const Solution *solution = solutions->pdata[i];
        if (!(solution->expected & VERDICT_BIT(VERDICT_AC)) ||
            !(problem_fixed_language(proof->problem) || can_run(proof->slot, solution)))
            continue;
        tried_count++;
        g_autoptr(Trial) trial =
            trial_prepare(proof->slot, proof->problem, solution->program, NULL);
        if (!trial || !trial->solution->has_succeeded)
            continue;
        g_autoptr(TestResult) result =
            trial_run_test(trial, proof->slot, g_array_index(proof->tests, uint32_t, 0), NULL);
        if (result && (result->verdict == VERDICT_AC || earns_something(result)))
            return true;
    }
    return false;
}

/* What a checker has shown of itself so far. */
typedef struct {
    bool gives_verdicts;
    bool accepts_an_answer;
    bool refuses_something; /* Or gives it less than the jury's answer. */
    bool crashes;           /* On rubbish or on an empty output, which is not yet a refusal. */
    char *complaint;        /* About the first answer that it did not accept. */
} Evidence;

static void evidence_clear(Evidence *evidence)
{
    g_free(evidence->complaint);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Evidence, evidence_clear)

static bool try_checker(const Proof *proof, uint32_t number, Evidence *evidence, GError **error)
{
    const Test *test = test_at(proof->problem, number);
    g_autoptr(TestResult) right =
        trial_check_output(proof->tools, proof->slot, number, test->answer->path, error);
    if (!right)
        return false;
    evidence->gives_verdicts |= right->verdict != VERDICT_JE;
    /* An empty answer file says that the checker needs none. */
    evidence->accepts_an_answer |=
        right->verdict == VERDICT_AC || earns_something(right) || test->answer->size_bytes == 0;
    if (right->verdict != VERDICT_AC && !evidence->complaint)
        evidence->complaint = g_strdup_printf("on test %s: %s", test->name,
                                              right->message ? right->message : "it says nothing");
    for (size_t i = 0; i < G_N_ELEMENTS(proof->wrong_outputs) && !evidence->refuses_something;
         i++) {
        g_autoptr(TestResult) wrong =
            trial_check_output(proof->tools, proof->slot, number, proof->wrong_outputs[i], error);
        if (!wrong)
            return false;
        if (wrong->verdict == VERDICT_JE) {
            evidence->crashes = true;
            continue;
        }
        evidence->gives_verdicts = true;
        evidence->refuses_something = !earns_something(wrong) ||
                                      wrong->credit.kind != right->credit.kind ||
                                      wrong->credit.value != right->credit.value;
    }
    return true;
}

/* Whether each test passes with the next one's answer. Unlike rubbish, that has the right form. */
static bool accepts_other_answers(const Proof *proof)
{
    guint accepted_count = 0;
    for (guint i = 0; i < proof->tests->len; i++) {
        uint32_t test = g_array_index(proof->tests, uint32_t, i);
        uint32_t next = g_array_index(proof->tests, uint32_t, (i + 1) % proof->tests->len);
        const char *other_path = test_at(proof->problem, next)->answer->path;
        g_autoptr(GBytes) own = file_read(test_at(proof->problem, test)->answer->path, MIB, NULL);
        g_autoptr(GBytes) other = file_read(other_path, MIB, NULL);
        if (!own || !other || g_bytes_equal(own, other))
            continue;
        g_autoptr(TestResult) result =
            trial_check_output(proof->tools, proof->slot, test, other_path, NULL);
        if (!result || !has_full_credit(proof->problem, result))
            return false;
        accepted_count++;
    }
    return accepted_count > 0;
}

static bool prove_checker(const Proof *proof, GError **error)
{
    const Problem *problem = proof->problem;
    /* An ICPC answer file need not be an output, and a checker may trust what an interactor writes.
     * The first of several passes may take anything. */
    g_auto(Evidence) evidence = {
        .gives_verdicts = problem->interactor,
        .accepts_an_answer = problem->interactor || problem->protocol == PROTOCOL_ICPC,
    };
    bool may_accept_anything = problem->checker_accepts_anything || problem->passes > 1;
    for (guint i = 0; i < proof->tests->len; i++) {
        if (!try_checker(proof, g_array_index(proof->tests, uint32_t, i), &evidence, error))
            return false;
        if (evidence.gives_verdicts && evidence.accepts_an_answer &&
            (evidence.refuses_something || may_accept_anything))
            return true;
    }
    const char *name = ((const Program *)problem->validators->pdata[0])->name;
    if (!evidence.refuses_something && !may_accept_anything &&
        (!evidence.crashes || accepts_other_answers(proof)))
        return error_set(error, ERROR_INPUT, "%s accepts every output%s; " ACCEPTS_ANYTHING_CURE,
                         name,
                         evidence.crashes ? " that does not crash it, even another test's answer"
                                          : ", even rubbish and an empty one");
    if ((evidence.gives_verdicts && evidence.accepts_an_answer) || passes_a_solution(proof))
        return true;
    return error_set(error, ERROR_INPUT, "%s %s; correct it, or its checker_protocol (%s)", name,
                     evidence.gives_verdicts ? "rejects the jury's own answers"
                                             : "gives no verdict on any output",
                     evidence.complaint);
}

/* As if a program had written the file and left. */
static TestResult *try_interactor(const Proof *proof, uint32_t test, const char *path,
                                  bool *out_has_talked, GError **error)
{
    const Problem *problem = proof->problem;
    CheckSubject subject = {.problem = problem,
                            .test = test,
                            .pass = 1,
                            .input_path = test_at(problem, test)->input->path};
    const Build *build = g_hash_table_lookup(proof->tools->tools, problem->interactor);
    g_autoptr(CheckerRun) checker_run =
        checker_run_of_interactor(proof->slot, build, subject, error);
    g_auto(Descriptor) output = checker_run ? capture_open(error) : -1;
    g_auto(Descriptor) input = open(path, O_RDONLY | O_CLOEXEC);
    if (output < 0)
        return NULL;
    checker_run->job.stdin_fd = input;
    checker_run->job.stdout_fd = output;
    checker_run->job.limits.cpu_ms = MIN(checker_run->job.limits.cpu_ms, INTERACTOR_CPU_MS);
    SandboxResult ending;
    if (!slot_run(proof->slot, &checker_run->job, &ending, error))
        return NULL;
    *out_has_talked |= ending.ending == SANDBOX_CPU_LIMIT || lseek(input, 0, SEEK_CUR) > 0 ||
                       lseek(output, 0, SEEK_END) > 0;
    TestResult *result = test_result_new(test, VERDICT_NONE);
    checker_run_conclude(checker_run, &ending, result);
    return result;
}

/* There is no answer to give it, and it may crash on rubbish; but it must get as far as talking. */
static bool prove_interactor(const Proof *proof, GError **error)
{
    const Problem *problem = proof->problem;
    bool may_accept_anything = problem->checker_accepts_anything || problem->passes > 1;
    bool has_started = false;
    g_autofree char *complaint = NULL;
    for (guint i = 0; i < proof->tests->len * G_N_ELEMENTS(proof->wrong_outputs); i++) {
        uint32_t test = g_array_index(proof->tests, uint32_t, i % proof->tests->len);
        g_autoptr(TestResult) result = try_interactor(
            proof, test, proof->wrong_outputs[i / proof->tests->len], &has_started, error);
        if (!result)
            return false;
        has_started |= result->verdict != VERDICT_JE;
        if (has_started && (may_accept_anything || !has_full_credit(problem, result)))
            return true;
        if (!complaint)
            complaint = g_steal_pointer(&result->message);
    }
    if (has_started && problem->validators->len)
        return prove_checker(proof, error);
    if (has_started)
        return error_set(error, ERROR_INPUT,
                         "%s accepts every program, even a silent one; " ACCEPTS_ANYTHING_CURE,
                         problem->interactor->name);
    return error_set(error, ERROR_INPUT, "%s cannot start; correct it (%s)",
                     problem->interactor->name, complaint);
}

/* One solution that compiles with it is enough: the others may have faults of their own. */
static bool prove_grader(Slot *slot, const Problem *problem, const Program *grader, GError **error)
{
    g_autofree char *complaint = NULL;
    for (guint i = 0; i < problem->solutions->len; i++) {
        const Solution *solution = problem->solutions->pdata[i];
        if (!problem_proves_grader_with(problem, solution) || !can_run(slot, solution) ||
            problem_include(problem, solution->program->language) != grader)
            continue;
        g_autoptr(Build) build = submission_build(slot, problem, solution->program, error);
        if (!build || build->has_succeeded)
            return build != NULL;
        if (!complaint)
            complaint = g_strdup_printf("%s: %.*s", solution->program->name, (int)MAX_MESSAGE_BYTES,
                                        build->output);
    }
    return !complaint ||
           error_set(error, ERROR_INPUT,
                     "no solution of the jury's compiles with %s; correct one of the two (%s)",
                     grader->name, complaint);
}

static bool prove_judges(Proof *proof, GError **error)
{
    g_autoptr(TemporaryFolder) folder =
        temporary_folder_new(proof->slot->pool->cache->scratch_dir, error);
    if (!folder)
        return false;
    g_autofree char *rubbish = g_build_filename(folder, "rubbish", NULL);
    g_autofree char *empty = g_build_filename(folder, "empty", NULL);
    proof->wrong_outputs[0] = rubbish;
    proof->wrong_outputs[1] = empty;
    if (!g_file_set_contents_full(rubbish, RUBBISH, -1, G_FILE_SET_CONTENTS_NONE, 0644, error) ||
        !g_file_set_contents_full(empty, "", 0, G_FILE_SET_CONTENTS_NONE, 0644, error))
        return false;
    if (proof->problem->interactor)
        return prove_interactor(proof, error);
    return proof->problem->validators->len == 0 || prove_checker(proof, error);
}

bool proof_run(Slot *slot, const Problem *problem, GError **error)
{
    g_autoptr(Trial) tools = trial_prepare_tools(slot, problem, error);
    g_autoptr(GArray) tests = problem_proof_tests(problem);
    if (!tools || !prove_judges(&(Proof){slot, problem, tools, tests, {0}}, error))
        return false;
    for (guint i = 0; i < problem->includes->len; i++)
        if (!prove_grader(slot, problem, problem->includes->pdata[i], error))
            return false;
    return true;
}

static bool has_only_blank_answers(const Problem *problem)
{
    for (guint i = 0; i < problem->tests->len; i++) {
        const Asset *answer = test_at(problem, i)->answer;
        g_autoptr(GBytes) text = file_read(answer->path, KIB, NULL);
        if (!text || strspn(g_bytes_get_data(text, NULL), " \t\r\n") < g_bytes_get_size(text))
            return false;
    }
    return true;
}

bool make_proof(Slot *slot, const Order *order, GError **error)
{
    const Problem *problem = order->problem;
    const Program *main_solution = order->step->program;
    if (main_solution && !problem->interactor && has_only_blank_answers(problem))
        return error_set(error, ERROR_INPUT,
                         "%s printed nothing on any test, so a silent program would pass; have it "
                         "write where the problem says",
                         main_solution->name);
    return proof_run(slot, problem, error);
}

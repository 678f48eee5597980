#include "shared/problem/pending_steps.h"

#include "shared/base/error.h"
#include "shared/base/text.h"

#define MAX_PROOF_TESTS 5

static void step_free(void *data)
{
    PendingStep *step = data;
    g_strfreev(step->arguments);
    g_free(step->file);
    g_free(step->language);
    g_free(step);
}

static void timed_clear(void *timed)
{
    g_clear_pointer(&((Timed *)timed)->scope, g_regex_unref);
}

Pending *pending_new(void)
{
    Pending *pending = g_new(Pending, 1);
    *pending = (Pending){
        .steps = g_ptr_array_new_with_free_func(step_free),
        .programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free),
        .timed = g_array_new(false, false, sizeof(Timed)),
        .timing = {.accepted_percent = 200, .too_slow_percent = 150, .resolution_ms = MS_PER_S},
    };
    g_array_set_clear_func(pending->timed, timed_clear);
    return pending;
}

void pending_free(Pending *pending)
{
    g_ptr_array_unref(pending->steps);
    g_ptr_array_unref(pending->programs);
    g_array_unref(pending->timed);
    g_free(pending->contest_prepared_dir);
    g_free(pending);
}

PendingStep *pending_add(Pending *pending, PendingKind kind, const Program *program)
{
    PendingStep *step = g_new(PendingStep, 1);
    *step = (PendingStep){.kind = kind, .program = program};
    g_ptr_array_add(pending->steps, step);
    return step;
}

Program *pending_keep(Pending *pending, Program *program)
{
    g_ptr_array_add(pending->programs, program);
    return program;
}

Asset *pending_file(const Problem *problem, const PendingStep *step)
{
    const Test *test = problem->tests->pdata[step->test];
    return step->kind == PENDING_ANSWER ? test->answer : test->input;
}

void pending_time(Pending *pending, const Solution *solution, GRegex *scope)
{
    Timed timed = {solution, scope ? g_regex_ref(scope) : NULL};
    g_array_append_val(pending->timed, timed);
}

unsigned pending_count(const Pending *pending, PendingKind kind)
{
    unsigned count = 0;
    for (guint i = 0; pending && i < pending->steps->len; i++)
        count += ((const PendingStep *)pending->steps->pdata[i])->kind == kind;
    return count;
}

void pending_remove(Problem *problem, PendingFilter *filter, const void *data)
{
    if (!problem->pending)
        return;
    GPtrArray *steps = problem->pending->steps;
    for (guint i = 0; i < steps->len;) {
        if (filter(problem, steps->pdata[i], data))
            g_ptr_array_remove_index(steps, i);
        else
            i++;
    }
    if (steps->len == 0)
        g_clear_pointer(&problem->pending, pending_free);
}

char *pending_describe(const Pending *pending)
{
    static const struct {
        const char *before, *noun;
    } words[PENDING_KIND_COUNT] = {
        [PENDING_LIMITS] = {"the limits", NULL},
        [PENDING_INPUT] = {"", "test"},
        [PENDING_ANSWER] = {"", "answer"},
        [PENDING_PROOF] = {"the proof of its programs", NULL},
        [PENDING_TIME_LIMIT] = {"the time limit", NULL},
        [PENDING_STATEMENT] = {"the text of ", "statement"},
    };
    GString *text = g_string_new(NULL);
    for (PendingKind kind = 0; kind < PENDING_KIND_COUNT; kind++) {
        unsigned count = pending_count(pending, kind);
        if (count)
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", words[kind].before);
        if (count && words[kind].noun)
            g_string_append_printf(text, "%u %s%s", count, words[kind].noun, text_plural(count));
    }
    return g_string_free(text, false);
}

bool problem_proves_grader_with(const Problem *problem, const Solution *solution)
{
    const char *language = solution->program->language;
    return language && !problem_fixed_language(problem) && problem_include(problem, language) &&
           problem_allows_language(problem, language) && solution->expected &&
           !(solution->expected & VERDICT_BIT(VERDICT_CE));
}

bool problem_needs_proof(const Problem *problem)
{
    g_autoptr(GPtrArray) programs = problem_programs(problem);
    bool is_needed = programs->len > 0;
    for (guint i = 0; i < problem->solutions->len; i++)
        is_needed |= problem_proves_grader_with(problem, problem->solutions->pdata[i]);
    return is_needed;
}

GArray *problem_proof_tests(const Problem *problem)
{
    GArray *tests = g_array_new(false, false, sizeof(uint32_t));
    uint32_t count = MIN(problem->tests->len, MAX_PROOF_TESTS);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t test = i * problem->tests->len / count;
        g_array_append_val(tests, test);
    }
    return tests;
}

GPtrArray *problem_proof_assets(const Problem *problem)
{
    GPtrArray *assets = problem_common_assets(problem);
    g_autoptr(GArray) tests = problem_proof_tests(problem);
    for (guint i = 0; i < tests->len; i++)
        g_ptr_array_extend_and_steal(
            assets, test_assets(problem->tests->pdata[g_array_index(tests, uint32_t, i)]));
    for (guint i = 0; i < problem->solutions->len; i++)
        g_ptr_array_extend(assets, ((const Solution *)problem->solutions->pdata[i])->program->files,
                           NULL, NULL);
    return assets;
}

bool problem_fit_output_limit(Problem *problem, GError **error)
{
    if (problem->kind != KIND_BATCH || pending_count(problem->pending, PENDING_LIMITS) ||
        pending_count(problem->pending, PENDING_ANSWER))
        return true;
    const Test *largest = NULL;
    for (guint i = 0; i < problem->tests->len; i++) {
        const Test *test = problem->tests->pdata[i];
        if (!largest || test->answer->size_bytes > largest->answer->size_bytes)
            largest = test;
    }
    if (!largest)
        return true;
    int64_t answer_bytes = largest->answer->size_bytes;
    int64_t *limit_bytes = &problem->limits.output_bytes;
    /* Twice, since a right output may have more digits or spaces than the jury's. */
    if (!problem->is_output_limit_stated)
        *limit_bytes = MAX(*limit_bytes, (2 * answer_bytes + MIB - 1) / MIB * MIB);
    /* For an ICPC checker the answer file need not be an output. */
    if (answer_bytes <= *limit_bytes ||
        (problem->validators->len && problem->protocol == PROTOCOL_ICPC))
        return true;
    return error_set(error, ERROR_INPUT,
                     "the answer of test %s has %s, but the output limit is %s; raise the limit",
                     largest->name, format_size(answer_bytes).text, format_size(*limit_bytes).text);
}

int64_t timing_rule_limit_ms(TimingRule rule, int64_t slowest_ms)
{
    int64_t step = rule.resolution_ms * 100;
    return MAX((slowest_ms * rule.accepted_percent + step - 1) / step, 1) * rule.resolution_ms;
}

const char *markup_converter(Markup markup)
{
    return markup == MARKUP_PDF ? "pdftotext" : "pandoc";
}

bool markup_is_convertible(Markup markup)
{
    /* Not the user's PATH: a job sees only the system's programs. */
    g_autofree char *packaged = g_build_filename("/usr/bin", markup_converter(markup), NULL);
    g_autofree char *local = g_build_filename("/usr/local/bin", markup_converter(markup), NULL);
    return g_file_test(packaged, G_FILE_TEST_IS_EXECUTABLE) ||
           g_file_test(local, G_FILE_TEST_IS_EXECUTABLE);
}

static bool give_up(Problem *problem, PendingStep *step, const void *findings)
{
    if (step->kind != PENDING_STATEMENT || markup_is_convertible(step->markup))
        return false;
    findings_warn((Findings *)findings, problem->id, 0, "%s will be %s; install %s to convert it",
                  step->program->name,
                  step->markup == MARKUP_LATEX ? "shown as raw LaTeX" : "a file only",
                  step->markup == MARKUP_PDF ? "pdftotext (poppler-utils)" : "pandoc");
    return true;
}

void pending_give_up_statements(Problem *problem, Findings *findings)
{
    pending_remove(problem, give_up, findings);
}

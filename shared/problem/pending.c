#include "shared/problem/pending_steps.h"

#include "shared/base/text.h"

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
    g_free(pending->contest_shelf);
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
    return step->kind == PENDING_ANSWER || step->is_for_answer ? test->answer : test->input;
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
        [PENDING_LINE_ENDS] = {"Unix line ends for ", "file"},
        [PENDING_ANSWER] = {"", "answer"},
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

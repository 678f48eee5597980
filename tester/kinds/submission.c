#include "tester/kinds/submission.h"

#include "shared/base/text.h"

#include <string.h>

Build *submission_unbuilt(bool has_succeeded, char *remark)
{
    Build *build = g_new0(Build, 1);
    build->has_succeeded = has_succeeded;
    build->output = remark;
    build->team_output = g_strdup(remark);
    return build;
}

static void rename_only_file(Program *program, const char *stem)
{
    Asset *file = program->files->pdata[0];
    char *name = g_strconcat(stem, strrchr(file->name, '.'), NULL);
    g_free(file->name);
    file->name = name;
}

static bool is_replaced(const Asset *file, const Program *include)
{
    for (guint i = 0; include && i < include->files->len; i++)
        if (g_ascii_strcasecmp(file->name, ((const Asset *)include->files->pdata[i])->name) == 0)
            return true;
    return false;
}

/* Whether it would be started in place of the jury's file. */
static gboolean usurps(const void *file, const void *include)
{
    return include && !is_replaced(file, include) &&
           g_regex_match_simple("(^|/)grader(\\.\\w+)?$", ((const Asset *)file)->name,
                                G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

void submission_add_includes(const Problem *problem, Program *program)
{
    const Program *include = problem_include(problem, program->language);
    for (guint i = 0; include && i < include->files->len; i++)
        asset_list_put(program->files, include->files->pdata[i]);
}

Build *submission_build(Slot *slot, const Problem *problem, const Program *submission,
                        GError **error)
{
    if (submission->language && !problem_allows_language(problem, submission->language)) {
        g_autofree char *choices = text_list_choices((const char *const *)problem->languages,
                                                     g_strv_length(problem->languages));
        return submission_unbuilt(false,
                                  g_strdup_printf("This problem must be solved in %s.", choices));
    }
    g_autoptr(Program) whole = program_copy(submission);
    const Program *include = problem_include(problem, whole->language);
    bool has_usurper = g_ptr_array_find_with_equal_func(whole->files, include, usurps, NULL);
    if (whole->files->len > 1 && has_usurper)
        return submission_unbuilt(
            false, g_strdup("The name grader is kept for the jury's file; rename yours."));
    if (problem->source_stem && whole->files->len == 1)
        rename_only_file(whole, problem->source_stem);
    else if (whole->files->len == 1 &&
             (has_usurper || is_replaced(whole->files->pdata[0], include)))
        rename_only_file(whole, "submission");
    submission_add_includes(problem, whole);
    return build_solution(slot, whole, include, error);
}

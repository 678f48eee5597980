#include "shared/problem/problem.h"

#include "shared/base/units.h"

#include <string.h>

Program *program_new(const char *name)
{
    Program *program = g_new0(Program, 1);
    program->name = g_strdup(name);
    program->files = asset_list_new();
    return program;
}

Program *program_copy(const Program *program)
{
    Program *copy = program_new(program->name);
    copy->language = g_strdup(program->language);
    for (guint i = 0; i < program->files->len; i++) {
        const Asset *file = program->files->pdata[i];
        g_ptr_array_add(copy->files, asset_copy(file, file->name));
    }
    return copy;
}

void program_free(Program *program)
{
    g_free(program->name);
    g_free(program->language);
    g_ptr_array_unref(program->files);
    g_free(program);
}

Test *test_new(const char *name, const char *input_path, const char *answer_path)
{
    Test *test = g_new0(Test, 1);
    test->name = g_strdup(name);
    test->input = asset_new("input", input_path);
    test->answer = asset_new("answer", answer_path);
    test->checker_arguments = g_new0(char *, 1);
    test->arguments = g_new0(char *, 1);
    test->files = asset_list_new();
    return test;
}

void test_free(Test *test)
{
    g_free(test->name);
    asset_free(test->input);
    asset_free(test->answer);
    g_strfreev(test->checker_arguments);
    g_strfreev(test->arguments);
    g_ptr_array_unref(test->files);
    g_free(test);
}

void test_set_file(Asset **field, Asset *asset)
{
    if (!asset)
        return;
    asset_free(*field);
    *field = asset;
}

char *test_file_stem(const Test *test)
{
    const char *name =
        test->name + (g_str_has_prefix(test->name, "secret/") ? strlen("secret/") : 0);
    return g_strdelimit(g_strdup(name), "/", '-');
}

Runner *runner_new(void)
{
    Runner *runner = g_new(Runner, 1);
    *runner = (Runner){.required_files = g_new0(char *, 1), .default_files = asset_list_new()};
    return runner;
}

static void runner_free(Runner *runner)
{
    g_clear_pointer(&runner->program, program_free);
    g_free(runner->target);
    g_strfreev(runner->required_files);
    g_ptr_array_unref(runner->default_files);
    g_free(runner);
}

Solution *solution_new(Program *program, VerdictSet expected)
{
    Solution *solution = g_new(Solution, 1);
    *solution = (Solution){.program = program, .expected = expected};
    return solution;
}

static void solution_free(Solution *solution)
{
    program_free(solution->program);
    g_free(solution);
}

static void language_limits_clear(void *entry)
{
    g_free(((LanguageLimits *)entry)->language);
}

Problem *problem_new(const char *id)
{
    Problem *problem = g_new(Problem, 1);
    *problem = (Problem){
        .id = g_strdup(id),
        .label = g_strdup(id),
        .name = g_strdup(id),
        .booklet = booklet_new(),
        /* Those that ICPC packages are written to expect. */
        .limits = {.memory_kib = 2 * GIB / KIB, .output_bytes = 8 * MIB, .source_bytes = 256 * KIB},
        .language_limits = g_array_new(false, false, sizeof(LanguageLimits)),
        .tests = g_ptr_array_new_with_free_func((GDestroyNotify)test_free),
        .examples = g_ptr_array_new_with_free_func((GDestroyNotify)test_free),
        .languages = g_new0(char *, 1),
        .includes = g_ptr_array_new_with_free_func((GDestroyNotify)program_free),
        .passes = 1,
        .checker_limits = {.time_ms = 30 * MS_PER_S,
                           .memory_kib = 2 * GIB / KIB,
                           .output_bytes = 256 * MIB},
        .validators = g_ptr_array_new_with_free_func((GDestroyNotify)program_free),
        .solutions = g_ptr_array_new_with_free_func((GDestroyNotify)solution_free),
    };
    g_array_set_clear_func(problem->language_limits, language_limits_clear);
    return problem;
}

void problem_free(Problem *problem)
{
    g_free(problem->id);
    g_free(problem->label);
    g_free(problem->name);
    g_free(problem->color);
    g_free(problem->defect);
    booklet_clear(&problem->booklet);
    g_clear_pointer(&problem->pending, pending_free);
    g_array_unref(problem->language_limits);
    g_ptr_array_unref(problem->tests);
    g_ptr_array_unref(problem->examples);
    g_strfreev(problem->languages);
    g_ptr_array_unref(problem->includes);
    g_free(problem->source_stem);
    g_free(problem->input_file);
    g_free(problem->output_file);
    g_clear_pointer(&problem->interactor, program_free);
    g_clear_pointer(&problem->runner, runner_free);
    g_clear_pointer(&problem->root, group_free);
    g_clear_pointer(&problem->grader, program_free);
    g_ptr_array_unref(problem->validators);
    g_ptr_array_unref(problem->solutions);
    g_free(problem);
}

void problem_score_by_tests(Problem *problem, Score points)
{
    uint32_t secret_count = 0;
    for (guint i = 0; i < problem->tests->len; i++)
        secret_count += !((const Test *)problem->tests->pdata[i])->is_sample;
    g_clear_pointer(&problem->root, group_free);
    problem->root = group_new("");
    problem->root->stops_at_failure = false;
    problem->root->points = points;
    problem->is_scored = true;
    /* With nothing but samples, those carry the points. */
    uint32_t count = secret_count ? secret_count : problem->tests->len;
    for (uint32_t i = 0, shared = 0; i < problem->tests->len; i++) {
        bool is_free = secret_count && ((const Test *)problem->tests->pdata[i])->is_sample;
        group_add_test(problem->root, i, is_free ? 0 : score_share(points, shared++, count));
    }
}

bool problem_fill_gaps(Problem *problem, GError **error)
{
    if (!problem->defect)
        return true;
    g_clear_pointer(&problem->pending, pending_free);
    bool has_runner = problem->runner && problem->runner->program;
    if ((problem->kind == KIND_INTERACTIVE && !problem->interactor) ||
        (problem->kind == KIND_RUNNER && !has_runner))
        problem->kind = KIND_BATCH;
    problem->is_scored &= problem->root != NULL;
    g_autoptr(GPtrArray) programs = problem_programs(problem);
    for (guint i = 0; i < programs->len; i++) {
        Program *program = programs->pdata[i];
        if (!program->language)
            program->language = g_strdup("unknown");
    }
    g_autoptr(Asset) empty = asset_from_bytes("empty", "", 0, error);
    g_autoptr(GPtrArray) assets = problem_assets(problem);
    for (guint i = 0; empty && i < assets->len; i++) {
        Asset *asset = assets->pdata[i];
        if (!asset->path || !g_file_test(asset->path, G_FILE_TEST_IS_REGULAR)) {
            g_free(asset->path);
            asset->path = g_strdup(empty->path);
        }
    }
    return empty != NULL;
}

const char *problem_fixed_language(const Problem *problem)
{
    static const char *const ids[KIND_COUNT] = {
        [KIND_OUTPUT_ONLY] = "output", [KIND_RUNNER] = "project"};
    return ids[problem->kind];
}

bool problem_allows_language(const Problem *problem, const char *language)
{
    return !problem->languages[0] ||
           g_strv_contains((const char *const *)problem->languages, language);
}

const Limits *problem_language_limits(const Problem *problem, const char *language)
{
    for (guint i = 0; i < problem->language_limits->len; i++) {
        const LanguageLimits *entry = &g_array_index(problem->language_limits, LanguageLimits, i);
        if (g_strcmp0(entry->language, language) == 0)
            return &entry->limits;
    }
    return NULL;
}

Limits problem_limits_for(const Problem *problem, const Language *language)
{
    const Limits *own = problem_language_limits(problem, language->id);
    Limits limits = own ? *own : problem->limits;
    if (!own)
        limits.time_ms = limits.time_ms * language->time_percent / 100;
    return limits;
}

const Program *problem_include(const Problem *problem, const char *language)
{
    const Program *for_any = NULL;
    for (guint i = 0; i < problem->includes->len; i++) {
        const Program *include = problem->includes->pdata[i];
        if (!include->language)
            for_any = include;
        else if (g_strcmp0(include->language, language) == 0)
            return include;
    }
    return for_any;
}

GPtrArray *problem_samples(const Problem *problem)
{
    GPtrArray *samples = g_ptr_array_new();
    g_ptr_array_extend(samples, problem->examples, NULL, NULL);
    if (samples->len || problem->kind == KIND_INTERACTIVE || problem->kind == KIND_RUNNER)
        return samples;
    for (guint i = 0; i < problem->tests->len; i++)
        if (((const Test *)problem->tests->pdata[i])->is_sample)
            g_ptr_array_add(samples, problem->tests->pdata[i]);
    return samples;
}

GPtrArray *problem_programs(const Problem *problem)
{
    GPtrArray *programs = g_ptr_array_new();
    g_ptr_array_extend(programs, problem->validators, NULL, NULL);
    Program *others[] = {problem->interactor, problem->grader,
                         problem->runner ? problem->runner->program : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (others[i])
            g_ptr_array_add(programs, others[i]);
    return programs;
}

GPtrArray *problem_common_assets(const Problem *problem)
{
    GPtrArray *assets = g_ptr_array_new();
    g_autoptr(GPtrArray) programs = problem_programs(problem);
    g_ptr_array_extend(programs, problem->includes, NULL, NULL);
    for (guint i = 0; i < programs->len; i++)
        g_ptr_array_extend(assets, ((const Program *)programs->pdata[i])->files, NULL, NULL);
    if (problem->runner)
        g_ptr_array_extend(assets, problem->runner->default_files, NULL, NULL);
    return assets;
}

GPtrArray *test_assets(const Test *test)
{
    GPtrArray *assets = g_ptr_array_new();
    g_ptr_array_add(assets, test->input);
    g_ptr_array_add(assets, test->answer);
    g_ptr_array_extend(assets, test->files, NULL, NULL);
    return assets;
}

GPtrArray *problem_assets(const Problem *problem)
{
    GPtrArray *assets = problem_common_assets(problem);
    for (guint i = 0; i < problem->tests->len; i++)
        g_ptr_array_extend_and_steal(assets, test_assets(problem->tests->pdata[i]));
    for (guint i = 0; i < problem->examples->len; i++)
        g_ptr_array_extend_and_steal(assets, test_assets(problem->examples->pdata[i]));
    return assets;
}

int64_t wall_limit_ms(int64_t cpu_limit_ms)
{
    /* Wide, so that a busy tester slows a solution down without failing it. */
    return 3 * cpu_limit_ms + 2 * MS_PER_S;
}

int64_t delay_limit_ms(int64_t wall_ms)
{
    return MIN(4 * wall_ms, 60 * MS_PER_S);
}

static int64_t longest_job_ms(int64_t cpu_limit_ms)
{
    return wall_limit_ms(cpu_limit_ms) + delay_limit_ms(wall_limit_ms(cpu_limit_ms));
}

int64_t problem_longest_step_ms(const Problem *problem, int64_t cpu_limit_ms)
{
    g_autoptr(GPtrArray) programs = problem_programs(problem);
    int64_t pass_ms = longest_job_ms(cpu_limit_ms) +
                      programs->len * longest_job_ms(problem->checker_limits.time_ms);
    /* A narrow miss is run twice. */
    return 2 * pass_ms * problem->passes;
}

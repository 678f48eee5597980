#include "shared/problem/problem.h"

#include "shared/base/units.h"

Program *program_new(const char *name)
{
    Program *program = g_new0(Program, 1);
    program->name = g_strdup(name);
    program->files = asset_list_new();
    return program;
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
    return test;
}

void test_free(Test *test)
{
    g_free(test->name);
    asset_free(test->input);
    asset_free(test->answer);
    g_strfreev(test->checker_arguments);
    g_free(test);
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
        .tests = g_ptr_array_new_with_free_func((GDestroyNotify)test_free),
        .validators = g_ptr_array_new_with_free_func((GDestroyNotify)program_free),
        .solutions = g_ptr_array_new_with_free_func((GDestroyNotify)solution_free),
    };
    return problem;
}

void problem_free(Problem *problem)
{
    g_free(problem->id);
    g_free(problem->label);
    g_free(problem->name);
    g_free(problem->color);
    booklet_clear(&problem->booklet);
    g_clear_pointer(&problem->pending, pending_free);
    g_ptr_array_unref(problem->tests);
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

GPtrArray *problem_programs(const Problem *problem)
{
    GPtrArray *programs = g_ptr_array_new();
    g_ptr_array_extend(programs, problem->validators, NULL, NULL);
    if (problem->grader)
        g_ptr_array_add(programs, problem->grader);
    return programs;
}

GPtrArray *problem_assets(const Problem *problem)
{
    GPtrArray *assets = g_ptr_array_new();
    g_autoptr(GPtrArray) programs = problem_programs(problem);
    for (guint i = 0; i < programs->len; i++)
        g_ptr_array_extend(assets, ((const Program *)programs->pdata[i])->files, NULL, NULL);
    for (guint i = 0; i < problem->tests->len; i++) {
        const Test *test = problem->tests->pdata[i];
        g_ptr_array_add(assets, test->input);
        g_ptr_array_add(assets, test->answer);
    }
    return assets;
}

int64_t wall_limit_ms(int64_t cpu_limit_ms)
{
    /* Wide, so that a busy tester slows a solution down without failing it. */
    return 3 * cpu_limit_ms + 2 * MS_PER_S;
}

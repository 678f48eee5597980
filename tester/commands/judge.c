#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/print.h"
#include "shared/base/text.h"
#include "shared/package/contest_files.h"
#include "shared/package/package.h"
#include "shared/wire/message.h"
#include "tester/commands/commands.h"
#include "tester/judging/batch.h"
#include "tester/prepare/prepare.h"

static bool apply_limit_options(const Invocation *invocation, Limits *limits, GError **error)
{
    const char *time = invocation_option(invocation, "time-limit");
    if (time && (!duration_parse(time, MS_PER_S, &limits->time_ms) || limits->time_ms == 0))
        return error_set(error, ERROR_INPUT, "--time-limit is \"%s\"; write it like 1.5s", time);
    const char *memory = invocation_option(invocation, "memory-limit");
    int64_t memory_bytes = limits->memory_kib * KIB;
    if (memory && (!size_parse(memory, MIB, &memory_bytes) || memory_bytes < MIB))
        return error_set(error, ERROR_INPUT, "--memory-limit is \"%s\"; write it like 256MiB",
                         memory);
    limits->memory_kib = memory_bytes / KIB;
    return true;
}

static Problem *load_problem(const Invocation *invocation, const GPtrArray *languages,
                             Findings *findings, GError **error)
{
    const char *path = invocation->arguments[0];
    if (!package_is_at(path)) {
        error_set(error, ERROR_INPUT, "%s is not a problem; name its folder, as in problems/sum",
                  path);
        return NULL;
    }
    g_autoptr(GPtrArray) entries = problem_entries_find(path, findings);
    ProblemEntry *entry = entries->len ? entries->pdata[0] : NULL;
    Limits given = {.time_ms = entry ? entry->time_limit_ms : 0};
    if (!apply_limit_options(invocation, &given, error))
        return NULL;
    if (entry)
        entry->time_limit_ms = given.time_ms;
    g_autoptr(Problem) problem = entry ? problem_entry_load(entry, languages, findings) : NULL;
    if (!findings_report(findings, error))
        return NULL;
    g_assert(problem);
    if (given.memory_kib)
        problem->limits.memory_kib = given.memory_kib;
    if (invocation_option(invocation, "time-limit") || given.memory_kib)
        g_array_set_size(problem->language_limits, 0);
    return g_steal_pointer(&problem);
}

static bool check_encoding(const Program *program, GError **error)
{
    for (guint i = 0; i < program->files->len; i++) {
        const Asset *file = program->files->pdata[i];
        g_autoptr(GBytes) content = file_read(file->path, file->size_bytes, error);
        if (!content)
            return false;
        if (text_is_utf16(g_bytes_get_data(content, NULL), g_bytes_get_size(content)))
            return error_set(error, ERROR_INPUT, "%s is saved in UTF-16; save it in UTF-8",
                             file->name);
    }
    return true;
}

static Program *load_solution(const Invocation *invocation, const Problem *problem,
                              const GPtrArray *languages, GError **error)
{
    const char *const *paths = (const char *const *)invocation->arguments + 1;
    g_autoptr(Program) program = package_load_program(paths[0], paths, languages, error);
    if (program && problem->kind != KIND_OUTPUT_ONLY && !check_encoding(program, error))
        return NULL;
    if (!program || problem_fixed_language(problem))
        return g_steal_pointer(&program);
    const char *chosen = invocation_option(invocation, "language");
    const Language *language =
        language_choose(languages, chosen ? chosen : program->language, error);
    if (!language)
        return NULL;
    g_free(program->language);
    program->language = g_strdup(language->id);
    return g_steal_pointer(&program);
}

static const char *test_name(const Problem *problem, const TestResult *result)
{
    return ((const Test *)problem->tests->pdata[result->test])->name;
}

/* Those that have a score in the judging. */
static GPtrArray *scored_subtasks(const Problem *problem, const Judging *judging)
{
    return judging->subtask_scores->len ? group_subtasks(problem->root) : g_ptr_array_new();
}

static json_t *subtasks_to_json(const Problem *problem, const Judging *judging)
{
    g_autoptr(GPtrArray) subtasks = scored_subtasks(problem, judging);
    json_t *list = json_array();
    for (guint i = 0; i < subtasks->len; i++)
        json_array_append_new(
            list,
            json_pack("{so so}", "name", json_text(((const Group *)subtasks->pdata[i])->name),
                      "score", score_to_json(g_array_index(judging->subtask_scores, Score, i))));
    return list;
}

static void fill_json(json_t *json, const Problem *problem, const Judging *judging)
{
    json_t *tests = json_array();
    for (guint i = 0; i < judging->results->len; i++) {
        const TestResult *result = judging->results->pdata[i];
        json_array_append_new(
            tests, json_pack("{so ss sI sI sI so}", "name", json_text(test_name(problem, result)),
                             "verdict", verdict_code(result->verdict), "cpu_ms",
                             (json_int_t)result->cpu_ms, "wall_ms", (json_int_t)result->wall_ms,
                             "memory_kib", (json_int_t)result->memory_kib, "message",
                             json_text(result->message)));
    }
    const Outcome *outcome = &judging->outcome;
    json_object_update_new(
        json, json_pack("{ss so so so so}", "verdict", verdict_code(outcome->verdict), "score",
                        outcome->has_score ? score_to_json(outcome->score) : json_null(),
                        "subtasks", subtasks_to_json(problem, judging), "compiler_output",
                        json_text(judging->compiler_output), "tests", tests));
}

static void print_tests(const Problem *problem, const GPtrArray *results)
{
    g_autoptr(Table) table = table_new();
    table_add_column(table, "Test", ALIGN_LEFT);
    table_add_column(table, "Result", ALIGN_LEFT);
    table_add_column(table, "CPU", ALIGN_RIGHT);
    table_add_column(table, "Wall", ALIGN_RIGHT);
    table_add_column(table, "Memory", ALIGN_RIGHT);
    for (guint i = 0; i < results->len; i++) {
        const TestResult *result = results->pdata[i];
        table_add_cell(table, "%s", test_name(problem, result));
        table_add_cell(table, "%s", verdict_words(result->verdict));
        table_add_cell(table, "%s", format_seconds(result->cpu_ms).text);
        table_add_cell(table, "%s", format_seconds(result->wall_ms).text);
        table_add_cell(table, "%s", format_size(result->memory_kib * KIB).text);
    }
    table_print(table);
}

static void print_points(const char *what, Score score, const Group *group)
{
    print_result("%s: %s%s%s", what, format_score(score).text, group->points ? " of " : "",
                 group->points ? format_score(group->points).text : "");
}

static void print_scores(const Problem *problem, const Judging *judging)
{
    g_autoptr(GPtrArray) subtasks = scored_subtasks(problem, judging);
    for (guint i = 0; i < subtasks->len; i++) {
        const Group *subtask = subtasks->pdata[i];
        g_autofree char *title = g_strconcat("Subtask ", subtask->name, NULL);
        print_points(title, g_array_index(judging->subtask_scores, Score, i), subtask);
    }
    print_points("Score", judging->outcome.score, problem->root);
}

static void print_judging(const Problem *problem, const Judging *judging)
{
    const Outcome *outcome = &judging->outcome;
    if (judging->compiler_output && *judging->compiler_output)
        print_result("%s\n", judging->compiler_output);
    if (judging->results->len)
        print_tests(problem, judging->results);
    if (outcome->has_score)
        print_scores(problem, judging);
    const char *code = verdict_code(outcome->verdict);
    if (!outcome->failed_test) {
        print_result("%s: %s", code, verdict_words(outcome->verdict));
        return;
    }
    const TestResult *failure = judging_failure(judging);
    print_result("%s: %s on test %u (%s)%s%s", code, verdict_words(outcome->verdict),
                 outcome->failed_test, test_name(problem, failure), failure->message ? ": " : "",
                 failure->message ? failure->message : "");
    if (failure->errors.head && failure->errors.size_bytes)
        print_result("\nIts standard error began:\n%s",
                     (const char *)g_bytes_get_data(failure->errors.head, NULL));
}

static bool run_judge(Invocation *invocation, GError **error)
{
    uint32_t slot_count = 1;
    if (!invocation_count(invocation, "slots", 1, WIRE_MAX_SLOTS, &slot_count, error))
        return false;
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(GPtrArray) languages = contest_files_languages(invocation->arguments[0], findings);
    g_autoptr(Problem) problem = load_problem(invocation, languages, findings, error);
    g_autoptr(Program) program =
        problem ? load_solution(invocation, problem, languages, error) : NULL;
    g_autoptr(SlotPool) pool =
        program ? slot_pool_open(languages, invocation->arguments[0], slot_count, error) : NULL;
    if (!pool || !prepare_problem(pool, problem, NULL, error))
        return false;

    g_autoptr(Batch) batch = batch_new(pool);
    batch_add(batch, problem, program);
    const Judging *judging = batch_await(batch, program);
    if (invocation->json)
        fill_json(invocation->json, problem, judging);
    else
        print_judging(problem, judging);
    invocation->exit_status = verdict_exit_status(judging->outcome.verdict);
    return !judging->fault || error_set(error, ERROR_UNAVAILABLE, "%s", judging->fault);
}

const Command judge_command = {
    .name = "judge",
    .usage = "PROBLEM FILE…",
    .about = "Judges one solution on this machine, exactly as a contest would.",
    .example = "agon judge problems/sum sum.cpp",
    .options =
        (const Option[]){
            {"language", "ID", "Instead of the one that the files' endings suggest"},
            {"time-limit", "TIME", "Instead of the problem's, as in 1.5s"},
            {"memory-limit", "SIZE", "Instead of the problem's, as in 256MiB"},
            {"slots", "N", "Tests to run at once (default: 1)"},
            {0},
        },
    .least_arguments = 2,
    .most_arguments = ANY_NUMBER,
    .has_json = true,
    .run = run_judge,
};

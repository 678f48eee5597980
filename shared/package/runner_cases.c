#include "shared/package/runner_cases.h"

#include "shared/package/checkers.h"
#include "shared/package/name_ranges.h"

#define DEFAULT_PROCESSES 64

typedef struct {
    char *name;
    char *fallback;
} FileEntry;

static const Key file_keys[] = {
    {"name", KEY_LINE(FileEntry, name), .is_required = true},
    {"default", KEY_LINE(FileEntry, fallback), .also = "fallback"},
    {0},
};

/* The tester's own build script takes the two names. */
static bool check_name(const Value *value, const char *name)
{
    bool is_fine = g_regex_match_simple("^(?!(build|run)$)\\w[-+.\\w]*$", name, G_REGEX_RAW, 0);
    if (!is_fine)
        value_error(value, "%s cannot be \"%s\"; use a plain name other than build and run",
                    value->key, name);
    return is_fine;
}

static void read_file_entry(const Reader *reader, const Value *value, GStrvBuilder *required)
{
    FileEntry entry = {.name = value->kind == VALUE_TEXT ? g_strdup(value->text) : NULL};
    if (!entry.name)
        keys_read(value, file_keys, &entry);
    g_autofree char *name = entry.name;
    g_autofree char *fallback = entry.fallback;
    if (!name || !check_name(value, name))
        return;
    Asset *file = fallback ? reader_asset(reader, fallback, name) : NULL;
    if (file)
        g_ptr_array_add(reader->problem->runner->default_files, file);
    else
        g_strv_builder_add(required, name);
}

static void read_files(const Reader *reader, const Value *list)
{
    g_autoptr(GStrvBuilder) required = g_strv_builder_new();
    if (list->kind == VALUE_TEXT)
        read_file_entry(reader, list, required);
    else if (value_expect(list, VALUE_LIST))
        for (guint i = 0; i < value_count(list); i++)
            read_file_entry(reader, value_at(list, i), required);
    Runner *runner = reader->problem->runner;
    g_strfreev(runner->required_files);
    runner->required_files = g_strv_builder_end(required);
}

static void add_case_data(Reader *reader, Program *runner)
{
    g_auto(GStrv) names = reader_walk(reader, CASES_FOLDER);
    for (size_t i = 0; names[i]; i++) {
        Asset *file = reader_asset(reader, names[i], names[i]);
        if (file)
            g_ptr_array_add(runner->files, file);
    }
}

static void read_cases(const Reader *reader, const Value *value)
{
    g_auto(GStrv) patterns = NULL;
    problem_yaml_read_patterns(value, NULL, &patterns);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; patterns && patterns[i]; i++)
        if (!name_ranges_expand(value, patterns[i], names))
            return;
    if (names->len == 0)
        value_error(value, "there are no cases; name some");
    g_autoptr(Asset) nothing = reader_made_asset(reader, "nothing", "");
    for (guint i = 0; nothing && i < names->len; i++)
        g_ptr_array_add(reader->problem->tests,
                        test_new(names->pdata[i], nothing->path, nothing->path));
    problem_score_by_tests(reader->problem, POINTS(names->len));
}

static void set_limits(Problem *problem, int64_t failed_case_ms)
{
    problem->runner->failed_case_ms = failed_case_ms;
    if (!problem->limits.time_ms)
        problem->limits.time_ms = failed_case_ms;
    if (!problem->limits.processes)
        problem->limits.processes = DEFAULT_PROCESSES;
}

void runner_cases_read(Reader *reader, const ProblemYaml *yaml)
{
    const RunnerKeys *keys = &yaml->runner;
    if (!keys->files || !keys->cases || !keys->failed_case_ms) {
        value_error(keys->program,
                    "a runner problem also needs files, cases and failed_case_seconds; add them");
        return;
    }
    Runner *runner = reader->problem->runner = runner_new();
    runner->program = checkers_read_program(reader, keys->program->text);
    add_case_data(reader, runner->program);
    runner->target = g_strdup(keys->target ? keys->target->text : reader->problem->id);
    if (keys->target)
        check_name(keys->target, runner->target);
    read_files(reader, keys->files);
    read_cases(reader, keys->cases);
    set_limits(reader->problem, keys->failed_case_ms);
}

#include "shared/wire/convert.h"

Wire__Limits *limits_to_wire(Arena *arena, const Limits *limits)
{
    Wire__Limits *message = wire_new(arena, limits);
    message->time_ms = limits->time_ms;
    message->memory_kib = limits->memory_kib;
    message->output_bytes = limits->output_bytes;
    message->source_bytes = limits->source_bytes;
    return message;
}

Wire__Asset *asset_to_wire(Arena *arena, const Asset *asset)
{
    Wire__Asset *message = wire_new(arena, asset);
    message->name = arena_text(arena, asset->name);
    message->digest = arena_text(arena, asset->digest.hex);
    message->size_bytes = asset->size_bytes;
    return message;
}

static bool fill_asset(Asset *asset, const Wire__Asset *message, const char *files_dir)
{
    if (!message || !asset_name_is_safe(message->name) ||
        !digest_parse(message->digest, &asset->digest))
        return false;
    wire_read_text(&asset->name, message->name);
    asset->path = g_build_filename(files_dir, asset->digest.hex, NULL);
    asset->size_bytes = message->size_bytes;
    return true;
}

Wire__Program *program_to_wire(Arena *arena, const Program *program)
{
    Wire__Program *message = wire_new(arena, program);
    message->name = arena_text(arena, program->name);
    message->language = arena_text(arena, program->language);
    for (guint i = 0; i < program->files->len; i++)
        wire_append(arena, message, files, asset_to_wire(arena, program->files->pdata[i]));
    return message;
}

Program *program_from_wire(const Wire__Program *message, const char *files_dir)
{
    if (!message)
        return NULL;
    g_autoptr(Program) program = program_new(message->name);
    program->language = g_strdup(message->language);
    for (size_t i = 0; i < message->n_files; i++) {
        Asset *file = asset_new(NULL, NULL);
        g_ptr_array_add(program->files, file);
        if (!fill_asset(file, message->files[i], files_dir))
            return NULL;
    }
    return g_steal_pointer(&program);
}

static Wire__Test *test_to_wire(Arena *arena, const Test *test)
{
    Wire__Test *message = wire_new(arena, test);
    message->name = arena_text(arena, test->name);
    message->input = asset_to_wire(arena, test->input);
    message->answer = asset_to_wire(arena, test->answer);
    message->checker_arguments =
        arena_texts(arena, test->checker_arguments, &message->n_checker_arguments);
    return message;
}

static bool add_test(Problem *problem, const Wire__Test *message, const char *files_dir)
{
    Test *test = test_new(message->name, NULL, NULL);
    g_ptr_array_add(problem->tests, test);
    wire_read_texts(&test->checker_arguments, message->checker_arguments,
                    message->n_checker_arguments);
    return fill_asset(test->input, message->input, files_dir) &&
           fill_asset(test->answer, message->answer, files_dir);
}

/* Testers never read the groups, since the plan is the broker's. They travel so that the problem's
 * version covers them. */
static Wire__Group *group_to_wire(Arena *arena, const Group *group)
{
    Wire__Group *message = wire_new(arena, group);
    message->name = arena_text(arena, group->name);
    message->needs = arena_texts(arena, group->needs, &message->n_needs);
    message->aggregation = group->aggregation;
    message->passing = group->passing;
    message->stops_at_failure = group->stops_at_failure;
    message->is_ignored = group->is_ignored;
    message->is_subtask = group->is_subtask;
    message->points = group->points;
    message->failure_points = group->failure_points;
    message->grader_arguments =
        arena_texts(arena, group->grader_arguments, &message->n_grader_arguments);
    for (guint i = 0; i < group->members->len; i++) {
        const GroupMember *member = &g_array_index(group->members, GroupMember, i);
        Wire__GroupMember *entry = wire_new(arena, group_member);
        entry->group = member->group ? group_to_wire(arena, member->group) : NULL;
        entry->test = member->test;
        entry->points = member->points;
        wire_append(arena, message, members, entry);
    }
    return message;
}

Wire__Problem *problem_to_wire(Arena *arena, const Problem *problem)
{
    Wire__Problem *message = wire_new(arena, problem);
    message->id = arena_text(arena, problem->id);
    message->limits = limits_to_wire(arena, &problem->limits);
    message->root = problem->root ? group_to_wire(arena, problem->root) : NULL;
    message->is_scored = problem->is_scored;
    message->grader = problem->grader ? program_to_wire(arena, problem->grader) : NULL;
    for (guint i = 0; i < problem->tests->len; i++)
        wire_append(arena, message, tests, test_to_wire(arena, problem->tests->pdata[i]));
    for (guint i = 0; i < problem->validators->len; i++)
        wire_append(arena, message, validators,
                    program_to_wire(arena, problem->validators->pdata[i]));
    return message;
}

Problem *problem_from_wire(const Wire__Problem *message, const char *files_dir)
{
    const Wire__Limits *limits = message->limits;
    if (!limits)
        return NULL;
    g_autoptr(Problem) problem = problem_new(message->id);
    problem->limits = (Limits){.time_ms = limits->time_ms,
                               .memory_kib = limits->memory_kib,
                               .output_bytes = limits->output_bytes,
                               .source_bytes = limits->source_bytes};
    for (size_t i = 0; i < message->n_tests; i++)
        if (!add_test(problem, message->tests[i], files_dir))
            return NULL;
    for (size_t i = 0; i < message->n_validators; i++) {
        Program *validator = program_from_wire(message->validators[i], files_dir);
        if (!validator)
            return NULL;
        g_ptr_array_add(problem->validators, validator);
    }
    return g_steal_pointer(&problem);
}

Digest problem_version(const Problem *problem)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GBytes) packed = wire_pack(problem_to_wire(arena, problem));
    return digest_of(g_bytes_get_data(packed, NULL), g_bytes_get_size(packed));
}

Wire__Excerpt *excerpt_to_wire(Arena *arena, Excerpt excerpt)
{
    if (!excerpt.head)
        return NULL;
    Wire__Excerpt *message = wire_new(arena, excerpt);
    message->head = arena_bytes(arena, excerpt.head);
    message->size_bytes = excerpt.size_bytes;
    return message;
}

static Excerpt excerpt_from_wire(const Wire__Excerpt *message)
{
    if (!message)
        return (Excerpt){0};
    return (Excerpt){g_bytes_new(message->head.data, MIN(message->head.len, MOST_EXCERPT_BYTES)),
                     message->size_bytes};
}

Wire__TestResult *test_result_to_wire(Arena *arena, const TestResult *result)
{
    Wire__TestResult *message = wire_new(arena, test_result);
    message->test = result->test;
    message->verdict = result->verdict;
    message->credit_kind = result->credit.kind;
    message->credit = result->credit.value;
    message->cpu_ms = result->cpu_ms;
    message->wall_ms = result->wall_ms;
    message->memory_kib = result->memory_kib;
    message->message = arena_text(arena, result->message);
    message->output = excerpt_to_wire(arena, result->output);
    message->errors = excerpt_to_wire(arena, result->errors);
    return message;
}

TestResult *test_result_from_wire(const Wire__TestResult *message)
{
    if (message->verdict == VERDICT_NONE || message->verdict >= VERDICT_COUNT ||
        message->credit_kind > CREDIT_POINTS)
        return NULL;
    TestResult *result = test_result_new(message->test, message->verdict);
    result->credit = (Credit){message->credit_kind, message->credit};
    result->cpu_ms = message->cpu_ms;
    result->wall_ms = message->wall_ms;
    result->memory_kib = message->memory_kib;
    result->message = *message->message ? g_strdup(message->message) : NULL;
    result->output = excerpt_from_wire(message->output);
    result->errors = excerpt_from_wire(message->errors);
    return result;
}

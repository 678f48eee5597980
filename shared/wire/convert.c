#include "shared/wire/convert.h"

#include "shared/problem/pending_steps.h"

Wire__Limits *limits_to_wire(Arena *arena, const Limits *limits)
{
    Wire__Limits *message = wire_new(arena, limits);
    message->time_ms = limits->time_ms;
    message->memory_kib = limits->memory_kib;
    message->output_bytes = limits->output_bytes;
    message->source_bytes = limits->source_bytes;
    message->processes = limits->processes;
    message->cores = limits->cores;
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
    asset->path = asset_folder_path(files_dir, &asset->digest);
    asset->size_bytes = message->size_bytes;
    return true;
}

Asset *asset_from_wire(const Wire__Asset *message, const char *files_dir)
{
    g_autoptr(Asset) asset = asset_new(NULL, NULL);
    return fill_asset(asset, message, files_dir) ? g_steal_pointer(&asset) : NULL;
}

static Wire__Asset **assets_to_wire(Arena *arena, const GPtrArray *assets, size_t *out_count)
{
    Wire__Asset **messages = arena_alloc(arena, assets->len, sizeof(Wire__Asset *));
    for (guint i = 0; i < assets->len; i++)
        messages[i] = asset_to_wire(arena, assets->pdata[i]);
    *out_count = assets->len;
    return messages;
}

static bool add_assets(GPtrArray *assets, Wire__Asset *const *messages, size_t count,
                       const char *files_dir)
{
    for (size_t i = 0; i < count; i++) {
        Asset *asset = asset_from_wire(messages[i], files_dir);
        if (!asset)
            return false;
        g_ptr_array_add(assets, asset);
    }
    return true;
}

static char *text_or_null(const char *text)
{
    return *text ? g_strdup(text) : NULL;
}

Wire__Program *program_to_wire(Arena *arena, const Program *program)
{
    if (!program)
        return NULL;
    Wire__Program *message = wire_new(arena, program);
    message->name = arena_text(arena, program->name);
    message->language = arena_text(arena, program->language);
    message->files = assets_to_wire(arena, program->files, &message->n_files);
    return message;
}

Program *program_from_wire(const Wire__Program *message, const char *files_dir)
{
    if (!message)
        return NULL;
    g_autoptr(Program) program = program_new(message->name);
    program->language = text_or_null(message->language);
    if (!add_assets(program->files, message->files, message->n_files, files_dir))
        return NULL;
    return g_steal_pointer(&program);
}

static bool add_programs(GPtrArray *programs, Wire__Program *const *messages, size_t count,
                         const char *files_dir)
{
    for (size_t i = 0; i < count; i++) {
        Program *program = program_from_wire(messages[i], files_dir);
        if (!program)
            return false;
        g_ptr_array_add(programs, program);
    }
    return true;
}

static Wire__Test *test_to_wire(Arena *arena, const Test *test)
{
    Wire__Test *message = wire_new(arena, test);
    message->name = arena_text(arena, test->name);
    message->input = asset_to_wire(arena, test->input);
    message->answer = asset_to_wire(arena, test->answer);
    message->is_sample = test->is_sample;
    message->needs_score = test->needs_score;
    message->checker_arguments =
        arena_texts(arena, test->checker_arguments, &message->n_checker_arguments);
    message->arguments = arena_texts(arena, test->arguments, &message->n_arguments);
    message->files = assets_to_wire(arena, test->files, &message->n_files);
    return message;
}

static bool add_test(GPtrArray *tests, const Wire__Test *message, const char *files_dir)
{
    Test *test = test_new(message->name, NULL, NULL);
    g_ptr_array_add(tests, test);
    test->is_sample = message->is_sample;
    test->needs_score = message->needs_score;
    wire_read_texts(&test->checker_arguments, message->checker_arguments,
                    message->n_checker_arguments);
    wire_read_texts(&test->arguments, message->arguments, message->n_arguments);
    return fill_asset(test->input, message->input, files_dir) &&
           fill_asset(test->answer, message->answer, files_dir) &&
           add_assets(test->files, message->files, message->n_files, files_dir);
}

static Wire__Runner *runner_to_wire(Arena *arena, const Runner *runner)
{
    Wire__Runner *message = wire_new(arena, runner);
    message->program = program_to_wire(arena, runner->program);
    message->target = arena_text(arena, runner->target);
    message->required_files =
        arena_texts(arena, runner->required_files, &message->n_required_files);
    message->default_files =
        assets_to_wire(arena, runner->default_files, &message->n_default_files);
    return message;
}

static bool add_runner(Problem *problem, const Wire__Runner *message, const char *files_dir)
{
    if (!message)
        return false;
    Runner *runner = problem->runner = runner_new();
    runner->program = program_from_wire(message->program, files_dir);
    runner->target = g_strdup(message->target);
    wire_read_texts(&runner->required_files, message->required_files, message->n_required_files);
    return runner->program && add_assets(runner->default_files, message->default_files,
                                         message->n_default_files, files_dir);
}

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

static bool read_group(Group *group, const Wire__Group *message, uint32_t test_count)
{
    if (message->aggregation > AGGREGATION_GRADER || message->passing > PASSES_ALWAYS)
        return false;
    wire_read_texts(&group->needs, message->needs, message->n_needs);
    group->aggregation = message->aggregation;
    group->passing = message->passing;
    group->stops_at_failure = message->stops_at_failure;
    group->is_ignored = message->is_ignored;
    group->is_subtask = message->is_subtask;
    group->points = message->points;
    group->failure_points = message->failure_points;
    wire_read_texts(&group->grader_arguments, message->grader_arguments,
                    message->n_grader_arguments);
    for (size_t i = 0; i < message->n_members; i++) {
        const Wire__GroupMember *member = message->members[i];
        if (!member->group && member->test >= test_count)
            return false;
        if (!member->group)
            group_add_test(group, member->test, 0);
        else if (!read_group(group_add_group(group, member->group->name), member->group,
                             test_count))
            return false;
        g_array_index(group->members, GroupMember, i).points = member->points;
    }
    return true;
}

static void all_limits_to_wire(Arena *arena, const Problem *problem, Wire__Problem *message)
{
    message->limits = limits_to_wire(arena, &problem->limits);
    const CheckerLimits *checker = &problem->checker_limits;
    message->checker_limits =
        limits_to_wire(arena, &(Limits){.time_ms = checker->time_ms,
                                        .memory_kib = checker->memory_kib,
                                        .output_bytes = checker->output_bytes});
    for (guint i = 0; i < problem->language_limits->len; i++) {
        const LanguageLimits *own = &g_array_index(problem->language_limits, LanguageLimits, i);
        Wire__LanguageLimits *entry = wire_new(arena, language_limits);
        entry->language = arena_text(arena, own->language);
        entry->limits = limits_to_wire(arena, &own->limits);
        wire_append(arena, message, language_limits, entry);
    }
}

static Limits limits_from_wire(const Wire__Limits *message)
{
    return (Limits){message->time_ms,      message->memory_kib, message->output_bytes,
                    message->source_bytes, message->processes,  message->cores};
}

static bool read_all_limits(Problem *problem, const Wire__Problem *message)
{
    const Wire__Limits *checker = message->checker_limits;
    if (!message->limits || !checker)
        return false;
    problem->limits = limits_from_wire(message->limits);
    problem->checker_limits =
        (CheckerLimits){checker->time_ms, checker->memory_kib, checker->output_bytes};
    for (size_t i = 0; i < message->n_language_limits; i++) {
        const Wire__LanguageLimits *entry = message->language_limits[i];
        if (!entry->limits)
            return false;
        LanguageLimits own = {g_strdup(entry->language), limits_from_wire(entry->limits)};
        g_array_append_val(problem->language_limits, own);
    }
    return true;
}

static void running_to_wire(Arena *arena, const Problem *problem, Wire__Problem *message)
{
    message->languages = arena_texts(arena, problem->languages, &message->n_languages);
    for (guint i = 0; i < problem->includes->len; i++)
        wire_append(arena, message, includes, program_to_wire(arena, problem->includes->pdata[i]));
    message->source_stem = arena_text(arena, problem->source_stem);
    message->kind = problem->kind;
    message->passes = problem->passes;
    message->is_last_pass_batch = problem->is_last_pass_batch;
    message->has_joint_output_limit = problem->has_joint_output_limit;
    message->input_file = arena_text(arena, problem->input_file);
    message->output_file = arena_text(arena, problem->output_file);
    message->interactor = program_to_wire(arena, problem->interactor);
    message->runner = problem->runner ? runner_to_wire(arena, problem->runner) : NULL;
}

static bool read_running(Problem *problem, const Wire__Problem *message, const char *files_dir)
{
    if (message->kind >= KIND_COUNT || message->passes == 0)
        return false;
    wire_read_texts(&problem->languages, message->languages, message->n_languages);
    problem->source_stem = text_or_null(message->source_stem);
    problem->kind = message->kind;
    problem->passes = message->passes;
    problem->is_last_pass_batch = message->is_last_pass_batch;
    problem->has_joint_output_limit = message->has_joint_output_limit;
    problem->input_file = text_or_null(message->input_file);
    problem->output_file = text_or_null(message->output_file);
    problem->interactor = program_from_wire(message->interactor, files_dir);
    return add_programs(problem->includes, message->includes, message->n_includes, files_dir) &&
           (problem->kind != KIND_INTERACTIVE || problem->interactor) &&
           (problem->kind != KIND_RUNNER || add_runner(problem, message->runner, files_dir));
}

static void checking_to_wire(Arena *arena, const Problem *problem, Wire__Problem *message)
{
    for (guint i = 0; i < problem->validators->len; i++)
        wire_append(arena, message, validators,
                    program_to_wire(arena, problem->validators->pdata[i]));
    message->protocol = problem->protocol;
    message->checker_full_points = problem->checker_full_points;
    message->root = problem->root ? group_to_wire(arena, problem->root) : NULL;
    message->is_scored = problem->is_scored;
    message->has_strict_scores = problem->has_strict_scores;
    message->shows_submitted_files = problem->shows_submitted_files;
    message->grader = program_to_wire(arena, problem->grader);
}

static bool read_checking(Problem *problem, const Wire__Problem *message, const char *files_dir)
{
    if (message->protocol >= PROTOCOL_COUNT || (message->is_scored && !message->root))
        return false;
    problem->protocol = message->protocol;
    problem->checker_full_points = message->checker_full_points;
    if (message->root) {
        problem->root = group_new(message->root->name);
        if (!read_group(problem->root, message->root, problem->tests->len))
            return false;
    }
    problem->is_scored = message->is_scored;
    problem->has_strict_scores = message->has_strict_scores;
    problem->shows_submitted_files = message->shows_submitted_files;
    problem->grader = program_from_wire(message->grader, files_dir);
    return add_programs(problem->validators, message->validators, message->n_validators, files_dir);
}

Wire__Problem *problem_to_wire(Arena *arena, const Problem *problem)
{
    Wire__Problem *message = wire_new(arena, problem);
    message->id = arena_text(arena, problem->id);
    for (guint i = 0; i < problem->tests->len; i++)
        wire_append(arena, message, tests, test_to_wire(arena, problem->tests->pdata[i]));
    all_limits_to_wire(arena, problem, message);
    running_to_wire(arena, problem, message);
    checking_to_wire(arena, problem, message);
    return message;
}

Wire__Proof *proof_to_wire(Arena *arena, const Problem *problem)
{
    Wire__Proof *message = wire_new(arena, proof);
    message->checker_accepts_anything = problem->checker_accepts_anything;
    for (guint i = 0; i < problem->solutions->len; i++) {
        const Solution *solution = problem->solutions->pdata[i];
        Wire__Solution *entry = wire_new(arena, solution);
        entry->program = program_to_wire(arena, solution->program);
        entry->expected = solution->expected;
        wire_append(arena, message, solutions, entry);
    }
    return message;
}

static bool read_proof(Problem *problem, const Wire__Proof *message, const char *files_dir)
{
    if (!message)
        return true;
    problem->checker_accepts_anything = message->checker_accepts_anything;
    problem->pending = pending_new();
    pending_add(problem->pending, PENDING_PROOF, NULL);
    for (size_t i = 0; i < message->n_solutions; i++) {
        Program *program = program_from_wire(message->solutions[i]->program, files_dir);
        if (!program)
            return false;
        g_ptr_array_add(problem->solutions, solution_new(program, message->solutions[i]->expected));
    }
    return true;
}

Problem *problem_from_wire(const Wire__Problem *message, const char *files_dir)
{
    g_autoptr(Problem) problem = problem_new(message->id);
    for (size_t i = 0; i < message->n_tests; i++)
        if (!add_test(problem->tests, message->tests[i], files_dir))
            return NULL;
    if (!read_all_limits(problem, message) || !read_running(problem, message, files_dir) ||
        !read_checking(problem, message, files_dir) ||
        !read_proof(problem, message->proof, files_dir))
        return NULL;
    return g_steal_pointer(&problem);
}

Wire__StoredProblem *problem_to_stored(Arena *arena, const Problem *problem)
{
    Wire__StoredProblem *message = wire_new(arena, stored_problem);
    message->judging = problem_to_wire(arena, problem);
    if (pending_count(problem->pending, PENDING_PROOF))
        message->judging->proof = proof_to_wire(arena, problem);
    for (guint i = 0; i < problem->booklet.statements->len; i++) {
        const Statement *statement = problem->booklet.statements->pdata[i];
        Wire__StoredStatement *entry = wire_new(arena, stored_statement);
        entry->language = arena_text(arena, statement->language);
        entry->text = arena_text(arena, statement->text);
        entry->format = statement->format;
        wire_append(arena, message, statements, entry);
    }
    message->attachments =
        assets_to_wire(arena, problem->booklet.attachments, &message->n_attachments);
    for (guint i = 0; i < problem->examples->len; i++)
        wire_append(arena, message, examples, test_to_wire(arena, problem->examples->pdata[i]));
    message->failed_case_ms = problem->runner ? problem->runner->failed_case_ms : 0;
    message->checker_accepts_anything = problem->checker_accepts_anything;
    return message;
}

Problem *problem_from_stored(const Wire__StoredProblem *message, const char *files_dir)
{
    g_autoptr(Problem) problem =
        message->judging ? problem_from_wire(message->judging, files_dir) : NULL;
    if (!problem || !add_assets(problem->booklet.attachments, message->attachments,
                                message->n_attachments, files_dir))
        return NULL;
    for (size_t i = 0; i < message->n_statements; i++) {
        const Wire__StoredStatement *statement = message->statements[i];
        booklet_set_statement(&problem->booklet, statement->language, statement->text,
                              statement->format);
    }
    for (size_t i = 0; i < message->n_examples; i++)
        if (!add_test(problem->examples, message->examples[i], files_dir))
            return NULL;
    if (problem->runner)
        problem->runner->failed_case_ms = message->failed_case_ms;
    problem->checker_accepts_anything = message->checker_accepts_anything;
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
    message->skipped_bytes = excerpt.skipped_bytes;
    message->skipped_lines = excerpt.skipped_lines;
    return message;
}

static Excerpt excerpt_from_wire(const Wire__Excerpt *message)
{
    if (!message)
        return (Excerpt){0};
    return (Excerpt){g_bytes_new(message->head.data, MIN(message->head.len, MAX_EXCERPT_BYTES)),
                     message->size_bytes, message->skipped_bytes, message->skipped_lines};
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
    message->answer = excerpt_to_wire(arena, result->answer);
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
    result->message = text_or_null(message->message);
    result->output = excerpt_from_wire(message->output);
    result->errors = excerpt_from_wire(message->errors);
    result->answer = excerpt_from_wire(message->answer);
    return result;
}

#include "shared/wire/convert.h"

static void replace_text(char **field, const char *text)
{
    g_free(*field);
    *field = g_strdup(text);
}

static void replace_texts(GStrv *field, char *const *texts, size_t count)
{
    g_strfreev(*field);
    *field = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++)
        (*field)[i] = g_strdup(texts[i]);
}

Wire__Limits *limits_to_wire(Arena *arena, const Limits *limits)
{
    Wire__Limits *message = wire_new(arena, limits);
    message->time_ms = limits->time_ms;
    message->memory_kib = limits->memory_kib;
    message->output_bytes = limits->output_bytes;
    message->source_bytes = limits->source_bytes;
    return message;
}

static Wire__Asset *asset_to_wire(Arena *arena, const Asset *asset)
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
    replace_text(&asset->name, message->name);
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
    replace_texts(&test->checker_arguments, message->checker_arguments,
                  message->n_checker_arguments);
    return fill_asset(test->input, message->input, files_dir) &&
           fill_asset(test->answer, message->answer, files_dir);
}

Wire__Problem *problem_to_wire(Arena *arena, const Problem *problem)
{
    Wire__Problem *message = wire_new(arena, problem);
    message->id = arena_text(arena, problem->id);
    message->limits = limits_to_wire(arena, &problem->limits);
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

Wire__Language *language_to_wire(Arena *arena, const Language *language)
{
    Wire__Language *message = wire_new(arena, language);
    message->id = arena_text(arena, language->id);
    message->name = arena_text(arena, language->name);
    message->extensions = arena_texts(arena, language->extensions, &message->n_extensions);
    message->compile = arena_texts(arena, language->compile, &message->n_compile);
    message->run = arena_texts(arena, language->run, &message->n_run);
    message->version = arena_texts(arena, language->version, &message->n_version);
    message->paths = arena_texts(arena, language->paths, &message->n_paths);
    message->entry = language->entry;
    message->out_of_memory = arena_text(arena, language->out_of_memory);
    message->extra_memory_kib = language->extra_memory_kib;
    message->time_percent = language->time_percent;
    message->probe_file = arena_text(arena, language->probe_file);
    message->probe_source = arena_text(arena, language->probe_source);
    return message;
}

static Language *language_from_wire(const Wire__Language *message)
{
    Language *language = language_new(message->id);
    replace_text(&language->name, message->name);
    replace_texts(&language->extensions, message->extensions, message->n_extensions);
    replace_texts(&language->compile, message->compile, message->n_compile);
    replace_texts(&language->run, message->run, message->n_run);
    replace_texts(&language->version, message->version, message->n_version);
    replace_texts(&language->paths, message->paths, message->n_paths);
    language->entry = message->entry;
    replace_text(&language->out_of_memory, message->out_of_memory);
    language->extra_memory_kib = message->extra_memory_kib;
    language->time_percent = message->time_percent;
    replace_text(&language->probe_file, message->probe_file);
    replace_text(&language->probe_source, message->probe_source);
    return language;
}

GPtrArray *languages_from_wire(const Wire__Contest *contest)
{
    GPtrArray *languages = language_list_new();
    for (size_t i = 0; i < contest->n_languages; i++)
        g_ptr_array_add(languages, language_from_wire(contest->languages[i]));
    return languages;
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
    if (message->verdict == VERDICT_NONE || message->verdict >= VERDICT_COUNT)
        return NULL;
    TestResult *result = test_result_new(message->test, message->verdict);
    result->cpu_ms = message->cpu_ms;
    result->wall_ms = message->wall_ms;
    result->memory_kib = message->memory_kib;
    result->message = *message->message ? g_strdup(message->message) : NULL;
    result->output = excerpt_from_wire(message->output);
    result->errors = excerpt_from_wire(message->errors);
    return result;
}

bool run_matches(const Wire__Run *run, const Filter *filter)
{
    FilterSubject subject = {
        .run = run->id,
        .team = run->team,
        .room = run->room,
        .problem = run->problem,
        .language = run->language,
        .tester = run->tester,
        .verdict = run->verdict,
        .contest_ms = run->contest_ms,
    };
    return filter_matches(filter, &subject);
}

#include "shared/package/prepared.h"

#include "shared/base/error.h"
#include "shared/base/files.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#define LARGEST_TEXT_BYTES MIB

char *prepared_dir_of_contest(const char *contest_path)
{
    g_autofree char *path = g_build_filename(contest_path, "state", "prepared", NULL);
    return g_canonicalize_filename(path, NULL);
}

char *prepared_dir_of_user(void)
{
    g_autofree char *path = g_build_filename(g_get_user_cache_dir(), "agon", "prepared", NULL);
    return g_canonicalize_filename(path, NULL);
}

char *prepared_path(const char *prepared_dir, const PendingStep *step)
{
    return g_build_filename(prepared_dir, step->key.hex, NULL);
}

typedef struct {
    const char *prepared_dir;
    PendingKind kind;
    GError **error; /* The first failure; never NULL. */
} Fold;

static void hash_number(Hasher *hasher, int64_t number)
{
    char text[24];
    g_snprintf(text, sizeof text, "%" PRId64, number);
    hasher_add_text(hasher, text);
}

static void hash_asset(Hasher *hasher, Asset *asset, GError **error)
{
    if (!*asset->digest.hex && !*error)
        digest_of_file(asset->path, &asset->digest, error);
    hasher_add_text(hasher, asset->name);
    hasher_add_text(hasher, asset->digest.hex);
}

static void hash_program(Hasher *hasher, const Program *program, GError **error)
{
    hasher_add_text(hasher, program->language);
    for (guint i = 0; i < program->files->len; i++)
        hash_asset(hasher, program->files->pdata[i], error);
}

static void hash_running(Hasher *hasher, const Problem *problem, GError **error)
{
    hasher_add_text(hasher, problem->input_file);
    hasher_add_text(hasher, problem->output_file);
    if (problem->interactor)
        hash_program(hasher, problem->interactor, error);
    for (guint i = 0; i < problem->includes->len; i++)
        hash_program(hasher, problem->includes->pdata[i], error);
}

static void hash_timing(Hasher *hasher, const Problem *problem, GError **error)
{
    const Pending *pending = problem->pending;
    hash_running(hasher, problem, error);
    hash_number(hasher, pending->timing.accepted_percent);
    hash_number(hasher, pending->timing.resolution_ms);
    for (guint i = 0; i < pending->timed->len; i++) {
        const Timed *timed = &g_array_index(pending->timed, Timed, i);
        hash_program(hasher, timed->solution->program, error);
        hasher_add_text(hasher, timed->scope ? g_regex_get_pattern(timed->scope) : NULL);
    }
    for (guint i = 0; i < problem->tests->len; i++)
        hash_asset(hasher, ((const Test *)problem->tests->pdata[i])->input, error);
}

static void hash_proof(Hasher *hasher, const Problem *problem, GError **error)
{
    const int64_t settings[] = {problem->kind,      problem->protocol,
                                problem->passes,    problem->checker_full_points,
                                problem->is_scored, problem->checker_accepts_anything};
    hasher_add(hasher, settings, sizeof settings);
    hasher_add_text(hasher, problem->source_stem);
    g_autoptr(GPtrArray) programs = problem_programs(problem);
    for (guint i = 0; i < programs->len; i++)
        hasher_add_text(hasher, ((const Program *)programs->pdata[i])->language);
    g_autoptr(GPtrArray) assets = problem_proof_assets(problem);
    for (guint i = 0; i < assets->len; i++)
        hash_asset(hasher, assets->pdata[i], error);
    g_autoptr(GArray) tests = problem_proof_tests(problem);
    for (guint i = 0; i < tests->len; i++) {
        const Test *test = problem->tests->pdata[g_array_index(tests, uint32_t, i)];
        for (char **word = test->checker_arguments; *word; word++)
            hasher_add_text(hasher, *word);
    }
}

static Digest make_key(const Problem *problem, const PendingStep *step, GError **error)
{
    /* These never change, or a contest's kept results would be computed anew. */
    static const int numbers[PENDING_KIND_COUNT] = {
        [PENDING_LIMITS] = 0,     [PENDING_INPUT] = 1,     [PENDING_ANSWER] = 3,
        [PENDING_TIME_LIMIT] = 4, [PENDING_STATEMENT] = 5, [PENDING_PROOF] = 6};
    Hasher hasher;
    hasher_start(&hasher);
    hash_number(&hasher, numbers[step->kind]);
    hasher_add_text(&hasher, step->file);
    hasher_add_text(&hasher, step->language);
    if (step->program)
        hash_program(&hasher, step->program, error);
    for (char **word = step->arguments; word && *word; word++)
        hasher_add_text(&hasher, *word);
    if (step->kind == PENDING_PROOF)
        hash_proof(&hasher, problem, error);
    if (step->kind == PENDING_ANSWER)
        hash_asset(&hasher, ((const Test *)problem->tests->pdata[step->test])->input, error);
    if (step->kind == PENDING_ANSWER)
        hash_running(&hasher, problem, error);
    if (step->kind == PENDING_TIME_LIMIT)
        hash_timing(&hasher, problem, error);
    return hasher_finish(&hasher);
}

char *prepared_format_limits(Limits limits)
{
    return g_strdup_printf("%" PRId64 " ms, %" PRId64 " KiB, %" PRId64 " bytes\n", limits.time_ms,
                           limits.memory_kib, limits.output_bytes);
}

static char *read_text(const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = file_read(path, LARGEST_TEXT_BYTES, error);
    return bytes ? g_utf8_make_valid(g_bytes_get_data(bytes, NULL), -1) : NULL;
}

/* A limit that the organiser gave stands, for every language. */
static void fold_limits(Problem *problem, const PendingStep *step, const char *path, GError **error)
{
    g_autofree char *text = read_text(path, error);
    Limits limits = problem->limits;
    int64_t *fields[] = {&limits.time_ms, &limits.memory_kib, &limits.output_bytes};
    char *rest = text;
    for (size_t i = 0; text && i < G_N_ELEMENTS(fields); i++) {
        int64_t found = g_ascii_strtoll(rest + strcspn(rest, G_CSET_DIGITS), &rest, 10);
        *fields[i] = *fields[i] ? *fields[i] : found;
    }
    if (text && !(limits.time_ms && limits.memory_kib && limits.output_bytes))
        error_set(error, ERROR_INPUT, "%s is damaged; remove it", path);
    problem->is_output_limit_stated |= step->kind == PENDING_LIMITS;
    if (step->language)
        g_array_append_vals(problem->language_limits,
                            &(LanguageLimits){g_strdup(step->language), limits}, 1);
    else
        problem->limits = limits;
}

/* The problem's own limits come last, while those that the organiser gave can be told apart. */
static bool must_wait(const Problem *problem, const PendingStep *step)
{
    return step->kind == PENDING_LIMITS && !step->language &&
           pending_count(problem->pending, PENDING_LIMITS) > 1;
}

static void fold_statement(Problem *problem, const PendingStep *step, const char *path,
                           GError **error)
{
    g_autofree char *text = read_text(path, error);
    if (text)
        booklet_set_statement(&problem->booklet, step->language, text,
                              step->markup == MARKUP_PDF ? STATEMENT_TEXT : STATEMENT_MARKDOWN);
}

static void fold_file(Problem *problem, const PendingStep *step, const char *path,
                      int64_t size_bytes)
{
    Asset *asset = pending_file(problem, step);
    g_free(asset->path);
    *asset = (Asset){.name = asset->name, .path = g_strdup(path), .size_bytes = size_bytes};
}

static bool fold_step(Problem *problem, PendingStep *step, const void *data)
{
    const Fold *fold = data;
    if (step->kind != fold->kind || *fold->error)
        return false;
    if (!*step->key.hex)
        step->key = make_key(problem, step, fold->error);
    g_autofree char *path = prepared_path(fold->prepared_dir, step);
    struct stat status;
    if (*fold->error || must_wait(problem, step) || stat(path, &status) != 0)
        return false;
    if (step->kind == PENDING_LIMITS || step->kind == PENDING_TIME_LIMIT)
        fold_limits(problem, step, path, fold->error);
    else if (step->kind == PENDING_STATEMENT)
        fold_statement(problem, step, path, fold->error);
    else if (step->kind != PENDING_PROOF)
        fold_file(problem, step, path, status.st_size);
    return !*fold->error;
}

bool prepared_apply(const char *prepared_dir, Problem *problem, GError **error)
{
    GError *failure = NULL;
    bool is_held_up = false;
    for (PendingKind kind = 0; kind < PENDING_KIND_COUNT; kind++) {
        if (!is_held_up || kind == PENDING_STATEMENT)
            pending_remove(problem, fold_step, &(Fold){prepared_dir, kind, &failure});
        /* A proof has no result that a later step could need, and may be left to a tester. */
        is_held_up |= kind != PENDING_PROOF && pending_count(problem->pending, kind) > 0;
    }
    if (!failure)
        problem_fit_output_limit(problem, &failure);
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

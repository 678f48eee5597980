/* What is seen of one problem: its statement, samples and files. */
#include "broker/audience/audience.h"
#include "broker/ledger/shelves.h"
#include "broker/ledger/timekeeping.h"
#include "broker/store/blob_store.h"
#include "shared/wire/convert.h"

#define MAX_SAMPLE_BYTES (256 * KIB)

static Wire__Asset *test_file(Arena *arena, const Test *test, const Asset *asset,
                              const char *ending)
{
    g_autofree char *name = g_strconcat(test->name, ending, NULL);
    Wire__Asset *message = asset_to_wire(arena, asset);
    message->name = arena_text(arena, g_strdelimit(name, "/", '-'));
    return message;
}

/* In the analysis, the tests join the attachments. */
static void add_files(const Audience *audience, const Problem *problem, Wire__Statement *message)
{
    Arena *arena = audience->arena;
    const GPtrArray *attachments = problem->booklet.attachments;
    for (guint i = 0; i < attachments->len; i++)
        wire_append(arena, message, attachments, asset_to_wire(arena, attachments->pdata[i]));
    bool has_tests =
        audience_sees_tests(audience) && timekeeping_phase(audience->ledger) == PHASE_ANALYSIS;
    for (guint i = 0; has_tests && i < problem->tests->len; i++) {
        const Test *test = problem->tests->pdata[i];
        wire_append(arena, message, attachments, test_file(arena, test, test->input, ".in"));
        wire_append(arena, message, attachments, test_file(arena, test, test->answer, ".ans"));
    }
}

static bool is_file_of(const Audience *audience, const Problem *problem, const char *digest)
{
    const GPtrArray *attachments = problem->booklet.attachments;
    for (guint i = 0; i < attachments->len; i++)
        if (g_str_equal(((const Asset *)attachments->pdata[i])->digest.hex, digest))
            return true;
    for (guint i = 0, count = audience_sees_tests(audience) ? problem->tests->len : 0; i < count;
         i++) {
        const Test *test = problem->tests->pdata[i];
        if (g_str_equal(test->input->digest.hex, digest) ||
            g_str_equal(test->answer->digest.hex, digest))
            return true;
    }
    return false;
}

bool audience_sees_file(const Audience *audience, const char *digest)
{
    if (audience_is_jury(audience) || audience->member->account->role == ROLE_TESTER)
        return true;
    const GPtrArray *problems = audience->ledger->problems;
    for (guint i = 0; audience_sees_problems(audience) && i < problems->len; i++)
        if (is_file_of(audience, problems->pdata[i], digest))
            return true;
    return shelves_hold(audience->ledger, audience->member, digest);
}

static void add_text(Arena *arena, const Booklet *booklet, const char *language,
                     Wire__Statement *message)
{
    const Statement *statement = booklet_statement(booklet, language);
    if (statement) {
        message->language = arena_text(arena, statement->language);
        message->format = statement->format;
        message->text = arena_text(arena, statement->text);
    }
    for (guint i = 0; i < booklet->statements->len; i++)
        wire_append(
            arena, message, languages,
            arena_text(arena, ((const Statement *)booklet->statements->pdata[i])->language));
}

static void add_samples(const Audience *audience, const Problem *problem, Wire__Statement *message)
{
    Arena *arena = audience->arena;
    const char *blobs_dir = audience->ledger->contest_folder->blobs_dir;
    g_autoptr(GPtrArray) tests = problem_samples(problem);
    for (guint i = 0; i < tests->len; i++) {
        const Test *test = tests->pdata[i];
        Wire__Sample *sample = wire_new(arena, sample);
        sample->input =
            blob_store_excerpt(arena, blobs_dir, &test->input->digest, MAX_SAMPLE_BYTES);
        sample->answer =
            blob_store_excerpt(arena, blobs_dir, &test->answer->digest, MAX_SAMPLE_BYTES);
        if (sample->input && sample->answer)
            wire_append(arena, message, samples, sample);
    }
}

Wire__Statement *audience_statement(const Audience *audience, uint32_t problem,
                                    const char *language)
{
    if (!audience_sees_problems(audience))
        return NULL;
    const Problem *shown = audience->ledger->problems->pdata[problem];
    Wire__Statement *message = wire_new(audience->arena, statement);
    message->problem = arena_text(audience->arena, shown->label);
    add_text(audience->arena, &shown->booklet, language, message);
    add_samples(audience, shown, message);
    add_files(audience, shown, message);
    return message;
}

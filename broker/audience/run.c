/* What is seen of a run: by its team, verdicts and figures; by the jury, everything. */
#include "broker/audience/audience.h"
#include "broker/ledger/judgings.h"
#include "broker/store/vault.h"
#include "shared/wire/convert.h"

static Wire__Counting counting_of(const Ledger *ledger, const Run *run)
{
    if (run->team->account->role != ROLE_TEAM)
        return WIRE__COUNTING__BY_JURY;
    bool is_late = run_contest_ms(ledger, run) >= ledger->clock.duration_ms;
    return is_late ? WIRE__COUNTING__LATE : WIRE__COUNTING__COUNTED;
}

bool audience_sees_run(const Audience *audience, const Run *run)
{
    return audience_is_jury(audience) || run->team == audience->member;
}

Wire__Run *audience_run(const Audience *audience, const Run *run)
{
    if (!audience_sees_run(audience, run))
        return NULL;
    Arena *arena = audience->arena;
    const Account *team = run->team->account;
    const Problem *problem = audience->ledger->problems->pdata[run->problem];
    const Outcome *outcome = &run->result.outcome;
    Wire__Run *message = wire_new(arena, run);
    message->id = run->id;
    message->team = arena_text(arena, team->login);
    message->team_name = arena_text(arena, team->name);
    message->room = arena_text(arena, team->room);
    message->problem = arena_text(arena, problem->label);
    message->language = arena_text(arena, run->language);
    message->file_name = arena_text(arena, run->file_name);
    message->sources_digest = arena_text(arena, run->sources_digest.hex);
    message->contest_ms = run_contest_ms(audience->ledger, run);
    message->counting = counting_of(audience->ledger, run);
    message->stage = run->stage;
    message->verdict = outcome->verdict;
    message->test_count = outcome->test_count ? outcome->test_count : problem->tests->len;
    message->tests_passed = outcome->tests_passed;
    message->failed_test = outcome->failed_test;
    message->cpu_ms = outcome->cpu_ms;
    message->memory_kib = outcome->memory_kib;
    message->is_rejudged = run->result.is_rejudged;
    if (audience_is_jury(audience))
        message->tester = arena_text(arena, run->result.tester);
    return message;
}

static Wire__TestResult *test_result(const Audience *audience, const TestResult *result,
                                     const TestLabel *label)
{
    if (!audience_is_jury(audience)) {
        TestResult figures = {.test = result->test,
                              .verdict = result->verdict,
                              .cpu_ms = result->cpu_ms,
                              .wall_ms = result->wall_ms,
                              .memory_kib = result->memory_kib};
        return test_result_to_wire(audience->arena, &figures);
    }
    const char *vault_dir = audience->ledger->premises->vault_dir;
    Wire__TestResult *message = test_result_to_wire(audience->arena, result);
    message->name = arena_text(audience->arena, label->name);
    message->input = vault_excerpt(audience->arena, vault_dir, &label->input, MOST_EXCERPT_BYTES);
    message->answer = vault_excerpt(audience->arena, vault_dir, &label->answer, MOST_EXCERPT_BYTES);
    return message;
}

/* Without labels, the judging is under way, and its tests are the problem's present ones. */
static void add_judging(const Audience *audience, const Run *run, const Judging *judging,
                        const GArray *labels, Wire__RunDetail *detail)
{
    const Problem *problem = audience->ledger->problems->pdata[run->problem];
    detail->compiler_output = arena_text(audience->arena, judging->compiler_output);
    if (audience_is_jury(audience))
        detail->fault = arena_text(audience->arena, judging->fault);
    for (guint i = 0; i < judging->results->len; i++) {
        const TestResult *result = judging->results->pdata[i];
        TestLabel label =
            labels ? g_array_index(labels, TestLabel, i)
                   : (TestLabel){.name = ((const Test *)problem->tests->pdata[result->test])->name};
        wire_append(audience->arena, detail, tests, test_result(audience, result, &label));
    }
}

static void add_sources(const Audience *audience, const Run *run, Wire__RunDetail *detail)
{
    g_autoptr(Program) program = run_program(audience->ledger, run);
    for (guint i = 0; i < program->files->len; i++) {
        const Asset *file = program->files->pdata[i];
        g_autoptr(GBytes) content = runs_source(audience->ledger, file->digest.hex);
        Wire__Source *source = wire_new(audience->arena, source);
        source->name = arena_text(audience->arena, file->name);
        if (content)
            source->content = arena_bytes(audience->arena, content);
        wire_append(audience->arena, detail, sources, source);
    }
}

Wire__RunDetail *audience_run_detail(const Audience *audience, const Run *run)
{
    Wire__RunDetail *detail = wire_new(audience->arena, run_detail);
    detail->run = audience_run(audience, run);
    if (!detail->run)
        return NULL;
    add_sources(audience, run, detail);
    g_autoptr(GArray) labels = NULL;
    g_autoptr(Judging) stored =
        run->result.judging ? judgings_load(audience->ledger, run->result, &labels) : NULL;
    const Judging *judging = stored ? stored : scheduler_progress(audience->scheduler, run);
    if (judging)
        add_judging(audience, run, judging, labels, detail);
    if (audience_is_jury(audience))
        judgings_add_history(audience->arena, audience->ledger, run, detail);
    return detail;
}

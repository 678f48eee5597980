/* What is seen of the contest itself: its clock, problems, standings and clarifications. */
#include "broker/audience/audience.h"
#include "broker/ledger/timekeeping.h"
#include "broker/store/vault.h"
#include "shared/base/error.h"
#include "shared/wire/convert.h"
#include "shared/wire/convert_language.h"

#include <string.h>

#define MOST_SAMPLE_BYTES (256 * KIB)

static Role role_of(const Audience *audience)
{
    return audience->member->account->role;
}

bool audience_is_jury(const Audience *audience)
{
    return role_is_jury(role_of(audience));
}

static bool sees_problems(const Audience *audience)
{
    return audience_is_jury(audience) ||
           (role_of(audience) == ROLE_TEAM && timekeeping_phase(audience->ledger) != PHASE_BEFORE);
}

int audience_problem(const Audience *audience, const char *label, GError **error)
{
    if (!sees_problems(audience)) {
        error_set(error, ERROR_REFUSED, "the contest has not started");
        return -1;
    }
    int problem = ledger_problem_by_label(audience->ledger, label);
    if (problem < 0)
        error_set(error, ERROR_INPUT, "there is no problem \"%.64s\"", label);
    return problem;
}

GPtrArray *audience_languages(const Audience *audience)
{
    const GPtrArray *all = audience->ledger->premises->folder->languages;
    const GPtrArray *testers = scheduler_testers(audience->scheduler);
    GPtrArray *languages = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        if (role_of(audience) == ROLE_TESTER ||
            testers_offer_language(testers, audience->ledger->settings, all->pdata[i]))
            g_ptr_array_add(languages, all->pdata[i]);
    return languages;
}

const Standings *audience_standings(const Audience *audience, const Wire__Look *look)
{
    bool sees_truth = audience_is_jury(audience) && !look->as_public;
    return sees_truth ? audience->ledger->true_standings : audience->ledger->public_standings;
}

static Wire__ProblemSummary *summarize(Arena *arena, const Problem *problem)
{
    Wire__ProblemSummary *summary = wire_new(arena, problem_summary);
    summary->id = arena_text(arena, problem->id);
    summary->label = arena_text(arena, problem->label);
    summary->name = arena_text(arena, problem->name);
    summary->color = arena_text(arena, problem->color);
    summary->limits = limits_to_wire(arena, &problem->limits);
    return summary;
}

static void set_clock(Wire__Contest *contest, const Clock *clock, int64_t now_unix_ms)
{
    contest->phase = clock_phase(clock, now_unix_ms);
    contest->has_start = clock->start_unix_ms != CLOCK_NEVER;
    contest->now_contest_ms = clock_contest_ms(clock, now_unix_ms);
    contest->duration_ms = clock->duration_ms;
    contest->has_freeze = clock->freeze_contest_ms != CLOCK_NEVER;
    contest->freeze_contest_ms = contest->has_freeze ? clock->freeze_contest_ms : 0;
}

Wire__Contest *audience_contest(const Audience *audience, const Wire__Look *look)
{
    const Ledger *ledger = audience->ledger;
    Arena *arena = audience->arena;
    Wire__Contest *contest = wire_new(arena, contest);
    contest->name = arena_text(arena, ledger->settings->name);
    contest->penalty_min = ledger->settings->penalty_min;
    contest->has_compile_error_penalty = ledger->settings->has_compile_error_penalty;
    set_clock(contest, &ledger->clock, timekeeping_now_unix_ms(ledger));
    contest->are_rows_frozen =
        audience_standings(audience, look) == ledger->public_standings &&
        contest->now_contest_ms >= clock_hidden_from_contest_ms(&ledger->clock);
    for (guint i = 0; sees_problems(audience) && i < ledger->problems->len; i++)
        wire_append(arena, contest, problems, summarize(arena, ledger->problems->pdata[i]));
    g_autoptr(GPtrArray) languages = audience_languages(audience);
    for (guint i = 0; i < languages->len; i++)
        wire_append(arena, contest, languages, language_to_wire(arena, languages->pdata[i]));
    return contest;
}

static void add_booklet(Arena *arena, const Booklet *booklet, const char *language,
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
    for (guint i = 0; i < booklet->attachments->len; i++)
        wire_append(arena, message, attachments,
                    asset_to_wire(arena, booklet->attachments->pdata[i]));
}

bool audience_sees_file(const Audience *audience, const char *digest)
{
    for (guint i = 0; sees_problems(audience) && i < audience->ledger->problems->len; i++) {
        const GPtrArray *files =
            ((const Problem *)audience->ledger->problems->pdata[i])->booklet.attachments;
        for (guint j = 0; j < files->len; j++)
            if (strcmp(((const Asset *)files->pdata[j])->digest.hex, digest) == 0)
                return true;
    }
    return role_of(audience) == ROLE_TESTER;
}

Wire__Statement *audience_statement(const Audience *audience, uint32_t problem,
                                    const char *language)
{
    if (!sees_problems(audience))
        return NULL;
    const Problem *shown = audience->ledger->problems->pdata[problem];
    Arena *arena = audience->arena;
    const char *vault_dir = audience->ledger->premises->vault_dir;
    Wire__Statement *statement = wire_new(arena, statement);
    statement->problem = arena_text(arena, shown->label);
    add_booklet(arena, &shown->booklet, language, statement);
    for (guint i = 0; i < shown->tests->len; i++) {
        const Test *test = shown->tests->pdata[i];
        if (!test->is_sample)
            continue;
        Wire__Sample *sample = wire_new(arena, sample);
        sample->input = vault_excerpt(arena, vault_dir, &test->input->digest, MOST_SAMPLE_BYTES);
        sample->answer = vault_excerpt(arena, vault_dir, &test->answer->digest, MOST_SAMPLE_BYTES);
        if (sample->input && sample->answer)
            wire_append(arena, statement, samples, sample);
    }
    return statement;
}

static Wire__Cell *cell_to_wire(Arena *arena, const Standings *standings, uint32_t team,
                                uint32_t problem)
{
    const Cell *cell = standings_cell(standings, team, problem);
    Wire__Cell *message = wire_new(arena, cell);
    message->rejected = cell->rejected;
    message->pending = cell->pending;
    message->is_solved = cell->is_solved;
    message->is_first = standings_is_first(standings, team, problem);
    message->solved_contest_ms = cell->solved_contest_ms;
    return message;
}

Wire__Row *audience_row(const Audience *audience, const Standings *standings, uint32_t team)
{
    const Account *account = audience->ledger->accounts->pdata[team];
    if (account->role != ROLE_TEAM || role_of(audience) == ROLE_TESTER)
        return NULL;
    Arena *arena = audience->arena;
    const Total *total = standings_total(standings, team);
    Wire__Row *row = wire_new(arena, row);
    row->team = arena_text(arena, account->login);
    row->name = arena_text(arena, account->name);
    row->is_ranked = account->is_ranked;
    row->solved = total->solved;
    row->penalty_min = total->penalty_min;
    row->n_order = ORDER_LENGTH;
    row->order =
        memcpy(arena_alloc(arena, 1, sizeof total->order), total->order, sizeof total->order);
    uint32_t problem_count = sees_problems(audience) ? audience->ledger->problems->len : 0;
    for (uint32_t problem = 0; problem < problem_count; problem++)
        wire_append(arena, row, cells, cell_to_wire(arena, standings, team, problem));
    return row;
}

Wire__Clarification *audience_clarification(const Audience *audience,
                                            const Clarification *clarification)
{
    bool is_party = audience_is_jury(audience) || clarification->team == audience->member;
    if (!is_party && !(clarification->is_public && role_of(audience) == ROLE_TEAM))
        return NULL;
    Arena *arena = audience->arena;
    const Ledger *ledger = audience->ledger;
    Wire__Clarification *message = wire_new(arena, clarification);
    message->id = clarification->id;
    if (clarification->problem >= 0 && sees_problems(audience))
        message->problem = arena_text(
            arena, ((const Problem *)ledger->problems->pdata[clarification->problem])->label);
    message->question = arena_text(arena, clarification->question);
    message->asked_contest_ms = clock_contest_ms(&ledger->clock, clarification->asked_unix_ms);
    message->answer = arena_text(arena, clarification->answer);
    if (clarification->answer)
        message->answered_contest_ms =
            clock_contest_ms(&ledger->clock, clarification->answered_unix_ms);
    message->is_public = clarification->is_public;
    if (is_party && clarification->team) {
        message->team = arena_text(arena, clarification->team->account->login);
        message->team_name = arena_text(arena, clarification->team->account->name);
    }
    if (audience_is_jury(audience))
        message->answered_by = arena_text(arena, clarification->answered_by);
    return message;
}

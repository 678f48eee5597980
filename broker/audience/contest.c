/* What is seen of the contest itself: its clock, its list of problems, standings and
 * clarifications. */
#include "broker/audience/audience.h"
#include "broker/ledger/presence.h"
#include "broker/ledger/timekeeping.h"
#include "shared/base/error.h"
#include "shared/base/text.h"
#include "shared/base/translation.h"
#include "shared/wire/board.h"
#include "shared/wire/convert_language.h"

const Member *audience_reader(StandingsView view)
{
    static char nobody[] = "";
    static const Account accounts[] = {
#define READER(reader_role) {nobody, nobody, nobody, nobody, nobody, nobody, .role = (reader_role)}
        [STANDINGS_TRUE] = READER(ROLE_JUDGE), [STANDINGS_PUBLIC] = READER(ROLE_SPECTATOR)};
    static const Member members[] = {{.account = &accounts[0], .login = nobody},
                                     {.account = &accounts[1], .login = nobody}};
    return &members[view];
}

static Role role_of(const Audience *audience)
{
    return audience->member->account->role;
}

bool audience_is_jury(const Audience *audience)
{
    return role_is_jury(role_of(audience));
}

bool audience_sees_problems(const Audience *audience)
{
    return audience_is_jury(audience) || (role_of(audience) != ROLE_TESTER &&
                                          timekeeping_phase(audience->ledger) != PHASE_BEFORE);
}

static BoardScope board_scope(const Audience *audience)
{
    return audience_sees_problems(audience) ? BOARD_WITH_PROBLEMS : BOARD_WITHOUT_PROBLEMS;
}

bool audience_sees_tests(const Audience *audience)
{
    return audience_is_jury(audience) || (role_of(audience) == ROLE_TEAM &&
                                          timekeeping_phase(audience->ledger) == PHASE_ANALYSIS);
}

int audience_problem(const Audience *audience, const char *label, GError **error)
{
    if (!audience_sees_problems(audience)) {
        error_set(error, ERROR_REFUSED, N_("the contest has not started"));
        return -1;
    }
    int problem = ledger_problem_by_label(audience->ledger, label);
    if (problem < 0)
        error_set(error, ERROR_INPUT, "there is no problem \"%.64s\"", label);
    return problem;
}

GPtrArray *audience_languages(const Audience *audience)
{
    const GPtrArray *all = audience->ledger->config->files->languages;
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

static void set_clock(Wire__Contest *contest, const Clock *clock, uint32_t team,
                      int64_t now_unix_ms)
{
    contest->phase = clock_phase(clock, team, now_unix_ms);
    contest->has_start = clock->start_unix_ms != CLOCK_NEVER;
    contest->now_contest_ms = clock_contest_ms(clock, now_unix_ms);
    contest->duration_ms = clock_end_contest_ms(clock, team);
    contest->extra_ms = contest->duration_ms - clock->duration_ms;
    contest->has_freeze = clock->freeze_contest_ms != CLOCK_NEVER;
    contest->freeze_contest_ms = contest->has_freeze ? clock->freeze_contest_ms : 0;
    contest->is_paused = clock->is_paused;
    contest->is_thawed = clock->is_thawed;
    contest->is_finalized = clock->is_finalized;
}

static void set_services(const Audience *audience, Wire__Contest *contest)
{
    const Settings *settings = audience->ledger->settings;
    contest->has_printer = settings->print_command != NULL;
    contest->has_human_judging = settings->has_human_judging;
    contest->categories =
        arena_texts(audience->arena, settings->categories, &contest->n_categories);
    if (audience_is_jury(audience))
        contest->stock_answers =
            arena_texts(audience->arena, settings->stock_answers, &contest->n_stock_answers);
    for (guint i = 0; role_of(audience) == ROLE_TESTER && i < audience->ledger->problems->len; i++)
        wire_append(audience->arena, contest, problem_versions,
                    arena_text(audience->arena, audience->ledger->problem_states[i].version));
    for (size_t i = 0; i < contest->n_problems; i++)
        contest->problems[i]->is_held = audience->ledger->problem_states[i].is_held;
}

static bool is_of_use(const Ledger *ledger, const char *language)
{
    const char *const *listed = (const char *const *)ledger->settings->languages;
    bool is_used = !listed || text_index_of(language, listed, g_strv_length((char **)listed)) >= 0;
    for (guint i = 0; !is_used && i < ledger->problems->len; i++) {
        g_autoptr(GPtrArray) programs = problem_programs(ledger->problems->pdata[i]);
        for (guint j = 0; j < programs->len; j++)
            is_used |= g_strcmp0(((const Program *)programs->pdata[j])->language, language) == 0;
    }
    /* A run from before the list was narrowed may still be judged again. */
    return is_used || g_hash_table_contains(ledger->run_languages, g_intern_string(language));
}

static void add_language(const Audience *audience, Wire__Contest *contest, const Language *language)
{
    Arena *arena = audience->arena;
    wire_append(arena, contest, languages, language_to_wire(arena, language));
    const char *version = testers_version(scheduler_testers(audience->scheduler), language->id);
    if (!version || role_of(audience) == ROLE_TESTER)
        return;
    Wire__Toolchain *toolchain = wire_new(arena, toolchain);
    toolchain->language = arena_text(arena, language->id);
    toolchain->version = arena_text(arena, version);
    wire_append(arena, contest, toolchains, toolchain);
}

Wire__Contest *audience_contest(const Audience *audience, const Wire__Look *look)
{
    const Ledger *ledger = audience->ledger;
    const Clock *clock = ledger->terms->clock;
    Arena *arena = audience->arena;
    Wire__Contest *contest = board_contest(arena, ledger->terms, board_scope(audience));
    set_clock(contest, clock,
              role_of(audience) == ROLE_TEAM ? audience->member->index : CLOCK_ALL_TEAMS,
              ledger->now_unix_ms);
    contest->are_rows_frozen = audience_standings(audience, look) == ledger->public_standings &&
                               contest->now_contest_ms >= clock_hidden_from_contest_ms(clock);
    set_services(audience, contest);
    g_autoptr(GPtrArray) languages = audience_languages(audience);
    for (guint i = 0; i < languages->len; i++)
        add_language(audience, contest, languages->pdata[i]);
    for (size_t i = 0; role_of(audience) == ROLE_TESTER && i < contest->n_languages; i++)
        if (!is_of_use(ledger, contest->languages[i]->id))
            contest->languages[i]->probe_turn = PROBE_NEVER;
    return contest;
}

bool audience_sees_rows(const Audience *audience)
{
    return role_of(audience) != ROLE_TESTER;
}

Wire__Row *audience_row(const Audience *audience, const Standings *standings, uint32_t team)
{
    const Account *account = audience->ledger->accounts->pdata[team];
    if (account->role != ROLE_TEAM || !audience_sees_rows(audience))
        return NULL;
    return board_row(audience->arena, standings, team, board_scope(audience));
}

Wire__Clarification *audience_clarification(const Audience *audience,
                                            const Clarification *clarification)
{
    /* What the jury says of a problem is as secret as the problem. The start sends it anew. */
    if (!clarification->is_general && !audience_sees_problems(audience))
        return NULL;
    bool is_party = audience_is_jury(audience) || clarification->team == audience->member;
    bool is_in_room = clarification->room && role_of(audience) == ROLE_TEAM &&
                      logins_match(clarification->room, audience->member->account->room);
    if (!is_party && !is_in_room && !(clarification->is_public && role_of(audience) != ROLE_TESTER))
        return NULL;
    Arena *arena = audience->arena;
    const Ledger *ledger = audience->ledger;
    Wire__Clarification *message = wire_new(arena, clarification);
    message->id = clarification->id;
    if (clarification->problem >= 0)
        message->problem = arena_text(
            arena, ((const Problem *)ledger->problems->pdata[clarification->problem])->label);
    message->question = arena_text(arena, clarification->question);
    message->asked_contest_ms =
        clock_contest_ms(ledger->terms->clock, clarification->asked_unix_ms);
    message->answer = arena_text(arena, clarification->answer);
    if (clarification->answer)
        message->answered_contest_ms =
            clock_contest_ms(ledger->terms->clock, clarification->answered_unix_ms);
    message->is_public = clarification->is_public;
    message->category = arena_text(arena, clarification->category);
    message->room = arena_text(arena, clarification->room);
    if (is_party && clarification->team) {
        message->team = arena_text(arena, clarification->team->account->login);
        message->team_name = arena_text(arena, clarification->team->account->name);
    }
    if (audience_is_jury(audience)) {
        message->answered_by = arena_text(arena, clarification->answered_by);
        message->claimed_by = arena_text(arena, presence_claimer_login(ledger, clarification));
    }
    return message;
}

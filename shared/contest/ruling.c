#include "shared/contest/ruling.h"

#include "shared/base/error.h"
#include "shared/contest/account.h"

#include <inttypes.h>

const RulingForm ruling_forms[RULING_KIND_COUNT] = {
    [RULING_START] = {.name = "start"},
    [RULING_HOLD] = {"hold", .can_be_undone = true},
    [RULING_PAUSE] = {.name = "pause"},
    [RULING_RESUME] = {.name = "resume"},
    [RULING_EXTEND] = {"extend", ABOUT_CLOCK, AMOUNT_MS, .can_be_undone = true},
    [RULING_REMOVE_INTERVAL] = {"remove-interval", ABOUT_INTERVAL, .needs_reason = true,
                                .can_be_undone = true},
    [RULING_EXTRA_TIME] = {"extra-time", ABOUT_TEAM_OR_ROOM, AMOUNT_MS, .needs_reason = true,
                           .can_be_undone = true},
    [RULING_FREEZE] = {"freeze", .can_be_undone = true},
    [RULING_THAW] = {.name = "thaw"},
    [RULING_FINALIZE] = {"finalize", .can_be_undone = true},
    [RULING_ANALYSIS] = {.name = "analysis"},
    [RULING_VERDICT] = {"override", ABOUT_RUN, AMOUNT_SCORE, .needs_reason = true,
                        .can_be_undone = true},
    [RULING_IGNORE] = {"ignore", ABOUT_RUN, .needs_reason = true, .can_be_undone = true},
    [RULING_PENALTY] = {"penalty", ABOUT_TEAM, AMOUNT_MINUTES, .needs_reason = true,
                        .can_be_undone = true},
    [RULING_POINTS] = {"points", ABOUT_TEAM, AMOUNT_SCORE, .needs_reason = true,
                       .can_be_undone = true},
    [RULING_WITHDRAW] = {"withdraw", ABOUT_PROBLEM, .needs_reason = true, .can_be_undone = true},
    [RULING_DISQUALIFY] = {"disqualify", ABOUT_TEAM, .needs_reason = true, .can_be_undone = true},
    [RULING_UNDO] = {"undo", ABOUT_RULING, .needs_reason = true},
    [RULING_HOLD_JUDGING] = {"hold-judging", ABOUT_PROBLEM, .leaves_standings = true},
    [RULING_RESUME_JUDGING] = {"resume-judging", ABOUT_PROBLEM, .leaves_standings = true},
    [RULING_TIME_LIMIT] = {"time-limit", ABOUT_PROBLEM, AMOUNT_LIMIT_MS, .needs_reason = true,
                           .can_be_undone = true, .leaves_standings = true},
    [RULING_MEMORY_LIMIT] = {"memory-limit", ABOUT_PROBLEM, AMOUNT_KIB, .needs_reason = true,
                             .can_be_undone = true, .leaves_standings = true},
    [RULING_DISABLE] = {"disable", ABOUT_ACCOUNT, .needs_reason = true, .leaves_standings = true},
    [RULING_ENABLE] = {"enable", ABOUT_ACCOUNT, .leaves_standings = true},
    [RULING_UNBIND] = {"unbind", ABOUT_ACCOUNT, .leaves_standings = true},
    [RULING_DRAIN] = {"drain", ABOUT_ACCOUNT, .leaves_standings = true},
    [RULING_UNDRAIN] = {"undrain", ABOUT_ACCOUNT, .leaves_standings = true},
    [RULING_BIND] = {"bind", ABOUT_ACCOUNT, .leaves_standings = true},
};

RulingKind ruling_kind_parse(const char *name)
{
    RulingKind kind = 0;
    while (kind < RULING_KIND_COUNT && !g_str_equal(ruling_forms[kind].name, name))
        kind++;
    return kind;
}

static bool kib_parse(const char *text, int64_t *out_kib, GError **error)
{
    int64_t bytes = 0;
    if (!size_parse(text, MIB, &bytes))
        return error_set(error, ERROR_INPUT, "\"%s\" is not a size; write it like 512MiB", text);
    *out_kib = bytes / KIB;
    return true;
}

bool ruling_amount_parse(RulingKind kind, const char *text, int64_t *out, GError **error)
{
    RulingAmount unit = ruling_forms[kind].amount;
    if (unit == AMOUNT_SCORE)
        return score_parse(text, out) ||
               error_set(error, ERROR_INPUT, "\"%s\" is not a number of points", text);
    if (unit == AMOUNT_LIMIT_MS)
        return duration_parse(text, MS_PER_S, out) ||
               error_set(error, ERROR_INPUT, "\"%s\" is not a time; write it like 1.5s", text);
    if (unit == AMOUNT_KIB)
        return kib_parse(text, out, error);
    int64_t step_ms = unit == AMOUNT_MINUTES ? MS_PER_MIN : 1;
    bool is_negative = *text == '-';
    if (!duration_parse(text + (is_negative || *text == '+'), MS_PER_MIN, out) ||
        *out % step_ms != 0)
        return error_set(error, ERROR_INPUT, "\"%s\" is not %s; write it like 20m", text,
                         unit == AMOUNT_MINUTES ? "whole minutes" : "a time");
    *out /= is_negative ? -step_ms : step_ms;
    return true;
}

void ruling_free(Ruling *ruling)
{
    g_free(ruling->author);
    g_free(ruling->reason);
    g_free(ruling->team);
    g_free(ruling->room);
    g_free(ruling->problem);
    g_free(ruling->subtask);
    g_free(ruling->address);
    g_free(ruling->left_address);
    g_free(ruling);
}

GPtrArray *rulings_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)ruling_free);
}

void rulings_add(GPtrArray *rulings, Ruling *ruling)
{
    Ruling *undone = ruling->kind == RULING_UNDO ? rulings_find(rulings, ruling->target) : NULL;
    if (undone)
        undone->is_undone = true;
    g_ptr_array_add(rulings, ruling);
    ruling->id = rulings->len;
}

Ruling *rulings_find(const GPtrArray *rulings, uint32_t id)
{
    return id >= 1 && id <= rulings->len ? rulings->pdata[id - 1] : NULL;
}

bool ruling_names_team(const Ruling *ruling, const char *login)
{
    g_autofree char *folded = login_fold(login);
    g_auto(GStrv) logins = g_strsplit(ruling->team ? ruling->team : "", " ", -1);
    return g_strv_contains((const char *const *)logins, folded);
}

GArray *ruling_find_teams(const Ruling *ruling, GHashTable *positions)
{
    GArray *teams = g_array_new(false, false, sizeof(guint));
    g_autofree char *folded = login_fold(ruling->team);
    g_auto(GStrv) logins = g_strsplit(folded, " ", -1);
    for (size_t i = 0; logins[i]; i++) {
        guint position = GPOINTER_TO_UINT(g_hash_table_lookup(positions, logins[i]));
        if (position)
            g_array_append_vals(teams, &(guint){position - 1}, 1);
    }
    return teams;
}

static char *describe_verdict(const Ruling *ruling)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "run %u gets the verdict %s", ruling->target,
                    verdict_code(ruling->verdict));
    if (ruling->has_amount)
        g_string_append_printf(text, " and the score %s", format_score(ruling->amount).text);
    if (ruling->subtask)
        g_string_append_printf(text, " on the subtask %s", ruling->subtask);
    return g_string_free(text, false);
}

char *ruling_describe(const Ruling *ruling)
{
    static const char *const plain[RULING_KIND_COUNT] = {
        [RULING_START] = "the contest starts",
        [RULING_HOLD] = "the start waits for the jury",
        [RULING_PAUSE] = "the clock stops",
        [RULING_RESUME] = "the clock goes on",
        [RULING_FREEZE] = "the standings freeze",
        [RULING_THAW] = "the standings thaw",
        [RULING_FINALIZE] = "the results are final",
        [RULING_ANALYSIS] = "teams may see the tests and practise",
        [RULING_DISABLE] = "may not connect",
        [RULING_ENABLE] = "may connect again",
        [RULING_UNBIND] = "may move to another machine",
        [RULING_DRAIN] = "gets no more work",
        [RULING_UNDRAIN] = "gets work again",
    };
    Figure length = format_clock(ABS(ruling->amount));
    switch (ruling->kind) {
    case RULING_EXTEND:
        return g_strdup_printf("the contest is %s %s", length.text,
                               ruling->amount < 0 ? "shorter" : "longer");
    case RULING_REMOVE_INTERVAL:
        return g_strdup_printf("%s from %s on does not count",
                               format_clock(ruling->to_unix_ms - ruling->from_unix_ms).text,
                               format_local_time(ruling->from_unix_ms).text);
    case RULING_EXTRA_TIME:
        return g_strdup_printf("%s%s gets %s more", ruling->room ? "the room " : "",
                               ruling->room ? ruling->room : ruling->team, length.text);
    case RULING_VERDICT:
        return describe_verdict(ruling);
    case RULING_IGNORE:
        return g_strdup_printf("run %u is ignored", ruling->target);
    case RULING_PENALTY:
        return g_strdup_printf("%s gets %+" PRId64 " min of penalty", ruling->team, ruling->amount);
    case RULING_POINTS:
        return g_strdup_printf(
            "%s gets %s points%s%s", ruling->team, format_score_change(ruling->amount).text,
            ruling->problem ? " on the problem " : "", ruling->problem ? ruling->problem : "");
    case RULING_WITHDRAW:
        return g_strdup_printf("the problem %s is withdrawn from scoring", ruling->problem);
    case RULING_DISQUALIFY:
        return g_strdup_printf("%s is disqualified", ruling->team);
    case RULING_BIND:
        return g_strdup_printf("%s gets its seat at %s", ruling->team,
                               ruling->address ? ruling->address : "the machine that was refused");
    case RULING_UNDO:
        return g_strdup_printf("ruling %u is undone", ruling->target);
    case RULING_HOLD_JUDGING:
        return g_strdup_printf("runs on the problem %s wait", ruling->problem);
    case RULING_RESUME_JUDGING:
        return g_strdup_printf("runs on the problem %s are judged again", ruling->problem);
    case RULING_TIME_LIMIT:
        return g_strdup_printf("the problem %s gets a time limit of %s", ruling->problem,
                               format_limit(ruling->amount).text);
    case RULING_MEMORY_LIMIT:
        return g_strdup_printf("the problem %s gets a memory limit of %s", ruling->problem,
                               format_size(ruling->amount * KIB).text);
    default:
        return ruling->team ? g_strconcat(ruling->team, " ", plain[ruling->kind], NULL)
                            : g_strdup(plain[ruling->kind]);
    }
}

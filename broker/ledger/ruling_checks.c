#include "broker/ledger/ruling_checks.h"

#include "broker/ledger/checklist.h"
#include "broker/ledger/runs.h"
#include "broker/ledger/timekeeping.h"
#include "shared/base/error.h"

static bool clock_and_rules_allow(const Ledger *ledger, const Ruling *ruling, GError **error)
{
    RulingKind kind = ruling->kind;
    bool gives_time =
        kind == RULING_EXTEND || kind == RULING_EXTRA_TIME || kind == RULING_REMOVE_INTERVAL;
    if (gives_time && ledger->settings->scoring == SCORING_OLYMPIAD &&
        timekeeping_phase(ledger) >= PHASE_ENDED)
        return error_set(error, ERROR_REFUSED,
                         "teams have been told their full results, so the round cannot go on");
    return clock_allows(ledger->terms->clock, ruling, error);
}

static bool may_undo(const Ledger *ledger, const Ruling *undone, GError **error)
{
    const Clock *clock = ledger->terms->clock;
    if (undone->is_undone || !ruling_forms[undone->kind].can_be_undone)
        return error_set(error, ERROR_REFUSED, "ruling %u %s undone", undone->id,
                         undone->is_undone ? "has already been" : "cannot be");
    if (undone->kind == RULING_HOLD && clock->is_start_recorded)
        return error_set(error, ERROR_REFUSED, "the contest has already started");
    int64_t scheduled_unix_ms = ledger->settings->start_unix_ms;
    if (undone->kind == RULING_HOLD && scheduled_unix_ms &&
        scheduled_unix_ms <= ledger->now_unix_ms)
        return error_set(error, ERROR_REFUSED, "start_time has passed; start the contest instead");
    /* The end moves later when a shortening is undone, just as with an extension. */
    bool adds_time = undone->kind == RULING_EXTEND && undone->amount < 0;
    Ruling like = {.kind = adds_time ? RULING_EXTEND : RULING_UNDO,
                   .at_unix_ms = ledger->now_unix_ms};
    return undone->kind == RULING_FINALIZE || clock_and_rules_allow(ledger, &like, error);
}

static bool is_sound_subtask(const Ledger *ledger, const Ruling *ruling, GError **error)
{
    const Run *run = runs_find(ledger, ruling->target);
    const Problem *problem = ledger->problems->pdata[run->problem];
    Scoring scoring = ledger->settings->scoring;
    if (scoring == SCORING_ICPC || scoring == SCORING_RUNTIME)
        return error_set(error, ERROR_INPUT, "subtasks do not count in this contest");
    if (!ruling->has_amount)
        return error_set(error, ERROR_INPUT, "give the subtask's new score too");
    if (ruling->verdict == VERDICT_CE)
        return error_set(error, ERROR_INPUT,
                         "a compile error has no subtasks; give another verdict");
    if (!run->result.judging || verdict_is_pending(run->result.outcome.verdict) ||
        (scoring == SCORING_OLYMPIAD && !run->result.is_in_full))
        return error_set(error, ERROR_REFUSED,
                         "run %u has no scores of subtasks yet; wait for them, or give its total",
                         run->id);
    g_autoptr(GPtrArray) subtasks = group_subtasks(problem->root);
    Score most = ((const Group *)subtasks->pdata[ruling->subtask_index])->points;
    if (!most)
        return true;
    return (ruling->amount >= 0 && ruling->amount <= most) ||
           error_set(error, ERROR_INPUT, "a score on the subtask %s lies between 0 and %s",
                     ruling->subtask, format_score(most).text);
}

static bool is_sound_override(const Ledger *ledger, const Ruling *ruling, GError **error)
{
    if (ruling->subtask)
        return is_sound_subtask(ledger, ruling, error);
    const Run *run = runs_find(ledger, ruling->target);
    const Problem *problem = ledger->problems->pdata[run->problem];
    Scoring scoring = ledger->settings->scoring;
    Score most = scoring == SCORING_RUNTIME ? POINTS(problem->tests->len)
                 : problem->root            ? problem->root->points
                                            : 0;
    if (!ruling->has_amount)
        return scoring != SCORING_OLYMPIAD || !run->result.is_in_full ||
               error_set(error, ERROR_INPUT,
                         "this run has been scored in full, so give its new score too");
    if (scoring == SCORING_ICPC)
        return error_set(error, ERROR_INPUT, "this contest has no scores; give the verdict alone");
    return !most || (ruling->amount >= 0 && ruling->amount <= most) ||
           error_set(error, ERROR_INPUT, "a score on this problem lies between 0 and %s",
                     format_score(most).text);
}

static bool is_sound_limit(const Ruling *ruling, GError **error)
{
    if (ruling->kind == RULING_TIME_LIMIT && (ruling->amount < 10 || ruling->amount > MS_PER_HOUR))
        return error_set(error, ERROR_INPUT, "a time limit lies between 10 ms and an hour");
    if (ruling->kind == RULING_MEMORY_LIMIT && (ruling->amount < KIB || ruling->amount > GIB))
        return error_set(error, ERROR_INPUT, "a memory limit lies between 1 MiB and 1 TiB");
    return true;
}

/* NULL, or why a ruling about an account would be of no use. */
static const char *objection_about(const Member *member, const Ruling *ruling)
{
    RulingKind kind = ruling->kind;
    if (kind == RULING_DISABLE && g_str_equal(ruling->author, member->login))
        return "is your own account";
    if ((kind == RULING_DRAIN || kind == RULING_UNDRAIN) && member->account->role != ROLE_TESTER)
        return "is not a tester";
    if (kind == (member->is_disabled ? RULING_DISABLE : RULING_ENABLE))
        return member->is_disabled ? "is already disabled" : "is not disabled";
    if (kind == (member->is_drained ? RULING_DRAIN : RULING_UNDRAIN))
        return member->is_drained ? "is already drained" : "is not drained";
    return NULL;
}

static bool changes_something(const Ledger *ledger, const Ruling *ruling, GError **error)
{
    int problem = ledger_problem_by_id(ledger, ruling->problem);
    bool is_held = problem >= 0 && ledger->problem_states[problem].is_held;
    if (ruling->kind == (is_held ? RULING_HOLD_JUDGING : RULING_RESUME_JUDGING))
        return error_set(error, ERROR_REFUSED, "that problem is %s held",
                         is_held ? "already" : "not");
    if (ruling->kind == RULING_POINTS && problem >= 0 && ledger->terms->is_withdrawn[problem])
        return error_set(error, ERROR_REFUSED, "that problem is withdrawn, so it has no points");
    const char *objection = ruling_forms[ruling->kind].subject == ABOUT_ACCOUNT
                                ? objection_about(ledger_member(ledger, ruling->team), ruling)
                                : NULL;
    return !objection || error_set(error, ERROR_REFUSED, "%s %s", ruling->team, objection);
}

bool ruling_is_allowed(const Ledger *ledger, const Ruling *ruling, GError **error)
{
    bool is_icpc = ledger->settings->scoring == SCORING_ICPC;
    if (ruling->kind == (is_icpc ? RULING_POINTS : RULING_PENALTY))
        return error_set(error, ERROR_REFUSED, "this contest ranks by %s; change that instead",
                         is_icpc ? "penalty" : "points");
    if (ruling->kind == RULING_VERDICT && !is_sound_override(ledger, ruling, error))
        return false;
    if (ruling->kind == RULING_UNDO)
        return may_undo(ledger, rulings_find(ledger->rulings, ruling->target), error);
    return is_sound_limit(ruling, error) && changes_something(ledger, ruling, error) &&
           clock_and_rules_allow(ledger, ruling, error) &&
           (ruling->kind != RULING_FINALIZE || checklist_is_met(ledger, error));
}

/* Free tries, and the jury's reruns. */
#include "broker/ledger/log.h"
#include "broker/ledger/traffic.h"
#include "broker/requests/sources.h"

#define MAX_INPUT_BYTES (512 * KIB)
#define MAX_RERUN_TIMES 20
#define MAX_RERUN_TESTERS 20

static void start(Call *call, Exercise *exercise)
{
    g_clear_pointer(&call->session->exercise, exercise_free);
    call->session->exercise = exercise;
    call->session->exercise_request = call->request->id;
}

static bool is_superseded(const Call *call)
{
    return !call->session->exercise || call->session->exercise_request != call->request->id;
}

static bool is_exercise_ready(const Call *call)
{
    return is_superseded(call) || exercise_is_done(call->session->exercise);
}

static bool handle_exercise(Call *call, GError **error)
{
    if (is_superseded(call))
        return error_set(error, ERROR_REFUSED, N_("a later try has taken this one's place"));
    if (call->request->body_case == WIRE__REQUEST__BODY_RERUN)
        call->reply->spread = audience_spread(&call->audience, call->session->exercise);
    else
        call->reply->run = audience_try(&call->audience, call->session->exercise);
    g_clear_pointer(&call->session->exercise, exercise_free);
    return true;
}

static bool take_turn(Call *call, GError **error)
{
    Member *team = call->session->member;
    uint32_t most = call->ledger->settings->tries_per_minute;
    if (audience_is_jury(&call->audience))
        return true;
    if (most == 0)
        return error_set(error, ERROR_REFUSED, N_("this contest has no free tries"));
    int64_t minute_us = MS_PER_MIN * US_PER_MS;
    int64_t wait_us = pace_take(&team->try_mark_us, minute_us / most, minute_us);
    return wait_us == 0 ||
           refuse(call, error, ERROR_REFUSED,
                  N_("a team has {1} free tries a minute; try again in {2} s"),
                  format_count(most).text, format_count(wait_us / G_USEC_PER_SEC + 1).text);
}

static bool check_input(Call *call, const Problem *problem, GError **error)
{
    const Wire__Submit *submit = call->request->try_run;
    if (!submit->has_input)
        return true;
    if (problem->kind != KIND_BATCH || problem->passes > 1 ||
        !audience_sees_streams(&call->audience, problem))
        return error_set(error, ERROR_REFUSED, N_("this problem can be tried only on its samples"));
    return submit->input.len <= MAX_INPUT_BYTES ||
           refuse(call, error, ERROR_INPUT, N_("an input for a try may have {1} at most"),
                  format_size(MAX_INPUT_BYTES).text);
}

static bool begin_try(Call *call, GError **error)
{
    Run stamp = {0};
    if (!sources_admit(call, call->request->try_run, &stamp, error) ||
        !check_input(call, call->ledger->problems->pdata[stamp.problem], error) ||
        !take_turn(call, error))
        return false;
    start(call, exercise_try(call->scheduler, stamp, call->request->try_run));
    return true;
}

static bool choose_testers(const Call *call, GPtrArray *testers, GError **error)
{
    const Wire__Rerun *rerun = call->request->rerun;
    if (rerun->n_testers > MAX_RERUN_TESTERS)
        return error_set(error, ERROR_INPUT, "name %d testers at most", MAX_RERUN_TESTERS);
    for (size_t i = 0; i < rerun->n_testers; i++) {
        Member *tester = request_member(call, rerun->testers[i], ROLE_BIT(ROLE_TESTER), error);
        if (!tester)
            return false;
        if (tester->session_count == 0)
            return error_set(error, ERROR_REFUSED, "%s is not online", tester->account->login);
        g_ptr_array_add(testers, tester);
    }
    if (testers->len == 0)
        g_ptr_array_add(testers, NULL);
    return true;
}

static bool begin_rerun(Call *call, GError **error)
{
    const Wire__Rerun *rerun = call->request->rerun;
    const Run *run = request_run(call, rerun->run, error);
    g_autoptr(GPtrArray) testers = g_ptr_array_new();
    if (!run || !choose_testers(call, testers, error))
        return false;
    if (rerun->times < 1 || rerun->times > MAX_RERUN_TIMES)
        return error_set(error, ERROR_INPUT, "a run can be rerun 1 to %d times", MAX_RERUN_TIMES);
    log_add(call->ledger, (LogEntry){.author = call->session->member, .run = run->id},
            "run %u is rerun %u time%s, unscored", run->id, rerun->times * testers->len,
            text_plural((int64_t)rerun->times * testers->len));
    start(call, exercise_rerun(call->scheduler, run, testers, rerun->times));
    return true;
}

const RequestSpec exercise_requests[] = {
    {WIRE__REQUEST__BODY_TRY_RUN, ROLES_PEOPLE, WIRE__REPLY__BODY_RUN, .begin = begin_try,
     .is_ready = is_exercise_ready, .handle = handle_exercise},
    {WIRE__REQUEST__BODY_RERUN, ROLES_JURY, WIRE__REPLY__BODY_SPREAD, .begin = begin_rerun,
     .is_ready = is_exercise_ready, .handle = handle_exercise},
    {0},
};

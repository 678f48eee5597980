/* Rejudging. */
#include "broker/requests/requests.h"
#include "shared/base/error.h"

/* By what the jury sees of it, so that a filter chooses the same runs here as on the screen. */
static bool is_chosen(const Call *call, const Run *run, const Filter *filter)
{
    g_autoptr(Arena) arena = arena_new();
    Audience audience = call->audience;
    audience.arena = arena;
    return run_matches(audience_run(&audience, run), filter);
}

static bool handle_start_rejudge(Call *call, GError **error)
{
    const Wire__StartRejudge *start = call->request->start_rejudge;
    g_autoptr(Filter) filter = filter_parse(start->filter, error);
    if (!filter || !request_check_text(start->reason, "reason", error))
        return false;
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    g_autoptr(GArray) skipped = g_array_new(false, false, sizeof(uint32_t));
    for (guint i = 0; i < call->ledger->runs->len; i++) {
        Run *run = call->ledger->runs->pdata[i];
        if (!is_chosen(call, run, filter))
            continue;
        if (run->result.judging)
            g_ptr_array_add(runs, run);
        else
            g_array_append_val(skipped, run->id);
    }
    if (runs->len == 0)
        return error_set(error, ERROR_REFUSED, "no judged run matches \"%.200s\"", start->filter);

    Rejudge *rejudge =
        rejudges_start(call->ledger, call->session->member, start->filter, start->reason, runs);
    scheduler_add_rejudge(call->scheduler, rejudge);
    Wire__Rejudge *reply = call->reply->rejudge = audience_rejudge(&call->audience, rejudge);
    reply->skipped_runs = arena_numbers(call->audience.arena, skipped, &reply->n_skipped_runs);
    return true;
}

static Rejudge *find_rejudge(const Call *call, uint32_t id, GError **error)
{
    Rejudge *rejudge = rejudges_find(call->ledger, id);
    if (!rejudge)
        error_set(error, ERROR_INPUT, "there is no open rejudge %u", id);
    return rejudge;
}

static bool is_rejudge_ready(const Call *call)
{
    const Wire__GetRejudge *get = call->request->get_rejudge;
    const Rejudge *rejudge = find_rejudge(call, get->rejudge, NULL);
    return !get->awaits_trial || !rejudge || rejudge->state != WIRE__REJUDGE_STATE__TRYING;
}

static bool handle_get_rejudge(Call *call, GError **error)
{
    const Rejudge *rejudge = find_rejudge(call, call->request->get_rejudge->rejudge, error);
    if (rejudge)
        call->reply->rejudge = audience_rejudge_preview(&call->audience, rejudge);
    return rejudge != NULL;
}

static bool handle_decide_rejudge(Call *call, GError **error)
{
    const Wire__DecideRejudge *decide = call->request->decide_rejudge;
    Wire__RejudgeState decision = decide->decision;
    Rejudge *rejudge = find_rejudge(call, decide->rejudge, error);
    if (!rejudge || !rejudges_decide(call->ledger, rejudge, decision, call->session->member, error))
        return false;
    scheduler_drop_rejudge(call->scheduler, rejudge);
    call->reply->rejudge = audience_rejudge_preview(&call->audience, rejudge);
    return true;
}

const RequestSpec rejudge_requests[] = {

    {WIRE__REQUEST__BODY_START_REJUDGE, ROLES_JURY, WIRE__REPLY__BODY_REJUDGE, .adds_facts = true,
     .handle = handle_start_rejudge},
    {WIRE__REQUEST__BODY_GET_REJUDGE, ROLES_JURY, WIRE__REPLY__BODY_REJUDGE,
     .is_ready = is_rejudge_ready, .handle = handle_get_rejudge},
    {WIRE__REQUEST__BODY_DECIDE_REJUDGE, ROLES_JURY, WIRE__REPLY__BODY_REJUDGE, .adds_facts = true,
     .handle = handle_decide_rejudge},
    {0},
};

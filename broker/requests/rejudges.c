/* Rejudging. */
#include "broker/requests/requests.h"

static bool handle_start_rejudge(Call *call, GError **error)
{
    const Wire__StartRejudge *start = call->request->start_rejudge;
    g_autoptr(Filter) filter = filter_parse(start->filter, error);
    if (!filter || !request_check_text(call, start->reason, "reason", error))
        return false;
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    g_autoptr(GArray) skipped = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GPtrArray) chosen = audience_choose_runs(&call->audience, filter);
    for (guint i = 0; i < chosen->len; i++) {
        Run *run = chosen->pdata[i];
        if (start->spares_accepted && run_ruled_attempt(call->ledger, run).verdict == VERDICT_AC)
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
        error_set(error, ERROR_INPUT, "there is no rejudge %u, or it was discarded", id);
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
    bool has_reason = *decide->reason || decide->decision == WIRE__REJUDGE_STATE__UNDONE;
    Rejudge *rejudge = find_rejudge(call, decide->rejudge, error);
    if (!rejudge || (has_reason && !request_check_text(call, decide->reason, "reason", error)) ||
        !rejudges_decide(call->ledger, rejudge, decide->decision, call->session->member,
                         has_reason ? decide->reason : NULL, error))
        return false;
    scheduler_drop_rejudge(call->scheduler, rejudge);
    return true;
}

static bool show_decided(Call *call, GError **error)
{
    const Rejudge *rejudge = find_rejudge(call, call->request->decide_rejudge->rejudge, error);
    call->reply->body_case = WIRE__REPLY__BODY_REJUDGE;
    call->reply->rejudge = rejudge ? audience_rejudge_preview(&call->audience, rejudge) : NULL;
    return rejudge != NULL;
}

const RequestSpec rejudge_requests[] = {
    {WIRE__REQUEST__BODY_START_REJUDGE, ROLES_JURY, WIRE__REPLY__BODY_REJUDGE, .adds_facts = true,
     .handle = handle_start_rejudge},
    {WIRE__REQUEST__BODY_GET_REJUDGE, ROLES_JURY, WIRE__REPLY__BODY_REJUDGE,
     .is_ready = is_rejudge_ready, .handle = handle_get_rejudge},
    {WIRE__REQUEST__BODY_DECIDE_REJUDGE, ROLES_JURY, .adds_facts = true,
     .handle = handle_decide_rejudge, .complete = show_decided},
    {0},
};

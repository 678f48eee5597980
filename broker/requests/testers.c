/* Testers' work. */
#include "broker/requests/requests.h"
#include "shared/wire/convert.h"

static bool handle_offer(Call *call, GError **error)
{
    Session *session = call->session;
    if (!session->tester)
        session->tester = scheduler_add_tester(call->scheduler, session->member, session->address);
    const Wire__Offer *earlier = session->tester->offer;
    call->ledger->news.has_contest |=
        !earlier || earlier->n_toolchains != call->request->offer->n_toolchains;
    call->ledger->news.has_health = true;
    tester_set_offer(session->tester, call->request->offer);
    return true;
}

static bool is_pull_ready(const Call *call)
{
    return call->session->tester && ledger_has_room(call->ledger) &&
           scheduler_has_work(call->scheduler, call->session->tester);
}

static bool handle_pull(Call *call, GError **error)
{
    call->reply->lease =
        scheduler_lease(call->scheduler, call->session->tester, call->audience.arena);
    return true;
}

static bool handle_report(Call *call, GError **error)
{
    /* One from an earlier session may arrive before this one's offer. */
    if (call->session->tester)
        scheduler_take_report(call->scheduler, call->session->tester, call->request->report);
    return true;
}

static bool handle_get_problem(Call *call, GError **error)
{
    for (guint i = 0; i < call->ledger->problems->len; i++) {
        if (g_str_equal(call->ledger->problem_states[i].version,
                        call->request->get_problem->version)) {
            call->reply->problem =
                problem_to_wire(call->audience.arena, call->ledger->problems->pdata[i]);
            return true;
        }
    }
    return error_set(error, ERROR_UNAVAILABLE, "that version of the problem is no longer served");
}

#define TESTERS ROLE_BIT(ROLE_TESTER)

const RequestSpec tester_requests[] = {
    {WIRE__REQUEST__BODY_REPORT, TESTERS, .handle = handle_report},
    {WIRE__REQUEST__BODY_PULL, TESTERS, WIRE__REPLY__BODY_LEASE, .is_ready = is_pull_ready,
     .handle = handle_pull},
    {WIRE__REQUEST__BODY_GET_PROBLEM, TESTERS, WIRE__REPLY__BODY_PROBLEM,
     .handle = handle_get_problem},
    {WIRE__REQUEST__BODY_OFFER, TESTERS, .handle = handle_offer},
    {0},
};

/* Testers' work. */
#include "broker/ledger/problems.h"
#include "broker/requests/requests.h"
#include "shared/base/text.h"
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

static int find_version(const Ledger *ledger, const char *version)
{
    for (guint i = 0; i < ledger->problems->len; i++)
        if (g_str_equal(ledger->problem_states[i].version, version))
            return (int)i;
    return -1;
}

static void take_defect(const Call *call, const Wire__Report *report)
{
    int problem = find_version(call->ledger, report->defective_version);
    if (problem < 0 || !call->ledger->problem_states[problem].needs_proof)
        return;
    g_autofree char *defect = text_defuse(report->fault, -1, TEXT_LINES);
    problems_hold_defective(call->ledger, problem, defect);
    scheduler_restart_problem(call->scheduler, problem);
}

static bool handle_report(Call *call, GError **error)
{
    const Wire__Report *report = call->request->report;
    if (*report->defective_version)
        take_defect(call, report);
    else if (call->session->tester) /* One from an earlier session may come before the offer. */
        scheduler_take_report(call->scheduler, call->session->tester, report);
    return true;
}

static bool handle_get_problem(Call *call, GError **error)
{
    int index = find_version(call->ledger, call->request->get_problem->version);
    if (index < 0)
        return error_set(error, ERROR_UNAVAILABLE,
                         "that version of the problem is no longer served");
    const Problem *problem = call->ledger->problems->pdata[index];
    call->reply->problem = problem_to_wire(call->audience.arena, problem);
    if (call->ledger->problem_states[index].needs_proof)
        call->reply->problem->proof = proof_to_wire(call->audience.arena, problem);
    return true;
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

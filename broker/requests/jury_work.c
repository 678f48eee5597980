/* A judge's own work: claims, reviews, alerts and the report on a problem. */
#include "broker/ledger/judgings.h"
#include "broker/ledger/log.h"
#include "broker/ledger/presence.h"
#include "broker/requests/requests.h"

/* A command does not stay connected while its judge thinks. */
#define SHELL_CLAIM_MS (10 * MS_PER_MIN)

static Run *find_in_review(const Call *call, uint32_t id, GError **error)
{
    Run *run = request_run(call, id, error);
    if (!run || run_stage(call->ledger, run) == WIRE__STAGE__IN_REVIEW)
        return run;
    error_set(error, ERROR_REFUSED, "run %u is not waiting for a judge", id);
    return NULL;
}

static bool handle_claim(Call *call, GError **error)
{
    const Wire__Claim *claim = call->request->claim;
    const Member *judge = call->session->member;
    const void *item = claim->question   ? (void *)request_question(call, claim->question, error)
                       : claim->releases ? request_run(call, claim->run, error)
                                         : find_in_review(call, claim->run, error);
    if (!item || !(claim->takes_over || claim->releases || request_check_claim(call, item, error)))
        return false;
    NewsKind kind = claim->question ? NEWS_CLARIFICATIONS : NEWS_RUNS;
    if (!claim->releases)
        presence_claim(call->ledger, kind, item, judge,
                       call->session->watch.look ? 0 : SHELL_CLAIM_MS);
    else if (presence_claimer(call->ledger, item) == judge)
        presence_release(call->ledger, kind, item);
    return true;
}

static bool handle_review(Call *call, GError **error)
{
    Run *run = find_in_review(call, call->request->review->run, error);
    if (!run || !request_check_claim(call, run, error))
        return false;
    log_add(call->ledger, (LogEntry){.author = call->session->member, .run = run->id},
            "run %u is confirmed as %s", run->id, verdict_code(run->result.outcome.verdict));
    judgings_end_review(call->ledger, run, call->session->member);
    return true;
}

static bool show_reviewed(Call *call, GError **error)
{
    const Run *run = request_run(call, call->request->review->run, error);
    call->reply->body_case = WIRE__REPLY__BODY_RUN;
    call->reply->run = run ? audience_run_detail(&call->audience, run) : NULL;
    return run != NULL;
}

static bool handle_dismiss_alert(Call *call, GError **error)
{
    const Wire__Health *health = audience_health(&call->audience);
    for (size_t i = 0; i < health->n_alerts; i++) {
        const Wire__Alert *alert = health->alerts[i];
        if (!g_str_equal(alert->key, call->request->dismiss_alert->name))
            continue;
        store_write(call->ledger->store,
                    "INSERT INTO dismissals (alert)"
                    " VALUES (?)",
                    TEXT(alert->key));
        log_add(call->ledger, (LogEntry){.author = call->session->member},
                "an alert is dismissed: %s", alert->text);
        call->ledger->news.has_health = true;
        return true;
    }
    return error_set(error, ERROR_REFUSED, "there is no such alert now");
}

static bool handle_get_problem_report(Call *call, GError **error)
{
    int problem = audience_problem(&call->audience, call->request->get_problem_report->name, error);
    if (problem >= 0)
        call->reply->problem_report = audience_problem_report(&call->audience, problem);
    return problem >= 0;
}

const RequestSpec jury_work_requests[] = {
    {WIRE__REQUEST__BODY_CLAIM, ROLES_JURY, .handle = handle_claim},
    {WIRE__REQUEST__BODY_REVIEW, ROLES_JURY, .adds_facts = true, .handle = handle_review,
     .complete = show_reviewed},
    {WIRE__REQUEST__BODY_DISMISS_ALERT, ROLES_JURY, .adds_facts = true,
     .handle = handle_dismiss_alert},
    {WIRE__REQUEST__BODY_GET_PROBLEM_REPORT, ROLES_JURY, WIRE__REPLY__BODY_PROBLEM_REPORT,
     .handle = handle_get_problem_report},
    {0},
};

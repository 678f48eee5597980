/* Submitting, and looking at a run. */
#include "broker/ledger/log.h"
#include "broker/ledger/vouchers.h"
#include "broker/requests/sources.h"

#include <string.h>

#define MAX_RUNS_RECALLED 50 /* Of a team's latest, to tell it that it repeats one. */

static bool check_rate(Call *call, GError **error)
{
    const GPtrArray *runs = call->session->member->runs;
    uint32_t most = call->ledger->settings->runs_per_minute;
    if (audience_is_jury(&call->audience) || runs->len < most)
        return true;
    const Run *oldest = runs->pdata[runs->len - most];
    int64_t wait_ms = oldest->received_unix_ms + MS_PER_MIN - call->ledger->now_unix_ms;
    return wait_ms <= 0 ||
           refuse(call, error, ERROR_REFUSED,
                  N_("a team may send {1} runs a minute; try again in {2} s"),
                  format_count(most).text, format_count(wait_ms / MS_PER_S + 1).text);
}

/* A run that ended in a judge error or was ignored uses nothing up. */
static bool check_allowance(Call *call, const Run *stamp, GError **error)
{
    const Ledger *ledger = call->ledger;
    uint32_t most = ledger->settings->runs_per_problem;
    if (!most || !run_counts(ledger, stamp))
        return true;
    uint32_t used = 0;
    for (guint i = 0; i < stamp->team->runs->len; i++) {
        const Run *run = stamp->team->runs->pdata[i];
        used += run->problem == stamp->problem && run_counts(ledger, run) &&
                run->result.outcome.verdict != VERDICT_JE;
    }
    return used < most ||
           refuse(call, error, ERROR_REFUSED, N_("your team has used its {1} runs on this problem"),
                  format_count(most).text);
}

static bool check_open(const Call *call, GError **error)
{
    return !call->ledger->terms->clock->is_finalized ||
           error_set(error, ERROR_REFUSED, "the results are final; the jury must undo that first");
}

bool request_stamp_for_team(const Call *call, const char *login, int64_t contest_ms, Run *stamp,
                            GError **error)
{
    const Clock *clock = call->ledger->terms->clock;
    if (!audience_is_jury(&call->audience))
        return error_set(error, ERROR_REFUSED, "only the jury may submit for a team");
    stamp->team = request_member(call, login, ROLE_BIT(ROLE_TEAM), error);
    if (!stamp->team || !check_open(call, error))
        return false;
    if (contest_ms > clock_contest_ms(clock, call->ledger->now_unix_ms) ||
        !terms_count(call->ledger->terms, stamp->team->index, contest_ms))
        return error_set(error, ERROR_INPUT,
                         "the time must lie in the past, and within the team's contest");
    stamp->received_unix_ms = clock_unix_ms(clock, contest_ms);
    return true;
}

static bool stamp_for_team(Call *call, Run *stamp, GError **error)
{
    const Wire__Submit *submit = call->request->submit;
    return request_stamp_for_team(call, submit->team, submit->contest_ms, stamp, error) &&
           request_check_text(call, submit->reason, "reason", error);
}

static Run *take_new(Call *call, GError **error)
{
    const Wire__Submit *submit = call->request->submit;
    Run stamp = {0};
    if (!sources_admit(call, submit, &stamp, error) ||
        (*submit->team && !stamp_for_team(call, &stamp, error)) ||
        !check_allowance(call, &stamp, error) || !check_rate(call, error))
        return NULL;
    Run *run = runs_add(call->ledger, stamp, submit, call->session->address);
    scheduler_add_run(call->scheduler, run);
    if (*submit->team)
        log_add(
            call->ledger,
            (LogEntry){.author = call->session->member, .reason = submit->reason, .run = run->id},
            "run %u is entered for %s at %s", run->id, run->team->account->login,
            format_clock(submit->contest_ms).text);
    return run;
}

static Run *take_vouched(const Call *call, const Wire__Voucher *voucher, Run stamp, GError **error)
{
    const Wire__Submit *submit = call->request->submit;
    if (!audience_sees_run(&call->audience, &stamp)) {
        error_set(error, ERROR_REFUSED, "that is another team's receipt");
        return NULL;
    }
    Run *run = voucher_find_run(call->ledger, voucher, &stamp, submit);
    if (run || !check_open(call, error))
        return run;
    run = voucher_restore_run(call->ledger, voucher, stamp, submit, call->session->address);
    scheduler_add_run(call->scheduler, run);
    return run;
}

static uint32_t repeated_run(const Ledger *ledger, const Run *run)
{
    Digest sources = run_sources_digest(ledger, run);
    const GPtrArray *runs = run->team->runs;
    for (guint i = runs->len; i-- > 0 && runs->len - i <= MAX_RUNS_RECALLED;) {
        const Run *other = runs->pdata[i];
        if (other != run && other->problem == run->problem && other->language == run->language &&
            strcmp(run_sources_digest(ledger, other).hex, sources.hex) == 0)
            return other->id;
    }
    return 0;
}

static void give_receipt(Call *call, const Run *run, ProtobufCBinaryData voucher)
{
    Wire__Receipt *receipt = call->reply->receipt = wire_new(call->audience.arena, receipt);
    receipt->run = audience_run(&call->audience, run);
    receipt->repeats_run = repeated_run(call->ledger, run);
    receipt->voucher = voucher;
    receipt->received_unix_ms = run->received_unix_ms;
}

/* So the request that first brought the run counts once here too, if it is ever sent again. */
static void keep_reply_to_first_request(const Call *call, const Wire__Voucher *voucher)
{
    if (!voucher->request_id || voucher->request_id == call->request->id ||
        !g_str_equal(voucher->team, call->session->member->login))
        return;
    Wire__Reply reply = *call->reply;
    reply.request_id = voucher->request_id;
    g_autoptr(GBytes) packed = wire_pack(&reply);
    store_write(call->ledger->store,
                "INSERT OR IGNORE INTO replies (login, request, reply) VALUES (?, ?, ?)",
                TEXT(voucher->team), NUMBER((int64_t)voucher->request_id), BLOB(packed));
}

static bool handle_hand_in(Call *call, GError **error)
{
    const Wire__Submit *submit = call->request->submit;
    Run stamp = {0};
    const Wire__Voucher *voucher =
        voucher_read(call->ledger, call->audience.arena, submit, &stamp, error);
    const Run *run = voucher ? take_vouched(call, voucher, stamp, error) : NULL;
    if (!run)
        return false;
    /* A run that comes back under another number keeps its first voucher. With one for the new
     * number, the copy that gave the first would take it for a run that it lacks. */
    give_receipt(call, run, submit->voucher);
    keep_reply_to_first_request(call, voucher);
    return true;
}

static bool handle_submit(Call *call, GError **error)
{
    if (call->request->submit->voucher.len)
        return handle_hand_in(call, error);
    const Run *run = take_new(call, error);
    if (run)
        give_receipt(call, run,
                     voucher_sign(call->ledger, call->audience.arena, run, call->request));
    return run != NULL;
}

static bool is_run_ready(const Call *call)
{
    const Wire__GetRun *get = call->request->get_run;
    const Run *run = get->awaits_verdict ? request_run(call, get->run, NULL) : NULL;
    return !run || run_stage(call->ledger, run) == WIRE__STAGE__JUDGED;
}

static bool handle_get_run(Call *call, GError **error)
{
    const Run *run = request_run(call, call->request->get_run->run, error);
    if (run)
        call->reply->run = audience_run_detail(&call->audience, run);
    return run != NULL;
}

const RequestSpec run_requests[] = {
    {WIRE__REQUEST__BODY_SUBMIT, ROLES_PEOPLE, WIRE__REPLY__BODY_RECEIPT, .adds_facts = true,
     .handle = handle_submit},
    {WIRE__REQUEST__BODY_GET_RUN, ROLES_PEOPLE, WIRE__REPLY__BODY_RUN, .is_ready = is_run_ready,
     .handle = handle_get_run},
    {0},
};

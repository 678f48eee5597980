/* Testers' work. They are trusted with every test and source, and nobody else may ask for these. */
#include "broker/requests/requests.h"
#include "broker/store/vault.h"
#include "shared/base/error.h"
#include "shared/wire/convert.h"

#include <string.h>

static bool handle_offer(Call *call, GError **error)
{
    Session *session = call->session;
    if (!session->tester)
        session->tester = scheduler_add_tester(call->scheduler, session->member, session->address);
    tester_set_offer(session->tester, call->request->offer);
    call->ledger->news.has_contest = call->ledger->news.has_health = true;
    return true;
}

static bool is_pull_ready(const Call *call)
{
    return call->session->tester && scheduler_has_work(call->scheduler, call->session->tester);
}

static bool handle_pull(Call *call, GError **error)
{
    call->reply->lease =
        scheduler_lease(call->scheduler, call->session->tester, call->audience.arena);
    return true;
}

static bool handle_report(Call *call, GError **error)
{
    scheduler_take_report(call->scheduler, call->session->tester, call->request->report);
    return true;
}

static bool handle_get_problem(Call *call, GError **error)
{
    const GArray *versions = call->ledger->premises->problem_versions;
    for (guint i = 0; i < versions->len; i++) {
        if (strcmp(g_array_index(versions, Digest, i).hex, call->request->get_problem->version) ==
            0) {
            call->reply->problem =
                problem_to_wire(call->audience.arena, call->ledger->problems->pdata[i]);
            return true;
        }
    }
    return error_set(error, ERROR_UNAVAILABLE, "that version of the problem is no longer served");
}

static GBytes *read_source(const Call *call, const Wire__Fetch *fetch)
{
    g_autoptr(GBytes) source = runs_source(call->ledger, fetch->digest);
    if (!source)
        return NULL;
    size_t size_bytes = g_bytes_get_size(source);
    size_t offset_bytes = MIN((size_t)fetch->offset_bytes, size_bytes);
    return g_bytes_new_from_bytes(source, offset_bytes, size_bytes - offset_bytes);
}

static bool handle_fetch(Call *call, GError **error)
{
    const Wire__Fetch *fetch = call->request->fetch;
    g_autoptr(GBytes) chunk = vault_read(call->ledger->premises->vault_dir, fetch->digest,
                                         fetch->offset_bytes, WIRE_CHUNK_BYTES)
                                  .head;
    if (!chunk)
        chunk = read_source(call, fetch);
    if (!chunk)
        return error_set(error, ERROR_UNAVAILABLE, "the broker cannot read the file %.64s",
                         fetch->digest);
    scheduler_note_activity(call->scheduler, call->session->tester);
    call->reply->chunk = arena_bytes(call->audience.arena, chunk);
    return true;
}

#define TESTERS ROLE_BIT(ROLE_TESTER)

const RequestSpec tester_requests[] = {
    {WIRE__REQUEST__BODY_REPORT, TESTERS, .handle = handle_report},
    {WIRE__REQUEST__BODY_PULL, TESTERS, WIRE__REPLY__BODY_LEASE, .is_ready = is_pull_ready,
     .handle = handle_pull},
    {WIRE__REQUEST__BODY_FETCH, TESTERS, WIRE__REPLY__BODY_CHUNK, .handle = handle_fetch},
    {WIRE__REQUEST__BODY_GET_PROBLEM, TESTERS, WIRE__REPLY__BODY_PROBLEM,
     .handle = handle_get_problem},
    {WIRE__REQUEST__BODY_OFFER, TESTERS, .handle = handle_offer},
    {0},
};

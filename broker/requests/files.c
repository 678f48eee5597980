/* Statements, files, and reading the contest's folder again. */
#include "broker/ledger/traffic.h"
#include "broker/requests/requests.h"
#include "broker/store/blob_store.h"

static bool handle_get_statement(Call *call, GError **error)
{
    int problem = audience_problem(&call->audience, call->request->get_statement->problem, error);
    if (problem >= 0)
        call->reply->statement =
            audience_statement(&call->audience, problem, call->request->get_statement->language);
    return problem >= 0;
}

static GBytes *read_source(const Call *call, const Wire__Fetch *fetch)
{
    GBytes *tried = exercises_file(call->scheduler, fetch->digest);
    g_autoptr(GBytes) source =
        tried ? g_bytes_ref(tried) : runs_source(call->ledger, fetch->digest);
    if (!source)
        return NULL;
    size_t size_bytes = g_bytes_get_size(source);
    size_t offset_bytes = MIN((size_t)fetch->offset_bytes, size_bytes);
    return g_bytes_new_from_bytes(source, offset_bytes, size_bytes - offset_bytes);
}

static bool is_fetch_ready(const Call *call)
{
    return !traffic_is_backed_up(call->session->member);
}

static bool handle_fetch(Call *call, GError **error)
{
    const Wire__Fetch *fetch = call->request->fetch;
    if (!audience_sees_file(&call->audience, fetch->digest))
        return error_set(error, ERROR_REFUSED, N_("there is no such attachment"));
    g_autoptr(GBytes) chunk = blob_store_read(call->ledger->contest_folder->blobs_dir,
                                              fetch->digest, fetch->offset_bytes, WIRE_CHUNK_BYTES)
                                  .head;
    if (!chunk)
        chunk = read_source(call, fetch);
    if (!chunk)
        return refuse(call, error, ERROR_UNAVAILABLE, N_("the broker cannot read the file {1}"),
                      fetch->digest);
    scheduler_note_activity(call->scheduler, call->session->tester);
    call->reply->chunk = arena_bytes(call->audience.arena, chunk);
    return true;
}

static bool is_reload_ready(const Call *call)
{
    return reload_is_read(call->reload, call->ledger, call->arrival_mono_ms);
}

static bool handle_reload(Call *call, GError **error)
{
    call->reply->preview = reload_enter(call->reload, call->ledger, call->session->member,
                                        call->audience.arena, error);
    return call->reply->preview != NULL;
}

static bool handle_preview_reload(Call *call, GError **error)
{
    call->reply->preview = reload_preview(call->reload, call->audience.arena, error);
    return call->reply->preview != NULL;
}

const RequestSpec file_requests[] = {
    {WIRE__REQUEST__BODY_RELOAD, ROLES_JURY, WIRE__REPLY__BODY_PREVIEW, .adds_facts = true,
     .is_ready = is_reload_ready, .handle = handle_reload},
    {WIRE__REQUEST__BODY_PREVIEW_RELOAD, ROLES_JURY, WIRE__REPLY__BODY_PREVIEW,
     .is_ready = is_reload_ready, .handle = handle_preview_reload},
    {WIRE__REQUEST__BODY_GET_STATEMENT, ROLES_PEOPLE, WIRE__REPLY__BODY_STATEMENT,
     .handle = handle_get_statement},
    {WIRE__REQUEST__BODY_FETCH, ROLES_ALL, WIRE__REPLY__BODY_CHUNK, .is_ready = is_fetch_ready,
     .handle = handle_fetch},
    {0},
};

/* Saving work in progress, and listing it. */
#include "broker/ledger/shelves.h"

#include "broker/requests/sources.h"

#define MAX_SHELF_BYTES (16 * MIB)

static bool handle_save(Call *call, GError **error)
{
    const Wire__Save *save = call->request->save;
    if (!sources_check(call, save->sources, save->n_sources, MAX_SOURCE_BYTES, error))
        return false;
    if (shelves_used_bytes(call->ledger, call->session->member) >= MAX_SHELF_BYTES)
        return refuse(call, error, ERROR_REFUSED, N_("your team has saved {1}, which is the most"),
                      format_size(MAX_SHELF_BYTES).text);
    for (size_t i = 0; i < save->n_sources; i++)
        shelves_save(call->ledger, call->session->member, save->sources[i]);
    return true;
}

static bool list_shelf(Call *call, GError **error)
{
    call->reply->body_case = WIRE__REPLY__BODY_SHELF;
    call->reply->shelf = shelves_list(call->ledger, call->audience.arena, call->session->member);
    return true;
}

const RequestSpec shelf_requests[] = {
    {WIRE__REQUEST__BODY_SAVE, ROLES_PEOPLE, .adds_facts = true, .handle = handle_save,
     .complete = list_shelf},
    {WIRE__REQUEST__BODY_GET_SHELF, ROLES_PEOPLE, .complete = list_shelf},
    {0},
};

#include "console/client/client.h"

#include "console/client/spool.h"
#include "console/client/state_dir.h"
#include "shared/base/error.h"
#include "shared/base/print.h"
#include "shared/base/translation.h"

Client *client_open_as(const Identity *identity, GError **error)
{
    g_autoptr(Client) client = g_new(Client, 1);
    *client = (Client){link_new(identity, (LinkHandlers){0}, NULL), model_new(), arena_new()};
    return link_await_online(client->link, error) ? g_steal_pointer(&client) : NULL;
}

static Spool *open_spool(const Client *client)
{
    const Wire__Welcome *me = link_welcome(client->link);
    g_autofree char *root = state_dir_default_root();
    return me->role == ROLE_TEAM ? spool_open(root, me) : NULL;
}

static void confirm(SpooledRun *spooled, const Wire__Reply *reply)
{
    g_autofree char *warning = spooled_run_confirm(spooled, reply);
    if (warning)
        print_note(_("warning: %s"), warning);
}

/* Runs that another broker confirmed go to this one. Those that wait are left to the console, where
 * they can be cancelled. */
static void hand_in(Client *client)
{
    g_autoptr(Spool) spool = open_spool(client);
    for (guint i = spool ? spool->spooled_runs->len : 0; i-- > 0;) {
        SpooledRun *spooled = spool->spooled_runs->pdata[i];
        const Wire__Submit *submit = spooled->request->submit;
        g_autoptr(Wire__Reply) reply = spooled_run_has_voucher(spooled)
                                           ? link_call(client->link, spooled->request, NULL)
                                           : NULL;
        if (reply)
            confirm(spooled, reply);
        else if (!spooled->refusal)
            print_note(_("warning: %s for problem %s is not received yet; open agon to send it"),
                       submit->sources[0]->name, submit->problem);
    }
}

Client *client_open(const Invocation *invocation, GError **error)
{
    IdentityKind kind =
        g_str_has_prefix(invocation->name, "jury ") ? IDENTITY_JURY : IDENTITY_PERSON;
    g_autoptr(Identity) identity = identity_require(kind, error);
    Client *client = identity ? client_open_as(identity, error) : NULL;
    g_autoptr(GError) unsaved = NULL;
    if (client && !identity_remember(identity, link_welcome(client->link)->role, &unsaved))
        print_note("agon: %s", unsaved->message);
    if (client)
        hand_in(client);
    return client;
}

void client_free(Client *client)
{
    link_free(client->link);
    model_free(client->model);
    arena_free(client->arena);
    g_free(client);
}

static bool take_snapshot(Client *client, const Wire__Request *request, GError **error)
{
    g_autoptr(Wire__Reply) reply = link_call(client->link, request, error);
    if (reply)
        model_apply(client->model, reply->update, now_mono_ms());
    return reply != NULL;
}

bool client_look(Client *client, LookFlags flags, GError **error)
{
    Wire__Request *request = wire_request(client->arena, WIRE__REQUEST__BODY_LOOK);
    request->look->runs = (flags & LOOK_AT_RUNS) != 0;
    request->look->standings = (flags & LOOK_AT_STANDINGS) != 0;
    request->look->clarifications = (flags & LOOK_AT_CLARIFICATIONS) != 0;
    request->look->operations = (flags & LOOK_AT_OPERATIONS) != 0;
    request->look->tasks = (flags & LOOK_AT_TASKS) != 0;
    request->look->as_public = (flags & LOOK_AS_PUBLIC) != 0;
    return take_snapshot(client, request, error);
}

bool client_look_at_runs(Client *client, const char *filter, GError **error)
{
    Wire__Request *request = wire_request(client->arena, WIRE__REQUEST__BODY_LOOK);
    request->look->runs = true;
    request->look->filter = arena_text(client->arena, filter);
    return take_snapshot(client, request, error);
}

Client *client_open_and_look(const Invocation *invocation, LookFlags flags, GError **error)
{
    g_autoptr(Client) client = client_open(invocation, error);
    return client && client_look(client, flags, error) ? g_steal_pointer(&client) : NULL;
}

Client *client_open_as_jury(const Invocation *invocation, GError **error)
{
    g_autoptr(Client) client = client_open_and_look(invocation, LOOK_AT_OPERATIONS, error);
    if (!client || client->model->health)
        return g_steal_pointer(&client);
    error_set(error, ERROR_REFUSED, "that is for the jury, and %s is not in it",
              link_welcome(client->link)->login);
    return NULL;
}

bool client_download(Client *client, Download *download, GError **error)
{
    while (!download_is_done(download)) {
        g_autoptr(Wire__Reply) reply =
            link_call(client->link, download_request(download, client->arena), error);
        if (!reply || !download_take(download, reply, error))
            return false;
    }
    return true;
}

Wire__Reply *client_submit(Client *client, const Wire__Request *request, GError **error)
{
    g_autoptr(Spool) spool = open_spool(client);
    Wire__Request addressed = *request;
    if (spool)
        spool_address(spool, &addressed);
    Wire__Reply *reply = link_call(client->link, &addressed, error);
    if (reply && spool)
        confirm(spool_add(spool, &addressed, NULL), reply);
    return reply;
}

#include "shared/base/child.h"
#include "shared/base/error.h"
#include "shared/base/print.h"
#include "shared/contest/account.h"
#include "tester/commands/commands.h"
#include "tester/node/tester_session.h"
#include "tester/slots/cores.h"

typedef struct {
    const Identity *identity;
    TesterSessionConfig config;
    Link *link;
    TesterSession *session;
    bool has_been_online;
    GError *error; /* Ends the tester. */
} Node;

/* A snapshot comes with each new session, and after each reload. */
static void on_update(Wire__Update *update, void *data)
{
    Node *node = data;
    if (!update->is_snapshot)
        return;
    if (node->session && !tester_session_fits(node->session, update->contest)) {
        /* The broker would lease work to the old tester session's pulls, which nobody reads any
         * more. */
        g_clear_pointer(&node->session, tester_session_free);
        link_restart(node->link);
        return;
    }
    if (!node->session && !node->error)
        node->session =
            tester_session_start(node->link, update->contest, node->config, &node->error);
    if (node->session)
        tester_session_offer(node->session, update->contest);
}

static void on_first_snapshot(Wire__Reply *reply, const GError *error, void *node)
{
    g_autoptr(Wire__Reply) owned = reply;
    if (!error)
        on_update(reply->update, node);
}

static void on_online(Node *node)
{
    const Wire__Welcome *welcome = link_welcome(node->link);
    if (welcome->role != ROLE_TESTER) {
        error_set(&node->error, ERROR_REFUSED,
                  "%s is not a tester's account; see state/passwords.csv for one, such as tester1",
                  welcome->login);
        return;
    }
    g_autoptr(GError) unsaved = NULL;
    if (!node->has_been_online && !identity_remember(node->identity, welcome->role, &unsaved))
        print_log("%s", unsaved->message);
    node->has_been_online = true;
    print_log("connected to the broker as %s", welcome->login);
    g_autoptr(Arena) arena = arena_new();
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_LOOK);
    request->look->keeps_watching = true;
    link_send(node->link, request, on_first_snapshot, node);
}

static void on_state(Link *link, LinkState state, void *data)
{
    Node *node = data;
    if (state == LINK_ONLINE)
        on_online(node);
    else if (state == LINK_REFUSED && !node->has_been_online)
        node->error = link_trouble(link);
    else
        print_log(state == LINK_REFUSED ? "the broker no longer admits this account; asking again"
                                        : "lost the broker; trying again");
}

static gboolean explain_waiting(void *data)
{
    const Node *node = data;
    g_autoptr(GError) trouble = node->has_been_online ? NULL : link_trouble(node->link);
    if (trouble)
        print_log("still trying: %s", trouble->message);
    return G_SOURCE_REMOVE;
}

static bool run_tester(Invocation *invocation, GError **error)
{
    TesterSessionConfig config = {cores_count(), invocation_option(invocation, "hide")};
    if (!invocation_count(invocation, "slots", 1, WIRE_MAX_SLOTS, &config.slot_count, error))
        return false;
    g_autoptr(Identity) identity = identity_require(IDENTITY_TESTER, error);
    if (!identity)
        return false;
    print_in_background();
    Node node = {.identity = identity, .config = config};
    const bool *is_told_to_stop = stop_signals_catch();
    g_timeout_add(3 * MS_PER_S, explain_waiting, &node);
    node.link = link_new(identity, (LinkHandlers){on_state, on_update}, &node);
    while (!*is_told_to_stop && !node.error)
        g_main_context_iteration(NULL, true);
    g_clear_pointer(&node.session, tester_session_free);
    link_free(node.link);
    if (node.error)
        g_propagate_error(error, node.error);
    return !node.error;
}

const Command tester_command = {
    .name = "tester",
    .about = "Judges the runs of a contest on this machine, until it is stopped. It needs the "
             "connect\nfile and a tester's account, and waits for the broker if that is not up.",
    .example = "AGON_CONNECT=connect AGON_LOGIN=tester1 agon tester --slots 4",
    .options =
        (const Option[]){
            {"slots", "N", "Tests to run at once (default: one for each core)"},
            {"hide", "DIR", "A folder that no run may read, even if a toolchain's holds it"},
            {0},
        },
    .run = run_tester,
};

#include "broker/session.h"

#include "broker/ledger/outages.h"
#include "broker/ledger/presence.h"

Session *session_new(GBytes *route, Member *member, const char *address)
{
    Session *session = g_new(Session, 1);
    *session = (Session){.route = g_bytes_ref(route),
                         .member = member,
                         .address = g_strdup(address),
                         .password_count = member->password_count};
    return session;
}

void session_free(Session *session)
{
    g_bytes_unref(session->route);
    g_free(session->address);
    wire_free(session->watch.look);
    g_clear_pointer(&session->exercise, exercise_free);
    g_free(session);
}

bool session_admit(Session *session, Ledger *ledger, GError **error)
{
    if (!presence_admit(ledger, session->member, session->address, error))
        return false;
    if (!session->is_admitted)
        presence_arrive(ledger, session->member);
    session->is_admitted = true;
    return true;
}

void session_watch(Session *session, Ledger *ledger, Watch watch)
{
    if (!session->watch.look)
        outages_note_console(ledger, session->member);
    wire_free(session->watch.look);
    session->watch = (Watch){wire_clone(watch.look), watch.mark};
}

bool session_may_go_on(const Session *session, const Ledger *ledger)
{
    return !session->is_lost && session->password_count == session->member->password_count &&
           (!session->is_admitted ||
            presence_is_allowed(ledger, session->member, session->address));
}

void session_cut(Session *session)
{
    session->is_lost = true;
    connection_end(session->connection);
}

void session_end(Session *session, Ledger *ledger, Scheduler *scheduler)
{
    if (session->tester)
        scheduler_drop_tester(scheduler, g_steal_pointer(&session->tester));
    if (session->watch.look)
        outages_note_loss(ledger, session->member,
                          ledger->now_unix_ms - (now_mono_ms() - session->heard_mono_ms));
    if (session->is_admitted)
        presence_leave(ledger, session->member);
    ledger->news.has_health = true;
}

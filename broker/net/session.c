#include "broker/net/session.h"

#include "broker/ledger/outages.h"
#include "broker/ledger/presence.h"

Session *session_new(const Frame *hello, Member *member)
{
    Session *session = g_new(Session, 1);
    *session = (Session){.route = g_bytes_ref(hello->route),
                         .member = member,
                         .key = g_strdup(hello->key),
                         .address = g_strdup(hello->address),
                         .connection = hello->connection,
                         .password_count = member->password_count};
    return session;
}

void session_free(Session *session)
{
    g_bytes_unref(session->route);
    g_free(session->key);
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
    session->watch = (Watch){.look = wire_clone(watch.look), .mark = watch.mark};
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

static bool is_welcomed_alike(const Account *a, const Account *b)
{
    return a->role == b->role && g_str_equal(a->login, b->login) && g_str_equal(a->name, b->name) &&
           g_str_equal(a->room, b->room) && g_str_equal(a->seat, b->seat);
}

bool session_move(Session *session, Ledger *ledger, Scheduler *scheduler)
{
    Member *member = ledger_member_by_key(ledger, session->key);
    if (!member || !is_welcomed_alike(member->account, session->member->account))
        return false;
    member->presence_unix_ms = session->member->presence_unix_ms;
    member->session_count += session->is_admitted;
    member->console_count += session->watch.look != NULL;
    session->member = member;
    session->password_count = member->password_count;
    session->watch.needs_snapshot = true;
    if (session->tester)
        session->tester = scheduler_copy_tester(scheduler, session->tester, member);
    return true;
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

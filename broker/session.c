#include "broker/session.h"

Session *session_new(GBytes *route, Member *member, const char *address)
{
    Session *session = g_new(Session, 1);
    *session =
        (Session){.route = g_bytes_ref(route), .member = member, .address = g_strdup(address)};
    return session;
}

void session_free(Session *session)
{
    g_bytes_unref(session->route);
    g_free(session->address);
    wire_free(session->watch);
    g_free(session);
}

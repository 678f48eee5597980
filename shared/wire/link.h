/* A client's end of the link, on GLib's default main context.
 *
 * Whatever goes wrong (a broken connection, silence, a gap in the broker's numbering), the cure is
 * the same: a new socket, a new session, and every unanswered request sent again under its old id.
 * So a caller sends a request once and gets one reply, however long that takes.
 *
 * The addresses of the connect file are tried in turn. A broker whose epoch is lower than one that
 * this machine has met in the same contest is passed over, and is shown the later one's notice,
 * after which it serves nobody but the jury. */
#pragma once

#include "shared/wire/identity.h"
#include "shared/wire/message.h"

typedef enum {
    LINK_OFFLINE, /* Trying to connect. */
    LINK_ONLINE,
    LINK_REFUSED, /* The broker said no. It is asked again now and then; see link_trouble. */
} LinkState;

typedef struct Link Link;

/* Either may be NULL. No callback of a link may free it. */
typedef struct {
    /* Each LINK_ONLINE is a new session, in which the broker has forgotten what we watch. */
    void (*on_state)(Link *link, LinkState state, void *user_data);
    void (*on_update)(Wire__Update *update, void *user_data); /* It may take parts of the update. */
} LinkHandlers;

Link *link_new(const Identity *identity, LinkHandlers handlers, void *user_data);
void link_free(Link *link); /* Unanswered requests are dropped without their callbacks. */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Link, link_free)

/* Ends the session, so that the broker forgets the requests that wait in it. */
void link_restart(Link *link);

LinkState link_state(const Link *link);
int64_t link_offline_ms(const Link *link);           /* 0 while online. */
const Wire__Welcome *link_welcome(const Link *link); /* The latest; NULL before the first. */
GError *link_trouble(const Link *link); /* Why it is not online, with the cure. Caller frees. */

/* Exactly one of reply and error is set. The callback owns the reply; the error is a loan. */
typedef void (*ReplyFunc)(Wire__Reply *reply, const GError *error, void *user_data);

/* Copies the request. on_reply may be NULL, and is never called before this returns. */
void link_send(Link *link, const Wire__Request *request, ReplyFunc on_reply, void *user_data);

/* Forgets the requests that would call back with this user data. They may still take effect. */
void link_cancel(Link *link, const void *user_data);

/* For shell commands: these run the main loop, and give up on a refusal or after 10 seconds
 * offline, or longer if that is what trying every address takes. */
bool link_await_online(Link *link, GError **error);
Wire__Reply *link_call(Link *link, const Wire__Request *request, GError **error);

/* Requests on their way. A view may close before the reply comes, so the app keeps them. */
#pragma once

#include "console/ui/frame/app.h"

/* What follows once the broker has made a change. Each part may be NULL. */
typedef struct {
    Field *draft; /* Is emptied. */
    const char *news;
    void (*go_on)(App *app, const Wire__Reply *reply); /* Only if the user was still waiting. */
} FollowUp;

/* Asks for a change on behalf of a dialog, which closes when it is made, or shows why it was not.
 * The same request is not sent again while it has no reply. */
void request_send(View *dialog, const Wire__Request *request, FollowUp follow_up);

/* The same for a key that has no dialog: nothing closes, and a refusal is news. */
void request_send_aside(View *view, const Wire__Request *request, const char *news);

bool request_is_awaited(const View *dialog);
int64_t
pending_requests_unconfirmed_ms(const App *app); /* The longest wait for a change; -1 for none. */

/* Something that a view shows and the model does not hold. Zeroed memory is a query not yet made.
 */
typedef struct {
    GBytes *request;
    GBytes *version;
    bool is_waiting;
    Wire__Reply *reply;
    char *failure;
    uint64_t revision; /* Rises whenever the reply or the failure changes. */
} Query;

/* The latest reply to the request, or NULL. It is fetched again when `version`, a message of the
 * model, has changed. Call it at each drawing. */
const Wire__Reply *query_follow(Query *query, View *view, const Wire__Request *request,
                                const void *version);
void query_expire(Query *query);
void query_clear(Query *query);

/* What to show while there is no reply. */
const char *query_excuse(const Query *query, const App *app);

/* For the app. */
GPtrArray *pending_requests_new(void);
void pending_requests_leave(const View *view);
void pending_requests_drop_drafts(App *app);

#include "console/ui/frame/pending_request.h"

#include "console/ui/frame/form.h"

typedef struct {
    App *app;
    View *view; /* NULL once it has closed. */
    GBytes *request;
    int64_t sent_mono_ms;
    Query *query; /* NULL for a change. */
    FollowUp follow_up;
} PendingRequest;

static void pending_request_free(void *data)
{
    PendingRequest *pending = data;
    g_bytes_unref(pending->request);
    g_free(pending);
}

GPtrArray *pending_requests_new(void)
{
    return g_ptr_array_new_with_free_func(pending_request_free);
}

static PendingRequest *pending_request_at(const App *app, guint index)
{
    return app->pending_requests->pdata[index];
}

void pending_requests_leave(const View *view)
{
    for (guint i = 0; i < view->app->pending_requests->len; i++)
        if (pending_request_at(view->app, i)->view == view)
            pending_request_at(view->app, i)->view = NULL;
}

void pending_requests_drop_drafts(App *app)
{
    for (guint i = 0; i < app->pending_requests->len; i++)
        pending_request_at(app, i)->follow_up.draft = NULL;
}

static void finish_change(const PendingRequest *pending, const Wire__Reply *reply)
{
    App *app = pending->app;
    bool is_watched = pending->view == app_top(app);
    if (pending->view)
        app_close(pending->view);
    if (pending->follow_up.draft)
        field_set(pending->follow_up.draft, "");
    if (pending->follow_up.news)
        app_tell(app, TONE_GOOD, "%s", pending->follow_up.news);
    if (pending->follow_up.go_on && is_watched)
        pending->follow_up.go_on(app, reply);
}

static void fail_change(const PendingRequest *pending, const GError *error)
{
    if (pending->view)
        form_complain(pending->view->form, "%s", error->message);
    else
        app_alert(pending->app, TONE_BAD, _("Refused: %s"), error->message);
}

static void set_answer(Query *query, Wire__Reply *reply, const char *failure)
{
    wire_free(query->reply);
    g_free(query->failure);
    query->reply = reply;
    query->failure = g_strdup(failure);
    query->revision++;
}

static void on_reply(Wire__Reply *given, const GError *error, void *data)
{
    g_autoptr(Wire__Reply) reply = given;
    PendingRequest *pending = data;
    App *app = pending->app;
    if (!pending->query && error) {
        fail_change(pending, error);
    } else if (!pending->query) {
        finish_change(pending, reply);
    } else if (pending->view) {
        pending->query->is_waiting = false;
        if (g_bytes_equal(pending->request, pending->query->request))
            set_answer(pending->query, g_steal_pointer(&reply), error ? error->message : NULL);
    }
    g_ptr_array_remove(app->pending_requests, pending);
    app->host.on_change(app->host.data);
}

static PendingRequest *dispatch(View *view, const Wire__Request *request)
{
    App *app = view->app;
    PendingRequest *pending = g_new(PendingRequest, 1);
    *pending = (PendingRequest){
        .app = app,
        .view = view,
        .request = wire_pack(request),
        .sent_mono_ms = app->now_mono_ms,
    };
    g_ptr_array_add(app->pending_requests, pending);
    app->host.send(request, on_reply, pending, app->host.data);
    return pending;
}

void request_send(View *dialog, const Wire__Request *request, FollowUp follow_up)
{
    g_autoptr(GBytes) packed = wire_pack(request);
    for (guint i = 0; i < dialog->app->pending_requests->len; i++) {
        if (g_bytes_equal(pending_request_at(dialog->app, i)->request, packed)) {
            pending_request_at(dialog->app, i)->view = dialog;
            return;
        }
    }
    dispatch(dialog, request)->follow_up = follow_up;
}

void request_send_aside(View *view, const Wire__Request *request, const char *news)
{
    PendingRequest *pending = dispatch(view, request);
    pending->view = NULL;
    pending->follow_up.news = g_intern_string(news);
}

bool request_is_awaited(const View *dialog)
{
    for (guint i = 0; i < dialog->app->pending_requests->len; i++)
        if (pending_request_at(dialog->app, i)->view == dialog &&
            !pending_request_at(dialog->app, i)->query)
            return true;
    return false;
}

int64_t pending_requests_unconfirmed_ms(const App *app)
{
    for (guint i = 0; i < app->pending_requests->len; i++)
        if (!pending_request_at(app, i)->query)
            return app->now_mono_ms - pending_request_at(app, i)->sent_mono_ms;
    return -1;
}

/* Returns whether the message differs from the one that was kept. */
static bool keep(GBytes **kept, const void *message)
{
    GBytes *packed = wire_pack(message);
    bool differs = !*kept || !g_bytes_equal(*kept, packed);
    g_bytes_unref(*kept);
    *kept = packed;
    return differs;
}

const Wire__Reply *query_follow(Query *query, View *view, const Wire__Request *request,
                                const void *version)
{
    if (keep(&query->request, request)) {
        set_answer(query, NULL, NULL);
        query_expire(query);
    }
    /* One at a time, so that holding an arrow key down does not flood the broker. */
    if (!query->is_waiting && keep(&query->version, version)) {
        query->is_waiting = true;
        dispatch(view, request)->query = query;
    }
    return query->reply;
}

void query_expire(Query *query)
{
    g_clear_pointer(&query->version, g_bytes_unref);
}

void query_clear(Query *query)
{
    set_answer(query, NULL, NULL);
    query_expire(query);
    g_clear_pointer(&query->request, g_bytes_unref);
}

const char *query_excuse(const Query *query, const App *app)
{
    if (query->failure)
        return query->failure;
    return app->link_state == LINK_ONLINE ? _("Loading…")
                                          : _("This will appear once the link is back.");
}

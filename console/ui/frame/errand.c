#include "console/ui/frame/errand.h"

#include "console/ui/frame/form.h"

typedef struct {
    Desk *desk;
    View *view; /* NULL once it has closed. */
    GBytes *request;
    int64_t sent_mono_ms;
    Query *query; /* NULL for a change. */
    Sequel sequel;
} Errand;

static void errand_free(void *data)
{
    Errand *errand = data;
    g_bytes_unref(errand->request);
    g_free(errand);
}

GPtrArray *errands_new(void)
{
    return g_ptr_array_new_with_free_func(errand_free);
}

static Errand *errand_at(const Desk *desk, guint index)
{
    return desk->errands->pdata[index];
}

void errands_leave(const View *view)
{
    for (guint i = 0; i < view->desk->errands->len; i++)
        if (errand_at(view->desk, i)->view == view)
            errand_at(view->desk, i)->view = NULL;
}

void errands_drop_drafts(Desk *desk)
{
    for (guint i = 0; i < desk->errands->len; i++)
        errand_at(desk, i)->sequel.draft = NULL;
}

static void finish_change(const Errand *errand, const Wire__Reply *reply)
{
    Desk *desk = errand->desk;
    bool is_watched = errand->view == desk_top(desk);
    if (errand->view)
        desk_close(errand->view);
    if (errand->sequel.draft)
        field_set(errand->sequel.draft, "");
    if (errand->sequel.news)
        desk_tell(desk, TONE_GOOD, "%s", errand->sequel.news);
    if (errand->sequel.go_on && is_watched)
        errand->sequel.go_on(desk, reply);
}

static void fail_change(const Errand *errand, const GError *error)
{
    if (errand->view)
        form_complain(errand->view->form, "%s", error->message);
    else
        desk_alert(errand->desk, TONE_BAD, _("Refused: %s"), error->message);
}

static void set_answer(Query *query, Wire__Reply *reply, const char *failure)
{
    wire_free(query->reply);
    g_free(query->failure);
    query->reply = reply;
    query->failure = g_strdup(failure);
    query->edition++;
}

static void on_reply(Wire__Reply *given, const GError *error, void *data)
{
    g_autoptr(Wire__Reply) reply = given;
    Errand *errand = data;
    Desk *desk = errand->desk;
    if (!errand->query && error) {
        fail_change(errand, error);
    } else if (!errand->query) {
        finish_change(errand, reply);
    } else if (errand->view) {
        errand->query->is_waiting = false;
        if (g_bytes_equal(errand->request, errand->query->request))
            set_answer(errand->query, g_steal_pointer(&reply), error ? error->message : NULL);
    }
    g_ptr_array_remove(desk->errands, errand);
    desk->host.on_change(desk->host.data);
}

static Errand *dispatch(View *view, const Wire__Request *request)
{
    Desk *desk = view->desk;
    Errand *errand = g_new(Errand, 1);
    *errand = (Errand){
        .desk = desk,
        .view = view,
        .request = wire_pack(request),
        .sent_mono_ms = desk->now_mono_ms,
    };
    g_ptr_array_add(desk->errands, errand);
    desk->host.send(request, on_reply, errand, desk->host.data);
    return errand;
}

void errand_send(View *dialog, const Wire__Request *request, Sequel sequel)
{
    g_autoptr(GBytes) packed = wire_pack(request);
    for (guint i = 0; i < dialog->desk->errands->len; i++) {
        if (g_bytes_equal(errand_at(dialog->desk, i)->request, packed)) {
            errand_at(dialog->desk, i)->view = dialog;
            return;
        }
    }
    dispatch(dialog, request)->sequel = sequel;
}

void errand_send_aside(View *view, const Wire__Request *request, const char *news)
{
    Errand *errand = dispatch(view, request);
    errand->view = NULL;
    errand->sequel.news = g_intern_string(news);
}

bool errand_is_awaited(const View *dialog)
{
    for (guint i = 0; i < dialog->desk->errands->len; i++)
        if (errand_at(dialog->desk, i)->view == dialog && !errand_at(dialog->desk, i)->query)
            return true;
    return false;
}

int64_t errands_unconfirmed_ms(const Desk *desk)
{
    for (guint i = 0; i < desk->errands->len; i++)
        if (!errand_at(desk, i)->query)
            return desk->now_mono_ms - errand_at(desk, i)->sent_mono_ms;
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

const char *query_excuse(const Query *query, const Desk *desk)
{
    if (query->failure)
        return query->failure;
    return desk->link_state == LINK_ONLINE ? _("Loading…")
                                           : _("This will appear once the link is back.");
}

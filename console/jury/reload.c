/* Shows what a reload of the contest's folder would change, and then what it did change. */
#include "console/jury/jury.h"

#include "console/client/actions.h"
#include "console/ui/frame/form.h"
#include "console/ui/frame/pending_request.h"

static void compose_outcome(View *view, Form *form)
{
    form_paragraph(form, STYLE_PLAIN, "%s", *(char **)view->state);
    form_button(form, app_close, "Close");
}

static void close_outcome(View *view)
{
    g_free(*(char **)view->state);
}

static void show_outcome(App *app, const Wire__Reply *reply)
{
    static const ViewKind outcome_dialog = {
        .title = "Reloaded",
        .state_bytes = sizeof(char *),
        .close = close_outcome,
        .compose = compose_outcome,
    };
    if (reply->body_case == WIRE__REPLY__BODY_PREVIEW)
        *(char **)app_open(app, &outcome_dialog, 0)->state = g_strdup(reply->preview->effect);
}

static void reload(View *view)
{
    g_autoptr(Arena) arena = arena_new();
    request_send(view, action_reload(arena),
                 (FollowUp){.news = "The contest's folder is reloaded.", .go_on = show_outcome});
}

static void compose(View *view, Form *form)
{
    form_paragraph(form, STYLE_PLAIN,
                   "The broker reads the contest's folder again, and teams see the changes at "
                   "once. Verdicts stay as they are until you rejudge.");
    g_autoptr(Arena) arena = arena_new();
    const Wire__Request *request = action_preview_reload(arena);
    const Wire__Reply *reply = query_follow(view->state, view, request, request);
    bool has_preview = reply && reply->body_case == WIRE__REPLY__BODY_PREVIEW;
    form_paragraph(form, STYLE_PLAIN, "%s",
                   has_preview ? reply->preview->effect : query_excuse(view->state, view->app));
    form_button(form, reload, "Reload");
    form_start_here(form);
    form_button(form, app_close, "Cancel");
}

static void close_dialog(View *view)
{
    query_clear(view->state);
}

void reload_open(View *view)
{
    static const ViewKind reload_dialog = {
        .title = "Reload the contest",
        .state_bytes = sizeof(Query),
        .close = close_dialog,
        .compose = compose,
    };
    app_open(view->app, &reload_dialog, 0);
}

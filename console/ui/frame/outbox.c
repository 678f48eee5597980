#include "console/ui/frame/outbox.h"

#include "shared/base/error.h"

#include <string.h>

#define RETRY_MS (2 * MS_PER_S)

static guint count_spooled_runs(const App *app)
{
    return app->spool ? app->spool->spooled_runs->len : 0;
}

static SpooledRun *spooled_run_at(const App *app, guint index)
{
    return app->spool->spooled_runs->pdata[index];
}

/* A full disk or too many requests will pass. Nor does such an answer say that an earlier attempt
 * was not stored, so the run must go again under the same id. */
static void put_off(App *app, SpooledRun *spooled, const char *hitch)
{
    if (!spooled->hitch)
        app_alert(app, TONE_ODD, _("Not received yet: %s"), hitch);
    wire_read_text(&spooled->hitch, hitch);
    spooled->due_mono_ms = app->now_mono_ms + RETRY_MS;
}

static void on_reply(Wire__Reply *given, const GError *error, void *data)
{
    g_autoptr(Wire__Reply) reply = given;
    SpooledRun *spooled = data;
    App *app = spooled->spool->user_data;
    spooled->is_under_way = false;
    if (error && error_kind(error) == ERROR_UNAVAILABLE) {
        put_off(app, spooled, error->message);
    } else if (error) {
        spooled_run_refuse(spooled, error->message);
        app_alert(app, TONE_BAD, _("Refused: %s"), error->message);
    } else {
        g_autofree char *warning = spooled_run_confirm(spooled, reply);
        if (warning)
            app_alert(app, TONE_ODD, "%s", warning);
    }
    app->model->revision++;
    app->host.on_change(app->host.data);
}

void outbox_send_due(App *app)
{
    for (guint i = 0; app->link_state == LINK_ONLINE && i < count_spooled_runs(app); i++) {
        SpooledRun *spooled = spooled_run_at(app, i);
        if (spooled->refusal || spooled->is_under_way || app->now_mono_ms < spooled->due_mono_ms)
            continue;
        spooled->is_under_way = spooled->may_have_arrived = true;
        app->host.send(spooled->request, on_reply, spooled, app->host.data);
        app->model->revision++;
    }
}

/* A new attempt at a problem takes the place of those that were refused. */
static void drop_refused(App *app, const char *problem)
{
    for (guint i = count_spooled_runs(app); i-- > 0;)
        if (spooled_run_at(app, i)->refusal &&
            strcmp(spooled_run_at(app, i)->request->submit->problem, problem) == 0)
            spooled_run_cancel(spooled_run_at(app, i));
}

void outbox_post(App *app, const Wire__Request *submit)
{
    g_autoptr(GError) error = NULL;
    Wire__Request addressed = *submit;
    spool_address(app->spool, &addressed);
    const SpooledRun *spooled = spool_add(app->spool, &addressed, &error);
    drop_refused(app, spooled->request->submit->problem);
    if (error && app->link_state != LINK_ONLINE)
        app_tell(app, TONE_PLAIN, _("Keep this window open: %s"), error->message);
    app->model->revision++;
    outbox_send_due(app);
}

void outbox_pause(App *app)
{
    for (guint i = 0; i < count_spooled_runs(app); i++) {
        app->host.forget(spooled_run_at(app, i), app->host.data);
        spooled_run_at(app, i)->is_under_way = false;
    }
}

void outbox_resume(App *app)
{
    if (!app->spool)
        return;
    outbox_pause(app);
    spool_reload(app->spool, app->me);
    app->model->revision++;
    outbox_send_due(app);
}

unsigned outbox_count_waiting(const App *app)
{
    unsigned count = 0;
    for (guint i = 0; i < count_spooled_runs(app); i++)
        count += !spooled_run_at(app, i)->refusal;
    return count;
}

bool outbox_is_safe(const App *app)
{
    for (guint i = 0; i < count_spooled_runs(app); i++)
        if (!spooled_run_at(app, i)->refusal && !spooled_run_at(app, i)->is_on_disk)
            return false;
    return true;
}

#include "console/ui/frame/outbox.h"

#include "shared/base/error.h"

#include <string.h>

#define RETRY_MS (2 * MS_PER_S)

static guint count_parcels(const Desk *desk)
{
    return desk->spool ? desk->spool->parcels->len : 0;
}

static Parcel *parcel_at(const Desk *desk, guint index)
{
    return desk->spool->parcels->pdata[index];
}

/* A full disk or too many requests will pass. Nor does such an answer say that an earlier attempt
 * was not stored, so the run must go again under the same id. */
static void put_off(Desk *desk, Parcel *parcel, const char *hitch)
{
    if (!parcel->hitch)
        desk_alert(desk, TONE_ODD, _("Not received yet: %s"), hitch);
    wire_read_text(&parcel->hitch, hitch);
    parcel->due_mono_ms = desk->now_mono_ms + RETRY_MS;
}

static void on_reply(Wire__Reply *given, const GError *error, void *data)
{
    g_autoptr(Wire__Reply) reply = given;
    Parcel *parcel = data;
    Desk *desk = parcel->spool->user_data;
    parcel->is_under_way = false;
    if (error && error_kind(error) == ERROR_UNAVAILABLE) {
        put_off(desk, parcel, error->message);
    } else if (error) {
        parcel_refuse(parcel, error->message);
        desk_alert(desk, TONE_BAD, _("Refused: %s"), error->message);
    } else {
        g_autofree char *warning = parcel_confirm(parcel, reply);
        if (warning)
            desk_alert(desk, TONE_ODD, "%s", warning);
    }
    desk->model->revision++;
    desk->host.on_change(desk->host.data);
}

void outbox_send_due(Desk *desk)
{
    for (guint i = 0; desk->link_state == LINK_ONLINE && i < count_parcels(desk); i++) {
        Parcel *parcel = parcel_at(desk, i);
        if (parcel->refusal || parcel->is_under_way || desk->now_mono_ms < parcel->due_mono_ms)
            continue;
        parcel->is_under_way = parcel->may_have_arrived = true;
        desk->host.send(parcel->request, on_reply, parcel, desk->host.data);
        desk->model->revision++;
    }
}

/* A new attempt at a problem takes the place of those that were refused. */
static void drop_refused(Desk *desk, const char *problem)
{
    for (guint i = count_parcels(desk); i-- > 0;)
        if (parcel_at(desk, i)->refusal &&
            strcmp(parcel_at(desk, i)->request->submit->problem, problem) == 0)
            parcel_cancel(parcel_at(desk, i));
}

void outbox_post(Desk *desk, const Wire__Request *submit)
{
    g_autoptr(GError) error = NULL;
    Wire__Request addressed = *submit;
    spool_address(desk->spool, &addressed);
    const Parcel *parcel = spool_add(desk->spool, &addressed, &error);
    drop_refused(desk, parcel->request->submit->problem);
    if (error && desk->link_state != LINK_ONLINE)
        desk_tell(desk, TONE_PLAIN, _("Keep this window open: %s"), error->message);
    desk->model->revision++;
    outbox_send_due(desk);
}

void outbox_pause(Desk *desk)
{
    for (guint i = 0; i < count_parcels(desk); i++) {
        desk->host.forget(parcel_at(desk, i), desk->host.data);
        parcel_at(desk, i)->is_under_way = false;
    }
}

void outbox_resume(Desk *desk)
{
    if (!desk->spool)
        return;
    outbox_pause(desk);
    spool_reload(desk->spool, desk->me);
    desk->model->revision++;
    outbox_send_due(desk);
}

unsigned outbox_count_waiting(const Desk *desk)
{
    unsigned count = 0;
    for (guint i = 0; i < count_parcels(desk); i++)
        count += !parcel_at(desk, i)->refusal;
    return count;
}

bool outbox_is_safe(const Desk *desk)
{
    for (guint i = 0; i < count_parcels(desk); i++)
        if (!parcel_at(desk, i)->refusal && !parcel_at(desk, i)->is_on_disk)
            return false;
    return true;
}

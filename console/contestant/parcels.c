#include "console/contestant/parcels.h"

#include "console/ui/frame/form.h"
#include "console/ui/frame/outbox.h"

void parcels_list(View *view)
{
    const GPtrArray *parcels = view->desk->spool->parcels;
    for (guint i = parcels->len; i-- > 0;)
        list_add(view->list, ITEM_NOT_OPENED + ((const Parcel *)parcels->pdata[i])->number);
}

Parcel *parcel_of_item(const Desk *desk, ItemId id)
{
    return id >= ITEM_NOT_OPENED ? spool_parcel(desk->spool, id - ITEM_NOT_OPENED) : NULL;
}

const Parcel *parcel_on(const Desk *desk, const char *problem)
{
    for (guint i = 0; desk->spool && i < desk->spool->parcels->len; i++) {
        const Parcel *parcel = desk->spool->parcels->pdata[i];
        if (!parcel->refusal && g_str_equal(parcel->request->submit->problem, problem))
            return parcel;
    }
    return NULL;
}

Parcel *parcel_selected(const View *view)
{
    return parcel_of_item(view->desk, view->list->selected);
}

Phrase parcel_state(const Parcel *parcel)
{
    if (parcel->refusal)
        return phrase_of(TONE_ODD, _("Refused"));
    return phrase_of(TONE_WAITING, parcel->is_under_way ? _("Sending…") : _("NOT RECEIVED YET"));
}

void parcel_pane_draw(const Parcel *parcel, Area area)
{
    area_rule(&area, STYLE_PLAIN, _("%s · not received"),
              parcel->request->submit->sources[0]->name);
    area = area_inset(area, 2);
    g_autoptr(Page) page = page_new(area.width);
    g_autofree char *refusal = words_as_sentence(parcel->refusal ? parcel->refusal : "");
    if (parcel->refusal) {
        page_write(page, STYLE_BAD, "%s.\n\n", refusal);
        page_write(page, STYLE_PLAIN, _("It does not count, and costs you nothing."));
    } else if (parcel->hitch) {
        g_autofree char *hitch = words_as_sentence(parcel->hitch);
        page_write(page, STYLE_ODD, "%s.\n\n", hitch);
        page_write(page, STYLE_WAITING,
                   _("Keep this window open. It is tried again every few seconds, and counts once, "
                     "from the moment when it arrives."));
    } else {
        page_write(
            page, STYLE_WAITING,
            _("The jury does not have this yet. It is sent by itself, once, when the link is "
              "there, and counts from the moment when it arrives."));
        page_gap(page);
        page_write(page, STYLE_PLAIN,
                   parcel->is_on_disk
                       ? _("It is saved on this machine. If you close this window, run agon again.")
                       : _("It could not be saved on this machine, so keep this window open."));
    }
    page_draw(page, 0, area);
}

static void cancel(Desk *desk, ItemId id)
{
    Parcel *parcel = parcel_of_item(desk, id);
    if (!parcel || parcel->is_under_way) {
        desk_tell(desk, TONE_PLAIN, _("Too late to cancel: it has been sent."));
        return;
    }
    parcel_cancel(parcel);
    view_expire_list(desk_top(desk));
    desk_tell(desk, TONE_PLAIN, _("It will not be sent."));
}

static void agree(View *dialog)
{
    Desk *desk = dialog->desk;
    ItemId id = dialog->item;
    desk_close(dialog);
    cancel(desk, id);
}

static void compose_question(View *view, Form *form)
{
    const Parcel *parcel = parcel_of_item(view->desk, view->item);
    if (!parcel || parcel->is_under_way) {
        form_paragraph(form, STYLE_PLAIN, _("Too late to cancel: it has been sent."));
        form_button(form, desk_close, _("Close"));
        return;
    }
    form_paragraph(
        form, STYLE_PLAIN,
        parcel->may_have_arrived
            ? _("%s will not be sent to problem %s. But if it got through just as the link "
                "failed, it counts, and will appear under Runs.")
            : _("%s will not be sent to problem %s. The file itself stays."),
        parcel->request->submit->sources[0]->name, parcel->request->submit->problem);
    form_button(form, agree, _("Do not send"));
    form_button(form, desk_close, _("Let it wait"));
}

void parcel_ask_to_cancel(View *view)
{
    static const ViewKind question = {.title = N_("Cancel the submission"),
                                      .compose = compose_question};
    const Parcel *parcel = parcel_selected(view);
    if (!parcel)
        desk_tell(view->desk, TONE_PLAIN, _("Only a run that is not received can be cancelled."));
    else if (parcel->refusal || parcel->is_under_way)
        cancel(view->desk, view->list->selected);
    else
        desk_open(view->desk, &question, view->list->selected);
}

void parcel_send_again(View *view)
{
    const Parcel *parcel = parcel_selected(view);
    if (parcel->refusal)
        outbox_post(view->desk, parcel->request);
    else
        desk_tell(view->desk, TONE_PLAIN, _("It is sent by itself, and only once."));
}

const char *parcel_label_for_cancel(const View *view)
{
    const Parcel *parcel = parcel_selected(view);
    if (!parcel || parcel->is_under_way)
        return NULL;
    return parcel->refusal ? _("Remove") : _("Do not send");
}

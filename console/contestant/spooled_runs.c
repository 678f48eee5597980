#include "console/contestant/spooled_runs.h"

#include "console/ui/frame/form.h"
#include "console/ui/frame/outbox.h"

void spooled_runs_list(View *view)
{
    const GPtrArray *spooled_runs = view->app->spool->spooled_runs;
    for (guint i = spooled_runs->len; i-- > 0;)
        list_add(view->list,
                 ITEM_NOT_OPENED + ((const SpooledRun *)spooled_runs->pdata[i])->number);
}

SpooledRun *spooled_run_of_item(const App *app, ItemId id)
{
    return id >= ITEM_NOT_OPENED ? spool_spooled_run(app->spool, id - ITEM_NOT_OPENED) : NULL;
}

const SpooledRun *spooled_run_on(const App *app, const char *problem)
{
    for (guint i = 0; app->spool && i < app->spool->spooled_runs->len; i++) {
        const SpooledRun *spooled = app->spool->spooled_runs->pdata[i];
        if (!spooled->refusal && g_str_equal(spooled->request->submit->problem, problem))
            return spooled;
    }
    return NULL;
}

SpooledRun *spooled_run_selected(const View *view)
{
    return spooled_run_of_item(view->app, view->list->selected);
}

Phrase spooled_run_state(const SpooledRun *spooled)
{
    if (spooled->refusal)
        return phrase_of(TONE_ODD, _("Refused"));
    return phrase_of(TONE_WAITING, spooled->is_under_way ? _("Sending…") : _("NOT RECEIVED YET"));
}

void spooled_run_pane_draw(const SpooledRun *spooled, Area area)
{
    area_rule(&area, STYLE_PLAIN, _("%s · not received"),
              spooled->request->submit->sources[0]->name);
    area = area_inset(area, 2);
    g_autoptr(Page) page = page_new(area.width);
    g_autofree char *refusal = words_as_sentence(spooled->refusal ? spooled->refusal : "");
    if (spooled->refusal) {
        page_write(page, STYLE_BAD, "%s.\n\n", refusal);
        page_write(page, STYLE_PLAIN, _("It does not count, and costs you nothing."));
    } else if (spooled->hitch) {
        g_autofree char *hitch = words_as_sentence(spooled->hitch);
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
                   spooled->is_on_disk
                       ? _("It is saved on this machine. If you close this window, run agon again.")
                       : _("It could not be saved on this machine, so keep this window open."));
    }
    page_draw(page, 0, area);
}

static void cancel(App *app, ItemId id)
{
    SpooledRun *spooled = spooled_run_of_item(app, id);
    if (!spooled || spooled->is_under_way) {
        app_tell(app, TONE_PLAIN, _("Too late to cancel: it has been sent."));
        return;
    }
    spooled_run_cancel(spooled);
    view_expire_list(app_top(app));
    app_tell(app, TONE_PLAIN, _("It will not be sent."));
}

static void agree(View *dialog)
{
    App *app = dialog->app;
    ItemId id = dialog->item;
    app_close(dialog);
    cancel(app, id);
}

static void compose_question(View *view, Form *form)
{
    const SpooledRun *spooled = spooled_run_of_item(view->app, view->item);
    if (!spooled || spooled->is_under_way) {
        form_paragraph(form, STYLE_PLAIN, _("Too late to cancel: it has been sent."));
        form_button(form, app_close, _("Close"));
        return;
    }
    form_paragraph(
        form, STYLE_PLAIN,
        spooled->may_have_arrived
            ? _("%s will not be sent to problem %s. But if it got through just as the link "
                "failed, it counts, and will appear under Runs.")
            : _("%s will not be sent to problem %s. The file itself stays."),
        spooled->request->submit->sources[0]->name, spooled->request->submit->problem);
    form_button(form, agree, _("Do not send"));
    form_button(form, app_close, _("Let it wait"));
}

void spooled_run_ask_to_cancel(View *view)
{
    static const ViewKind question = {.title = N_("Cancel the submission"),
                                      .compose = compose_question};
    const SpooledRun *spooled = spooled_run_selected(view);
    if (!spooled)
        app_tell(view->app, TONE_PLAIN, _("Only a run that is not received can be cancelled."));
    else if (spooled->refusal || spooled->is_under_way)
        cancel(view->app, view->list->selected);
    else
        app_open(view->app, &question, view->list->selected);
}

void spooled_run_send_again(View *view)
{
    const SpooledRun *spooled = spooled_run_selected(view);
    if (spooled->refusal)
        outbox_post(view->app, spooled->request);
    else
        app_tell(view->app, TONE_PLAIN, _("It is sent by itself, and only once."));
}

const char *spooled_run_label_for_cancel(const View *view)
{
    const SpooledRun *spooled = spooled_run_selected(view);
    if (!spooled || spooled->is_under_way)
        return NULL;
    return spooled->refusal ? _("Remove") : _("Do not send");
}

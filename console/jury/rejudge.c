/* A rejudge's dialogs: the reason, the preview with the decision, and the undoing. */
#include "console/jury/jury.h"

#include "console/jury/effects.h"
#include "console/jury/poll.h"
#include "console/ui/frame/confirm.h"
#include "console/ui/frame/form.h"

#include <string.h>

#define BAR_COLUMNS 20

bool rejudge_awaits_decision(const Wire__Rejudge *rejudge)
{
    return rejudge->state == WIRE__REJUDGE_STATE__TRYING ||
           rejudge->state == WIRE__REJUDGE_STATE__READY;
}

static const char *describe_filter(const char *filter)
{
    return filter[strspn(filter, " ")] ? filter : "all runs";
}

/* NULL until it has come. */
static const Wire__Rejudge *follow_rejudge(View *view)
{
    g_autoptr(Arena) arena = arena_new();
    const Wire__Reply *reply =
        poll_follow(view->state, view, action_get_rejudge(arena, view->item, ANSWER_AT_ONCE),
                    model_rejudge(view->model, view->item), WIRE__REPLY__BODY_REJUDGE);
    return reply ? reply->rejudge : NULL;
}

static void write_trial(Form *form, const Model *model, const Wire__Rejudge *rejudge)
{
    unsigned changes = effects_count_changes(model, rejudge);
    form_title(form, "Rejudge %u, of %s", rejudge->id, describe_filter(rejudge->filter));
    form_label(form, "Reason");
    page_write(form->page, STYLE_PLAIN, "%s", rejudge->reason);
    form_label(form, "Trial");
    page_bar(form->page, STYLE_KEY, BAR_COLUMNS, rejudge->tried_count, rejudge->run_count);
    page_write(form->page, STYLE_PLAIN, "  %u of %u judged · %u result%s", rejudge->tried_count,
               rejudge->run_count, changes, changes == 1 ? " changes" : "s change");
}

static void write_effects(View *view, const Wire__Rejudge *rejudge, Direction direction)
{
    Form *form = view->form;
    if (!rejudge) {
        form_paragraph(form, STYLE_PLAIN, "%s",
                       query_excuse(&((Poll *)view->state)->query, view->app));
        return;
    }
    effects_write_changes(form->page, view->model, rejudge, direction, DIALOG_MAX_ROWS);
    effects_write_moves(form->page, view->model, rejudge->moves, rejudge->n_moves, direction,
                        DIALOG_MAX_ROWS);
}

static void apply(View *view)
{
    const Wire__Rejudge *shown = follow_rejudge(view);
    g_autoptr(Arena) arena = arena_new();
    if (!shown || shown->state == WIRE__REJUDGE_STATE__TRYING)
        form_complain(view->form, "Wait for the trial to end, so that you see what you apply.");
    else
        request_send(view, action_apply_rejudge(arena, view->item),
                     (FollowUp){.news = "The rejudge is applied."});
}

static void discard(View *view)
{
    g_autoptr(Arena) arena = arena_new();
    request_send(view, action_discard_rejudge(arena, view->item),
                 (FollowUp){.news = "The rejudge is discarded. No verdict has changed."});
}

static void compose_preview(View *view, Form *form)
{
    const Wire__Rejudge *summary = model_rejudge(view->model, view->item);
    if (summary && !rejudge_awaits_decision(summary) && !request_is_awaited(view)) {
        form_paragraph(form, STYLE_WAITING, "! Another judge has %s this rejudge meanwhile.",
                       rejudge_state_name(summary->state));
        form_button(form, app_close, "Close");
        return;
    }
    const Wire__Rejudge *rejudge = follow_rejudge(view);
    unsigned changes = rejudge ? effects_count_changes(view->model, rejudge) : 0;
    if (rejudge)
        write_trial(form, view->model, rejudge);
    write_effects(view, rejudge, AS_DONE);
    form_conclusion(form, STYLE_PLAIN,
                    "Nothing has changed yet. If you apply, the affected teams are told.");
    form_button(form, apply, changes ? "Apply %u change%s" : "Apply", changes,
                text_plural(changes));
    form_button(form, discard, "Discard");
    form_start_here(form);
    form_button(form, app_close, "Decide later");
}

static void close_preview(View *view)
{
    query_clear(&((Poll *)view->state)->query);
}

static const ViewKind preview_dialog = {
    .title = "Rejudge",
    .state_bytes = sizeof(Poll),
    .close = close_preview,
    .compose = compose_preview,
};

static Field *undo_reason(const View *view)
{
    return app_draft(view->app, FIELD_LINE, "reason to undo a rejudge");
}

static void send_undo(View *view)
{
    g_autoptr(Arena) arena = arena_new();
    request_send(view,
                 action_decide_rejudge(arena, view->item, WIRE__REJUDGE_STATE__UNDONE,
                                       field_text(undo_reason(view))),
                 (FollowUp){.draft = undo_reason(view), .news = "The rejudge is undone."});
}

static void undo(View *view)
{
    const Wire__Rejudge *shown = follow_rejudge(view);
    if (!shown)
        form_complain(view->form, "Wait for the preview, so that you see what you undo.");
    else if (field_is_blank(undo_reason(view)))
        form_complain(view->form, "Give a reason. It is kept in the log.");
    else
        confirm(view, (Confirmation){"Undo the rejudge", "Undo", send_undo, true},
                "Results that go back to what they were: %u. Their teams are told.",
                effects_count_changes(view->model, shown));
}

static void compose_undoing(View *view, Form *form)
{
    form_title(form, "Undo rejudge %u", view->item);
    form_field(form, "Reason", undo_reason(view), 1);
    write_effects(view, follow_rejudge(view), AS_UNDONE);
    form_button(form, undo, "Undo");
    form_button(form, app_close, "Cancel");
}

void rejudge_take_up(App *app, ItemId id)
{
    static const ViewKind undo_dialog = {
        .title = "Undo",
        .state_bytes = sizeof(Poll),
        .close = close_preview,
        .compose = compose_undoing,
    };
    const Wire__Rejudge *rejudge = model_rejudge(app->model, id);
    if (rejudge_awaits_decision(rejudge))
        app_open(app, &preview_dialog, id);
    else if (rejudge->state == WIRE__REJUDGE_STATE__APPLIED)
        app_open(app, &undo_dialog, id);
    else
        app_tell(app, TONE_PLAIN, "Rejudge %u is %s, so nothing of it stands.", id,
                 rejudge_state_name(rejudge->state));
}

typedef struct {
    char *filter;
    unsigned run_count;
    Field *reason;
    int spares_accepted;
} Proposal;

static void show_trial(App *app, const Wire__Reply *reply)
{
    if (reply->body_case != WIRE__REPLY__BODY_REJUDGE)
        return;
    all_runs_unmark(app_top(app));
    app_open(app, &preview_dialog, reply->rejudge->id);
    if (reply->rejudge->n_skipped_runs > 0)
        app_tell(app, TONE_WAITING, "Runs left out because they have no verdict yet: %zu.",
                 reply->rejudge->n_skipped_runs);
}

static void start_trial(View *view)
{
    const Proposal *proposal = view->state;
    g_autoptr(Arena) arena = arena_new();
    Wire__Request *request =
        action_start_rejudge(arena, proposal->filter, field_text(proposal->reason));
    request->start_rejudge->spares_accepted = proposal->spares_accepted;
    if (field_is_blank(proposal->reason))
        form_complain(view->form, "Give a reason. It is kept in each run's history.");
    else
        request_send(view, request, (FollowUp){.draft = proposal->reason, .go_on = show_trial});
}

static void compose_proposal(View *view, Form *form)
{
    Proposal *proposal = view->state;
    form_title(form, "Rejudge %u run%s", proposal->run_count, text_plural(proposal->run_count));
    form_label(form, "Runs");
    page_write_cut(form->page, STYLE_PLAIN, "%s", describe_filter(proposal->filter));
    form_field(form, "Reason", proposal->reason, 2);
    form_choice(form, "Accepted", &proposal->spares_accepted, 0, 1,
                proposal->spares_accepted ? "runs stand as they are" : "runs are rejudged too");
    form_paragraph(form, STYLE_FAINT,
                   "They are judged again on the side. You see what would change, and teams see "
                   "nothing unless you then apply it.");
    form_button(form, start_trial, "Start the trial");
    form_button(form, app_close, "Cancel");
}

static void close_proposal(View *view)
{
    g_free(((Proposal *)view->state)->filter);
}

static const ViewKind proposal_dialog = {
    .title = "Rejudge",
    .state_bytes = sizeof(Proposal),
    .close = close_proposal,
    .compose = compose_proposal,
};

void rejudge_open(View *view, const char *filter, unsigned run_count)
{
    Field *reason = app_draft(view->app, FIELD_LINE, "reason");
    *(Proposal *)app_open(view->app, &proposal_dialog, 0)->state =
        (Proposal){g_strdup(filter), run_count, .reason = reason};
}

/* The last step of a ruling: the broker's preview of it, and the decision. */
#include "console/jury/rulings.h"

#include "console/jury/effects.h"
#include "console/jury/jury.h"
#include "console/jury/poll.h"
#include "console/ui/frame/form.h"

typedef struct {
    Wire__Request *request;
    Field *reason; /* NULL unless the ruling was typed in the dialog below. */
    Poll poll;
} RulingReview;

static RulingKind kind_of(const View *view)
{
    return ((const RulingReview *)view->state)->request->rule->kind;
}

static const Wire__Preview *follow_preview(View *view)
{
    RulingReview *review = view->state;
    g_autoptr(Arena) arena = arena_new();
    const Wire__Reply *reply =
        poll_follow(&review->poll, view, action_preview(arena, review->request), NULL,
                    WIRE__REPLY__BODY_PREVIEW);
    return reply ? reply->preview : NULL;
}

static void tell_effect(App *app, const Wire__Reply *reply)
{
    if (reply->body_case == WIRE__REPLY__BODY_RULING)
        app_tell(app, TONE_GOOD, "Ruling %u: %s.", reply->ruling->id, reply->ruling->effect);
}

/* What was typed is sent from its own dialog, where a refusal can be mended. Starting or stopping
 * the clock does not wait for its preview. */
static void send_ruling(View *view)
{
    RulingReview *review = view->state;
    FollowUp follow_up = {.draft = review->reason, .go_on = tell_effect};
    if (!review->reason) {
        request_send(view, review->request, follow_up);
    } else if (!follow_preview(view) && !review->poll.query.failure) {
        form_complain(view->form, "Wait for the preview, so that you see what you do.");
    } else {
        g_autoptr(Wire__Request) request = g_steal_pointer(&review->request);
        View *typed = view->below;
        app_close(view);
        request_send(typed, request, follow_up);
    }
}

static const char *describe_way_back(RulingKind kind)
{
    if (ruling_forms[kind].can_be_undone)
        return "It can be undone.";
    bool has_opposite =
        kind == RULING_PAUSE || kind == RULING_RESUME || ruling_forms[kind].leaves_standings;
    return has_opposite ? "" : "This cannot be undone.";
}

static void write_readiness(const Model *model, Form *form)
{
    if (model->health)
        form_paragraph(form, STYLE_PLAIN, "It lasts %s. Teams online: %u of %u.",
                       format_clock(model->contest->duration_ms).text, model->health->teams_online,
                       model->health->team_count);
    if (testers_count_online(model) == 0)
        form_paragraph(form, STYLE_BAD, "! No tester is online, so runs will have to wait.");
}

static void write_hidden_runs(const Model *model, Form *form)
{
    unsigned hidden = 0;
    unsigned pending = 0;
    for (guint i = 0; i < model->runs->len; i++) {
        const Wire__Run *run = model->runs->pdata[i];
        if (run->counting != WIRE__COUNTING__COUNTED)
            continue;
        hidden += run->contest_ms >= model->contest->freeze_contest_ms;
        pending += verdict_is_pending(run->verdict);
    }
    form_paragraph(form, STYLE_PLAIN, "Runs sent since the freeze: %u.", hidden);
    if (pending)
        form_paragraph(form, STYLE_BAD, "! Runs with no verdict yet: %u.", pending);
}

static void write_circumstances(const Model *model, RulingKind kind, Form *form)
{
    if (kind == RULING_START)
        write_readiness(model, form);
    else if (kind == RULING_THAW)
        write_hidden_runs(model, form);
    else if (kind == RULING_FREEZE && model->contest->has_freeze)
        form_paragraph(form, STYLE_PLAIN, "Left alone, they freeze by themselves at %s.",
                       format_clock_minutes(model->contest->freeze_contest_ms).text);
}

static void compose(View *view, Form *form)
{
    const RulingReview *review = view->state;
    RulingKind kind = kind_of(view);
    const Wire__Preview *preview = follow_preview(view);
    form_title(form, "%s", ruling_wordings[kind].title);
    if (preview && review->reason)
        form_paragraph(form, STYLE_STRONG, "The ruling: %s.", preview->effect);
    form_paragraph(form, STYLE_PLAIN, "%s %s", ruling_wordings[kind].consequence,
                   describe_way_back(kind));
    write_circumstances(view->model, kind, form);
    if (preview)
        effects_write_preview(form->page, view->model, kind, preview, DIALOG_MAX_ROWS);
    else
        poll_write_missing_preview(&review->poll, view, form);
    form_button(form, send_ruling, "%s", ruling_wordings[kind].verb);
    form_start_here(form);
    form_button(form, app_close, "Cancel");
}

static void close_review(View *view)
{
    RulingReview *review = view->state;
    wire_free(review->request);
    query_clear(&review->poll.query);
}

void ruling_review_open(App *app, const Wire__Request *request, Field *reason)
{
    static const ViewKind review_dialog = {.title = "Ruling",
                                           .state_bytes = sizeof(RulingReview),
                                           .close = close_review,
                                           .compose = compose};
    *(RulingReview *)app_open(app, &review_dialog, 0)->state =
        (RulingReview){.request = wire_clone(request), .reason = reason};
}

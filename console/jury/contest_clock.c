/* The dialog that starts the contest and freezes or thaws the standings. Its item is the change,
 * fixed on opening, so that the button cannot take on another meaning under the hand. */
#include "console/jury/jury.h"

#include "console/actions.h"
#include "console/ui/frame/errand.h"
#include "console/ui/frame/form.h"

static void change_clock(View *view)
{
    g_autoptr(Arena) arena = arena_new();
    errand_send(view, action_rule(arena, view->item, NULL), (Sequel){0});
}

static void compose_start(const Model *model, Form *form)
{
    const Wire__Health *health = model->health;
    form_title(form, "Start the contest");
    form_paragraph(form, STYLE_PLAIN,
                   "Every team sees the problems at once, and the clock runs for %s. This cannot "
                   "be undone.",
                   format_clock(model->contest->duration_ms).text);
    if (health)
        form_paragraph(form, STYLE_PLAIN, "Teams online: %u of %u.", health->teams_online,
                       health->team_count);
    if (testers_count_online(model) == 0)
        form_paragraph(form, STYLE_BAD, "! No tester is online, so runs will have to wait.");
    form_button(form, change_clock, "Start now");
}

static void compose_freeze(const Model *model, Form *form)
{
    form_title(form, "Freeze the standings");
    form_paragraph(form, STYLE_PLAIN,
                   "From now on the public standings hide new verdicts, until you thaw them after "
                   "the end. Teams still see their own verdicts.");
    if (model->contest->has_freeze)
        form_paragraph(form, STYLE_PLAIN, "Left alone, they freeze by themselves at %s.",
                       format_clock_minutes(model->contest->freeze_contest_ms).text);
    form_button(form, change_clock, "Freeze now");
}

static void compose_thaw(const Model *model, Form *form)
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
    form_title(form, "Thaw the standings");
    form_paragraph(form, STYLE_PLAIN,
                   "Everyone sees the final standings, with the %u run%s sent since the freeze. "
                   "This cannot be undone.",
                   hidden, text_plural(hidden));
    if (pending)
        form_paragraph(form, STYLE_BAD, "! Runs with no verdict yet: %u.", pending);
    form_button(form, change_clock, "Thaw now");
}

static void compose(View *view, Form *form)
{
    static void (*const composers[RULING_KIND_COUNT])(const Model *model, Form *form) = {
        [RULING_START] = compose_start,
        [RULING_FREEZE] = compose_freeze,
        [RULING_THAW] = compose_thaw,
    };
    composers[view->item](view->model, form);
    form_start_here(form);
    form_button(form, desk_close, "Cancel");
}

static const ViewKind clock_dialog = {.title = "Contest clock", .compose = compose};

void contest_clock_open(View *view)
{
    Phase phase = view->model->contest->phase;
    if (phase == PHASE_BEFORE || phase == PHASE_RUNNING)
        desk_open(view->desk, &clock_dialog, phase == PHASE_BEFORE ? RULING_START : RULING_FREEZE);
    else if (phase == PHASE_FROZEN)
        desk_tell(view->desk, TONE_PLAIN, "The standings are frozen. Thaw them after the end.");
    else if (model_is_frozen(view->model))
        desk_open(view->desk, &clock_dialog, RULING_THAW);
    else
        desk_tell(view->desk, TONE_PLAIN, "The contest is over, and its standings are public.");
}

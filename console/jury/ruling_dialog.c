/* The dialog of any ruling. Its item is the kind, fixed on opening, so that the button cannot take
 * on another meaning under the hand. One that needs typing is confirmed in a second step. */
#include "console/jury/rulings.h"

#include "console/actions.h"
#include "console/jury/jury.h"
#include "console/ui/frame/confirm.h"
#include "console/ui/frame/errand.h"
#include "console/ui/frame/form.h"
#include "shared/base/error.h"

const RulingWording ruling_wordings[RULING_KIND_COUNT] = {
    [RULING_START] = {"Start the contest", "Start now",
                      "Every team sees the problems at once, and the clock runs."},
    [RULING_HOLD] = {"Hold the start", "Hold",
                     "The scheduled start is called off, and the contest waits for the jury."},
    [RULING_PAUSE] = {"Pause the clock", "Pause now",
                      "The clock stops for everyone, and the end moves later by as long."},
    [RULING_RESUME] = {"Resume the clock", "Resume now",
                       "The clock goes on from where it stopped."},
    [RULING_EXTEND] = {"Extend or shorten the contest", "Move the end",
                       "The end moves for every team."},
    [RULING_REMOVE_INTERVAL] =
        {"Remove an interval", "Remove",
         "Later runs count as sent that much sooner, and the end moves later."},
    [RULING_EXTRA_TIME] = {"Give a team or a room extra time", "Give the time",
                           "Their end moves later. The thaw and the analysis wait for them."},
    [RULING_FREEZE] =
        {"Freeze the standings", "Freeze now",
         "The public standings hide new verdicts until the thaw. Teams see their own."},
    [RULING_THAW] = {"Thaw the standings", "Thaw now",
                     "Everyone sees the true standings, and nobody can get more time."},
    [RULING_FINALIZE] = {"Finalize the results", "Finalize",
                         "The results are locked. Every run and question must be settled first."},
    [RULING_ANALYSIS] = {"Begin the analysis", "Begin now",
                         "Teams see every test, and may submit runs that do not count."},
    [RULING_VERDICT] = {"Override the run's verdict", "Override",
                        "This stands in place of the judged result. The team is told."},
    [RULING_IGNORE] = {"Ignore the run", "Ignore",
                       "The standings are as if it had never been sent. The team is told."},
    [RULING_PENALTY] = {"Change the team's penalty", "Change the penalty",
                        "The team's total changes, and perhaps its rank."},
    [RULING_POINTS] = {"Change the team's points", "Change the points",
                       "The team's total changes, and perhaps its rank."},
    [RULING_WITHDRAW] = {"Withdraw the problem", "Withdraw",
                         "It counts for nobody, and every team's total is worked out without it."},
    [RULING_DISQUALIFY] = {"Disqualify the team", "Disqualify",
                           "The team loses its rank, and those below it move up."},
    [RULING_UNDO] = {"Undo a ruling", "Undo", "Everything is as if it had never been made."},
};

typedef struct {
    Subject subject;
    int is_for_room;
    int verdict;
    Field *who, *from, *to, *amount, *reason;
} Draft;

static const RulingForm *form_of(const View *view)
{
    return &ruling_forms[view->item];
}

static bool needs_typing(const View *view)
{
    return form_of(view)->needs_reason || form_of(view)->amount != AMOUNT_NONE;
}

static char *typed(Arena *arena, const Field *field)
{
    return g_strstrip(arena_text(arena, field_text(field)));
}

static bool read_time(const char *text, int64_t *out_ms, GError **error)
{
    return duration_parse(text, 0, out_ms) ||
           error_set(error, ERROR_INPUT, "write both times as the clock showed them, like 1:20");
}

static bool read_subject(const View *view, Arena *arena, Wire__Ruling *ruling, GError **error)
{
    const Draft *draft = view->state;
    switch (form_of(view)->subject) {
    case ABOUT_INTERVAL:
        return read_time(typed(arena, draft->from), &ruling->from_contest_ms, error) &&
               read_time(typed(arena, draft->to), &ruling->to_contest_ms, error);
    case ABOUT_TEAM_OR_ROOM:
        *(draft->is_for_room ? &ruling->room : &ruling->team) = typed(arena, draft->who);
        return !field_is_blank(draft->who) ||
               error_set(error, ERROR_INPUT, "say who gets the time");
    case ABOUT_TEAM:
    case ABOUT_ACCOUNT:
        ruling->team = arena_text(arena, g_quark_to_string(draft->subject.team));
        break;
    case ABOUT_PROBLEM:
        ruling->problem = arena_text(arena, g_quark_to_string(draft->subject.problem));
        break;
    case ABOUT_RUN:
    case ABOUT_RULING:
        ruling->target = view->item == RULING_UNDO ? draft->subject.ruling : draft->subject.run;
        break;
    case ABOUT_CLOCK:
        break;
    }
    return true;
}

static bool read_amount(const View *view, Arena *arena, Wire__Ruling *ruling, GError **error)
{
    const Draft *draft = view->state;
    ruling->verdict = draft->verdict;
    ruling->has_amount = !field_is_blank(draft->amount);
    if (view->item == RULING_VERDICT && draft->verdict == VERDICT_NONE)
        return error_set(error, ERROR_INPUT, "choose the verdict with ←→");
    if (ruling->has_amount)
        return ruling_amount_parse(view->item, typed(arena, draft->amount), &ruling->amount, error);
    return form_of(view)->amount == AMOUNT_NONE || view->item == RULING_VERDICT ||
           error_set(error, ERROR_INPUT, "say how much");
}

/* NULL, after complaining, if something is missing. */
static Wire__Request *read_request(View *view, Arena *arena)
{
    const Draft *draft = view->state;
    g_autoptr(GError) error = NULL;
    Wire__Request *request =
        action_rule(arena, view->item, needs_typing(view) ? typed(arena, draft->reason) : NULL);
    if (!read_subject(view, arena, request->rule, &error) ||
        !read_amount(view, arena, request->rule, &error))
        form_complain(view->form, "%s.", error->message);
    else if (form_of(view)->needs_reason && field_is_blank(draft->reason))
        form_complain(view->form, "Give a reason. It is kept with the ruling.");
    else
        return request;
    return NULL;
}

static void tell_effect(Desk *desk, const Wire__Reply *reply)
{
    if (reply->body_case == WIRE__REPLY__BODY_RULING)
        desk_tell(desk, TONE_GOOD, "Ruling %u: %s.", reply->ruling->id, reply->ruling->effect);
}

static void send_ruling(View *view)
{
    g_autoptr(Arena) arena = arena_new();
    const Wire__Request *request = read_request(view, arena);
    Field *reason = needs_typing(view) ? ((Draft *)view->state)->reason : NULL;
    if (request)
        errand_send(view, request, (Sequel){.draft = reason, .go_on = tell_effect});
}

static const char *team_name(const Model *model, const char *login)
{
    const Placing *placing = model_placing(model, login);
    return placing ? placing->name : login;
}

static char *describe_effect(const Model *model, const Wire__Ruling *ruling)
{
    if (ruling->kind == RULING_REMOVE_INTERVAL)
        return g_strdup_printf("the time from %s to %s does not count",
                               format_clock(ruling->from_contest_ms).text,
                               format_clock(ruling->to_contest_ms).text);
    g_autofree char *team = g_strdup(team_name(model, ruling->team));
    return ruling_describe(&(Ruling){.kind = ruling->kind,
                                     .target = ruling->target,
                                     .team = team,
                                     .room = *ruling->room ? ruling->room : NULL,
                                     .problem = ruling->problem,
                                     .verdict = ruling->verdict,
                                     .has_amount = ruling->has_amount,
                                     .amount = ruling->amount});
}

static const char *describe_way_back(RulingKind kind)
{
    if (kind == RULING_PAUSE || kind == RULING_RESUME)
        return "";
    return ruling_forms[kind].can_be_undone ? "It can be undone." : "This cannot be undone.";
}

static void review(View *view)
{
    const RulingWording *wording = &ruling_wordings[view->item];
    g_autoptr(Arena) arena = arena_new();
    const Wire__Request *request = read_request(view, arena);
    if (!request)
        return;
    g_autofree char *effect = describe_effect(view->model, request->rule);
    confirm(
        view, (Confirmation){wording->title, wording->verb, send_ruling, .starts_on_cancel = true},
        "The ruling: %s.\n\n%s %s", effect, wording->consequence, describe_way_back(view->item));
}

static void write_subject(const View *view, Form *form)
{
    Subject subject = ((const Draft *)view->state)->subject;
    const Wire__Run *run = model_run(view->model, subject.run);
    const Wire__Ruling *ruling = rulings_find_in(view->model, subject.ruling);
    const char *label = g_quark_to_string(subject.problem);
    const Wire__ProblemSummary *problem = label ? model_problem(view->model, label) : NULL;
    RulingSubject about = form_of(view)->subject;
    if (about == ABOUT_RUN && run)
        form_paragraph(form, STYLE_STRONG, "Run %u · %s · %s · %s", run->id, run->team_name,
                       run->problem, words_for_result(view->model, run).text);
    else if (about == ABOUT_TEAM)
        form_paragraph(form, STYLE_STRONG, "%s",
                       team_name(view->model, g_quark_to_string(subject.team)));
    else if (about == ABOUT_PROBLEM && problem)
        form_paragraph(form, STYLE_STRONG, "%s  %s", problem->label, problem->name);
    else if (about == ABOUT_RULING && ruling)
        form_paragraph(form, STYLE_STRONG, "Ruling %u: %s", ruling->id, ruling->effect);
    page_gap(form->page);
}

static void compose_amount(const View *view, Form *form)
{
    static const char *const labels[][2] = {
        [AMOUNT_MS] = {"Time", "as in 20m, or -20m to shorten"},
        [AMOUNT_MINUTES] = {"Minutes", "as in 20, or -20 to take off"},
        [AMOUNT_SCORE] = {"Points", "as in 5, or -5 to take off"},
    };
    const Draft *draft = view->state;
    const char *const *label = labels[form_of(view)->amount];
    const char *hint = view->item == RULING_VERDICT ? "without it, all for Accepted and else none"
                       : view->item == RULING_EXTRA_TIME ? "as in 20m"
                                                         : label[1];
    if (!label[0] ||
        (view->item == RULING_VERDICT && view->model->contest->scoring == SCORING_ICPC))
        return;
    form_field(form, label[0], draft->amount, 1);
    if (field_is_blank(draft->amount))
        page_write(form->page, STYLE_FAINT, " %s", hint);
}

static void compose_fields(View *view, Form *form)
{
    Draft *draft = view->state;
    write_subject(view, form);
    if (form_of(view)->subject == ABOUT_TEAM_OR_ROOM) {
        form_choice(form, "For", &draft->is_for_room, 0, 1,
                    draft->is_for_room ? "a room" : "a team");
        form_field(form, draft->is_for_room ? "Room" : "Login", draft->who, 1);
    } else if (form_of(view)->subject == ABOUT_INTERVAL) {
        form_field(form, "From", draft->from, 1);
        form_field(form, "To", draft->to, 1);
    } else if (view->item == RULING_VERDICT) {
        form_choice(form, "Verdict", &draft->verdict, VERDICT_AC, VERDICT_CE, "%s",
                    draft->verdict ? verdict_words(draft->verdict) : "choose one");
    }
    compose_amount(view, form);
    form_field(form, "Reason", draft->reason, 2);
    form_paragraph(form, STYLE_FAINT, "%s", ruling_wordings[view->item].consequence);
    form_button(form, review, "Review");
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

static void compose_question(View *view, Form *form)
{
    const Wire__Contest *contest = view->model->contest;
    form_paragraph(form, STYLE_PLAIN, "%s %s", ruling_wordings[view->item].consequence,
                   describe_way_back(view->item));
    if (view->item == RULING_START)
        write_readiness(view->model, form);
    else if (view->item == RULING_THAW)
        write_hidden_runs(view->model, form);
    else if (view->item == RULING_FREEZE && contest->has_freeze)
        form_paragraph(form, STYLE_PLAIN, "Left alone, they freeze by themselves at %s.",
                       format_clock_minutes(contest->freeze_contest_ms).text);
    form_button(form, send_ruling, "%s", ruling_wordings[view->item].verb);
    form_start_here(form);
}

static void compose(View *view, Form *form)
{
    form_title(form, "%s", ruling_wordings[view->item].title);
    if (needs_typing(view))
        compose_fields(view, form);
    else
        compose_question(view, form);
    form_button(form, desk_close, "Cancel");
}

static void close_draft(View *view)
{
    Draft *draft = view->state;
    field_free(draft->who);
    field_free(draft->from);
    field_free(draft->to);
    field_free(draft->amount);
}

static const ViewKind ruling_dialog = {
    .title = "Ruling",
    .state_bytes = sizeof(Draft),
    .close = close_draft,
    .compose = compose,
};

void ruling_dialog_open(Desk *desk, RulingKind kind, Subject subject)
{
    Draft *draft = desk_open(desk, &ruling_dialog, kind)->state;
    *draft = (Draft){
        .subject = subject,
        .who = field_new(FIELD_LINE),
        .from = field_new(FIELD_LINE),
        .to = field_new(FIELD_LINE),
        .amount = field_new(FIELD_LINE),
        .reason = desk_draft(desk, FIELD_LINE, "reason to %s", ruling_forms[kind].name),
    };
    field_set(draft->who, subject.team ? g_quark_to_string(subject.team) : "");
}

/* What has to be typed for a ruling. The dialog's item is the kind, fixed on opening, so that the
 * button cannot take on another meaning under the hand. */
#include "console/jury/rulings.h"

#include "console/jury/jury.h"
#include "console/ui/frame/form.h"
#include "console/ui/frame/pending_request.h"
#include "shared/base/error.h"

typedef struct {
    Subject subject;
    int is_for_room;
    int verdict;
    int part; /* The subtask or the problem, from 1; 0 for the whole. */
    Field *who, *from, *to, *amount, *reason, *password;
} RulingDraft;

static const RulingForm *form_of(const View *view)
{
    return &ruling_forms[view->item];
}

static const Wire__ProblemSummary *problem_of_run(const View *view)
{
    const Wire__Run *run = model_run(view->model, ((const RulingDraft *)view->state)->subject.run);
    return run ? model_problem(view->model, run->problem) : NULL;
}

/* An override may be for one of the run's subtasks, and points for one of the problems. */
static int count_parts(const View *view)
{
    const Wire__Contest *contest = view->model->contest;
    const Wire__ProblemSummary *problem = problem_of_run(view);
    if (view->item == RULING_POINTS)
        return (int)contest->n_problems;
    if (view->item != RULING_VERDICT || !problem || problem->n_subtasks < 2 ||
        contest->scoring == SCORING_ICPC || contest->scoring == SCORING_RUNTIME)
        return 0;
    return (int)problem->n_subtasks;
}

/* Its name or its label; empty for the whole. */
static const char *chosen_part(const View *view)
{
    int part = ((const RulingDraft *)view->state)->part;
    if (part == 0 || part > count_parts(view))
        return "";
    return view->item == RULING_POINTS ? view->model->contest->problems[part - 1]->label
                                       : problem_of_run(view)->subtasks[part - 1]->name;
}

static bool read_time(const char *text, int64_t *out_ms, GError **error)
{
    return duration_parse(text, 0, out_ms) ||
           error_set(error, ERROR_INPUT, "write both times as the clock showed them, like 1:20");
}

static bool read_subject(const View *view, Arena *arena, Wire__Ruling *ruling, GError **error)
{
    const RulingDraft *draft = view->state;
    switch (form_of(view)->subject) {
    case ABOUT_INTERVAL:
        return read_time(field_trimmed(arena, draft->from), &ruling->from_contest_ms, error) &&
               read_time(field_trimmed(arena, draft->to), &ruling->to_contest_ms, error);
    case ABOUT_TEAM_OR_ROOM:
        *(draft->is_for_room ? &ruling->room : &ruling->team) = field_trimmed(arena, draft->who);
        return !field_is_blank(draft->who) ||
               error_set(error, ERROR_INPUT, "say who gets the time");
    default:
        return true;
    }
}

static bool read_amount(const View *view, Arena *arena, Wire__Ruling *ruling, GError **error)
{
    const RulingDraft *draft = view->state;
    ruling->verdict = draft->verdict;
    ruling->has_amount = !field_is_blank(draft->amount);
    if (view->item == RULING_VERDICT && draft->verdict == VERDICT_NONE)
        return error_set(error, ERROR_INPUT, "choose the verdict with ←→");
    if (ruling->has_amount)
        return ruling_amount_parse(view->item, field_trimmed(arena, draft->amount), &ruling->amount,
                                   error);
    return form_of(view)->amount == AMOUNT_NONE || view->item == RULING_VERDICT ||
           error_set(error, ERROR_INPUT, "say how much");
}

static Wire__Request *request_about(Arena *arena, RulingKind kind, Subject subject,
                                    const char *reason)
{
    Wire__Request *request = action_rule(arena, kind, reason);
    RulingSubject about = ruling_forms[kind].subject;
    if (about == ABOUT_TEAM || about == ABOUT_ACCOUNT)
        request->rule->team = arena_text(
            arena, g_quark_to_string(about == ABOUT_TEAM ? subject.team : subject.account));
    else if (about == ABOUT_PROBLEM)
        request->rule->problem = arena_text(arena, g_quark_to_string(subject.problem));
    else if (about == ABOUT_RUN || about == ABOUT_RULING)
        request->rule->target = about == ABOUT_RUN ? subject.run : subject.ruling;
    return request;
}

static void review(View *view)
{
    const RulingDraft *draft = view->state;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    Wire__Request *request =
        request_about(arena, view->item, draft->subject, field_trimmed(arena, draft->reason));
    if (*chosen_part(view))
        *(view->item == RULING_POINTS ? &request->rule->problem : &request->rule->subtask) =
            arena_text(arena, chosen_part(view));
    if (!read_subject(view, arena, request->rule, &error) ||
        !read_amount(view, arena, request->rule, &error))
        form_complain(view->form, "%s.", error->message);
    else if (form_of(view)->needs_reason && field_is_blank(draft->reason))
        form_complain(view->form, "Give a reason. It is kept with the ruling.");
    else if (view->item != RULING_VERDICT || jury_prove(view, arena, request, draft->password))
        ruling_review_open(view->app, request, draft->reason);
}

static const char *team_name(const Model *model, const char *login)
{
    const Placing *placing = model_placing(model, login);
    return placing ? placing->name : login;
}

static void write_subject(const View *view, Form *form)
{
    Subject subject = ((const RulingDraft *)view->state)->subject;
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
    else if (about == ABOUT_ACCOUNT)
        form_paragraph(form, STYLE_STRONG, "%s", g_quark_to_string(subject.account));
    else if (about == ABOUT_PROBLEM && problem)
        form_paragraph(form, STYLE_STRONG, "%s  %s · %s · %s", problem->label, problem->name,
                       format_limit(model_limits(problem).time_ms).text,
                       format_size(model_limits(problem).memory_kib * KIB).text);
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
        [AMOUNT_LIMIT_MS] = {"Limit", "as in 2.5s"},
        [AMOUNT_KIB] = {"Limit", "as in 512MiB"},
    };
    const RulingDraft *draft = view->state;
    const char *const *label = labels[form_of(view)->amount];
    const char *hint = view->item == RULING_VERDICT ? "without it, all for Accepted and else none"
                       : view->item == RULING_EXTRA_TIME ? "as in 20m"
                                                         : label[1];
    if (view->item == RULING_VERDICT && *chosen_part(view))
        hint = "the subtask's new score";
    if (!label[0] ||
        (view->item == RULING_VERDICT && view->model->contest->scoring == SCORING_ICPC))
        return;
    form_field(form, label[0], draft->amount, 1);
    if (field_is_blank(draft->amount))
        page_write(form->page, STYLE_FAINT, " %s", hint);
}

static void compose_part(const View *view, Form *form)
{
    RulingDraft *draft = view->state;
    bool is_points = view->item == RULING_POINTS;
    const char *whole = is_points ? "none: the total alone" : "none: the whole run";
    if (count_parts(view) > 0)
        form_choice(form, is_points ? "Problem" : "Subtask", &draft->part, 0, count_parts(view),
                    "%s", *chosen_part(view) ? chosen_part(view) : whole);
}

static void compose(View *view, Form *form)
{
    RulingDraft *draft = view->state;
    form_title(form, "%s", ruling_wordings[view->item].title);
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
    compose_part(view, form);
    form_field(form, "Reason", draft->reason, 2);
    if (view->item == RULING_VERDICT)
        form_field(form, "Password", draft->password, 1);
    form_paragraph(form, STYLE_FAINT, "%s", ruling_wordings[view->item].consequence);
    form_button(form, review, "Review");
    form_button(form, app_close, "Cancel");
}

static void close_draft(View *view)
{
    RulingDraft *draft = view->state;
    field_free(draft->who);
    field_free(draft->from);
    field_free(draft->to);
    field_free(draft->amount);
    field_free(draft->password);
}

static const ViewKind ruling_dialog = {
    .title = "Ruling",
    .state_bytes = sizeof(RulingDraft),
    .close = close_draft,
    .compose = compose,
};

static RulingDraft *open_draft(App *app, RulingKind kind, Subject subject)
{
    RulingDraft *draft = app_open(app, &ruling_dialog, kind)->state;
    *draft = (RulingDraft){
        .subject = subject,
        .who = field_new(FIELD_LINE),
        .from = field_new(FIELD_LINE),
        .to = field_new(FIELD_LINE),
        .amount = field_new(FIELD_LINE),
        .password = field_new(FIELD_SECRET),
        .reason = app_draft(app, FIELD_LINE, "reason to %s", ruling_forms[kind].name),
    };
    field_set(draft->who, subject.team ? g_quark_to_string(subject.team) : "");
    return draft;
}

static void send_at_once(App *app, const Wire__Request *request)
{
    const Wire__Ruling *ruling = request->rule;
    g_autofree char *effect = ruling_describe(
        &(Ruling){.kind = ruling->kind, .team = ruling->team, .problem = ruling->problem});
    g_autofree char *news = g_strconcat("Done: ", effect, ".", NULL);
    request_send_aside(app_top(app), request, news);
}

void ruling_open(App *app, RulingKind kind, Subject subject)
{
    const RulingForm *form = &ruling_forms[kind];
    g_autoptr(Arena) arena = arena_new();
    if ((kind == RULING_DISABLE || kind == RULING_ENABLE) && !jury_requires_admin(app))
        return;
    if (form->needs_reason || form->amount != AMOUNT_NONE)
        open_draft(app, kind, subject);
    else if (form->leaves_standings)
        send_at_once(app, request_about(arena, kind, subject, NULL));
    else
        ruling_review_open(app, request_about(arena, kind, subject, NULL), NULL);
}

void ruling_open_for_outage(App *app, const Wire__Alert *outage)
{
    RulingDraft *draft = open_draft(app, RULING_EXTRA_TIME, (Subject){0});
    draft->is_for_room = true;
    field_set(draft->who, outage->room);
    field_set(draft->amount, format_clock(alert_outage_ms(outage)).text);
    field_set(draft->reason, OUTAGE_REASON);
    review(app_top(app));
}

/* The dialog that submits a file in a team's name, for a machine that has no network. */
#include "console/jury/jury.h"

#include "console/client/submission.h"
#include "console/contestant/picker.h"
#include "console/jury/effects.h"
#include "console/jury/poll.h"
#include "console/jury/rulings.h"
#include "console/ui/frame/form.h"
#include "console/ui/frame/pending_request.h"
#include "console/ui/panes/message.h"

typedef struct {
    Field *team, *path, *time, *reason;
    int problem;            /* From 1; 0 leaves it to the file's name, */
    int language;           /* and to its ending. */
    Submission *submission; /* As it was shown for confirming. */
} Proxy;

static void tell_receipt(App *app, const Wire__Reply *reply)
{
    if (reply->body_case == WIRE__REPLY__BODY_RECEIPT)
        app_tell(app, TONE_GOOD, "Run %u is received for %s.", reply->receipt->run->id,
                 reply->receipt->run->team_name);
}

/* It is sent from the dialog below, where a refusal can be mended. */
static void send_run(View *view)
{
    View *typed = view->below;
    const Proxy *proxy = typed->state;
    app_close(view);
    request_send(typed, proxy->submission->request,
                 (FollowUp){.draft = proxy->path, .go_on = tell_receipt});
}

static void compose_review(View *view, Form *form)
{
    Poll *poll = view->state;
    const Wire__Submit *submit = ((const Proxy *)view->below->state)->submission->request->submit;
    const Placing *team = model_placing(view->model, submit->team);
    form_paragraph(form, STYLE_PLAIN,
                   "%s (%s) counts as sent by %s at %s, to problem %s, in %s. To take it back, "
                   "ignore the run.",
                   submit->sources[0]->name,
                   format_size((int64_t)submit->sources[0]->content.len).text,
                   team ? team->name : submit->team, format_clock(submit->contest_ms).text,
                   submit->problem, model_language_name(view->model, submit->language));
    g_autoptr(Arena) arena = arena_new();
    const Wire__Reply *reply = poll_follow(poll, view, action_preview_entry(arena, submit), NULL,
                                           WIRE__REPLY__BODY_PREVIEW);
    if (reply)
        effects_write_entry(form->page, view->model, reply->preview, DIALOG_MAX_ROWS);
    else
        poll_write_missing_preview(poll, view, form);
    form_button(form, send_run, "Submit");
    form_start_here(form);
    form_button(form, app_close, "Cancel");
}

static void close_review(View *view)
{
    query_clear(&((Poll *)view->state)->query);
}

static const ViewKind review_dialog = {.title = "Submit for a team",
                                       .state_bytes = sizeof(Poll),
                                       .close = close_review,
                                       .compose = compose_review};

static const Language *chosen_language(const View *view)
{
    guint choice = ((const Proxy *)view->state)->language;
    const GPtrArray *languages = view->model->languages;
    return choice >= 1 && choice <= languages->len ? languages->pdata[choice - 1] : NULL;
}

/* Returns what is wrong, or NULL. */
static const char *complete(View *view, Arena *arena)
{
    Proxy *proxy = view->state;
    const Wire__ProblemSummary *problem = model_problem_at(view->model, proxy->problem - 1);
    const Language *language = chosen_language(view);
    int64_t contest_ms = 0;
    if (!problem)
        problem = submission_guess_problem(view->model, field_trimmed(arena, proxy->path));
    if (!language)
        language = submission_guess_language(proxy->submission, view->model);
    if (!problem)
        return "The file's name does not tell the problem. Choose it with ←→.";
    if (!language && !*problem->fixed_language)
        return "The file's ending does not tell the language. Choose it with ←→.";
    if (!duration_parse(field_trimmed(arena, proxy->time), 0, &contest_ms))
        return "Write the time as the clock showed it, like 1:20.";
    if (field_is_blank(proxy->team) || field_is_blank(proxy->reason))
        return "Give the team's login and a reason. They are kept in the log.";
    submission_choose(proxy->submission, problem,
                      *problem->fixed_language ? problem->fixed_language : language->id);
    action_submit_for(proxy->submission->arena, proxy->submission->request,
                      field_trimmed(arena, proxy->team), contest_ms,
                      field_trimmed(arena, proxy->reason));
    return NULL;
}

static void review(View *view)
{
    Proxy *proxy = view->state;
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    g_clear_pointer(&proxy->submission, submission_free);
    proxy->submission =
        submission_read((const char *[]){field_trimmed(arena, proxy->path), NULL}, &error);
    const char *mistake = field_is_blank(proxy->path) ? "Name the file, or press Browse."
                          : error                     ? error->message
                                                      : complete(view, arena);
    if (mistake)
        form_complain(view->form, "%s", mistake);
    else
        app_open(view->app, &review_dialog, 0);
}

static void take_path(View *view, char **paths)
{
    field_set(((Proxy *)view->state)->path, paths[0]);
}

static void browse(View *view)
{
    picker_open(view, take_path);
}

static void compose(View *view, Form *form)
{
    Proxy *proxy = view->state;
    form_field(form, "Login", proxy->team, 1);
    if (!field_is_blank(proxy->team))
        form_start_here(form);
    form_field(form, "File", proxy->path, 1);
    form_field(form, "Sent at", proxy->time, 1);
    form_field(form, "Reason", proxy->reason, 2);
    message_choose_problem(form, view->model, "Problem", &proxy->problem, "by the file's name");
    form_choice(form, "Language", &proxy->language, 0, (int)view->model->languages->len, "%s",
                chosen_language(view) ? chosen_language(view)->name : "by the file's ending");
    form_button(form, review, "Review");
    form_button(form, browse, "Browse");
    form_button(form, app_close, "Cancel");
}

static void close_proxy(View *view)
{
    Proxy *proxy = view->state;
    field_free(proxy->team);
    field_free(proxy->time);
    g_clear_pointer(&proxy->submission, submission_free);
}

void proxy_open(View *view)
{
    static const ViewKind proxy_dialog = {
        .title = "Submit for a team",
        .state_bytes = sizeof(Proxy),
        .close = close_proxy,
        .compose = compose,
    };
    App *app = view->app;
    GQuark team = ruling_subject_in(view).team;
    Proxy *proxy = app_open(app, &proxy_dialog, 0)->state;
    *proxy = (Proxy){
        .team = field_new(FIELD_LINE),
        .time = field_new(FIELD_LINE),
        .path = app_draft(app, FIELD_LINE, "file for a team"),
        .reason = app_draft(app, FIELD_LINE, "reason to submit for a team"),
    };
    field_set(proxy->team, team ? g_quark_to_string(team) : "");
    field_set(proxy->time, format_clock(MAX(app_contest_ms(app), 0)).text);
}

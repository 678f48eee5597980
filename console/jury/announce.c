/* The dialog for an announcement. */
#include "console/jury/jury.h"

#include "console/ui/frame/confirm.h"
#include "console/ui/frame/form.h"
#include "console/ui/frame/pending_request.h"

#define TEXT_ROWS 4

enum { TO_ALL, TO_ROOM, TO_TEAM };

typedef struct {
    Field *text;
    Field *who;
    int topic; /* 0 is none; then come the problems, and then the categories. */
    int audience;
} Announcement;

static const Wire__ProblemSummary *problem_of(const View *view)
{
    return model_problem_at(view->model, ((const Announcement *)view->state)->topic - 1);
}

static const char *category_of(const View *view)
{
    const Wire__Contest *contest = view->model->contest;
    int index = ((const Announcement *)view->state)->topic - 1 - (int)contest->n_problems;
    return index >= 0 && (size_t)index < contest->n_categories ? contest->categories[index] : NULL;
}

static void send_announcement(View *view)
{
    const Announcement *draft = view->state;
    g_autoptr(Arena) arena = arena_new();
    const char *who = field_trimmed(arena, draft->who);
    Readers readers = {draft->audience == TO_ALL, draft->audience == TO_ROOM ? who : NULL,
                       draft->audience == TO_TEAM ? who : NULL};
    request_send(view,
                 action_announce(arena, problem_of(view) ? problem_of(view)->label : NULL,
                                 category_of(view), field_text(draft->text), readers),
                 (FollowUp){.draft = draft->text,
                            .news = readers.is_everyone ? "The announcement has gone to all teams."
                                                        : "The announcement has gone out."});
}

static void check_and_send(View *view)
{
    const Announcement *draft = view->state;
    if (field_is_blank(draft->text))
        form_complain(view->form, "There is nothing to send yet. Type the text first.");
    else if (draft->audience != TO_ALL && field_is_blank(draft->who))
        form_complain(view->form, "Say who is to read it.");
    else if (draft->audience == TO_TEAM)
        send_announcement(view);
    else
        confirm(view, (Confirmation){"Announce", "Send to all", send_announcement, true},
                "Every team%s%s will read this, and it cannot be taken back.\n\n%s",
                draft->audience == TO_ROOM ? " in " : "",
                draft->audience == TO_ROOM ? field_text(draft->who) : "", field_text(draft->text));
}

static void compose(View *view, Form *form)
{
    static const char *const audiences[] = {"All teams", "A room", "One team"};
    Announcement *draft = view->state;
    const Wire__Contest *contest = view->model->contest;
    const Wire__ProblemSummary *problem = problem_of(view);
    const char *otherwise = category_of(view) ? category_of(view) : "General";
    form_choice(form, "About", &draft->topic, 0, (int)(contest->n_problems + contest->n_categories),
                "%s%s%s", problem ? problem->label : otherwise, problem ? "  " : "",
                problem ? problem->name : "");
    page_gap(form->page);
    form_start_here(form);
    form_field(form, "Text", draft->text, TEXT_ROWS);
    form_choice(form, "Send to", &draft->audience, TO_ALL, TO_TEAM, "%s",
                audiences[draft->audience]);
    if (draft->audience != TO_ALL)
        form_field(form, draft->audience == TO_ROOM ? "Room" : "Login", draft->who, 1);
    form_paragraph(form, STYLE_FAINT, "Their consoles ring and show it at once.");
    form_button(form, check_and_send, "Announce");
    form_button(form, app_close, "Keep as draft");
}

void announce_open(View *view)
{
    static const ViewKind announce_dialog = {
        .title = "Make an announcement", .state_bytes = sizeof(Announcement), .compose = compose};
    const char *label = view_problem(view);
    *(Announcement *)app_open(view->app, &announce_dialog, 0)->state = (Announcement){
        .text = app_draft(view->app, FIELD_PROSE, "announcement"),
        .who = app_draft(view->app, FIELD_LINE, "announcement's readers"),
        .topic = label ? model_problem_index(view->model, label) + 1 : 0,
    };
}

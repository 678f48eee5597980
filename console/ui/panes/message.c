#include "console/ui/panes/message.h"

#include "console/ui/frame/confirm.h"
#include "console/ui/frame/errand.h"

#define TEXT_ROWS 4

typedef struct {
    const MessageKind *kind;
    Field *text;
    Field *problem; /* The label or the category, kept as a draft beside the text. */
    int problem_choice;
} Message;

const Wire__ProblemSummary *message_choose_problem(Form *form, const Model *model,
                                                   const char *label, int *choice, const char *none)
{
    const Wire__ProblemSummary *problem = model_problem_at(model, *choice - 1);
    const char *otherwise = none ? none : _("choose one");
    form_choice(form, label, choice, none ? 0 : 1, (int)model->contest->n_problems, "%s%s%s",
                problem ? problem->label : otherwise, problem ? "  " : "",
                problem ? problem->name : "");
    return problem;
}

static void send_message(View *view)
{
    const Message *message = view->state;
    g_autoptr(Arena) arena = arena_new();
    char *subject = arena_text(arena, field_text(message->problem));
    bool is_problem = model_problem(view->model, subject) != NULL;
    Wire__Request *request = message->kind->action(arena, is_problem ? subject : "", field_text(message->text));
    if (!is_problem && request->body_case == WIRE__REQUEST__BODY_ASK)
        request->ask->category = subject;
    else if (!is_problem)
        request->answer->category = subject;
    errand_send(view, request,
        (Sequel){.draft = message->text, .news = _(message->kind->news)});
}

static void check_and_send(View *view)
{
    const Message *message = view->state;
    if (field_is_blank(message->text))
        form_complain(view->form, _("There is nothing to send yet. Type the text first."));
    else if (message->kind->is_for_all)
        confirm(view, (Confirmation){message->kind->title, _("Send to all"), send_message, true},
                _("Every team will read this, and it cannot be taken back.\n\n%s"),
                field_text(message->text));
    else
        send_message(view);
}

static int index_of_category(const Wire__Contest *contest, const char *category)
{
    return text_index_of(category, (const char *const *)contest->categories, contest->n_categories);
}

static int top_category(const Wire__Contest *contest)
{
    return index_of_category(contest, "General") >= 0 ? 0 : -1;
}

/* The choices are the categories below 0, and the problems from 1. Between them stands "General",
 * unless that is among the categories, which then move up by one. */
static void choose_subject(Message *message, const Model *model, Form *form)
{
    const Wire__Contest *contest = model->contest;
    int first = top_category(contest) + 1 - (int)contest->n_categories;
    int choice = message->problem_choice;
    const Wire__ProblemSummary *problem = model_problem_at(model, choice - 1);
    const char *category = choice <= top_category(contest) && choice >= first ? contest->categories[top_category(contest) - choice] : "";
    g_autofree char *name = problem ? g_strconcat(problem->label, "  ", problem->name, NULL)
                                    : g_strdup(words_for_category(category));
    form_choice(form, _("About"), &message->problem_choice, first, (int)contest->n_problems, "%s", name);
    field_set(message->problem, problem ? problem->label : category);
}

static int choice_of(const Model *model, const char *subject)
{
    const Wire__Contest *contest = model->contest;
    if (model_problem(model, subject))
        return model_problem_index(model, subject) + 1;
    int index = index_of_category(contest, subject);
    return index >= 0 ? top_category(contest) - index : 0;
}

static void compose(View *view, Form *form)
{
    Message *message = view->state;
    form_title(form, "%s", _(message->kind->title));
    choose_subject(message, view->model, form);
    page_gap(form->page);
    form_start_here(form);
    form_field(form, _(message->kind->noun), message->text, TEXT_ROWS);
    form_paragraph(form, STYLE_FAINT, "%s", _(message->kind->advice));
    form_button(form, check_and_send, "%s", _(message->kind->verb));
    form_button(form, desk_close, _("Keep as draft"));
}

static const ViewKind message_dialog = {
    .title = N_("Message"),
    .state_bytes = sizeof(Message),
    .compose = compose,
};

void message_open(View *view, const MessageKind *kind)
{
    Field *text = desk_draft(view->desk, FIELD_PROSE, "message");
    Field *problem = desk_draft(view->desk, FIELD_LINE, "message's problem");
    const char *label = field_is_blank(text) ? view_problem(view) : field_text(problem);
    int choice = label ? choice_of(view->model, label) : 0;
    *(Message *)desk_open(view->desk, &message_dialog, 0)->state =
        (Message){kind, text, problem, choice};
}

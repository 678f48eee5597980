#include "console/contestant/ask.h"

#include "console/client/actions.h"
#include "console/ui/frame/form.h"
#include "console/ui/frame/pending_request.h"

#define TEXT_ROWS 4

typedef struct {
    Field *text;
    Field *subject; /* A label or a category, kept as a draft beside the text. */
    int choice;
} QuestionDraft;

static void send_question(View *view)
{
    const QuestionDraft *question = view->state;
    if (field_is_blank(question->text)) {
        form_complain(view->form, _("There is nothing to send yet. Type the text first."));
        return;
    }
    g_autoptr(Arena) arena = arena_new();
    const char *subject = field_text(question->subject);
    bool is_problem = model_problem(view->model, subject) != NULL;
    Wire__Request *request =
        action_ask(arena, is_problem ? subject : "", field_text(question->text));
    request->ask->category = arena_text(arena, is_problem ? "" : subject);
    request_send(
        view, request,
        (FollowUp){
            .draft = question->text,
            .news = _("The jury has your question. Its answer will come under Clarifications.")});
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
static void choose_subject(QuestionDraft *question, const Model *model, Form *form)
{
    const Wire__Contest *contest = model->contest;
    int first = top_category(contest) + 1 - (int)contest->n_categories;
    int choice = question->choice;
    const Wire__ProblemSummary *problem = model_problem_at(model, choice - 1);
    const char *category = choice <= top_category(contest) && choice >= first
                               ? contest->categories[top_category(contest) - choice]
                               : "";
    g_autofree char *name = problem ? g_strconcat(problem->label, "  ", problem->name, NULL)
                                    : g_strdup(words_for_category(category));
    form_choice(form, _("About"), &question->choice, first, (int)contest->n_problems, "%s", name);
    field_set(question->subject, problem ? problem->label : category);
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
    QuestionDraft *question = view->state;
    choose_subject(question, view->model, form);
    page_gap(form->page);
    form_start_here(form);
    form_field(form, _("Question"), question->text, TEXT_ROWS);
    form_paragraph(
        form, STYLE_FAINT,
        _("Only the jury sees who asked. It may show the question, with its answer, to all."));
    form_button(form, send_question, _("Send"));
    form_button(form, app_close, _("Keep as draft"));
}

void ask_open(View *view)
{
    static const ViewKind dialog = {
        .title = N_("Ask the jury"), .state_bytes = sizeof(QuestionDraft), .compose = compose};
    Field *text = app_draft(view->app, FIELD_PROSE, "question");
    Field *subject = app_draft(view->app, FIELD_LINE, "question's subject");
    const char *name = field_is_blank(text) ? view_problem(view) : field_text(subject);
    int choice = name ? choice_of(view->model, name) : 0;
    *(QuestionDraft *)app_open(view->app, &dialog, 0)->state =
        (QuestionDraft){text, subject, choice};
}

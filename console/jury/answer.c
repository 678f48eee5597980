/* The dialog that answers a question, which is its item. */
#include "console/jury/jury.h"

#include "console/actions.h"
#include "console/ui/frame/confirm.h"
#include "console/ui/frame/errand.h"
#include "console/ui/frame/form.h"
#include "console/ui/panes/thread.h"

#define TEXT_ROWS 2

static const char *const stock_answers[] = {
    "none", "Yes.", "No.", "Read the statement.", "No comment.",
};

enum { TO_TEAM, TO_ALL };

typedef struct {
    Field *text;
    int stock;
    int audience;
    /* As it was on opening. If another judge answers meanwhile, the broker refuses this one. */
    bool is_correction;
} Answer;

/* A stock answer leads, and what was typed follows it. Caller frees. */
static char *whole_text(const Answer *answer)
{
    return g_strstrip(g_strconcat(answer->stock ? stock_answers[answer->stock] : "", " ",
                                  field_text(answer->text), NULL));
}

static void show_next_question(Desk *desk, const Wire__Reply *reply)
{
    list_move(desk_top(desk)->list, PRESS_HOME);
}

static void send_answer(View *view)
{
    const Answer *answer = view->state;
    bool is_public = answer->audience == TO_ALL;
    AnswerFlags flags =
        (is_public ? ANSWER_TO_ALL : 0) | (answer->is_correction ? ANSWER_CORRECTS : 0);
    g_autofree char *text = whole_text(answer);
    g_autoptr(Arena) arena = arena_new();
    errand_send(view, action_answer(arena, view->item, text, flags),
                (Sequel){.draft = answer->text,
                         .news = is_public ? "The answer has gone to all teams."
                                           : "The answer has gone to the team.",
                         .go_on = show_next_question});
}

static void check_and_send(View *view)
{
    const Answer *answer = view->state;
    const Wire__Clarification *thread = model_clarification(view->model, view->item);
    g_autofree char *text = whole_text(answer);
    if (!*text)
        form_complain(view->form, "Type an answer, or choose a stock answer.");
    else if (answer->audience == TO_ALL && thread)
        confirm(view, (Confirmation){"Answer all teams", "Send to all", send_answer, true},
                "Every team will read both texts, without the team's name.\n\nQuestion: %s\n\n"
                "Answer: %s",
                thread->question, text);
    else
        send_answer(view);
}

static void compose(View *view, Form *form)
{
    Answer *answer = view->state;
    const Wire__Clarification *thread = model_clarification(view->model, view->item);
    if (thread) {
        form_title(form, "%s%s%s",
                   answer->is_correction ? "Correct an answer" : "Answer a question",
                   *thread->problem ? " on " : "", thread->problem);
        thread_write(form->page, view->desk, thread);
        page_gap(form->page);
    }
    form_field(form, "Answer", answer->text, TEXT_ROWS);
    form_choice(form, "Stock", &answer->stock, 0, G_N_ELEMENTS(stock_answers) - 1, "%s",
                stock_answers[answer->stock]);
    page_write(form->page, STYLE_FAINT,
               answer->stock ? "  goes before what you type"
                             : "  Yes · No · Read the statement · No comment");
    form_choice(form, "Send to", &answer->audience, TO_TEAM, TO_ALL,
                answer->audience == TO_ALL ? "All teams, without the team's name"
                                           : "This team only");
    form_button(form, check_and_send, "Send answer");
    form_button(form, desk_close, "Keep as draft");
}

static const ViewKind answer_dialog = {
    .title = "Answer",
    .state_bytes = sizeof(Answer),
    .compose = compose,
};

void answer_open(View *view, ItemId question)
{
    const Wire__Clarification *thread = model_clarification(view->model, question);
    *(Answer *)desk_open(view->desk, &answer_dialog, question)->state = (Answer){
        .text = desk_draft(view->desk, FIELD_PROSE, "answer %u", question),
        .audience = thread->is_public ? TO_ALL : TO_TEAM,
        .is_correction = !thread_is_waiting(thread),
    };
}

/* The dialog that answers a question, which is its item. Opening it claims the question. */
#include "console/jury/jury.h"

#include "console/jury/claims.h"
#include "console/ui/frame/confirm.h"
#include "console/ui/frame/form.h"
#include "console/ui/frame/pending_request.h"
#include "console/ui/panes/thread.h"

#define TEXT_ROWS 2

enum { TO_TEAM, TO_ALL, TO_ROOM };

typedef struct {
    Field *text;
    int stock; /* From 1. */
    int audience;
    /* As it was on opening. If another judge answers meanwhile, the broker refuses this one. */
    AnswerTurn turn;
} Answer;

Field *answer_draft(App *app, ItemId question)
{
    return app_draft(app, FIELD_PROSE, "answer %u", question);
}

static const char *stock_of(const View *view)
{
    const Wire__Contest *contest = view->model->contest;
    size_t stock = ((const Answer *)view->state)->stock;
    return stock > 0 && stock <= contest->n_stock_answers ? contest->stock_answers[stock - 1] : "";
}

static const char *askers_room(const View *view)
{
    const Wire__Clarification *thread = model_clarification(view->model, view->item);
    const Wire__Account *team =
        thread ? g_hash_table_lookup(view->model->accounts, thread->team) : NULL;
    return team ? team->room : "";
}

static void send_answer(View *view)
{
    static const char *const news[] = {
        [TO_TEAM] = "The answer has gone to the team.",
        [TO_ALL] = "The answer has gone to all teams.",
        [TO_ROOM] = "The answer has gone to the room.",
    };
    const Answer *answer = view->state;
    Readers readers = {.is_everyone = answer->audience == TO_ALL,
                       .room = answer->audience == TO_ROOM ? askers_room(view) : NULL};
    g_autofree char *text = answer_compose(stock_of(view), field_text(answer->text));
    g_autoptr(Arena) arena = arena_new();
    request_send(view, action_answer(arena, view->item, text, readers, answer->turn),
                 (FollowUp){answer->text, news[answer->audience], inbox_show_next});
}

static void check_and_send(View *view)
{
    const Answer *answer = view->state;
    const Wire__Clarification *thread = model_clarification(view->model, view->item);
    bool is_for_room = answer->audience == TO_ROOM;
    g_autofree char *text = answer_compose(stock_of(view), field_text(answer->text));
    if (!*text)
        form_complain(view->form, "Type an answer, or choose a stock answer.");
    else if (answer->audience != TO_TEAM && thread)
        confirm(view,
                (Confirmation){is_for_room ? "Answer a room" : "Answer all teams", "Send to all",
                               send_answer, true},
                "Every team%s%s will read both texts, without the team's name.\n\nQuestion: %s\n\n"
                "Answer: %s",
                is_for_room ? " in " : "", is_for_room ? askers_room(view) : "", thread->question,
                text);
    else
        send_answer(view);
}

static void compose_stock(View *view, Form *form)
{
    Answer *answer = view->state;
    const Wire__Contest *contest = view->model->contest;
    form_choice(form, "Stock", &answer->stock, 0, (int)contest->n_stock_answers, "%s",
                answer->stock ? stock_of(view) : "none");
    g_autoptr(GString) all = g_string_new(NULL);
    for (size_t i = 0; i < contest->n_stock_answers; i++)
        g_string_append_printf(all, "%s%s", i ? " · " : "", contest->stock_answers[i]);
    page_write_cut(form->page, STYLE_FAINT, "  %s",
                   answer->stock ? "goes before what you type" : all->str);
}

static void compose_audience(View *view, Form *form)
{
    static const char *const audiences[] = {
        [TO_TEAM] = "This team only",
        [TO_ALL] = "All teams, without the team's name",
        [TO_ROOM] = "Its room, ",
    };
    Answer *answer = view->state;
    /* Whoever has read an answer also reads its correction. */
    const Wire__Clarification *earlier =
        answer->turn == ANSWER_CORRECTS ? model_clarification(view->model, view->item) : NULL;
    bool is_public = earlier && earlier->is_public;
    int first = is_public || (earlier && *earlier->room) ? TO_ALL : TO_TEAM;
    int last = !is_public && *askers_room(view) ? TO_ROOM : TO_ALL;
    answer->audience = CLAMP(answer->audience, first, last);
    form_choice(form, "Send to", &answer->audience, first, last, "%s%s",
                audiences[answer->audience], answer->audience == TO_ROOM ? askers_room(view) : "");
}

static void take_over(View *view)
{
    claim_send(view, CLAIM_OF_QUESTION, view->item, CLAIM_TAKE_OVER);
    form_restart(view->form);
}

static void compose(View *view, Form *form)
{
    Answer *answer = view->state;
    const Wire__Clarification *thread = model_clarification(view->model, view->item);
    if (thread) {
        form_title(form, "%s%s%s",
                   answer->turn == ANSWER_CORRECTS ? "Correct an answer" : "Answer a question",
                   *thread->problem ? " on " : "", thread->problem);
        thread_write(form->page, view->app, thread);
        page_gap(form->page);
    }
    form_field(form, "Answer", answer->text, TEXT_ROWS);
    compose_stock(view, form);
    compose_audience(view, form);
    bool is_taken = thread && claim_write_warning(view, thread->claimed_by);
    if (!is_taken)
        form_button(form, check_and_send, "Send answer");
    form_button(form, app_close, "Keep as draft");
    if (is_taken)
        form_button(form, take_over, "Take over");
}

void answer_open(View *view, ItemId question)
{
    static const ViewKind answer_dialog = {
        .title = "Answer", .state_bytes = sizeof(Answer), .compose = compose};
    const Wire__Clarification *thread = model_clarification(view->model, question);
    if (thread_is_waiting(thread) && !*thread->claimed_by)
        claim_send(view, CLAIM_OF_QUESTION, question, CLAIM_TAKE);
    *(Answer *)app_open(view->app, &answer_dialog, question)->state = (Answer){
        .text = answer_draft(view->app, question),
        .audience = thread->is_public ? TO_ALL
                    : *thread->room   ? TO_ROOM
                                      : TO_TEAM,
        .turn = thread_is_waiting(thread) ? ANSWER_IS_FIRST : ANSWER_CORRECTS,
    };
}

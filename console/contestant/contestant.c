#include "console/contestant/contestant.h"

#include "console/actions.h"
#include "console/contestant/submit.h"
#include "console/ui/panes/message.h"
#include "console/ui/panes/news.h"
#include "console/ui/panes/standings.h"
#include "console/ui/panes/thread.h"

#include <string.h>

static void report_answer(Desk *desk, const Wire__Clarification *thread)
{
    const Wire__Clarification *before = model_clarification(desk->model, thread->id);
    if (thread_is_waiting(thread) || (before && strcmp(before->answer, thread->answer) == 0))
        return;
    const char *deed = "made an announcement";
    if (*thread->question)
        deed = *thread->team ? "answered your question" : "answered a question";
    desk_alert(desk, TONE_WAITING, "The jury has %s%s%s. Press 4 to read it.", deed,
               *thread->problem ? " on " : "", thread->problem);
}

static void report(Desk *desk, const Wire__Update *update)
{
    news_of_phase(desk, update);
    for (size_t i = 0; i < update->n_clarifications; i++)
        report_answer(desk, update->clarifications[i]);
    news_of_own_runs(desk, update);
}

static void ask(View *view)
{
    static const MessageKind question = {
        .title = "Ask the jury",
        .noun = "Question",
        .verb = "Send",
        .advice =
            "Only the jury sees who asked. It may show the question, with its answer, to all.",
        .news = "The jury has your question. Its answer will come under Clarifications.",
        .action = action_ask,
    };
    message_open(view, &question);
}

static const Binding keys[] = {
    {'s', "Submit", "Submit a solution from the current folder", .act = submit_open},
    {'a', "Ask", "Ask the jury a question", .act = ask},
    {0},
};

const Suite contestant_suite = {
    .tabs = {&problems_view, &own_runs_view, &standings_view, &clarifications_view},
    .runs_tab = &own_runs_view,
    .keys = keys,
    .report = report,
};

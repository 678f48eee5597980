#include "console/ui/panes/thread.h"

#include <string.h>

bool thread_is_waiting(const Wire__Clarification *thread)
{
    return !*thread->answer;
}

/* With the answer's digest, so that a corrected answer is unread again. */
static char *reading_key(const Wire__Clarification *thread)
{
    return g_strdup_printf("%u %s", thread->id,
                           digest_of(thread->answer, strlen(thread->answer)).hex);
}

bool thread_is_unread(const App *app, const Wire__Clarification *thread)
{
    g_autofree char *key = reading_key(thread);
    return !thread_is_waiting(thread) && !g_hash_table_contains(app->read_answers, key);
}

static void mark_read(App *app, const Wire__Clarification *thread)
{
    g_hash_table_add(app->read_answers, reading_key(thread));
}

const char *thread_about(const Wire__Clarification *thread)
{
    return *thread->problem ? thread->problem : words_for_category(thread->category);
}

const char *thread_subject(const Wire__Clarification *thread)
{
    return *thread->question ? thread->question : words_for_answer(thread);
}

Phrase thread_state(const App *app, const Wire__Clarification *thread)
{
    if (thread_is_waiting(thread))
        return phrase_of(TONE_WAITING, _("Waiting"));
    if (!*thread->question)
        return phrase_of(TONE_PLAIN, _("Announcement"));
    if (thread->is_public)
        return phrase_of(TONE_GOOD, _("Answered to all"));
    return phrase_of(TONE_GOOD, app_is_jury(app) ? _("Answered") : _("Answered to you"));
}

int64_t thread_latest_contest_ms(const Wire__Clarification *thread)
{
    return thread_is_waiting(thread) ? thread->asked_contest_ms : thread->answered_contest_ms;
}

static int compare_latest_first(const void *a, const void *b)
{
    const Wire__Clarification *x = *(Wire__Clarification *const *)a;
    const Wire__Clarification *y = *(Wire__Clarification *const *)b;
    if (thread_latest_contest_ms(x) != thread_latest_contest_ms(y))
        return thread_latest_contest_ms(x) > thread_latest_contest_ms(y) ? -1 : 1;
    return x->id > y->id ? -1 : 1;
}

GPtrArray *threads_for_view(const View *view)
{
    GPtrArray *threads = g_ptr_array_new();
    for (guint i = 0; i < view->model->clarifications->len; i++) {
        Wire__Clarification *thread = view->model->clarifications->pdata[i];
        const char *const texts[] = {thread->question, words_for_answer(thread), thread->team_name,
                                     thread->category, thread->room};
        if (view_filter_finds(view, texts, G_N_ELEMENTS(texts)))
            g_ptr_array_add(threads, thread);
    }
    g_ptr_array_sort(threads, compare_latest_first);
    return threads;
}

static void write_speech(Page *page, const char *who, const char *did, int64_t contest_ms,
                         const char *text)
{
    page_gap(page);
    page->indent = 0;
    page_write(page, STYLE_FAINT, "%s %s %s%s\n", who, did,
               contest_ms < 0 ? _("before the start") : _("at "),
               contest_ms < 0 ? "" : format_clock_minutes(contest_ms).text);
    page->indent = 2;
    page_write(page, STYLE_PLAIN, "%s", text);
    page_break(page);
    page->indent = 0;
}

void thread_write(Page *page, const App *app, const Wire__Clarification *thread)
{
    bool is_own = strcmp(thread->team, app->me->login) == 0;
    const char *asker = *thread->team_name ? thread->team_name : _("A team");
    const char *judge = *thread->answered_by ? thread->answered_by : _("The jury");
    const char *privately = is_own ? _("answered you") : _("answered this team");
    const char *publicly = *thread->question ? _("answered all teams") : _("announced");
    if (*thread->question)
        write_speech(page, is_own ? _("You") : asker, _("asked"), thread->asked_contest_ms,
                     thread->question);
    if (!thread_is_waiting(thread))
        write_speech(page, judge, thread->is_public || !*thread->question ? publicly : privately,
                     thread->answered_contest_ms, words_for_answer(thread));
}

/* Cuts the title off the area, and returns the rest with its margins. */
static Area draw_title(const Model *model, const Wire__Clarification *thread, Area area)
{
    const Wire__ProblemSummary *problem = model_problem(model, thread->problem);
    area_rule(&area, STYLE_PLAIN, "%s%s%s", thread_about(thread), problem ? "  " : "",
              problem ? problem->name : "");
    return area_inset(area, 2);
}

void thread_pane_draw(View *view, Area area)
{
    const Wire__Clarification *thread = model_clarification(view->model, view->list->selected);
    area = draw_title(view->model, thread, area);
    g_autoptr(Page) page = page_new(area.width);
    thread_write(page, view->app, thread);
    if (page_height(page) <= area.height)
        mark_read(view->app, thread);
    page_draw_start(page, area, _("Enter shows the rest."));
}

static const char *problem_of(const View *view, ItemId id)
{
    const Wire__Clarification *thread = model_clarification(view->model, id);
    return thread && *thread->problem ? thread->problem : NULL;
}

const char *thread_selected_problem(const View *view)
{
    return problem_of(view, view->list->selected);
}

static const char *problem_of_item(const View *view)
{
    return problem_of(view, view->item);
}

static void draw(View *view, Area body)
{
    const Wire__Clarification *thread = model_clarification(view->model, view->item);
    if (!thread) {
        view_draw_message(body, _("The jury has taken this answer back."));
        return;
    }
    body = draw_title(view->model, thread, body);
    thread_write(pager_rewrite(&view->pager, body.width), view->app, thread);
    mark_read(view->app, thread);
    pager_draw(&view->pager, body);
}

static const Binding keys[] = {
    {PRESS_LEFT, N_("Next"), N_("Show the one above or below in the list"), .steer = view_step},
    {0},
};

const ViewKind thread_view = {
    .title = N_("Clarification"),
    .keys = keys,
    .draw = draw,
    .problem = problem_of_item,
};

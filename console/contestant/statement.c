/* A problem's text with its samples, and the samples alone for copying. */
#include "console/contestant/contestant.h"

#include "console/client/actions.h"
#include "console/contestant/attachments.h"
#include "console/contestant/samples.h"
#include "console/ui/frame/pending_request.h"
#include "console/ui/panes/booklet.h"
#include "console/ui/panes/excerpt.h"
#include "console/ui/panes/thread.h"

#include <string.h>

#define MAX_PROSE_COLUMNS 96
#define CONTEXT_ROWS 2 /* Above a match. */

typedef struct {
    Query query;
    GArray *matches; /* The lines that have the words sought; NULL until the page is written. */
    guint match;
} Reading;

static Query *query_of(const View *view)
{
    return &((Reading *)view->state)->query;
}

static const Wire__ProblemSummary *problem_of(const View *view)
{
    return model_problem_at(view->model, (int)view->item - 1);
}

/* NULL until it has come. */
static const Wire__Statement *follow_statement(View *view)
{
    const Wire__ProblemSummary *problem = problem_of(view);
    if (!problem)
        return NULL;
    g_autoptr(Arena) arena = arena_new();
    Wire__Request *request = action_get_statement(arena, problem->label);
    if (view->app->language)
        request->get_statement->language = arena_text(arena, view->app->language);
    /* Every ruling and reload brings the contest anew, and may bring other files with it. */
    const Wire__Reply *reply = query_follow(query_of(view), view, request, view->model->contest);
    return reply && reply->body_case == WIRE__REPLY__BODY_STATEMENT ? reply->statement : NULL;
}

static void write_answers(Page *page, const View *view)
{
    for (guint i = 0; i < view->model->clarifications->len; i++) {
        const Wire__Clarification *thread = view->model->clarifications->pdata[i];
        if (thread_is_waiting(thread) || strcmp(thread->problem, problem_of(view)->label) != 0)
            continue;
        if (*thread->question)
            page_write(page, STYLE_FAINT, _("Asked: %s\n"), thread->question);
        page_write(page, STYLE_WAITING, _("Jury, %s: %s"),
                   format_clock_minutes(MAX(thread->answered_contest_ms, 0)).text,
                   words_for_answer(thread));
        page_gap(page);
    }
}

/* Changes with any answer, and not with the standings, which change all the time. */
static uint64_t answers_revision(const Model *model)
{
    uint64_t revision = 0;
    for (guint i = 0; i < model->clarifications->len; i++)
        revision =
            revision * 31 +
            g_str_hash(((const Wire__Clarification *)model->clarifications->pdata[i])->answer);
    return revision;
}

static void write_text(Page *page, const View *view, const Wire__Statement *statement)
{
    g_autoptr(Page) prose = page_new(MIN(page->width - 2, MAX_PROSE_COLUMNS));
    prose->indent = 2;
    write_answers(prose, view);
    booklet_write_text(prose, problem_of(view), statement);
    page_beside(page, &prose, 1, "");
}

static void write_statement(Page *page, const View *view, const Wire__Statement *statement)
{
    write_text(page, view, statement);
    for (size_t i = 0; i < statement->n_samples; i++) {
        const Wire__Sample *sample = statement->samples[i];
        bool is_dialogue = sample_is_dialogue(problem_of(view), sample);
        g_autofree char *title =
            g_strdup_printf(is_dialogue ? DIALOGUE_TITLE : _("Sample %zu: input"), i + 1);
        page_gap(page);
        if (is_dialogue) {
            page_rule(page, title);
            excerpt_write(page, sample->input);
        } else {
            excerpt_write_pair(page, title, sample->input, _("output"), sample->answer);
        }
    }
}

static void show_match(View *view, guint match)
{
    Reading *reading = view->state;
    if (reading->matches->len == 0)
        return;
    reading->match = match % reading->matches->len;
    view->pager.top = g_array_index(reading->matches, int, reading->match) - CONTEXT_ROWS;
}

static void search(View *view, Page *page)
{
    Reading *reading = view->state;
    g_clear_pointer(&reading->matches, g_array_unref);
    reading->matches = page_highlight(page, field_text(view->filter));
    if (view->is_editing_filter || reading->match >= reading->matches->len)
        show_match(view, 0);
}

static guint count_matches(const View *view)
{
    const Reading *reading = view->state;
    return reading->matches ? reading->matches->len : 0;
}

static void find_next(View *view)
{
    if (count_matches(view))
        show_match(view, ((const Reading *)view->state)->match + 1);
    else
        app_tell(view->app, TONE_PLAIN, _("Press / and type the words to find."));
}

static const char *label_for_next(const View *view)
{
    return count_matches(view) > 1 ? _("Next") : NULL;
}

static void write_note(View *view)
{
    g_autofree char *kind = words_for_kind(problem_of(view));
    if (field_is_blank(view->filter))
        view_note(view, "%s", kind);
    else if (count_matches(view))
        view_note(view, _("Match %u of %u."), ((const Reading *)view->state)->match + 1,
                  count_matches(view));
    else
        view_note(view, _("The statement does not have these words."));
}

static void draw_statement(View *view, Area body)
{
    const Wire__ProblemSummary *problem = problem_of(view);
    const Wire__Statement *statement = follow_statement(view);
    const Query *query = query_of(view);
    if (problem)
        area_rule(&body, STYLE_PLAIN, "%s  %s · %s · %s", problem->label, problem->name,
                  format_limit(model_limits(problem).time_ms).text,
                  format_size(model_limits(problem).memory_kib * KIB).text);
    if (!statement) {
        view_draw_message(body, "%s", query_excuse(query, view->app));
        return;
    }
    view_draw_filter(view, &body);
    uint64_t revision = query->revision + answers_revision(view->model) +
                        ((uint64_t)g_str_hash(field_text(view->filter)) << 32);
    Page *page = pager_rewrite_if_stale(&view->pager, body.width, revision);
    if (page) {
        write_statement(page, view, statement);
        search(view, page);
    }
    pager_draw(&view->pager, body);
    write_note(view);
}

/* NULL, after saying why, if there are no samples to be had. */
static const Wire__Statement *require_samples(View *view)
{
    const Wire__Statement *statement = follow_statement(view);
    if (statement && statement->n_samples > 0)
        return statement;
    app_tell(view->app, TONE_PLAIN, "%s",
             statement ? _("This problem has no samples.")
                       : query_excuse(query_of(view), view->app));
    return NULL;
}

static void save_samples(View *view)
{
    const Wire__Statement *statement = require_samples(view);
    g_autoptr(GError) error = NULL;
    g_autofree char *outcome =
        statement ? samples_save(problem_of(view), statement, ".", &error) : NULL;
    if (statement)
        app_tell(view->app, TONE_PLAIN, "%s", outcome ? outcome : error->message);
}

static void view_samples(View *view)
{
    if (require_samples(view))
        app_open(view->app, &samples_view, view->item);
}

/* As last drawn; an empty one until it has come. */
static const Wire__Statement *shown_statement(const View *view)
{
    static const Wire__Statement none = WIRE__STATEMENT__INIT;
    const Wire__Reply *reply = query_of(view)->reply;
    return reply && reply->body_case == WIRE__REPLY__BODY_STATEMENT ? reply->statement : &none;
}

static const char *label_for_language(const View *view)
{
    return shown_statement(view)->n_languages > 1 ? _("Language") : NULL;
}

static void turn_language(View *view)
{
    const Wire__Statement *statement = shown_statement(view);
    if (statement->n_languages < 2) {
        app_tell(view->app, TONE_PLAIN, _("There is no other language to show."));
        return;
    }
    size_t next = (text_index_of(statement->language, (const char *const *)statement->languages,
                                 statement->n_languages) +
                   1) %
                  statement->n_languages;
    view->app->language = g_intern_string(statement->languages[next]);
    app_tell(view->app, TONE_PLAIN, _("Language %zu of %zu: %s"), next + 1, statement->n_languages,
             words_for_language(view->app->language));
}

static const char *label_for_attachments(const View *view)
{
    return shown_statement(view)->n_attachments > 0 ? _("Files") : NULL;
}

static void list_attachments(View *view)
{
    if (label_for_attachments(view))
        attachments_open(view, shown_statement(view));
    else
        app_tell(view->app, TONE_PLAIN, _("There are no attachments to show."));
}

static const char *label_for_pdf(const View *view)
{
    return attachments_find_pdf(shown_statement(view)) ? "PDF" : NULL;
}

static void open_pdf(View *view)
{
    if (label_for_pdf(view))
        attachments_open_pdf(view, shown_statement(view));
    else
        app_tell(view->app, TONE_PLAIN, _("This problem has no PDF."));
}

static const char *label_of_problem(const View *view)
{
    return problem_of(view) ? problem_of(view)->label : NULL;
}

static void close_statement(View *view)
{
    query_clear(query_of(view));
    g_clear_pointer(&((Reading *)view->state)->matches, g_array_unref);
}

/* The key bar takes them in this order, while it has room. */
static const Binding keys[] = {
    {'n', .label_now = label_for_next, .help = N_("Go to the next match"), .act = find_next},
    {'o', .label_now = label_for_pdf,
     .help = N_("Save the PDF, and open it where there is a display"), .act = open_pdf},
    {'f', .label_now = label_for_attachments, .act = list_attachments,
     .help = N_("List the attachments: pictures, the PDF, and in the analysis the tests")},
    {'l', .label_now = label_for_language, .help = N_("Read it in its next language"),
     .act = turn_language},
    {PRESS_LEFT, N_("Problem"), N_("Read the previous or the next problem"), .steer = view_step},
    {'w', N_("Save samples"), N_("Save the samples in the current folder; nothing is overwritten"),
     .act = save_samples},
    {'/', N_("Find"), N_("Find words in the statement"), .act = view_edit_filter},
    {'v', N_("Copy"), N_("Show the samples with no borders, for copying"), .act = view_samples},
    {0},
};

const ViewKind statement_view = {
    .title = N_("Statement"),
    .keys = keys,
    .state_bytes = sizeof(Reading),
    .close = close_statement,
    .draw = draw_statement,
    .problem = label_of_problem,
};

static void draw_samples(View *view, Area body)
{
    const Wire__Statement *statement = follow_statement(view->below);
    area_plain_rule(&body);
    Page *page = pager_rewrite(&view->pager, body.width);
    if (statement)
        booklet_write_samples(page, problem_of(view), statement);
    pager_draw(&view->pager, body);
    view_note(view, _("Select with the mouse to copy."));
}

const ViewKind samples_view = {.title = N_("Samples"), .draw = draw_samples};

#include "console/jury/attention.h"

#include "console/jury/claims.h"
#include "console/jury/jury.h"
#include "console/jury/rulings.h"
#include "console/ui/frame/pending_request.h"
#include "console/ui/panes/thread.h"
#include "shared/contest/clock.h"

typedef enum {
    TOPIC_NO_TESTER = 1,
    TOPIC_TESTER,
    TOPIC_JUDGE_ERROR,
    TOPIC_QUESTIONS,
    TOPIC_REJUDGE,
    TOPIC_CLOCK,
    TOPIC_ALERT,
    TOPIC_REVIEWS,
    TOPIC_HELP,
    TOPIC_LIMIT,
} Topic;

/* An item holds a kind of matter, and the number of its run, rejudge, tester or alert. */
static void add_topic(View *view, Topic topic, uint32_t subject)
{
    list_add(view->list, subject * TOPIC_LIMIT + topic);
}

static void add_testers(View *view)
{
    const Wire__Health *health = view->model->health;
    if (testers_count_online(view->model) == 0) {
        add_topic(view, TOPIC_NO_TESTER, 0);
        return;
    }
    for (size_t i = 0; i < health->n_testers; i++)
        if (tester_needs_attention(view->model, health->testers[i]))
            add_topic(view, TOPIC_TESTER, tester_id(health->testers[i]));
}

static void add_runs(View *view)
{
    bool has_reviews = false;
    for (guint i = 0; i < view->model->runs->len; i++) {
        const Wire__Run *run = view->model->runs->pdata[i];
        has_reviews |= run->stage == WIRE__STAGE__IN_REVIEW;
        if (run->verdict == VERDICT_JE && run->counting != WIRE__COUNTING__IGNORED)
            add_topic(view, TOPIC_JUDGE_ERROR, run->id);
    }
    if (has_reviews)
        add_topic(view, TOPIC_REVIEWS, 0);
}

void attention_fill(View *view)
{
    const Model *model = view->model;
    add_testers(view);
    for (size_t i = 0; model->health && i < model->health->n_alerts; i++)
        add_topic(view, TOPIC_ALERT, g_quark_from_string(model->health->alerts[i]->key));
    add_runs(view);
    if (inbox_count_waiting(model) > 0)
        add_topic(view, TOPIC_QUESTIONS, 0);
    if (floor_count_open(model, WIRE__TASK_KIND__HELP) > 0)
        add_topic(view, TOPIC_HELP, 0);
    for (guint i = 0; i < model->rejudges->len; i++) {
        const Wire__Rejudge *rejudge = model->rejudges->pdata[i];
        if (rejudge_awaits_decision(rejudge))
            add_topic(view, TOPIC_REJUDGE, rejudge->id);
    }
    bool awaits_start = model->contest->phase == PHASE_BEFORE && !model->contest->has_start;
    if (awaits_start || model->contest->is_paused ||
        (model->contest->phase >= PHASE_ENDED && model_is_frozen(model)))
        add_topic(view, TOPIC_CLOCK, 0);
}

static void add_age(Grid *grid, const App *app, const char *prefix, int64_t since_contest_ms)
{
    /* Until the start is known, contest time stands still. */
    if (app->model->contest->has_start)
        grid_add(grid, STYLE_PLAIN, "%s%s", prefix,
                 format_age(app_contest_ms(app) - since_contest_ms).text);
    else
        grid_skip(grid);
}

static void describe_no_tester(Grid *grid, const App *app, uint32_t subject)
{
    grid_add(grid, STYLE_BAD, "! No tester is online, so no run is judged. See lan-setup.md.");
    grid_skip(grid);
}

static void describe_tester(Grid *grid, const App *app, uint32_t id)
{
    const Wire__Tester *tester = testers_find(app->model, id);
    if (tester->is_online && tester->n_differences > 0) {
        grid_add(grid, STYLE_WAITING, "! Tester %s differs: %s", tester->login,
                 tester->differences[0]);
        grid_skip(grid);
        return;
    }
    grid_add(grid, STYLE_BAD, "! Tester %s is silent. The others have its work.", tester->login);
    add_age(grid, app, "", tester->since_contest_ms);
}

static void describe_judge_error(Grid *grid, const App *app, uint32_t id)
{
    const Wire__Run *run = model_run(app->model, id);
    grid_add(grid, STYLE_BAD, "! Run %u on %s ended in a judge error.", id, run->problem);
    add_age(grid, app, "", run->contest_ms);
}

static void describe_questions(Grid *grid, const App *app, uint32_t subject)
{
    unsigned count = inbox_count_waiting(app->model);
    Wire__Clarification **oldest = (Wire__Clarification **)app->model->clarifications->pdata;
    while (!thread_is_waiting(*oldest))
        oldest++;
    grid_add(grid, STYLE_WAITING, "? %u %s waiting for an answer.", count,
             count == 1 ? "question is" : "questions are");
    add_age(grid, app, count == 1 ? "" : "oldest ", (*oldest)->asked_contest_ms);
}

static void describe_rejudge(Grid *grid, const App *app, uint32_t id)
{
    const Wire__Rejudge *rejudge = model_rejudge(app->model, id);
    bool is_ready = rejudge->state == WIRE__REJUDGE_STATE__READY;
    grid_add(grid, STYLE_WAITING, "? Rejudge %u %s: %s", id,
             is_ready ? "awaits a decision" : "is being tried", rejudge->reason);
    grid_add(grid, STYLE_PLAIN, "%u of %u", rejudge->tried_count, rejudge->run_count);
}

static void describe_clock(Grid *grid, const App *app, uint32_t subject)
{
    grid_add(grid, STYLE_WAITING,
             app->model->contest->phase == PHASE_BEFORE
                 ? "? The contest is waiting for you to start it."
             : app->model->contest->is_paused
                 ? "? The clock is paused, and waits for you to resume it."
                 : "? The contest is over, and the public standings are still frozen.");
    grid_skip(grid);
}

static void describe_reviews(Grid *grid, const App *app, uint32_t subject)
{
    unsigned count = 0;
    int64_t oldest_contest_ms = 0;
    for (guint i = app->model->runs->len; i-- > 0;) {
        const Wire__Run *run = app->model->runs->pdata[i];
        if (run->stage == WIRE__STAGE__IN_REVIEW) {
            count++;
            oldest_contest_ms = run->contest_ms;
        }
    }
    grid_add(grid, STYLE_WAITING, "? %u %s for a judge's verdict.", count,
             count == 1 ? "run waits" : "runs wait");
    add_age(grid, app, count == 1 ? "" : "oldest ", oldest_contest_ms);
}

static void describe_help(Grid *grid, const App *app, uint32_t subject)
{
    unsigned count = floor_count_open(app->model, WIRE__TASK_KIND__HELP);
    grid_add(grid, STYLE_WAITING, "? %u call%s for help from the floor.", count,
             text_plural(count));
    grid_skip(grid);
}

static const Wire__Alert *find_alert(const Model *model, GQuark key)
{
    for (size_t i = 0; model->health && i < model->health->n_alerts; i++)
        if (g_quark_from_string(model->health->alerts[i]->key) == key)
            return model->health->alerts[i];
    return NULL;
}

const Wire__Alert *attention_alert(const View *view)
{
    ItemId id = view->list->selected;
    return id % TOPIC_LIMIT == TOPIC_ALERT ? find_alert(view->model, id / TOPIC_LIMIT) : NULL;
}

static void describe_alert(Grid *grid, const App *app, uint32_t key)
{
    grid_add(grid, STYLE_WAITING, "! %s", find_alert(app->model, key)->text);
    grid_skip(grid);
}

/* Time given before the room is back would be too little, and would end the alert. */
static void go_to_outage(View *view, const Wire__Alert *outage)
{
    if (outage->is_over) {
        ruling_open_for_outage(view->app, outage);
        return;
    }
    View *teams = app_visit(view->app, &teams_view, 0);
    field_set(teams->filter, outage->room);
    view_expire_list(teams);
    app_tell(view->app, TONE_PLAIN,
             "Once the room is back, its alert offers the time that it lost.");
}

static void draw_warning(View *view, Area body)
{
    const Wire__Alert *alert = find_alert(view->model, view->item);
    area_rule(&body, STYLE_PLAIN, "Warning");
    body = area_inset(body, 2);
    page_write(pager_rewrite(&view->pager, body.width), STYLE_PLAIN, "%s",
               alert ? alert->text : "It no longer holds.");
    pager_draw(&view->pager, body);
}

static void go_to_alert(View *view, uint32_t key)
{
    static const ViewKind warning_view = {.title = "Warning", .draw = draw_warning};
    const Wire__Alert *alert = find_alert(view->model, key);
    if (alert->kind == WIRE__ALERT_KIND__SUSPECT_TEST)
        all_runs_open(view->app, alert->run);
    else if (alert->kind == WIRE__ALERT_KIND__ROOM_OUTAGE)
        go_to_outage(view, alert);
    else if (alert->kind == WIRE__ALERT_KIND__SECOND_ADDRESS)
        app_visit(view->app, &teams_view, g_quark_from_string(alert->team));
    else if (*alert->problem)
        app_visit(view->app, &jury_problems_view,
                  model_problem_index(view->model, alert->problem) + 1);
    else
        app_open(view->app, &warning_view, key);
}

void attention_dismiss(View *view)
{
    g_autoptr(Arena) arena = arena_new();
    if (attention_alert(view))
        request_send_aside(view, action_dismiss_alert(arena, attention_alert(view)->key),
                           "The alert is dismissed, for every judge.");
    else
        app_tell(view->app, TONE_PLAIN, "This is no alert; it goes once it is dealt with.");
}

/* To the oldest that no other judge has, which is then claimed. */
static void go_to_review(View *view, uint32_t subject)
{
    for (guint i = 0; i < view->model->runs->len; i++) {
        const Wire__Run *run = view->model->runs->pdata[i];
        if (run->stage == WIRE__STAGE__IN_REVIEW &&
            !claim_is_anothers(view->app, run->claimed_by)) {
            claim_send(view, CLAIM_OF_RUN, run->id, CLAIM_TAKE);
            all_runs_open(view->app, run->id);
            return;
        }
    }
    all_runs_visit(view->app, "verdict", "pending", "");
}

static void go_to_floor(View *view, uint32_t subject)
{
    app_visit(view->app, &floor_view, 0);
}

static void go_to_tester(View *view, uint32_t id)
{
    app_visit(view->app, &testers_view, id);
}

static void go_to_run(View *view, uint32_t id)
{
    all_runs_open(view->app, id);
}

static void go_to_inbox(View *view, uint32_t subject)
{
    app_visit(view->app, &inbox_view, 0);
}

static void go_to_rejudge(View *view, uint32_t id)
{
    rejudge_take_up(view->app, id);
}

static void go_to_clock(View *view, uint32_t subject)
{
    ruling_menu_open_for_clock(view);
}

static const struct {
    void (*describe)(Grid *grid, const App *app, uint32_t subject);
    void (*go)(View *view, uint32_t subject);
} topics[TOPIC_LIMIT] = {
    [TOPIC_NO_TESTER] = {describe_no_tester, go_to_tester},
    [TOPIC_TESTER] = {describe_tester, go_to_tester},
    [TOPIC_JUDGE_ERROR] = {describe_judge_error, go_to_run},
    [TOPIC_QUESTIONS] = {describe_questions, go_to_inbox},
    [TOPIC_REJUDGE] = {describe_rejudge, go_to_rejudge},
    [TOPIC_CLOCK] = {describe_clock, go_to_clock},
    [TOPIC_ALERT] = {describe_alert, go_to_alert},
    [TOPIC_REVIEWS] = {describe_reviews, go_to_review},
    [TOPIC_HELP] = {describe_help, go_to_floor},
};

static void add_row(const void *app, ItemId id, Grid *grid)
{
    topics[id % TOPIC_LIMIT].describe(grid, app, id / TOPIC_LIMIT);
}

void attention_draw(View *view, Area area)
{
    static const Column columns[] = {
        {"", 30, .most_width = 120}, {"", .alignment = ALIGN_RIGHT}, {0}};
    Area line = area_inset(area, 2);
    if (list_length(view->list) == 0)
        area_put(&line, STYLE_GOOD, "+ Nothing. All is well.");
    else
        list_draw(view->list, area, columns, add_row, view->app);
}

void attention_go(View *view)
{
    ItemId id = view->list->selected;
    if (id)
        topics[id % TOPIC_LIMIT].go(view, id / TOPIC_LIMIT);
    else
        app_tell(view->app, TONE_PLAIN, "Nothing needs attention.");
}
